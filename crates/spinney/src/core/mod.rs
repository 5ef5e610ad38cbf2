//! A crowd without the game's types, so that it is compiled once, here.

mod agents;
mod mail;
mod observers;
mod variables;

use std::sync::Arc;

use spinney_lang::ir;

use self::observers::Observers;
use crate::expr::{Arguments, Expr};
use crate::observe::{Happening, Observation};
use crate::plan::Plan;
use crate::run::{Run, Setting, Step, Worker};
use crate::state::block::Block;
use crate::state::mask::{LANES, bit, each};
use crate::task::erased::Host;
use crate::time::{ENDLESS_TICK, Nanos};
use crate::{AgentId, Error, Value};

pub struct Core {
    pub plan: Arc<Plan>,
    pub blocks: Vec<Block>,
    /// The values of the plan's shared variables.
    pub shared: Vec<Value>,
    /// The crowd's clock. Each agent's is an offset from it.
    pub now: Nanos,
    pub history: History,
    pub worker: Worker,
    pub observers: Observers,
    /// How many agents there are.
    pub count: usize,
    /// No block before this one has a free lane.
    pub first_open: usize,
    /// The serial of the latest id. A restore never lowers it, so that no id is given twice.
    pub serial: u32,
    /// Set while the game's code is being called, and so left set if that panics.
    pub poisoned: bool,
}

/// What decides a crowd's future besides its agents.
#[derive(Clone, Copy, Default)]
pub struct History {
    pub ticks: u64,
    pub seed: u64,
    pub spawns: u64,
}

impl Core {
    pub fn new(plan: &Arc<Plan>, seed: u64) -> Self {
        Self {
            plan: plan.clone(),
            blocks: Vec::new(),
            shared: plan.initial_shared(),
            now: 0,
            history: History { seed, ..History::default() },
            worker: Worker::default(),
            observers: Observers::default(),
            count: 0,
            first_open: 0,
            serial: 0,
            poisoned: false,
        }
    }

    #[inline]
    pub fn check(&self, agent: AgentId) -> Result<(), Error> {
        match self.blocks.get(agent.block()) {
            Some(block) if block.lanes.holds(agent) => Ok(()),
            _ => Err(Error::StaleAgent(agent)),
        }
    }

    #[inline]
    pub fn block(&self, agent: AgentId) -> Result<&Block, Error> {
        self.check(agent).map(|()| &self.blocks[agent.block()])
    }

    #[inline]
    pub fn block_mut(&mut self, agent: AgentId) -> Result<&mut Block, Error> {
        self.check(agent).map(|()| &mut self.blocks[agent.block()])
    }

    /// By rising index.
    pub fn ids(&self) -> impl Iterator<Item = AgentId> + '_ {
        self.blocks
            .iter()
            .flat_map(|block| each(block.lanes.occupied).map(|lane| block.lanes.id(lane)))
    }

    /// No block is wider than this.
    pub fn width(&self) -> usize {
        if self.blocks.len() > 1 { LANES } else { self.blocks.first().map_or(0, Block::width) }
    }

    /// Must follow whatever widens a block or changes the plan.
    pub fn fit_worker(&mut self) {
        let width = self.width();
        self.worker.fit(&self.plan, width);
    }

    /// Is replaced by a loaded crowd, which takes over its observers and faults.
    pub fn give_way_to(&mut self, mut loaded: Self) {
        for agent in self.observed_ids().into_iter().filter(|&agent| loaded.check(agent).is_err()) {
            self.report(agent, Happening::Left);
        }
        let (old, new) = (&mut self.worker.effects.outbox, &mut loaded.worker.effects.outbox);
        Observation::date_all(&mut old.observations, self.history.ticks);
        new.observations = std::mem::take(&mut old.observations);
        new.faults = std::mem::take(&mut old.faults);
        loaded.observers = std::mem::take(&mut self.observers);
        loaded.serial = loaded.serial.max(self.serial);
        *self = loaded;
    }

    /// Moves the clock on for a tick.
    #[inline]
    pub fn advance(&mut self, dt: Nanos) -> Step {
        let dt = if dt == Nanos::MAX { ENDLESS_TICK } else { dt };
        self.now = self.now.saturating_add(dt);
        self.history.ticks = self.history.ticks.wrapping_add(1);
        Step { number: self.history.ticks, dt }
    }

    pub fn tick(&mut self, dt: Nanos, host: &mut dyn Host) {
        let step = self.advance(dt);
        let setting = Setting { plan: &self.plan, shared: &self.shared, now: self.now };
        self.worker.tick(setting, &mut self.blocks, step, host);
        self.settle(host);
    }

    /// Runs nodes in one block between ticks. What they write to shared variables shows at once.
    pub fn between_ticks<R>(
        &mut self,
        block: usize,
        host: &mut dyn Host,
        act: impl FnOnce(&mut Run) -> R,
    ) -> R {
        let setting = Setting { plan: &self.plan, shared: &self.shared, now: self.now };
        let mut run = Run::new(setting, &mut self.blocks[block], &mut self.worker, host);
        let result = act(&mut run);
        run.frame.submit_drafts();
        self.commit_writes();
        result
    }

    pub fn evaluate(
        &mut self,
        agent: AgentId,
        expr: &ir::Expr,
        host: &mut dyn Host,
    ) -> Result<Value, Error> {
        let width = self.block(agent)?.width();
        let argument = Arguments::new([Expr::of(expr)].into());
        self.worker.fit_registers(argument.registers(), width);
        Ok(self.between_ticks(agent.block(), host, |run| {
            run.read(&argument, bit(agent.lane())).0.get(0, agent.lane()).clone()
        }))
    }
}
