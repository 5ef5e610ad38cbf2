//! What each kind of node implements.

use super::{Changes, Run};
use crate::mask::{Mask, Outcome};
use crate::observe::Cause;
use crate::plan::{Hints, NodeOf, PlanOf, Probe};
use crate::state::layout::MaskSlot;

pub type Plan = PlanOf<Box<dyn Behavior>>;
pub type Node = NodeOf<Box<dyn Behavior>>;

/// The logic of one node of a plan. No method is called with an empty mask.
pub trait Behavior: Send + Sync {
    /// Ticks `lanes`, and begins on those of `starting`. A node that leaves a lane running sees to
    /// it that the lane wakes: through a child, an alarm, or [`Run::stay_awake`].
    fn tick<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask, starting: Mask) -> Outcome;

    /// [`tick`](Self::tick) and its bookkeeping, compiled as one function. No node overrides this.
    #[cfg(not(target_family = "wasm"))]
    fn enter<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask) -> Outcome {
        run.tick_as(self, node, lanes, true)
    }

    /// The same with less bookkeeping, for a node that the catalogue says is instant.
    #[cfg(not(target_family = "wasm"))]
    fn enter_instant<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask) -> Outcome {
        run.tick_as(self, node, lanes, false)
    }

    /// Whether, until its running child ends or a watch changes, it only looks at the watches of the
    /// children before that child, and ticks the child. Knowing it saves time, and
    /// changes nothing else.
    fn is_passive(&self) -> bool {
        false
    }

    /// The rest of a passive node's tick, on lanes where the shortcut has made its looks and its running
    /// `child` has ended so.
    fn after_child<'a>(
        &self,
        _run: &mut Run<'a>,
        _node: &'a Node,
        _child: &'a Node,
        outcome: Outcome,
    ) -> Outcome {
        outcome
    }

    /// If the order of its children differs by lane: for each, the lanes that have gone past it. It may
    /// be empty if none is observed.
    fn passed(&self) -> Option<&[MaskSlot]> {
        None
    }

    /// Undoes what the node has going on.
    fn abort<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask, cause: Cause) {
        run.abort_children(node, lanes, cause);
    }

    /// Looks at the node's watch, which holds success on `succeeded` and failure on other lanes.
    fn look(&self, _run: &mut Run, _lanes: Mask, _succeeded: Mask) -> Changes {
        Changes::default()
    }

    /// What a look at its watch or an action's tick comes to, if there is no more to it.
    fn probe(&self) -> Option<Probe> {
        None
    }

    /// The composite's running child has just been aborted in favor of `winner`.
    fn displaced<'a>(&self, _run: &mut Run<'a>, _node: &'a Node, _winner: &Node, _lanes: Mask) {}

    /// Runs the clean-up that the node has armed.
    fn clean_up<'a>(&self, _run: &mut Run<'a>, _node: &'a Node, _lanes: Mask) {}

    /// Works on the node's clean-up, which is due. Gives the lanes where it has finished.
    fn work<'a>(&self, _run: &mut Run<'a>, _node: &'a Node, lanes: Mask) -> Mask {
        lanes
    }

    /// A tick begins while this commit is running.
    fn begin_tick(&self, _run: &mut Run, _node: &Node, _lanes: Mask) {}

    /// Those of `lanes` where this `received` has an event to take.
    fn has_event(&self, _run: &mut Run, _lanes: Mask) -> Mask {
        0
    }

    /// The lanes where a value that it stored was put back, if that changes its watch.
    fn put_back(&self) -> Option<MaskSlot> {
        None
    }

    /// The lanes where it has armed clean-up, if it can.
    fn armed(&self) -> Option<MaskSlot> {
        None
    }

    /// Whether its running child is what marks its place. If an edit removes that child, such a
    /// node is aborted and begins afresh.
    fn follows_one_child(&self) -> bool {
        false
    }

    /// The node is running after a load or a reload, and its children may have changed.
    fn resume<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask) {
        if self.follows_one_child() {
            run.afresh.mark(node.id, lanes & !run.running_children(node));
        }
    }
}

impl Hints for Box<dyn Behavior> {
    fn is_passive(&self) -> bool {
        (**self).is_passive()
    }

    fn passed(&self) -> Option<&[MaskSlot]> {
        (**self).passed()
    }

    fn probe(&self) -> Option<Probe> {
        (**self).probe()
    }
}
