//! Keeping the [`Ledger`]: by events, from what the engine reports, and through a reload.

use spinney::observe::AgentState;

use crate::capture::{nanos, owner_of};
use crate::format::{
    ByIndex, Due, Event, Ledger, Letter, PutOff, State, Status, Timer, Wait, WaitEnd,
};
use crate::model::Model;
use crate::rebase::Renumbering;

impl Ledger {
    /// Takes in an event of this tick and time. `order` is more than at any earlier event.
    pub fn apply(&mut self, event: &Event, tick: u64, time: u64, order: u64) {
        match *event {
            Event::Tick { .. } => {
                self.turns = [self.turns[1], tick];
                self.set_aside.clear();
            }
            Event::Before { .. } => self.set_aside.clear(),
            Event::Started(node) => self.start(node, time),
            Event::Holds(node, true) => _ = self.holding.insert(node),
            Event::Holds(node, false)
            | Event::Succeeded(node)
            | Event::Failed(node)
            | Event::Aborted(node, _) => _ = self.holding.remove(&node),
            Event::PutOff { node, retried, commit } => {
                let fresh = PutOff { commit, first: tick, last: tick, time };
                let known = self.put_off.entry((node, retried)).or_insert(fresh);
                let goes_on = known.last >= self.turns[0];
                *known = if goes_on { PutOff { commit, last: tick, ..*known } } else { fresh };
            }
            Event::Barred(node) => _ = self.barred.insert(node, tick),
            Event::Due(node) => _ = self.due.insert(node, Due { tick, order }),
            Event::CleanedUp(node) => _ = self.due.remove(&node),
            Event::PutOut(node, wait) => _ = self.out.insert(node, Some(time.saturating_add(wait))),
            Event::CameBack(node) => _ = self.out.insert(node, None),
            Event::Chose(node, ref value) => _ = self.choices.insert(node, (tick, value.clone())),
            Event::Delivered(event, _) => _ = self.senders.swap_remove(&event),
            Event::Mailed(event, _, sender) => _ = self.senders.insert(event, sender),
            Event::Took { node, ref fields, sender } => {
                self.takes.insert(node, Letter { tick, fields: fields.clone(), sender });
            }
            Event::TurnedDown { node, sequence } => {
                let take = self.takes.get(&node).cloned();
                self.turned_down.extend(take.map(|take| (node, (take, sequence))));
            }
            Event::Expired(event, ref fields) => {
                self.expired.insert(event, Letter { tick, fields: fields.clone(), sender: None });
            }
            Event::TimerSet(timer, until) => _ = self.timers.insert(timer, Timer { tick, until }),
            Event::Overridden(var, true) => _ = self.overridden.insert(var),
            Event::Overridden(var, false) => _ = self.overridden.remove(&var),
            Event::Identified { entity, group } => (self.entity, self.group) = (entity, group),
            Event::Claimed(node, owner) => _ = self.claims.insert(node, owner),
            Event::Denied(node, ref denial) => _ = self.denials.insert(node, denial.clone()),
            _ => {}
        }
    }

    fn start(&mut self, node: usize, time: u64) {
        match self.waits.get_mut(&node) {
            Some(wait) if wait.end.is_none() => wait.end = Some(WaitEnd::Started(time)),
            Some(_) => _ = self.waits.swap_remove(&node),
            None => {}
        }
        self.out.swap_remove(&node);
        self.barred.swap_remove(&node);
        while let Some((&key, _)) = self.put_off.range((node, None)..(node + 1, None)).next() {
            self.put_off.remove(&key);
        }
    }

    /// What a node's latest run has put off, by the child that it would have retried.
    pub fn put_off_by(&self, node: usize) -> impl Iterator<Item = (Option<usize>, PutOff)> {
        self.put_off.range((node, None)..(node + 1, None)).map(|(key, it)| (key.1, *it))
    }

    /// Roughly the memory that a copy costs.
    pub fn bytes(&self) -> usize {
        let letters = self.takes.len() + self.turned_down.len() + self.expired.len();
        let delays = self.put_off.len() + self.barred.len() + self.due.len() + self.waits.len();
        let others = self.out.len() + self.choices.len() + self.timers.len() + self.claims.len();
        (2 * (letters + self.denials.len()) + delays + others) * 2 * size_of::<Letter>()
    }

