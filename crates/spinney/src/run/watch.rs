//! Leaving watches, and looking at them.

use super::Run;
use crate::expr::Args;
use crate::observe::{Change, Happening};
use crate::plan::layout::MaskSlot;
use crate::plan::{Node, Probe, Watch, WatchSlots};
use crate::state::mask::{Mask, has};
use crate::task::erased::Call;

/// What a look at one watch found. It says nothing of the lanes that were not looked at.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// The lanes where its condition would now give the other result.
    pub flipped: Mask,
    /// The lanes where it still succeeds, with another entity.
    pub other_entity: Mask,
}

/// The latest look at a watch.
#[derive(Default)]
pub struct Glance {
    at: MaskSlot,
    /// The lanes that were looked at ahead of their own composite.
    lanes: Mask,
    found: Changes,
}

impl Changes {
    #[inline]
    pub fn flipped(flipped: Mask) -> Self {
        Self { flipped, other_entity: 0 }
    }
}

impl Run<'_> {
    /// Has a watch hold success on `succeeded`, and failure on the rest of `lanes`.
    #[inline]
    pub fn leave_watch(&mut self, watch: Option<WatchSlots>, lanes: Mask, succeeded: Mask) {
        if let Some(watch) = watch {
            self.assign(watch.success, lanes, succeeded);
            self.assign(watch.failure, lanes, !succeeded);
        }
    }

    #[inline]
    pub fn clear_watches(&mut self, node: &Node, lanes: Mask) {
        if !node.watches.is_empty() {
            let masks = self.plan().watch_masks(&node.watches);
            self.masks[masks].iter_mut().for_each(|mask| *mask &= !lanes);
        }
    }

    /// Those of `lanes` where a watch that reads only variables may have changed.
    #[inline]
    pub fn stirred(&self, lanes: Mask) -> Mask {
        lanes & (self.stale | self.frame.lanes.stirred)
    }

    /// The lanes where a watch that `composite` observes for `child` has changed.
    ///
    /// `child` is about to be ticked on `running`. If the first thing that it does is to look at
    /// one of the same watches, one call of the condition serves both.
    #[inline(always)]
    pub fn look(&mut self, composite: &Node, child: &Node, lanes: Mask, running: Mask) -> Mask {
        let mut ahead = if child.guards_itself { running } else { 0 };
        let mut changed = 0;
        for watch in self.plan().watches_of(child) {
            let (success, failure) = (self.get(watch.slots.success), self.get(watch.slots.failure));
            let held = (success | failure) & lanes & !changed;
            let also = std::mem::take(&mut ahead);
            if held == 0 {
                continue;
            }
            if self.glance.at != watch.slots.success || held & !self.glance.lanes != 0 {
                let found = self.look_at(watch, held | also, success);
                self.glance = Glance { at: watch.slots.success, lanes: also, found };
            }
            let Changes { flipped, other_entity } = self.glance.found;
            let changed_here = held & (flipped | other_entity | success & failure);
            if changed_here & self.frame.lanes.observed != 0 {
                self.report_change(composite, child, watch, changed_here);
            }
            changed |= changed_here;
        }
        changed
    }

    #[inline(always)]
    fn look_at(&mut self, watch: &Watch, lanes: Mask, succeeded: Mask) -> Changes {
        let Some(Probe { task, args }) = &watch.probe else {
            return self.plan().watcher(watch).behavior.look(self, lanes, succeeded);
        };
        self.stay_awake(lanes);
        let call = Call { task: *task, lanes, args: Args::constant(args) };
        Changes::flipped(self.host.look(&self.frame, &call, &mut self.scratch.answers) ^ succeeded)
    }

    #[cold]
    fn report_change(&mut self, composite: &Node, child: &Node, watch: &Watch, lanes: Mask) {
        let (success, failure) = (self.get(watch.slots.success), self.get(watch.slots.failure));
        let (node, other_entity) = (self.plan().watcher(watch).id, self.glance.found.other_entity);
        self.frame.report(lanes, |_, lane| {
            let change = match lane {
                _ if has(success & failure, lane) => Change::Edited,
                _ if has(other_entity, lane) => Change::OtherEntity,
                _ if has(success, lane) => Change::ToFailure,
                _ => Change::ToSuccess,
            };
            Happening::WatchChanged { composite: composite.id, child: child.id, node, change }
        });
    }
}
