//! Who observes whom, and handing observations over.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::Core;
use crate::mask::{assign, bit, each, has};
use crate::nodes::{BACK_AT, OUT, SCORE};
use crate::observe::{AgentState, Happening, Observation, Observer, ObserverId};
use crate::state::layout::{FieldSlot, MaskSlot};
use crate::{AgentId, Error};

#[derive(Default)]
pub struct Observers {
    attached: Vec<Attached>,
}

struct Attached {
    id: ObserverId,
    observer: Box<dyn Observer>,
    /// `None` for every agent, those to come included.
    chosen: Option<HashSet<AgentId>>,
}

impl Attached {
    fn observes(&self, agent: AgentId) -> bool {
        self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&agent))
    }

    fn tell(&mut self, agent: AgentId, what: Happening, ticks: u64) {
        self.observer.notice(&[Observation { agent, what, ticks }]);
    }
}

impl Observers {
    pub fn is_empty(&self) -> bool {
        self.attached.is_empty()
    }

    pub fn attach(&mut self, observer: Box<dyn Observer>) -> ObserverId {
        // Unique in the process, so that another crowd's observer is never taken for one of these.
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = ObserverId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        self.attached.push(Attached { id, observer, chosen: Some(HashSet::new()) });
        id
    }

    pub fn position(&self, id: ObserverId) -> Result<usize, Error> {
        self.attached.iter().position(|attached| attached.id == id).ok_or(Error::StaleObserver)
    }
}

impl Core {
    pub fn detach(&mut self, observer: ObserverId) -> Result<(), Error> {
        let gone = self.observers.attached.remove(self.observers.position(observer)?);
        let agents: Vec<_> = gone.chosen.map_or_else(|| self.ids().collect(), Vec::from_iter);
        for agent in agents {
            self.mark_observed(agent);
        }
        Ok(())
    }

    pub fn observe(&mut self, observer: ObserverId, agent: AgentId) -> Result<(), Error> {
        let (position, state) = (self.observers.position(observer)?, self.inspect(agent)?);
        let attached = &mut self.observers.attached[position];
        if attached.chosen.as_mut().is_some_and(|chosen| chosen.insert(agent)) {
            attached.tell(agent, Happening::Joined(state.into()), self.history.ticks);
            self.mark_observed(agent);
        }
        Ok(())
    }

    pub fn observe_all(&mut self, observer: ObserverId) -> Result<(), Error> {
        let position = self.observers.position(observer)?;
        for agent in self.ids().collect::<Vec<_>>() {
            self.observe(observer, agent)?;
        }
        self.observers.attached[position].chosen = None;
        Ok(())
    }

    pub fn unobserve(&mut self, observer: ObserverId, agent: AgentId) -> Result<(), Error> {
        self.check(agent)?;
        let position = self.observers.position(observer)?;
        let chosen = self.observers.attached[position].chosen.take();
        let mut chosen = chosen.unwrap_or_else(|| self.ids().collect());
        let attached = &mut self.observers.attached[position];
        if chosen.remove(&agent) {
            attached.tell(agent, Happening::Left, self.history.ticks);
        }
        attached.chosen = Some(chosen);
        self.mark_observed(agent);
        Ok(())
    }

    pub fn observed_ids(&self) -> Vec<AgentId> {
        let lanes = self.blocks.iter().map(|block| &block.lanes);
        lanes.flat_map(|lanes| each(lanes.observed).map(|lane| lanes.id(lane))).collect()
    }

    /// Sets the agent's bit to match the observers' choices, and gives it.
    fn mark_observed(&mut self, agent: AgentId) -> bool {
        let observed = self.observers.attached.iter().any(|attached| attached.observes(agent));
        let Ok(block) = self.block_mut(agent) else { return false };
        assign(&mut block.lanes.observed, bit(agent.lane()), u64::from(observed).wrapping_neg());
        // A sleeping utility selector has no scores to tell.
        block.lanes.awake |= bit(agent.lane());
        observed
    }

    /// Tells its observers how an agent stands that was just spawned or loaded.
    pub fn introduce(&mut self, agent: AgentId) {
        if !self.observers.is_empty() && self.mark_observed(agent) {
            self.report_state(agent, Happening::Joined);
        }
    }

