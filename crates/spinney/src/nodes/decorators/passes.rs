//! What the four loops share: running passes without ever hanging a tick.

use crate::plan::Node;
use crate::run::Run;
use crate::state::mask::{Mask, Outcome};

/// Ticks a loop's child. `begin` is told where a pass begins. `judge` is given the passes that have
/// ended, and says where that ends the loop.
#[inline]
pub fn run_passes(
    run: &mut Run,
    node: &Node,
    mut lanes: Mask,
    begin: impl Fn(&mut Run, Mask),
    judge: impl Fn(&mut Run, Outcome) -> Outcome,
) -> Outcome {
    let child = run.plan().child(node);
    let mut outcome = Outcome::RUNNING;
    while lanes != 0 {
        let beginning = lanes & !run.get(child.running);
        begin(run, beginning);
        let pass = run.tick(child, lanes);
        if pass.ended() == 0 {
            break;
        }
        outcome |= judge(run, pass);
        // After a pass that began on this very tick, the next one waits for the next tick.
        let again = pass.ended() & !outcome.ended();
        run.stay_awake(again & beginning);
        lanes = again & !beginning;
    }
    outcome
}
