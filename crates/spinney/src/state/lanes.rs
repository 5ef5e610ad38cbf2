//! What a block knows of its agents whatever the tree: who they are, their clocks, and their sleep.

use std::time::Duration;

use super::alarms::Alarms;
use super::aside::{Aside, Identity};
use super::columns::Columns;
use super::layout::TimeSlot;
use super::pacing::Pacing;
use super::random::Random;
use crate::mask::{LANES, Mask, assign, bit, each, has};
use crate::time::{Nanos, TOLERANCE};
use crate::{AgentId, Ending, prefetch};

/// The part of a block that the game's tasks can reach. The fields that a sleeping block reads come
/// first, to share a cache line.
#[derive(Default)]
#[repr(C)]
pub struct Lanes {
    /// The lanes whose clocks run: occupied, and neither paused nor ended.
    pub live: Mask,
    /// The lanes that must be ticked at their next turn.
    pub awake: Mask,
    /// The lanes where a node started or a watched variable was written, since their last tick
    /// began. On the others, no watch that reads only variables can have changed.
    pub stirred: Mask,
    pub observed: Mask,
    /// While the block runs: at least the lanes that are observed, begin afresh or have overspent. For
    /// the others, one test of this spares each node three.
    pub wary: Mask,
    pub pacing: Option<Box<Pacing>>,
    pub alarms: Alarms,
    /// The block's place in its crowd.
    pub index: usize,
    /// That of its crowd, for the ids that it gives.
    pub mark: u8,
    pub occupied: Mask,
    pub paused: Mask,
    succeeded: Mask,
    failed: Mask,
    stopped: Mask,
    /// Those of the ended lanes that the game has not taken yet.
    pub newly_ended: Mask,
    /// The lanes that have a due defer or a node that waits. While a block runs, it may have more.
    pub unsettled: Mask,
    pub columns: Columns,
    /// 0 in a free lane.
    serials: Vec<u32>,
    /// A live lane's offset from the crowd's clock, and any other's own time.
    clocks: Vec<Nanos>,
    pub random: Vec<Random>,
    sparse: Option<Box<Sparse>>,
}

/// Each goes by lane, and is empty until a lane needs it.
#[derive(Default)]
struct Sparse {
    identities: Vec<Identity>,
    asides: Vec<Aside>,
}

fn grown<T: Default>(cells: &mut Vec<T>, lane: usize) -> &mut T {
    cells.resize_with(cells.len().max(lane + 1), T::default);
    &mut cells[lane]
}

impl Lanes {
    pub fn new(index: usize, mark: u8) -> Self {
        Self { index, mark, ..Self::default() }
    }

    pub fn widen(&mut self, width: usize, has_timers: bool) {
        fn resize<T: Clone>(cells: &mut Vec<T>, width: usize, value: T) {
            cells.reserve_exact(width.saturating_sub(cells.len()));
            cells.resize(width, value);
        }
        resize(&mut self.serials, width, 0);
        resize(&mut self.clocks, width, 0);
        resize(&mut self.random, width, Random::default());
        self.alarms.resize(if has_timers { width } else { 0 });
    }

    #[inline]
    pub fn id(&self, lane: usize) -> AgentId {
        AgentId::new(self.index * LANES + lane, self.serials[lane], self.mark)
    }

    #[inline]
    pub fn holds(&self, agent: AgentId) -> bool {
        agent.serial != 0
            && self.serials.get(agent.lane()) == Some(&agent.serial)
            && agent.fits(self.mark)
    }

    /// Puts a live agent whose clock reads `time` in a free lane.
    pub fn occupy(&mut self, agent: AgentId, now: Nanos, time: Nanos, random: Random) {
        let lane = agent.lane();
        self.occupied |= bit(lane);
        self.live |= bit(lane);
        self.serials[lane] = agent.serial;
        self.clocks[lane] = now.wrapping_sub(time);
        self.random[lane] = random;
        self.rouse(bit(lane));
    }

    pub fn vacate(&mut self, lane: usize) {
        let Self { occupied, live, paused, succeeded, failed, stopped, observed, .. } = self;
        for mask in [occupied, live, paused, succeeded, failed, stopped, observed] {
            *mask &= !bit(lane);
        }
        self.newly_ended &= !bit(lane);
        self.serials[lane] = 0;
        self.set_pace(lane, 1, 0);
        self.unsettled &= !bit(lane);
        self.set_identity(lane, Identity::default());
        if let Some(Aside { due, shadows, stakes }) = self.existing_aside(lane) {
            due.clear();
            shadows.clear();
            stakes.clear();
        }
    }

    #[inline]
    pub fn identity(&self, lane: usize) -> Identity {
        self.sparse.as_ref().and_then(|it| it.identities.get(lane).copied()).unwrap_or_default()
    }

    pub fn set_identity(&mut self, lane: usize, identity: Identity) {
        if identity != self.identity(lane) {
            *grown(&mut self.sparse.get_or_insert_default().identities, lane) = identity;
        }
    }

    #[inline]
    pub fn aside(&self, lane: usize) -> &Aside {
        self.sparse.as_ref().and_then(|it| it.asides.get(lane)).unwrap_or(const { &Aside::NONE })
    }

