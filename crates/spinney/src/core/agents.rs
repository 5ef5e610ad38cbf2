//! An agent's life: spawning, stopping, restarting, pausing and despawning.

use spinney_lang::ir::NodeKind;

use super::Core;
use crate::observe::{Cause, Happening};
use crate::state::block::Block;
use crate::state::mask::{LANES, Mask, bit, has};
use crate::state::random::Random;
use crate::task::erased::Host;
use crate::{AgentId, Ending, Error};

impl Core {
    /// The id that the next agent gets: the lowest free slot, and a new serial.
    pub fn next_id(&mut self) -> AgentId {
        let occupied =
            |block: usize| self.blocks.get(block).map_or(0, |block| block.lanes.occupied);
        let block =
            (self.first_open..).find(|&block| occupied(block) != Mask::MAX).unwrap_or_default();
        let index = block * LANES + occupied(block).trailing_ones() as usize;
        self.first_open = block;
        AgentId { index: index as u32, serial: self.serial.wrapping_add(1).max(1) }
    }

    /// Makes room for an agent. The caller puts it in its lane.
    pub fn reserve(&mut self, agent: AgentId) {
        self.blocks.extend((self.blocks.len()..=agent.block()).map(Block::new));
        let (width, block) = (self.blocks[agent.block()].width(), &mut self.blocks[agent.block()]);
        if agent.lane() >= width {
            block.make_room(&self.plan, agent.lane());
            self.fit_worker();
        }
        self.count += 1;
    }

    pub fn spawn(&mut self) -> AgentId {
        let agent = self.next_id();
        self.serial = agent.serial;
        self.reserve(agent);
        // An odd multiplier, so that crowds with neighboring seeds don't share agents' seeds.
        let seed = self.history.seed ^ self.history.spawns.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.history.spawns = self.history.spawns.wrapping_add(1);
        self.blocks[agent.block()].occupy(&self.plan, agent, self.now, 0, Random::seeded(seed));
        self.introduce(agent);
        self.notify();
        agent
    }

    pub fn abort_root(&mut self, agent: AgentId, cause: Cause, host: &mut dyn Host) {
        self.between_ticks(agent.block(), host, |run| {
            run.abort(run.plan().root(), bit(agent.lane()), cause);
        });
    }

    pub fn stop(&mut self, agent: AgentId, host: &mut dyn Host) -> Result<(), Error> {
        if !has(self.block(agent)?.lanes.ended(), agent.lane()) {
            self.abort_root(agent, Cause::Stop, host);
            let lanes = &mut self.blocks[agent.block()].lanes;
            lanes.set_ending(bit(agent.lane()), Some(Ending::Aborted), self.now);
            self.report(agent, Happening::Stopped);
            self.settle(host);
        }
        Ok(())
    }

    pub fn restart(&mut self, agent: AgentId, host: &mut dyn Host) -> Result<(), Error> {
        self.check(agent)?;
        self.abort_root(agent, Cause::Restart, host);
        self.deliver_letters();
        let (block, lane) = (&mut self.blocks[agent.block()], bit(agent.lane()));
        self.plan.events.iter().for_each(|event| event.discard(&mut block.masks, lane));
        block.lanes.set_ending(lane, None, self.now);
        block.lanes.rouse(lane);
        self.report(agent, Happening::Restarted);
        self.settle(host);
        Ok(())
    }

    /// Aborts an agent and frees its slot. The caller settles, and removes the game's data.
    pub fn despawn(&mut self, agent: AgentId, host: &mut dyn Host) -> Result<(), Error> {
        self.check(agent)?;
        self.abort_root(agent, Cause::Despawn, host);
        self.remove(agent);
        Ok(())
    }

    /// Tells each running action whose state no snapshot holds that it is aborted. Its node keeps
    /// running, and starts it afresh.
    pub fn end_unsaved_actions(&mut self, agent: AgentId, host: &mut dyn Host) {
        self.between_ticks(agent.block(), host, |run| {
            let (plan, layout) = (run.plan(), &run.plan().layout);
            for (id, source) in plan.tree.expanded().nodes.iter().enumerate() {
                let node = plan.node(id);
                let begun = bit(agent.lane()) & run.get(node.running) & !run.afresh.get(id);
                let saved_as =
                    layout.state_site(id).and_then(|site| layout.states[site].keeper.saved_as());
                if begun != 0 && matches!(source.kind, NodeKind::Task(_)) && saved_as.is_none() {
                    node.behavior.abort(run, node, begun, Cause::Despawn);
                    run.afresh.mark(id, begun);
                }
            }
        });
    }

    /// Frees an agent's slot without running anything.
    pub fn remove(&mut self, agent: AgentId) {
        self.report(agent, Happening::Left);
        self.blocks[agent.block()].vacate(&self.plan, agent.lane());
        self.first_open = self.first_open.min(agent.block());
        self.count -= 1;
    }

    pub fn set_paused(&mut self, agent: AgentId, paused: bool) -> Result<(), Error> {
        let now = self.now;
        let lanes = &mut self.block_mut(agent)?.lanes;
        if has(lanes.paused, agent.lane()) != paused {
            lanes.set_paused(bit(agent.lane()), paused, now);
            self.report(agent, Happening::Paused(paused));
            self.notify();
        }
        Ok(())
    }
}
