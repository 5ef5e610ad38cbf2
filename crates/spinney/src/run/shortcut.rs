//! Ticking the root, by the plan's shortcut for as long as nothing happens.
//!
//! A lane leaves the shortcut when a watch has changed or its leaf has ended. It is then walked from
//! the root like a lane that starts, so every decision is made by the nodes themselves. The walk
//! is handed what the shortcut found, and doesn't ask the game again.

use super::{Changes, Run};
use crate::plan::Node;
use crate::plan::shortcut::Errand;
use crate::state::mask::{Mask, Outcome};

/// What the shortcut has done for lanes that the walk has not yet caught up with.
#[derive(Default)]
pub struct HeadStart {
    /// The lanes whose watches have been looked at.
    pub looked: Mask,
    /// How their leaves ended. They still count as running, so that the walk finds its way there.
    pub ended: Outcome,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) fn tick_tree(&mut self, lanes: Mask) -> Outcome {
        let plan = self.plan();
        let mut walking =
            if lanes & self.afresh.lanes == 0 { 0 } else { lanes & self.without_a_way() };
        let (mut on_the_way, mut changed) = (lanes & !walking, 0);
        let (stops, mut next) = (&*plan.shortcut, 0);
        while let Some(stop) = stops.get(next) {
            let here = on_the_way & self.get(stop.running);
            if here == 0 {
                next = stop.past as usize;
                continue;
            }
            next += 1;
            match &stop.errand {
                Errand::Look(watches) => {
                    for watch in watches.clone() {
                        let changes = self.look_at(plan.watch(watch), here & on_the_way);
                        self.scratch.changes[watch as usize] |= changes;
                        changed |= changes.any();
                        on_the_way &= !changes.any();
                    }
                }
                Errand::Tick(position) => {
                    let node = &plan.nodes()[*position as usize];
                    let beginning = self.begin_afresh(node, here);
                    let outcome = node.behavior.tick(self, node, here, beginning);
                    self.head_start.ended |= outcome;
                    on_the_way &= !here;
                }
                Errand::Leave => {
                    walking |= here;
                    on_the_way &= !here;
                }
            }
        }
        self.head_start.looked = changed | self.head_start.ended.ended();
        let outcome = self.tick(plan.root(), walking | on_the_way | self.head_start.looked);
        debug_assert_eq!(self.head_start.looked, 0, "the walk takes all that the shortcut found");
        outcome
    }

    /// The lanes where an edit has left a composite on the way without a running child. Other lanes
    /// that begin afresh stay on the shortcut, so that a load doesn't change the order between agents.
    #[cold]
    fn without_a_way(&self) -> Mask {
        let passive = self.afresh.iter().filter(|&(node, _)| self.plan().node(node).is_passive);
        passive.fold(0, |all, (_, lanes)| all | lanes)
    }

    /// Takes what the shortcut found at a watch. The walk has then caught up with those lanes.
    #[inline(always)]
    pub(super) fn changes_ahead(&mut self, watch: u32, lanes: Mask) -> Changes {
        let found = &mut self.scratch.changes[watch as usize];
        let changes = found.on(lanes);
        *found = found.on(!lanes);
        self.head_start.looked &= !changes.any();
        changes
    }

    /// Ticks a leaf of the shortcut, which some of `lanes` have ticked already.
    #[inline(never)]
    pub(super) fn catch_up(&mut self, node: &'a Node, lanes: Mask) -> Outcome {
        let Outcome { succeeded, failed } = self.head_start.ended;
        let mut outcome = Outcome { succeeded: succeeded & lanes, failed: failed & lanes };
        self.head_start.ended = Outcome { succeeded: succeeded & !lanes, failed: failed & !lanes };
        self.head_start.looked &= !outcome.ended();
        self.settle(node, outcome.ended(), outcome);
        outcome |= self.tick(node, lanes & !outcome.ended());
        outcome
    }
}
