//! Which nodes can be running together. From any other set, a tick could end a parent and leave
//! its child running, with no abort to come.

use std::collections::BTreeSet;

use spinney_lang::ir::NodeId;

use super::{SnapshotError, damaged};
use crate::nodes::FINISHED;
use crate::run::Plan;
use crate::state::layout::{FieldSlot, MaskSlot};

/// `nodes` has each node with any state once, and `is_set` reads the agent's flags.
pub fn check(
    plan: &Plan,
    nodes: &[NodeId],
    due: &[NodeId],
    has_ended: bool,
    is_set: impl Fn(MaskSlot) -> bool,
) -> Result<(), SnapshotError> {
    let (tree, defers) = (plan.tree.expanded(), BTreeSet::from_iter(due.iter().copied()));
    let is_armed = |&defer: &NodeId| plan.node(defer).behavior.armed().is_some_and(&is_set);
    if defers.len() < due.len()
        || due.iter().any(is_armed)
        || !due.is_empty() && !is_set(plan.root().running)
    {
        return Err(damaged("a defer is due that can't be"));
    }
    let has_begun = |parent| match plan.node(parent).behavior.armed() {
        Some(_) => tree.is_timed(parent) && defers.contains(&parent),
        None => is_set(plan.node(parent).running),
    };
    // The parents that run one child at a time, once for each running child.
    let mut parents = Vec::new();
    for &node in nodes {
        let (parent, waits) = (tree.parent(node), plan.node(node).waiting.is_some_and(&is_set));
        match is_set(plan.node(node).running) {
            false if waits => return Err(damaged("a node waits while its parent has gone on")),
            false => continue,
            true if !parent.map_or(!has_ended, has_begun) => {
                return Err(damaged("a node is running while its parent is not"));
            }
            true if plan.node(node).is_instant && !waits => {
                return Err(damaged("a node that ends at once is running"));
            }
            true if parent == Some(0)
                && plan.roles.closing.is_some_and(|it| it.into_iter().any(&is_set)) =>
            {
                return Err(damaged("the root is both running and finished"));
            }
            true => {}
        }
        match plan.layout.find(node, FINISHED).first().map(|field| field.slot) {
            Some(FieldSlot::Mask(finished)) if is_set(finished) => {
                return Err(damaged("a node is both running and finished"));
            }
            Some(_) => {}
            None => parents.extend(parent),
        }
    }
    parents.sort_unstable();
    if parents.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(damaged("two nodes are running that take turns"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::snapshot::image::{Datum, FieldImage};
    use crate::{Crowd, Game, Tasks, Tree};

    struct Bare;

    impl Game for Bare {
        type Agent = ();
        type World<'w> = ();
    }

    /// Why an agent is refused that has had a tick, and has one more flag set.
    fn refusal(root: &str, node: u32, flag: &str) -> String {
        let tree = Tree::from_text(&format!("tree t {{ {root} }}")).unwrap();
        let mut crowd = Crowd::new(&Tasks::<Bare>::new().link(&tree).unwrap());
        let id = crowd.spawn(());
        crowd.tick(&mut (), 0.1);
        let mut snapshot = crowd.save_agent(id).unwrap();
        let name = snapshot.0.field_names.len() as u8;
        snapshot.0.field_names.push(flag.to_owned());
        let mut agent = std::mem::take(&mut snapshot.0.agents).iter().next().unwrap();
        agent.fields.push(FieldImage { node, name, nth: 0, datum: Datum::Flag });
        snapshot.0.agents.push(&agent);
        crowd.spawn_saved(&snapshot, &mut (), ()).unwrap_err().to_string()
    }

    #[test]
    fn nodes_that_cannot_be_running_are_refused() {
        for (root, node, flag, why) in [
            ("sequence { wait(1); invert { idle } }", 4, "running", "while its parent is not"),
            ("sequence { wait(1); idle }", 3, "running", "that take turns"),
            ("reactive_sequence { wait(1); idle }", 3, "running", "that take turns"),
            (
                "race { wait(1); sequence { idle; succeed } }",
                5,
                "running",
                "ends at once is running",
            ),
            ("parallel { wait(1); idle }", 3, "finished", "both running and finished"),
        ] {
            let refusal = refusal(root, node, flag);
            assert!(refusal.ends_with(why), "{root}: {refusal}");
        }
    }
}
