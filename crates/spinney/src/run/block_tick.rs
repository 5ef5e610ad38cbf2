//! One block's share of a crowd's tick.

use std::time::Duration;

use super::lookahead::{MOST_CACHED_BLOCKS, look_ahead};
use super::{Run, Surroundings, Worker};
use crate::Ending;
use crate::host::Host;
use crate::mask::{Mask, Outcome};
use crate::observe::{Cause, Happening};
use crate::state::block::Block;
use crate::time::Nanos;

/// A tick of a crowd.
#[derive(Clone, Copy)]
pub struct Step {
    /// From 1.
    pub number: u64,
    pub dt: Nanos,
    /// The same, as tasks are given it.
    pub seconds: f32,
}

impl Worker {
    /// Ticks each block that has an agent awake. `around` has the clock after the step.
    #[inline]
    pub fn tick(
        &mut self,
        around: Surroundings,
        blocks: &mut [Block],
        step: Step,
        host: &mut dyn Host,
    ) {
        // A start can put watches in view that only a further tick looks at. That tick, when
        // nothing starts, is where the lane learns what it may sleep until.
        let wakes_when_stirred = if around.plan.roles.is_stirrable { Mask::MAX } else { 0 };
        let mut next = 0;
        while next < blocks.len() {
            let index = next;
            next += 1;
            if blocks.len() > MOST_CACHED_BLOCKS {
                look_ahead(blocks, index, around.now, host);
            }
            let block = &mut blocks[index];
            let lanes = &mut block.lanes;
            if lanes.live == 0 {
                next += block.gap;
                continue;
            }
            let turn = match &mut lanes.pacing {
                Some(pacing) => pacing.take_turn(
                    lanes.live,
                    step.number.wrapping_add(lanes.index as u64),
                    step.dt,
                ),
                None => lanes.live,
            };
            lanes.awake |= lanes.alarms.ring(around.now);
            let due = turn & (lanes.awake | lanes.stirred & wakes_when_stirred);
            if due | turn & lanes.observed != 0 {
                self.tick_block(&around, block, &step, host, [turn, due]);
            }
        }
    }

    /// `turn` are the lanes whose turn it is, and `due` those of them that are awake.
    #[inline(never)]
    fn tick_block(
        &mut self,
        around: &Surroundings,
        block: &mut Block,
        step: &Step,
        host: &mut dyn Host,
        [turn, due]: [Mask; 2],
    ) {
        let mut run = Run::new(*around, block, self, host);
        (run.frame.dt, run.frame.step) = (Some(step.seconds), step.dt);
        run.frame.lanes.wary = run.frame.lanes.observed | run.afresh.lanes;
        run.frame.report(turn, |frame, lane| Happening::Tick {
            number: step.number,
            time: Duration::from_nanos(frame.clock(lane)),
        });
        run.tick_root(due);
    }
}

impl Run<'_> {
    #[inline]
    fn tick_root(&mut self, lanes: Mask) {
        let plan = self.plan();
        self.frame.lanes.awake &= !lanes;
        self.frame.lanes.stirred &= !lanes;
        let outcome = match plan.roles.has_preliminaries {
            true => self.tick_with_preliminaries(lanes),
            false => self.tick_tree(lanes, 0),
        };
        if outcome.ended() != 0 {
            self.end_with(outcome);
        }
        self.finish();
        if lanes & self.afresh.lanes != 0 {
            self.afresh.forget(lanes);
        }
    }

    /// Ticks a tree that has events, claims, commits or timed defers.
    #[inline(never)]
    fn tick_with_preliminaries(&mut self, lanes: Mask) -> Outcome {
        let (plan, mut has_events) = (self.plan(), false);
        for (queue, kind) in self.queues.iter_mut().zip(&plan.events) {
            if !queue.entries.is_empty() {
                queue.deliver(kind, &mut self.frame, lanes);
                has_events = true;
            }
        }
        if has_events {
            self.frame.weigh_events(self.queues, lanes);
        }
        if plan.roles.has_claims {
            self.unrenew_waits(lanes);
        }
        let (delayed, held) =
            if plan.roles.can_delay() { self.before_the_root(lanes) } else { (0, 0) };
        let outcome = self.tick_tree(lanes, delayed);
        if has_events {
            self.retire_events(lanes, held);
        }
        if plan.roles.has_claims {
            self.lapse_waits(lanes);
        }
        outcome
    }

    /// Gives the lanes that are in a commit or unsettled, and those that are held. The first never
    /// sleep, and look at every watch, as a change that was put off must still be found later.
    #[inline(never)]
    fn before_the_root(&mut self, lanes: Mask) -> (Mask, Mask) {
        let (committed, held) = self.read_commits(lanes);
        let unsettled = lanes & self.frame.lanes.unsettled;
        self.frame.lanes.rouse(committed | unsettled);
        if unsettled != 0 {
            self.work_on_due(unsettled, &|_, _, lanes| lanes);
        }
        (committed | unsettled, held)
    }

    /// The root has ended.
    #[inline(never)]
    pub fn end_with(&mut self, outcome: Outcome) {
        self.end(outcome.succeeded, Ending::Success);
        self.end(outcome.failed, Ending::Failure);
    }

    /// Must end each run: hands over its writes, and stops the agents that passed a limit.
    #[inline]
    pub fn finish(&mut self) {
        let has_more = self.plan().roles.has_preliminaries | !self.plan().shared.is_empty();
        if has_more | self.frame.effects.budget.is_touched() {
            self.finish_fully();
        }
    }

    #[inline(never)]
    fn finish_fully(&mut self) {
        let overspent = self.frame.effects.budget.reset();
        if overspent != 0 {
            self.stop(overspent, Cause::Stop);
            self.frame.effects.budget.reset();
        }
        if self.takes() > 0 {
            self.retire_events(0, 0);
        }
        if self.frame.lanes.unsettled != 0 {
            self.find_unsettled();
        }
        self.frame.submit_drafts();
    }

    #[inline(never)]
    pub fn stop(&mut self, lanes: Mask, cause: Cause) {
        self.abort_root(lanes, cause);
        self.end(lanes, Ending::Aborted);
        self.frame.report(lanes, |_, _| Happening::Stopped);
    }

    fn end(&mut self, lanes: Mask, ending: Ending) {
        self.frame.lanes.set_ending(lanes, Some(ending), self.frame.now);
        self.frame.lanes.newly_ended |= lanes;
        self.leave_lines(lanes);
        // Takes know their entries by place.
        if self.takes() > 0 {
            self.retire_events(0, 0);
        }
        self.queues.iter_mut().for_each(|queue| queue.remove(|_| lanes));
    }
}
