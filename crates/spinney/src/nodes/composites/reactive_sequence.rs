//! `reactive_sequence`: every tick begins at the first child.

use crate::nodes::Behavior;
use crate::observe::Cause;
use crate::plan::Node;
use crate::run::Run;
use crate::state::mask::{Mask, Outcome};

struct ReactiveSequence;

pub fn build() -> Box<dyn Behavior> {
    Box::new(ReactiveSequence)
}

impl Behavior for ReactiveSequence {
    fn tick<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask, _: Mask) -> Outcome {
        let mut outcome = Outcome::success(lanes);
        for child in run.plan().children(node) {
            run.abort(child, lanes & !outcome.succeeded, Cause::Node(node.id));
            let of_child = run.tick(child, outcome.succeeded);
            outcome.succeeded = of_child.succeeded;
            outcome.failed |= of_child.failed;
        }
        run.stay_awake(lanes & !outcome.ended());
        outcome
    }
}
