//! An observer that follows which labels each agent of a crowd is running.

use std::iter::successors;
use std::mem;

use spinney::observe::{Cause, Happening, Observation};
use spinney::{AgentId, NodeInfo, Tree};

const NEAR_GRENADE: &str = "Near Grenade";

#[derive(Default)]
pub struct Spotter {
    tree: Option<Tree>,
    /// For each slot, the running nodes that have labels, in written order, as a save gives them.
    running: Vec<Vec<usize>>,
    grenade_aborts: u64,
}

impl Spotter {
    pub fn notice(&mut self, observations: &[Observation]) {
        for Observation { agent, what, .. } in observations {
            if let Happening::Joined(state) | Happening::Reloaded { state, .. } = what {
                self.tree = Some(state.tree.clone());
                self.running.resize(self.running.len().max(agent.index() + 1), Vec::new());
            }
            let (Some(tree), Some(running)) = (&self.tree, self.running.get_mut(agent.index()))
            else {
                continue;
            };
            let has_label = |node: &usize| label(tree, *node).is_some();
            match what {
                Happening::Joined(state) | Happening::Reloaded { state, .. } => {
                    *running = state.running.iter().copied().filter(has_label).collect();
                }
                Happening::Started(node) if has_label(node) => {
                    running.insert(running.partition_point(|other| other < node), *node);
                }
                Happening::Succeeded(node) | Happening::Failed(node) => {
                    running.retain(|other| other != node);
                }
                Happening::Aborted { node, cause, .. } => {
                    running.retain(|other| other != node);
                    self.grenade_aborts += u64::from(is_grenade_abort(tree, *node, *cause));
                }
                _ => {}
            }
        }
    }

    /// The labels that an agent is running, once each and outermost first.
    pub fn labels(&self, agent: AgentId) -> impl Iterator<Item = &str> {
        let running = self.running.get(agent.index()).into_iter().flatten();
        let labels = running.filter_map(|&node| label(self.tree.as_ref()?, node));
        labels.clone().enumerate().filter_map(move |(index, label)| {
            labels.clone().take(index).all(|earlier| earlier != label).then_some(label)
        })
    }

    /// How many actions Near Grenade has displaced since the last call.
    pub fn take_grenade_aborts(&mut self) -> u64 {
        mem::take(&mut self.grenade_aborts)
    }
}

/// The labels that have no label above them, as written.
pub fn outermost_labels(tree: &Tree) -> impl Iterator<Item = &str> {
    let parent = |node: &NodeInfo| tree.node(node.parent()?);
    let is_outermost =
        move |node: &NodeInfo| successors(parent(node), parent).all(|it| it.label().is_none());
    tree.nodes().filter(is_outermost).filter_map(NodeInfo::label)
}

fn label(tree: &Tree, node: usize) -> Option<&str> {
    tree.node(node)?.label()
}

fn is_grenade_abort(tree: &Tree, node: usize, cause: Cause) -> bool {
    let Cause::Displaced { winner, .. } = cause else { return false };
    // Of the nodes that can be running, only actions have no children.
    let is_action = tree.node(node).is_some_and(|node| node.children().len() == 0);
    // The label may be under a decorator, or inside a subtree.
    let only_child = |node: &NodeInfo| {
        node.children().next().filter(|_| node.children().len() == 1).and_then(|it| tree.node(it))
    };
    is_action
        && successors(tree.node(winner), only_child).any(|it| it.label() == Some(NEAR_GRENADE))
}
