//! One block's variables and clocks, as nodes and the game's tasks see them.

use spinney_lang::ir::VarId;

use super::lanes::Lanes;
use super::mask::{LANES, Mask, bit, each, has};
use super::outbox::Outbox;
use crate::Value;
use crate::observe::{Happening, Observation, Writer};
use crate::plan::layout::TimeSlot;
use crate::plan::{Place, Plan};
use crate::time::{Nanos, TOLERANCE};

pub struct Frame<'a> {
    pub plan: &'a Plan,
    pub lanes: &'a mut Lanes,
    pub effects: &'a mut Effects,
    /// The crowd's values of the shared variables.
    pub shared: &'a [Value],
    /// The crowd's clock.
    pub now: Nanos,
    /// The length of the crowd's tick, or `None` between ticks.
    pub dt: Option<f32>,
}

/// What running a block leaves for its crowd.
#[derive(Default)]
pub struct Effects {
    pub outbox: Outbox,
    /// For each shared variable, the lanes that have written it and now see their own value.
    drafted: Vec<Mask>,
    /// Those values: a column for each shared variable.
    drafts: Vec<Value>,
}

impl Effects {
    pub fn fit(&mut self, plan: &Plan) {
        self.drafted.resize(plan.shared.len(), 0);
        self.drafts.resize(plan.shared.len() * LANES, Value::Bool(false));
    }
}

impl Frame<'_> {
    #[inline]
    pub fn reborrow(&mut self) -> Frame<'_> {
        Frame { lanes: self.lanes, effects: self.effects, ..*self }
    }

    #[inline]
    pub fn read(&self, var: VarId, lane: usize) -> Value {
        match self.plan.vars[var].place {
            Place::Column(slot) => self.lanes.columns.load(slot, lane),
            Place::Shared(index) if has(self.effects.drafted[index], lane) => {
                self.effects.drafts[index * LANES + lane].clone()
            }
            Place::Shared(index) => self.shared[index].clone(),
        }
    }

    /// `value` has the variable's type.
    #[inline]
    pub fn write(&mut self, var: VarId, lane: usize, value: Value, writer: Writer) {
        self.report(bit(lane), |_, _| Happening::Written { var, value: value.clone(), writer });
        let variable = &self.plan.vars[var];
        self.lanes.stirred |= variable.stirs & bit(lane);
        match variable.place {
            Place::Column(slot) => self.lanes.columns.store(slot, lane, value),
            Place::Shared(index) => {
                self.effects.drafted[index] |= bit(lane);
                self.effects.drafts[index * LANES + lane] = value;
            }
        }
    }

    /// Hands the crowd, for each shared variable, the value of the block's highest writer.
    #[inline]
    pub fn submit_drafts(&mut self) {
        let Effects { outbox, drafted, drafts } = &mut *self.effects;
        for (index, &var) in self.plan.shared.iter().enumerate() {
            let writers = std::mem::take(&mut drafted[index]);
            if let Some(lane) = writers.checked_ilog2().map(|lane| lane as usize) {
                let value = drafts[index * LANES + lane].clone();
                outbox.writes.push((var, self.lanes.id(lane), value));
            }
        }
    }

    /// The agent's clock.
    #[inline]
    pub fn clock(&self, lane: usize) -> Nanos {
        self.lanes.clock(lane, self.now)
    }

    /// The length of the agent's tick, which spans several of the crowd's if it has an interval.
    #[inline]
    pub fn dt(&self, lane: usize) -> f32 {
        let paced = || self.lanes.pacing.as_ref().and_then(|pacing| pacing.dt(lane));
        self.dt.map_or(0.0, |dt| paced().unwrap_or(dt))
    }

    #[inline]
    pub fn set_deadline(&mut self, slot: TimeSlot, lane: usize, after: Nanos) {
        let deadline = self.clock(lane).saturating_add(after);
        self.lanes.columns.set_time(slot, lane, deadline);
    }

    /// How long until a deadline counts as reached; 0 once it does.
    #[inline]
    pub fn time_left(&self, deadline: TimeSlot, lane: usize) -> Nanos {
        let reached_at = self.lanes.columns.time(deadline, lane).saturating_sub(TOLERANCE);
        reached_at.saturating_sub(self.clock(lane))
    }

    /// The lanes that have reached a deadline. The others are woken when they do.
    #[inline]
    pub fn await_deadline(&mut self, deadline: TimeSlot, lanes: Mask) -> Mask {
        let mut reached = 0;
        for lane in each(lanes) {
            match self.time_left(deadline, lane) {
                0 => reached |= bit(lane),
                left => self.lanes.alarms.set(lane, self.now.saturating_add(left)),
            }
        }
        reached
    }

    /// Tells the observers of `lanes`. Unobserved lanes cost one test.
    #[inline(always)]
    pub fn report(&mut self, lanes: Mask, what: impl Fn(&Self, usize) -> Happening) {
        if lanes & self.lanes.observed != 0 {
            self.report_each(lanes & self.lanes.observed, what);
        }
    }

    #[cold]
    #[inline(never)]
    fn report_each(&mut self, lanes: Mask, what: impl Fn(&Self, usize) -> Happening) {
        for lane in each(lanes) {
            let observation = Observation::new(self.lanes.id(lane), what(self, lane));
            self.effects.outbox.observations.push(observation);
        }
    }
}