    /// The same in an edited tree, but for what the engine reports anew.
    pub fn renumbered(&self, edit: &Renumbering) -> Self {
        fn moved<T: Clone>(map: &ByIndex<T>, find: impl Fn(usize) -> Option<usize>) -> ByIndex<T> {
            map.iter().filter_map(|(&key, it)| Some((find(key)?, it.clone()))).collect()
        }
        let node = |node| edit.node(node);
        let put_off = self.put_off.iter().filter_map(|(&(by, retried), it)| {
            let retried = retried.map_or(Some(None), |child| node(child).map(Some))?;
            Some(((node(by)?, retried), PutOff { commit: node(it.commit)?, ..*it }))
        });
        let turned_down = self.turned_down.iter().filter_map(|(&taker, (take, sequence))| {
            Some((node(taker)?, (take.clone(), node(*sequence)?)))
        });
        let mut waits = moved(&self.waits, node);
        waits.values_mut().for_each(|wait| wait.defer = wait.defer.and_then(node));
        Self {
            turns: self.turns,
            put_off: put_off.collect(),
            barred: moved(&self.barred, node),
            due: self.due.iter().filter_map(|(&defer, &due)| Some((node(defer)?, due))).collect(),
            waits,
            choices: moved(&self.choices, node),
            takes: moved(&self.takes, node),
            turned_down: turned_down.collect(),
            senders: moved(&self.senders, |event| edit.event(event)),
            expired: moved(&self.expired, |event| edit.event(event)),
            timers: moved(&self.timers, |timer| edit.timer(timer)),
            denials: moved(&self.denials, node),
            ..Self::default()
        }
    }
}

impl State {
    /// Brings the ledger in line with the engine's report, once the running and waiting nodes are.
    pub fn fit_ledger(&mut self, model: &Model, agent: &AgentState) {
        let (ledger, time) = (&mut self.ledger, self.time);
        let deadline = |left| nanos(agent.time).saturating_add(nanos(left));
        ledger.holding = agent.holding.iter().copied().collect();
        ledger.overridden = agent.overridden.iter().copied().collect();
        (ledger.entity, ledger.group) = (agent.entity.map(|entity| entity.0), agent.group);
        ledger.claims = agent.claims.iter().map(|&(node, of)| (node, owner_of(of))).collect();

        let since = |defer| ledger.due.get(defer).map_or(0, |due| due.tick);
        let due =
            agent.due.iter().zip(0..).map(|(it, order)| (*it, Due { tick: since(it), order }));
        ledger.due = due.collect();
        self.starts = self.starts.max(agent.due.len() as u64);

        for (timer, &left) in agent.timers.iter().enumerate() {
            if !left.is_zero() || ledger.timers.get(&timer).is_some_and(|it| it.until > time) {
                ledger.timers.entry(timer).or_insert(Timer { tick: 0, until: 0 }).until =
                    deadline(left);
            }
        }

        let rivals = agent.running.iter().filter(|&&node| model.puts_out(node));
        ledger.out = rivals.flat_map(|&it| model.children(it)).map(|&it| (it, None)).collect();
        ledger.out.extend(agent.out.iter().map(|&(node, left)| (node, Some(deadline(left)))));

        for (node, wait) in ledger.waits.iter_mut().filter(|(_, wait)| wait.end.is_none()) {
            wait.end = match agent.running.contains(node) {
                true => Some(WaitEnd::Started(time)),
                false => (!agent.waiting.contains(node)).then_some(WaitEnd::Dropped),
            };
        }
        for &node in &agent.waiting {
            let unknown = Wait { defer: None, tick: 0, time, before: Status::Idle, end: None };
            ledger.waits.entry(node).or_insert(unknown).end = None;
        }

        // These ended before the recording began.
        for node in agent.due.iter().copied().chain(agent.out.iter().map(|it| it.0)) {
            let run = self.entry(node);
            if run.status == Status::Idle {
                run.status = Status::Ended;
            }
        }
    }
}
