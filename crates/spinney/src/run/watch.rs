//! Leaving watches, and looking at them.

use super::Run;
use crate::observe::{Change, Happening};
use crate::plan::{Node, WatchSlots};
use crate::state::mask::{Mask, has};

/// What a look at one watch found.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    /// The lanes where its condition would now give the other result.
    pub flipped: Mask,
    /// The lanes where it still succeeds, with another entity.
    pub other_entity: Mask,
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
    #[inline]
    pub fn look(&mut self, composite: &Node, child: &Node, lanes: Mask) -> Mask {
        let mut changed = 0;
        for watch in child.watches.clone() {
            let (node, slots) = self.plan().watch(watch);
            let (success, failure) = (self.get(slots.success), self.get(slots.failure));
            let held = (success | failure) & lanes & !changed;
            if held == 0 {
                continue;
            }
            let found = node.behavior.look(self, held, success);
            let edited = held & success & failure;
            let changed_here = found.flipped | found.other_entity | edited;
            changed |= changed_here;
            self.frame.report(changed_here, |_, lane| {
                let change = match lane {
                    _ if has(edited, lane) => Change::Edited,
                    _ if has(found.other_entity, lane) => Change::OtherEntity,
                    _ if has(success, lane) => Change::ToFailure,
                    _ => Change::ToSuccess,
                };
                let (composite, child) = (composite.id, child.id);
                Happening::WatchChanged { composite, child, node: node.id, change }
            });
        }
        changed
    }
}
