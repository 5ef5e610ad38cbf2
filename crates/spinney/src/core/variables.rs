//! The game's reads and writes of variables, and the crowd's values of the shared ones.

use std::ops::Range;

use spinney_lang::ir::VarId;
use spinney_lang::limits::AGENT_BYTES;

use super::Core;
use crate::mask::{Mask, bit, each};
use crate::observe::{Happening, Observation, Writer};
use crate::state::block::Block;
use crate::state::columns::Columns;
use crate::state::layout::ValueSlot;
use crate::state::schema::Place;
use crate::{AgentId, Error, Value};

/// Writes to shared variables that not every agent knows of yet. Telling all at once would make a
/// mass despawn quadratic, if each agent's clean-up wrote one.
#[derive(Default)]
pub struct News {
    /// Whether a watch reads one of them.
    stirs: bool,
    /// For observers: each variable, with its latest writer.
    untold: Vec<(VarId, Writer)>,
}

impl Core {
    #[inline]
    pub fn value(&self, block: &Block, lane: usize, var: VarId) -> Value {
        match self.plan.vars[var].place {
            Place::Column(slot) => block.lanes.columns.load(slot, lane),
            Place::Shared(index) => self.commons.shared[index].clone(),
            Place::Group(index) => {
                self.commons.of_group(block.lanes.identity(lane).group, index).clone()
            }
        }
    }

    /// Where to store an agent's variable, if no more than that is needed. Marks it as written.
    #[inline(always)]
    pub fn open_for_writing(&mut self, agent: AgentId, stirs: Mask) -> Option<&mut Columns> {
        let lanes = &mut self.blocks.get_mut(agent.block())?.lanes;
        lanes.holds_unobserved(agent).then(|| {
            lanes.stirred |= stirs & bit(agent.lane());
            &mut lanes.columns
        })
    }

    pub fn set(&mut self, agent: AgentId, var: VarId, value: Value) -> Result<(), Error> {
        self.write(agent, var, value, true)
    }

    /// Has a setting follow its tree again.
    pub fn clear_override(&mut self, agent: AgentId, var: VarId) -> Result<(), Error> {
        self.override_slot(var)?;
        self.write(agent, var, self.plan.vars[var].initial.clone(), false)
    }

    pub fn override_slot(&self, var: VarId) -> Result<ValueSlot, Error> {
        self.plan.vars[var]
            .overridden
            .ok_or_else(|| Error::NotASetting(self.plan.var_name(var).to_owned()))
    }

    fn write(
        &mut self,
        agent: AgentId,
        var: VarId,
        value: Value,
        is_overridden: bool,
    ) -> Result<(), Error> {
        let group = self.block(agent)?.lanes.identity(agent.lane()).group;
        let (variable, value) = (&self.plan.vars[var], self.plan.admit(var, value)?);
        let slot = match variable.place {
            Place::Column(slot) => slot,
            Place::Shared(_) => return self.set_shared(var, value),
            Place::Group(_) => return self.set_of_group(group, var, value),
        };
        let (lanes, lane) = (&mut self.blocks[agent.block()].lanes, agent.lane());
        let growth =
            if slot.ty.is_counted() { lanes.columns.growth(slot, lane, &value) } else { 0 };
        if growth > 0 && lanes.columns.held(lane).saturating_add(growth) > AGENT_BYTES {
            return Err(Error::TooMuchMemory(agent));
        }
        lanes.stirred |= variable.stirs & bit(lane);
        lanes.columns.store(slot, lane, value.clone());
        let flag = variable
            .overridden
            .inspect(|&flag| lanes.columns.store(flag, lane, Value::Bool(is_overridden)));
        self.report(agent, Happening::Written { var, value, writer: Writer::Game });
        if flag.is_some() {
            self.report(agent, Happening::Overridden { var, is_overridden });
        }
        self.notify();
        Ok(())
    }

    pub fn shared_index(&self, var: VarId) -> Result<usize, Error> {
        match self.plan.vars[var].place {
            Place::Shared(index) => Ok(index),
            Place::Column(_) | Place::Group(_) => {
                Err(Error::NotShared(self.plan.var_name(var).to_owned()))
            }
        }
    }

