//! Leaving watches, and looking at them.

use super::{Node, Run};
use crate::observe::{Change, Happening};

use crate::host::{Args, Call};
use crate::mask::{Mask, has};
use crate::plan::{PlainCall, Probe, Watch, WatchSlots};

/// The lanes where a watch holds each result.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub success: Mask,
    pub failure: Mask,
}

/// What a look at one watch found. It says nothing of the lanes that were not looked at.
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

    #[inline]
    pub fn any(self) -> Mask {
        self.flipped | self.other_entity
    }

    #[inline]
    pub fn on(self, lanes: Mask) -> Self {
        Self { flipped: self.flipped & lanes, other_entity: self.other_entity & lanes }
    }
}

impl std::ops::BitOrAssign for Changes {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.flipped |= other.flipped;
        self.other_entity |= other.other_entity;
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
        if node.has_took {
            self.clear_took(node, lanes);
        }
        if !node.watches.is_empty() {
            let masks = &mut self.masks[self.plan.masks_of(&node.watches)];
            masks.iter_mut().for_each(|mask| *mask &= !lanes);
        }
    }

    /// A quiet retry has put back what a node stored, so any watch of it counts as changed.
    pub(super) fn spoil_watch(&mut self, node: &Node, lanes: Mask) {
        if let (Some(put_back), Some(watch)) =
            (node.behavior.put_back(), node.watches.clone().next())
        {
            let WatchSlots { success, failure } = self.plan().watch(watch).slots;
            let lanes = lanes & (self.get(success) | self.get(failure));
            [put_back, success, failure].into_iter().for_each(|mask| self.set(mask, lanes));
        }
    }

    /// Those of `lanes` where a watch that reads only variables may have changed.
    #[inline]
    pub fn stirred(&self, lanes: Mask) -> Mask {
        lanes & (self.stale | self.frame.lanes.stirred)
    }

    /// The lanes where a watch that `composite` observes for `child` has changed.
    #[inline(always)]
    pub fn look(&mut self, composite: &Node, child: &Node, lanes: Mask) -> Mask {
        let mut changed = 0;
        for watch in child.watches.clone() {
            let mut changes = self.changes_ahead(watch, lanes);
            let unknown = lanes & !(changed | changes.any() | self.looked);
            if unknown != 0 {
                changes |= self.look_now(watch, unknown);
            }
            if changes.any() & self.frame.lanes.observed != 0 {
                self.report_change(composite, child, self.plan().watch(watch), changes);
            }
            changed |= changes.any();
        }
        changed
    }

    #[inline(never)]
    fn look_now(&mut self, watch: u32, lanes: Mask) -> Changes {
        let watch = self.plan().watch(watch);
        self.look_at(watch, self.results(watch.slots), lanes)
    }

    #[inline]
    fn results(&self, WatchSlots { success, failure }: WatchSlots) -> Held {
        Held { success: self.get(success), failure: self.get(failure) }
    }

    /// Looks on those of `lanes` where the watch holds a result, and says nothing of the others.
    #[inline(always)]
    pub(super) fn look_at(&mut self, watch: &Watch, held: Held, lanes: Mask) -> Changes {
        let Held { success, failure } = held;
        let lanes = lanes & (success | failure);
        let found = match &watch.probe {
            _ if lanes == 0 => return Changes::default(),
            Some(Probe::Call(call)) => {
                self.stay_awake(lanes);
                Changes::flipped(self.call_game(call, lanes) ^ success)
            }
            Some(Probe::Compare(comparison)) => {
                let lanes = self.stirred(lanes);
                Changes::flipped(
                    comparison.test(&self.frame.lanes.columns, lanes) ^ success & lanes,
                )
            }
            None => self.plan().watcher(watch).behavior.look(self, lanes, success),
        };
        Changes { flipped: found.flipped | success & failure, ..found }.on(lanes)
    }

    /// The lanes where the game's condition holds.
    #[inline(always)]
    pub fn call_game(&mut self, PlainCall { task, args }: &PlainCall, lanes: Mask) -> Mask {
        let call = Call { task: *task, lanes, args: Args::constant(args) };
        self.host.look(&self.frame, &call, &mut self.scratch.answers)
    }

    #[cold]
    fn report_change(&mut self, composite: &Node, child: &Node, watch: &Watch, changes: Changes) {
        let Held { success, failure } = self.results(watch.slots);
        let (watcher, other_entity) = (self.plan().watcher(watch), changes.other_entity);
        let (node, put_back) =
            (watcher.id, watcher.behavior.put_back().map_or(0, |slot| self.get(slot)));
        self.frame.report(changes.any(), |_, lane| {
            let change = match lane {
                _ if has(success & failure & put_back, lane) => Change::PutBack,
                _ if has(success & failure, lane) => Change::Edited,
                _ if has(other_entity, lane) => Change::OtherEntity,
                _ if has(success, lane) => Change::ToFailure,
                _ => Change::ToSuccess,
            };
            Happening::WatchChanged { composite: composite.id, child: child.id, node, change }
        });
    }
}
