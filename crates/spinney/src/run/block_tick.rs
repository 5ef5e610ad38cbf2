//! One block's share of a crowd's tick.

use std::time::Duration;

use super::lookahead::{MOST_CACHED_BLOCKS, look_ahead};
use super::{Run, Setting, Worker};
use crate::Ending;
use crate::observe::Happening;
use crate::state::block::Block;
use crate::state::mask::Mask;
use crate::task::erased::Host;
use crate::time::{Nanos, seconds};

/// A tick of a crowd.
#[derive(Clone, Copy)]
pub struct Step {
    /// From 1.
    pub number: u64,
    pub dt: Nanos,
}

impl Worker {
    /// Ticks each block that has an agent awake. `setting` has the clock after the step.
    pub fn tick(
        &mut self,
        setting: Setting,
        blocks: &mut [Block],
        step: Step,
        host: &mut dyn Host,
    ) {
        // A start can put watches in view that only a further tick looks at. That tick, when
        // nothing starts, is where the lane learns what it may sleep until.
        let wakes_when_stirred = if setting.plan.watch_count() > 0 { Mask::MAX } else { 0 };
        let dt = seconds(step.dt);
        for index in 0..blocks.len() {
            if blocks.len() > MOST_CACHED_BLOCKS {
                look_ahead(blocks, index, setting.now, host);
            }
            let block = &mut blocks[index];
            let lanes = &mut block.lanes;
            let turn = match &mut lanes.pacing {
                Some(pacing) => pacing.take_turn(
                    lanes.live,
                    step.number.wrapping_add(lanes.index as u64),
                    step.dt,
                ),
                None => lanes.live,
            };
            lanes.awake |= lanes.alarms.ring(setting.now);
            let due = turn & (lanes.awake | lanes.stirred & wakes_when_stirred);
            if due | turn & lanes.observed != 0 {
                let mut run = Run::new(setting, block, self, host);
                run.frame.dt = Some(dt);
                run.frame.report(turn, |frame, lane| Happening::Tick {
                    number: step.number,
                    time: Duration::from_nanos(frame.clock(lane)),
                });
                run.tick_root(due);
            }
        }
    }
}

impl Run<'_> {
    #[inline]
    fn tick_root(&mut self, lanes: Mask) {
        let plan = self.plan();
        self.frame.lanes.awake &= !lanes;
        self.frame.lanes.stirred &= !lanes;
        for event in &plan.events {
            event.deliver(self.masks, &mut self.frame, lanes);
        }
        let outcome = self.tick_tree(lanes);
        for event in &plan.events {
            self.frame.lanes.awake |= event.retire(self.masks, lanes);
        }
        self.frame.submit_drafts();
        if lanes & self.afresh.lanes != 0 {
            self.afresh.forget(lanes);
        }
        if outcome.ended() != 0 {
            let now = self.frame.now;
            self.frame.lanes.set_ending(outcome.succeeded, Some(Ending::Success), now);
            self.frame.lanes.set_ending(outcome.failed, Some(Ending::Failure), now);
        }
    }
}