    pub fn aside_mut(&mut self, lane: usize) -> &mut Aside {
        let asides = &mut self.sparse.get_or_insert_default().asides;
        grown(asides, self.columns.width() - 1);
        &mut asides[lane]
    }

    fn existing_aside(&mut self, lane: usize) -> Option<&mut Aside> {
        self.sparse.as_mut()?.asides.get_mut(lane)
    }

    /// For a block that is given up, as what is left has no room.
    pub fn take_aside(&mut self, lane: usize) -> Option<Aside> {
        self.existing_aside(lane).map(|aside| std::mem::replace(aside, Aside::NONE))
    }

    /// Whether it holds the agent, and nothing observes that.
    #[inline]
    pub fn holds_unobserved(&self, agent: AgentId) -> bool {
        has(self.occupied & !self.observed, agent.lane())
            && self.serials.get(agent.lane()) == Some(&agent.serial)
            && agent.fits(self.mark)
    }

    /// Has these lanes ticked, and all their watches looked at, at their next turn.
    pub fn rouse(&mut self, lanes: Mask) {
        self.awake |= lanes;
        self.stirred |= lanes;
    }

    /// The agent's clock, when the crowd's reads `now`.
    #[inline]
    pub fn clock(&self, lane: usize, now: Nanos) -> Nanos {
        if has(self.live, lane) { now.wrapping_sub(self.clocks[lane]) } else { self.clocks[lane] }
    }

    /// How long until a deadline; 0 once it counts as reached.
    pub fn remaining(&self, deadline: TimeSlot, lane: usize, now: Nanos) -> Duration {
        let left = self.columns.time(deadline, lane).saturating_sub(self.clock(lane, now));
        Duration::from_nanos(if left > TOLERANCE { left } else { 0 })
    }

    /// Fetches what the lowest of `lanes` reads to start or to end a wait.
    #[inline]
    pub fn prefetch_timers(&self, lanes: Mask) {
        if let Some(lane) = each(lanes).next()
            && self.alarms.can_ring()
        {
            prefetch::one(&self.clocks, lane);
            self.columns.prefetch_times(lane);
            self.alarms.prefetch(lane);
        }
    }

    /// The lanes that events reach. A restart would drop those of the others.
    pub fn listeners(&self) -> Mask {
        self.occupied & !self.ended()
    }

    /// Sets a lane's clock to 0, and leaves the time until each of its deadlines.
    pub fn set_back(&mut self, lane: usize, now: Nanos) {
        self.columns.advance_deadlines(lane, self.clock(lane, now));
        self.clocks[lane] = if has(self.live, lane) { now } else { 0 };
    }

    /// The crowd's clock goes from `now` to 0, and the agents' stay as they are.
    pub fn follow_set_back(&mut self, now: Nanos) {
        each(self.live).for_each(|lane| self.clocks[lane] = self.clocks[lane].wrapping_sub(now));
        self.alarms.clear();
        self.rouse(self.occupied);
    }

    /// The lanes whose roots have ended or were stopped.
    pub fn ended(&self) -> Mask {
        self.succeeded | self.failed | self.stopped
    }

    pub fn ending(&self, lane: usize) -> Option<Ending> {
        let endings = [
            (self.succeeded, Ending::Success),
            (self.failed, Ending::Failure),
            (self.stopped, Ending::Aborted),
        ];
        endings.into_iter().find(|&(mask, _)| has(mask, lane)).map(|(_, ending)| ending)
    }

    pub fn set_ending(&mut self, lanes: Mask, ending: Option<Ending>, now: Nanos) {
        let all_if = |wanted| if ending == Some(wanted) { lanes } else { 0 };
        assign(&mut self.succeeded, lanes, all_if(Ending::Success));
        assign(&mut self.failed, lanes, all_if(Ending::Failure));
        assign(&mut self.stopped, lanes, all_if(Ending::Aborted));
        self.newly_ended &= !lanes;
        self.settle_clocks(now);
    }

    pub fn set_paused(&mut self, lanes: Mask, paused: bool, now: Nanos) {
        assign(&mut self.paused, lanes, if paused { lanes } else { 0 });
        self.settle_clocks(now);
    }

    /// Stops and starts clocks to match who is paused or ended.
    fn settle_clocks(&mut self, now: Nanos) {
        let live = self.occupied & !self.paused & !self.ended();
        for lane in each(live ^ self.live) {
            // This turns an offset into a time, and a time into an offset.
            self.clocks[lane] = now.wrapping_sub(self.clocks[lane]);
        }
        self.rouse(live & !self.live);
        self.live = live;
    }

    /// The lane's tick interval, and the time that its next turn is owed.
    pub fn pace(&self, lane: usize) -> (u32, Nanos) {
        self.pacing.as_ref().map_or((1, 0), |pacing| pacing.get(lane))
    }

    pub fn set_pace(&mut self, lane: usize, interval: u32, owed: Nanos) {
        if (interval, owed) != self.pace(lane) {
            self.pacing.get_or_insert_default().set(lane, interval, owed);
        }
    }
}
