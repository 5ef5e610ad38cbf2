//! The game's reads and writes of variables, and the crowd's values of the shared ones.

use spinney_lang::ir::VarId;

use super::Core;
use crate::observe::{Happening, Observation, Writer};
use crate::plan::Place;
use crate::plan::layout::ValueSlot;
use crate::state::block::Block;
use crate::state::columns::Columns;
use crate::state::mask::{bit, each, has};
use crate::{AgentId, Error, Value};

impl Core {
    #[inline]
    pub fn value(&self, block: &Block, lane: usize, var: VarId) -> Value {
        match self.plan.vars[var].place {
            Place::Column(slot) => block.lanes.columns.load(slot, lane),
            Place::Shared(index) => self.shared[index].clone(),
        }
    }

    /// Where to store an agent's own variable, if no more than that is needed. Marks it as written.
    #[inline(always)]
    pub fn open_for_writing(
        &mut self,
        agent: AgentId,
        var: VarId,
    ) -> Option<(&mut Columns, ValueSlot)> {
        let (variable, lane) = (&self.plan.vars[var], agent.lane());
        let Place::Column(slot) = variable.place else { return None };
        let lanes = &mut self.blocks.get_mut(agent.block())?.lanes;
        if !lanes.holds(agent) || has(lanes.observed, lane) {
            return None;
        }
        lanes.stirred |= variable.stirs & bit(lane);
        Some((&mut lanes.columns, slot))
    }

    pub fn set(&mut self, agent: AgentId, var: VarId, value: Value) -> Result<(), Error> {
        self.check(agent)?;
        let (variable, value) = (&self.plan.vars[var], self.plan.admit(var, value)?);
        let Place::Column(slot) = variable.place else { return self.set_shared(var, value) };
        let (lanes, lane) = (&mut self.blocks[agent.block()].lanes, agent.lane());
        lanes.stirred |= variable.stirs & bit(lane);
        lanes.columns.store(slot, lane, value.clone());
        self.report(agent, Happening::Written { var, value, writer: Writer::Game });
        self.notify();
        Ok(())
    }

    pub fn shared_index(&self, var: VarId) -> Result<usize, Error> {
        match self.plan.vars[var].place {
            Place::Shared(index) => Ok(index),
            Place::Column(_) => Err(Error::NotShared(self.plan.var_name(var).to_owned())),
        }
    }

    pub fn set_shared(&mut self, var: VarId, value: Value) -> Result<(), Error> {
        self.shared_index(var)?;
        let value = self.plan.admit(var, value)?;
        self.publish(var, value, Writer::Game);
        self.notify();
        Ok(())
    }

    /// Lets all see what agents wrote to shared variables. The highest index wins.
    pub fn commit_writes(&mut self) {
        let mut writes = std::mem::take(&mut self.worker.effects.outbox.writes);
        writes.sort_unstable_by_key(|&(var, writer, _)| (var, std::cmp::Reverse(writer)));
        writes.dedup_by_key(|&mut (var, ..)| var);
        for (var, writer, value) in writes.drain(..) {
            self.publish(var, value, Writer::Agent(writer));
        }
        self.worker.effects.outbox.writes = writes;
    }

    pub fn publish(&mut self, var: VarId, value: Value, writer: Writer) {
        let variable = &self.plan.vars[var];
        let Place::Shared(index) = variable.place else { return };
        // Equal floats are not enough: 0.0 equals -0.0, and dividing by them differs.
        let is_news = !matches!(&value, Value::Bool(_) | Value::Int(_) | Value::Entity(_))
            || self.shared[index] != value;
        let stirs = if is_news { variable.stirs } else { 0 };
        if stirs != 0 || !self.observers.is_empty() {
            for Block { lanes, .. } in &mut self.blocks {
                lanes.stirred |= stirs;
                let others = each(lanes.observed).map(|lane| lanes.id(lane));
                let others = others.filter(|&agent| writer != Writer::Agent(agent));
                self.worker.effects.outbox.observations.extend(others.map(|agent| {
                    Observation::new(
                        agent,
                        Happening::Written { var, value: value.clone(), writer },
                    )
                }));
            }
        }
        self.shared[index] = value;
    }
}