    pub fn report_state(
        &mut self,
        agent: AgentId,
        what: impl FnOnce(Arc<AgentState>) -> Happening,
    ) {
        if let Ok(state) = self.inspect(agent) {
            self.report(agent, what(state.into()));
        }
    }

    pub fn report(&mut self, agent: AgentId, what: Happening) {
        if has(self.blocks[agent.block()].lanes.observed, agent.lane()) {
            self.worker.effects.outbox.observations.push(Observation::new(agent, what));
        }
    }

    /// Hands each observer what has happened to its agents.
    #[inline]
    pub fn notify(&mut self) {
        if !self.worker.effects.outbox.observations.is_empty() {
            self.hand_over_observations();
        }
    }

    fn hand_over_observations(&mut self) {
        let mut all = std::mem::take(&mut self.worker.effects.outbox.observations);
        Observation::date_all(&mut all, self.history.ticks);
        for attached in &mut self.observers.attached {
            if all.iter().all(|observation| attached.observes(observation.agent)) {
                attached.observer.notice(&all);
                continue;
            }
            let own = all.iter().filter(|observation| attached.observes(observation.agent));
            let own: Vec<_> = own.cloned().collect();
            if !own.is_empty() {
                attached.observer.notice(&own);
            }
        }
        for Observation { agent, what, .. } in all.drain(..) {
            if matches!(what, Happening::Left) && self.check(agent).is_err() {
                let choices =
                    self.observers.attached.iter_mut().filter_map(|it| it.chosen.as_mut());
                choices.for_each(|chosen| _ = chosen.remove(&agent));
            }
        }
        self.worker.effects.outbox.observations = all;
    }

    pub fn inspect(&self, agent: AgentId) -> Result<AgentState, Error> {
        let (plan, block, lane) = (&*self.plan, self.block(agent)?, agent.lane());
        let is_set = |slot| has(block.mask(slot), lane);
        let is_running = |node| has(plan.node(node).started(&block.masks), lane);
        let marked = |list: &[(usize, MaskSlot)]| {
            list.iter().filter(|it| is_set(it.1)).map(|it| it.0).collect()
        };
        let remaining = |deadline| block.lanes.remaining(deadline, lane, self.now);
        let out = plan
            .layout
            .fields
            .iter()
            .filter(|field| field.name == OUT && field.during.is_some_and(is_set));
        let out = out.filter_map(|field| {
            match (field.slot, plan.layout.find(field.node, BACK_AT).first()?.slot) {
                (FieldSlot::Mask(out), FieldSlot::Time(back_at)) if is_set(out) => {
                    Some((field.node, remaining(back_at)))
                }
                _ => None,
            }
        });
        let is_overridden = |&var: &usize| {
            plan.vars[var].overridden.is_some_and(|flag| block.lanes.columns.int(flag, lane) != 0)
        };
        let watches =
            plan.watches().filter(|(_, slots)| is_set(slots.success) != is_set(slots.failure));
        let scores = plan.layout.fields.iter().filter_map(|field| match field.slot {
            FieldSlot::Value(slot) if field.name == SCORE && field.during.is_some_and(is_set) => {
                Some((field.node, block.lanes.columns.float(slot, lane)))
            }
            _ => None,
        });
        let holders = block.lanes.aside(lane).stakes.iter().filter(|stake| !stake.waits());
        Ok(AgentState {
            tree: plan.tree.clone(),
            status: block.status(lane),
            paused: has(block.lanes.paused, lane),
            time: Duration::from_nanos(block.lanes.clock(lane, self.now)),
            running: (0..plan.nodes().len()).filter(|&node| is_running(node)).collect(),
            values: (0..plan.vars.len()).map(|var| self.value(block, lane, var)).collect(),
            watches: watches.map(|(node, slots)| (node.id, is_set(slots.success))).collect(),
            scores: scores.collect(),
            holding: marked(&plan.roles.commits),
            due: block.lanes.aside(lane).due.clone(),
            waiting: marked(&plan.roles.waiters),
            out: out.collect(),
            timers: plan.timers.iter().map(|&timer| remaining(timer)).collect(),
            overridden: (0..plan.vars.len()).filter(is_overridden).collect(),
            claims: holders.map(|stake| (stake.node, stake.key.owner)).collect(),
            entity: block.lanes.identity(lane).entity,
            group: block.lanes.identity(lane).group,
        })
    }
}
