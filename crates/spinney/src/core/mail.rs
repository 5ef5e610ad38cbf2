//! Carrying out what agents asked for, once their tick or clean-up is over.

use spinney_lang::ir::EventId;

use super::Core;
use crate::state::block::Block;
use crate::state::events::EventSlots;
use crate::state::mask::bit;
use crate::task::erased::Host;
use crate::{AgentId, Error, Value};

impl Core {
    /// Empties the outbox.
    #[inline]
    pub fn settle(&mut self, host: &mut dyn Host) {
        if !self.worker.effects.outbox.is_empty() {
            self.commit_writes();
            self.deliver_letters();
            self.despawn_queued(host);
            self.notify();
        }
    }

    fn despawn_queued(&mut self, host: &mut dyn Host) {
        // A despawn runs clean-up, which may queue more.
        let mut done = 0;
        while done < self.worker.effects.outbox.despawns.len() {
            let queued = &mut self.worker.effects.outbox.despawns;
            queued[done..].sort_unstable();
            for index in std::mem::replace(&mut done, queued.len())..done {
                let agent = self.worker.effects.outbox.despawns[index];
                if self.despawn(agent, host).is_ok() {
                    host.release(agent);
                    self.deliver_letters();
                }
            }
        }
        self.worker.effects.outbox.despawns.clear();
    }

    /// Puts the letters in their receivers' inboxes, in the order of their senders.
    pub fn deliver_letters(&mut self) {
        let outbox = &mut self.worker.effects.outbox;
        let letters = &mut outbox.letters;
        letters.sort_unstable_by_key(|letter| (letter.event, letter.sender.index, letter.sequence));
        for letters in letters.chunk_by(|a, b| a.event == b.event) {
            // The last broadcast reaches all but its sender, who gets the last from anyone else.
            // Skipping the others keeps a crowd that all shout at once from costing its size squared.
            let last = letters.iter().rposition(|letter| letter.to.is_none());
            let rival = letters.iter().rposition(|letter| {
                letter.to.is_none()
                    && last.is_some_and(|last| letters[last].sender != letter.sender)
            });
            for (index, letter) in letters.iter().enumerate() {
                let event = &self.plan.events[letter.event];
                let fields = &outbox.fields[letter.fields.clone()];
                match letter.to {
                    Some(to) => send(&mut self.blocks, event, to, fields),
                    None if [last, rival].contains(&Some(index)) => {
                        broadcast(&mut self.blocks, event, Some(letter.sender), fields);
                    }
                    None => {}
                }
            }
        }
        letters.clear();
        outbox.fields.clear();
    }

    /// The game sends an event to one agent, or to all.
    pub fn send(
        &mut self,
        to: Option<AgentId>,
        event: &str,
        fields: &[Value],
    ) -> Result<(), Error> {
        to.map_or(Ok(()), |agent| self.check(agent))?;
        let event: EventId = self.plan.tree.find_event(event)?;
        let (event, checked) = (&self.plan.events[event], &mut self.worker.scratch.row);
        let sent = event.admit(fields, checked).map(|()| match to {
            Some(to) => send(&mut self.blocks, event, to, checked),
            None => broadcast(&mut self.blocks, event, None, checked),
        });
        checked.clear();
        sent
    }
}

fn send(blocks: &mut [Block], event: &EventSlots, to: AgentId, fields: &[Value]) {
    if let Some(block) = blocks.get_mut(to.block()).filter(|block| block.lanes.holds(to)) {
        event.inbox.put(block, bit(to.lane()), fields);
    }
}

fn broadcast(blocks: &mut [Block], event: &EventSlots, sender: Option<AgentId>, fields: &[Value]) {
    for block in blocks.iter_mut().filter(|block| block.lanes.occupied != 0) {
        let sender = sender.filter(|sender| sender.block() == block.lanes.index);
        let receivers = block.lanes.occupied & !sender.map_or(0, |sender| bit(sender.lane()));
        event.inbox.put(block, receivers, fields);
    }
}