    pub fn group_index(&self, var: VarId) -> Result<usize, Error> {
        match self.plan.vars[var].place {
            Place::Group(index) => Ok(index),
            Place::Column(_) | Place::Shared(_) => {
                Err(Error::NotOfGroup(self.plan.var_name(var).to_owned()))
            }
        }
    }

    pub fn set_of_group(&mut self, group: u32, var: VarId, value: Value) -> Result<(), Error> {
        self.group_index(var)?;
        if !self.commons.groups.contains_key(&group) {
            return Err(Error::EmptyGroup(group));
        }
        self.publish((var, group), self.plan.admit(var, value)?, Writer::Game);
        self.notify();
        Ok(())
    }

    pub fn set_shared(&mut self, var: VarId, value: Value) -> Result<(), Error> {
        self.shared_index(var)?;
        let value = self.plan.admit(var, value)?;
        self.publish((var, 0), value, Writer::Game);
        self.tell_news(0..self.blocks.len(), Mask::MAX);
        self.news.untold.clear();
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

    /// `group` matters only for a group's variable.
    pub fn publish(&mut self, (var, group): (VarId, u32), value: Value, writer: Writer) {
        let variable = &self.plan.vars[var];
        let index = match variable.place {
            Place::Column(_) => return,
            Place::Shared(index) => index,
            Place::Group(index) => {
                return self.publish_to_group(group, (var, index), value, writer);
            }
        };
        // Equal floats are not enough: 0.0 equals -0.0, and dividing by them differs.
        let is_news = !matches!(&value, Value::Bool(_) | Value::Int(_) | Value::Entity(_))
            || self.commons.shared[index] != value;
        self.news.stirs |= is_news && variable.stirs != 0;
        if !self.observers.is_empty() {
            self.news.untold.retain(|&(earlier, _)| earlier != var);
            self.news.untold.push((var, writer));
        }
        self.commons.shared[index] = value;
    }

    fn publish_to_group(
        &mut self,
        group: u32,
        (var, index): (VarId, usize),
        value: Value,
        writer: Writer,
    ) {
        let Some(group) = self.commons.groups.get_mut(&group) else { return };
        if group.values.is_empty() {
            group.values.clone_from(&self.commons.shared);
        }
        let stirs =
            if group.values[index].identical(&value) { 0 } else { self.plan.vars[var].stirs };
        group.values[index] = value.clone();
        if stirs == 0 && self.observers.is_empty() {
            return;
        }
        for (&block, &members) in &group.members {
            let lanes = &mut self.blocks[block].lanes;
            lanes.stirred |= members & stirs;
            for agent in each(members & lanes.observed).map(|lane| lanes.id(lane)) {
                if writer != Writer::Agent(agent) {
                    let what = Happening::Written { var, value: value.clone(), writer };
                    self.worker.effects.outbox.observations.push(Observation::new(agent, what));
                }
            }
        }
    }

    /// Has every agent know of the writes. This comes before and after each tick.
    #[inline]
    pub fn spread_news(&mut self) {
        if std::mem::take(&mut self.news.stirs) {
            self.blocks.iter_mut().for_each(|block| block.lanes.stirred = Mask::MAX);
        }
        if !self.news.untold.is_empty() {
            self.tell_news(0..self.blocks.len(), Mask::MAX);
            self.news.untold.clear();
        }
    }

    /// Tells the observers of these lanes of these blocks.
    pub fn tell_news(&mut self, blocks: Range<usize>, lanes: Mask) {
        for &(var, writer) in &self.news.untold {
            for block in &self.blocks[blocks.clone()] {
                for lane in each(block.lanes.observed & lanes) {
                    let (agent, value) = (block.lanes.id(lane), self.value(block, lane, var));
                    if writer != Writer::Agent(agent) {
                        let what = Happening::Written { var, value, writer };
                        self.worker.effects.outbox.observations.push(Observation::new(agent, what));
                    }
                }
            }
        }
    }
}
