//! Ending, in the old tree, whatever an edit removes.

use spinney_lang::ir::NodeId;

use super::{Migration, ReloadReport};
use crate::core::Core;
use crate::observe::Cause;
use crate::plan::Node;
use crate::run::Run;
use crate::state::mask::{Mask, bit};
use crate::task::erased::Host;

impl Core {
    /// Agent by agent, so that each sees what the clean-up of the others wrote to shared variables.
    pub fn cut(&mut self, migration: &Migration, host: &mut dyn Host) -> ReloadReport {
        let mut report = migration.report();
        let mut deciding = Vec::new();
        for agent in self.ids().collect::<Vec<_>>() {
            self.between_ticks(agent.block(), host, |run| {
                cut(run, run.plan().root(), bit(agent.lane()), &migration.nodes, &mut deciding);
            });
            report.kept += usize::from(deciding.is_empty());
            report.restarted.extend(deciding.drain(..).map(|node| (agent, node)));
        }
        report
    }
}

/// `node` survives. Adds to `deciding` each surviving node that loses a running child.
fn cut<'a>(
    run: &mut Run<'a>,
    node: &'a Node,
    lane: Mask,
    counterparts: &[Option<NodeId>],
    deciding: &mut Vec<NodeId>,
) {
    if run.get(node.running) & lane == 0 {
        return;
    }
    let children = run.plan().children(node);
    let is_gone = |child: &&Node| counterparts[child.id].is_none();
    if children.iter().filter(is_gone).any(|child| run.get(child.running) & lane != 0) {
        deciding.extend(counterparts[node.id]);
        if node.behavior.follows_one_child() {
            return node.behavior.abort(run, node, lane, Cause::Reload);
        }
    }
    for child in children {
        if is_gone(&child) {
            run.abort(child, lane, Cause::Reload);
        } else {
            cut(run, child, lane, counterparts, deciding);
        }
    }
    // An armed defer runs exactly once, and this is the last chance for one that is removed.
    for child in children.iter().rev().filter(is_gone) {
        child.behavior.clean_up(run, child, lane);
    }
}
