//! A crowd without the game's types, so that it is compiled once, here.

mod agents;
mod mail;
mod observers;
mod post;
mod seeds;
mod squads;
mod variables;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use spinney_lang::ir;

use self::observers::Observers;
use self::post::Post;
pub use self::seeds::{SeedBook, SeedLease};
pub use self::squads::{Directory, Outgoing};
use self::variables::News;
use crate::expr::{Arguments, Expr};
use crate::host::Host;
use crate::mask::{LANES, bit, each};
use crate::observe::{Happening, Observation};
use crate::run::{Plan, Run, Step, Surroundings, Worker};
use crate::state::block::Block;
use crate::state::commons::Commons;
use crate::time::{ENDLESS_TICK, LATE, Nanos};
use crate::{AgentId, Error, Value};

pub struct Core {
    pub plan: Arc<Plan>,
    pub blocks: Vec<Block>,
    pub commons: Commons,
    /// `None` until an agent has an entity, or an event is sent to one.
    pub directory: Option<Box<Directory>>,
    /// The crowd's clock. Each agent's is an offset from it.
    pub now: Nanos,
    pub history: History,
    pub worker: Worker,
    pub observers: Observers,
    /// How many agents there are.
    pub count: usize,
    /// No block before this one has a free lane.
    pub first_open: usize,
    /// 2 when a block was emptied or filled, and one less after each tick. The second time, the last
    /// words of those who left have been heard.
    pub tidy_ups: u8,
    /// The serial of the latest id.
    pub serial: u32,
    /// For each seed that the crowd had before a restore, its latest serial, so that no id is given
    /// twice.
    past_serials: Vec<(u64, u32)>,
    /// See [`AgentId`]. A restored crowd has 0, as it takes the ids of the one that was saved.
    pub mark: u8,
    /// No agent's clock, and not the crowd's, reads more than this.
    pub oldest: Nanos,
    /// `None` until an event is sent.
    pub post: Option<Box<Post>>,
    news: News,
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

/// Crowds count their serials from far apart, so that the id of one is no id of another.
fn first_serial(seed: u64, tree: &str) -> u32 {
    match seed {
        0 => 0,
        _ => crc32fast::hash(&[&seed.to_le_bytes(), tree.as_bytes()].concat()),
    }
}

impl Core {
    pub fn new(plan: &Arc<Plan>, seed: u64) -> Self {
        static CROWDS: AtomicU32 = AtomicU32::new(0);
        Self {
            plan: plan.clone(),
            blocks: Vec::new(),
            commons: Commons { shared: plan.initial_shared(), ..Commons::default() },
            directory: None,
            now: 0,
            history: History { seed, ..History::default() },
            worker: Worker::default(),
            observers: Observers::default(),
            count: 0,
            first_open: 0,
            tidy_ups: 0,
            serial: first_serial(seed, plan.tree.name()),
            past_serials: Vec::new(),
            mark: (CROWDS.fetch_add(1, Ordering::Relaxed) % 255) as u8 + 1,
            oldest: 0,
            post: None,
            news: News::default(),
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

    /// Frees what was kept for ticks and mail. There are no agents.
    pub fn shed_scratch(&mut self) {
        let faults = std::mem::take(&mut self.worker).effects.outbox.faults;
        self.worker.effects.outbox.faults = faults;
        self.post = None;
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
        loaded.past_serials = std::mem::take(&mut self.past_serials);
        loaded
            .past_serials
            .extend((self.history.spawns > 0).then_some((self.history.seed, self.serial)));
        for (_, past) in
            loaded.past_serials.extract_if(.., |(seed, _)| *seed == loaded.history.seed)
        {
            if past.wrapping_sub(loaded.serial).cast_signed() > 0 {
                loaded.serial = past;
            }
        }
        *self = loaded;
    }

    /// Moves the clock on for a tick.
    #[inline]
    pub fn advance(&mut self, dt: Nanos) -> Step {
        self.post.iter_mut().for_each(|post| post.flush(&mut self.blocks));
        self.spread_news();
        self.notify();
        if self.tidy_ups > 0 {
            self.tidy_up();
        }
        if self.oldest >= LATE {
            self.set_back_clocks();
        }
        let dt = if dt >= LATE { ENDLESS_TICK } else { dt };
        self.now += dt;
        self.oldest += dt;
        self.history.ticks = self.history.ticks.wrapping_add(1);
        Step { number: self.history.ticks, dt, seconds: crate::time::seconds(dt) }
    }

    #[cold]
    fn tidy_up(&mut self) {
        let mut gap = 0;
        for block in self.blocks.iter_mut().rev() {
            let is_empty = block.lanes.occupied == 0;
            (block.gap, gap) = if is_empty { (gap, gap + 1) } else { (0, 0) };
            block.queues.iter_mut().for_each(|queue| queue.entries.shrink_to(LANES));
        }
        self.tidy_ups -= 1;
        // What a larger crowd needed.
        self.post.take_if(|post| post.stock() > 64 + 4 * self.count);
    }

    /// Leaves every clock room for the longest tick. One that ran out would end each `wait` at once.
    #[cold]
    fn set_back_clocks(&mut self) {
        let now = std::mem::take(&mut self.now);
        self.oldest = 0;
        for Block { lanes, .. } in &mut self.blocks {
            lanes.follow_set_back(now);
            for lane in each(lanes.occupied) {
                if lanes.clock(lane, 0) >= LATE {
                    lanes.set_back(lane, 0);
                    self.worker.effects.outbox.fault(Error::ClockSetBack(lanes.id(lane)));
                }
                self.oldest = self.oldest.max(lanes.clock(lane, 0));
            }
        }
    }

    pub fn tick(&mut self, dt: Nanos, host: &mut dyn Host) {
        let step = self.advance(dt);
        let around = Surroundings { plan: &self.plan, commons: &self.commons, now: self.now };
        self.worker.tick(around, &mut self.blocks, step, host);
        self.settle_tick(host);
    }

    /// Runs nodes in one block between ticks. What they write to shared variables shows at once.
    pub fn between_ticks<R>(
        &mut self,
        block: usize,
        host: &mut dyn Host,
        act: impl FnOnce(&mut Run) -> R,
    ) -> R {
        let around = Surroundings { plan: &self.plan, commons: &self.commons, now: self.now };
        let mut run = Run::new(around, &mut self.blocks[block], &mut self.worker, host);
        let result = act(&mut run);
        run.finish();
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
