//! An expanded tree, with what only lints ask about it beyond its analysis.

use std::ops::{Deref, Range};

use crate::catalogue::{Builtin, Category, Retries};
use crate::ir::{Expanded, Module, NodeId, NodeKind};
use crate::syntax::quote;

pub struct Shape<'a> {
    pub module: &'a Module,
    tree: &'a Expanded,
    pub branches: Vec<Branch>,
    /// Whether agents seem to run this tree itself, so that nothing is above it.
    pub stands_alone: bool,
}

/// What is known of one node, with all that is beneath it.
#[derive(Clone, Copy, Default)]
pub struct Branch {
    /// Whether it may start an action that displaces.
    pub acts: bool,
    /// Whether it may return `running` with no commit to shield it.
    pub lasts: bool,
    /// Whether an earlier sibling may.
    pub lasts_before: bool,
    /// Whether a later sibling may.
    pub lasts_after: bool,
    /// Whether it has a condition that leaves a watch.
    pub has_condition: bool,
    /// Whether an earlier sibling has an own watch, or exports one.
    pub watch_before: bool,
    /// Whether it has a `node` parameter that no use has filled, and so may be anything.
    pub is_open: bool,
}

impl Deref for Shape<'_> {
    type Target = Expanded;

    fn deref(&self) -> &Expanded {
        self.tree
    }
}

impl<'a> Shape<'a> {
    pub fn new(module: &'a Module, tree: &'a Expanded) -> Self {
        let branches = vec![Branch::default(); tree.nodes.len()];
        let mut shape = Self { module, tree, branches, stands_alone: false };
        shape.ids().rev().for_each(|node| shape.learn_from_children(node));
        shape
    }

    fn learn_from_children(&mut self, id: NodeId) {
        let (tree, nature) = (self.tree, self.nature(id));
        let children = || tree.children(id).iter().map(|&child| &self.branches[child]);
        let is_unfilled =
            matches!(tree.nodes[id].kind, NodeKind::Branch(..)) && tree.children(id).is_empty();
        self.branches[id] = Branch {
            acts: tree.nodes[id].facts.has_action,
            lasts: !self.always_holds(id)
                && (nature.lasts || (!nature.is_instant() && children().any(|it| it.lasts))),
            has_condition: self.is_watchable_condition(id) || children().any(|it| it.has_condition),
            is_open: is_unfilled || children().any(|it| it.is_open),
            ..Branch::default()
        };
        let mut lasts = false;
        for &child in tree.children(id).iter().rev() {
            self.branches[child].lasts_after = lasts;
            lasts |= self.branches[child].lasts;
        }
        let (mut lasts, mut watch) = (false, false);
        for &child in tree.children(id) {
            let (branch, facts) = (&mut self.branches[child], &tree.nodes[child].facts);
            (branch.lasts_before, branch.watch_before) = (lasts, watch);
            lasts |= branch.lasts;
            watch |= facts.has_own_watch || facts.exports;
        }
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    pub fn is(&self, node: NodeId, builtin: Builtin) -> bool {
        self.builtin(node) == Some(builtin)
    }

    pub fn is_action(&self, node: NodeId) -> bool {
        self.category(node) == Category::Action
    }

    /// Whether it is a `commit` that nothing can get past.
    pub fn always_holds(&self, node: NodeId) -> bool {
        self.can_hold(node) && !self.may_be_on(node, "unless")
    }

    /// Whether it is a condition that leaves a watch.
    pub fn is_watchable_condition(&self, node: NodeId) -> bool {
        self.category(node) == Category::Condition && self.nature(node).watch
    }

    /// Whether it is an ordered composite in written order that goes on after a success.
    pub fn is_plain_sequence(&self, node: NodeId) -> bool {
        let nature = self.nature(node);
        nature.is_sequence() && nature.keeps_written_order() && nature.retries == Retries::OnChange
    }

    /// The first child that is more than clean-up, or an action like `log` that disturbs nothing.
    pub fn first_step(&self, node: NodeId) -> Option<NodeId> {
        let is_aside = |child| {
            self.category(child) == Category::Cleanup
                || self.is_action(child) && !self.nature(child).acts
        };
        self.children(node).iter().copied().find(|&child| !is_aside(child))
    }

    /// Whether it is a sequence that begins with a condition which leaves a watch.
    pub fn is_guarded(&self, node: NodeId) -> bool {
        let guard = self.first_step(node).map(|first| &self.branches[first]);
        self.is_plain_sequence(node) && guard.is_some_and(|it| it.has_condition && !it.acts)
    }

    fn name(&self, node: NodeId) -> &str {
        self.module.node_name(self.nodes[node].kind)
    }

    /// How a message points at another node than its own: "`idle` on line 7".
    pub fn mention(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        let title = node.label.as_deref().map_or_else(|| format!("`{}`", self.name(id)), quote);
        let (path, line, _) = self.module.locate(node.span);
        match node.span.file {
            0 => format!("{title} on line {line}"),
            _ => format!("{title} at {path}:{line}"),
        }
    }
}
