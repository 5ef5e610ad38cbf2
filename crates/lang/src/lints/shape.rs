//! An expanded tree with the facts that lints ask about, worked out once for each node.

use super::outcomes::Outcomes;
use crate::catalogue::{Builtin, Category};
use crate::ir::{Abort, Arg, Expanded, Module, Node, NodeId, NodeKind, TaskKind, Var};
use crate::syntax::quote;

pub struct Shape<'a> {
    pub module: &'a Module,
    pub nodes: &'a [Node],
    pub vars: &'a [Var],
    pub facts: Vec<Facts>,
    /// Whether agents seem to run this tree itself, so that nothing is above it.
    pub stands_alone: bool,
}

/// What is known of one node.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// The first node after all that are beneath it.
    pub end: NodeId,
    /// Where the way down through decorators and subtrees ends.
    pub core: NodeId,
    pub outcomes: Outcomes,
    /// How it may end without starting an action that displaces.
    pub quiet: Outcomes,
    /// The same, for its later siblings as a sequence.
    pub quiet_after: Outcomes,
    /// Whether it may start an action that displaces.
    pub acts: bool,
    /// Whether it may return `running`.
    pub lasts: bool,
    /// Whether an earlier sibling may.
    pub lasts_before: bool,
    /// Whether a later sibling may.
    pub lasts_after: bool,
    /// Whether a condition that leaves a watch is at or beneath it.
    pub has_condition: bool,
    /// Whether its parent has an own watch for it.
    pub is_watchable: bool,
    /// Whether it exports a watch.
    pub exports: bool,
    /// Whether a `cooldown` is on the way down to it from a composite.
    pub under_cooldown: bool,
    /// Whether a composite above it observes what it exports, or may in another file.
    pub export_is_observed: bool,
    /// Whether a composite above it observes its watch.
    pub watch_is_observed: bool,
}

impl<'a> Shape<'a> {
    pub fn new(module: &'a Module, tree: &'a Expanded) -> Self {
        let facts = vec![Facts::default(); tree.nodes.len()];
        let mut shape =
            Self { module, nodes: &tree.nodes, vars: &tree.vars, facts, stands_alone: false };
        shape.ids().rev().for_each(|node| shape.learn_from_children(node));
        // A tree named `main` is taken to be no one's subtree.
        shape.facts[0].export_is_observed = shape.name(0) != "main";
        shape.ids().for_each(|node| shape.tell_children(node));
        shape
    }

    fn learn_from_children(&mut self, id: NodeId) {
        let (node, builtin) = (&self.nodes[id], self.builtin(id));
        let children = || node.children.iter().map(|&child| &self.facts[child]);
        let inner = self.passes_watches(id).then(|| self.facts[node.children[0]]);
        let outcomes = |of: fn(&Facts) -> Outcomes| match (builtin, inner) {
            (Some(builtin), _) => Outcomes::of(builtin, &node.args, children().map(of)),
            (None, Some(root)) => of(&root),
            (None, None) => Outcomes::EITHER,
        };
        let displaces = self.is_action(id) && builtin != Some(Builtin::Log);
        let waits = match builtin {
            Some(builtin) => matches!(builtin, Builtin::Wait | Builtin::Idle) || self.is_loop(id),
            None => displaces,
        };
        let is_cooldown = builtin == Some(Builtin::Cooldown);
        let core = inner.map_or(id, |inner| inner.core);
        let facts = Facts {
            end: children().next_back().map_or(id + 1, |last| last.end),
            core,
            outcomes: outcomes(|child| child.outcomes),
            quiet: if displaces { Outcomes::NEITHER } else { outcomes(|child| child.quiet) },
            acts: displaces || children().any(|child| child.acts),
            lasts: waits || (builtin != Some(Builtin::Defer) && children().any(|it| it.lasts)),
            has_condition: self.leaves_watch(id) || children().any(|child| child.has_condition),
            is_watchable: self.leaves_watch(id)
                || is_cooldown
                || inner.is_some_and(|it| it.is_watchable),
            exports: match inner {
                Some(inner) => inner.exports || (is_cooldown && self.aborts_lower(core)),
                None => self.aborts_lower(id) && children().any(|it| it.is_watchable || it.exports),
            },
            ..Facts::default()
        };
        self.facts[id] = facts;
        let (mut quiet, mut lasts) = (Outcomes::SUCCESS, false);
        for &child in node.children.iter().rev() {
            let child = &mut self.facts[child];
            (child.quiet_after, child.lasts_after) = (quiet, lasts);
            (quiet, lasts) = (child.quiet.then(quiet), lasts || child.lasts);
        }
    }

    fn tell_children(&mut self, id: NodeId) {
        let (parent, builtin) = (self.facts[id], self.builtin(id));
        let mut lasts = false;
        for &child in &self.nodes[id].children {
            self.facts[child].lasts_before = lasts;
            lasts |= self.facts[child].lasts;
            let (export, watch) = if self.passes_watches(id) {
                self.facts[child].under_cooldown =
                    parent.under_cooldown || builtin == Some(Builtin::Cooldown);
                // Only a branch that has ended is observed.
                let ends = parent.outcomes.ends();
                (parent.export_is_observed && ends, parent.watch_is_observed && ends)
            } else if let Some(abort) = self.abort(id) {
                let exported = self.aborts_lower(id) && parent.export_is_observed;
                let (is_early, guards) =
                    (self.may_come_early(child), matches!(abort, Abort::Own | Abort::Both));
                (is_early || exported, (is_early && guards) || exported)
            } else {
                let is_utility = builtin == Some(Builtin::UtilitySelector);
                (is_utility, is_utility)
            };
            (self.facts[child].export_is_observed, self.facts[child].watch_is_observed) =
                (export, watch);
        }
    }

    pub fn ids(&self) -> std::ops::Range<NodeId> {
        0..self.nodes.len()
    }

    pub fn children(&self, node: NodeId) -> &'a [NodeId] {
        &self.nodes[node].children
    }

    /// A node, its parent, and so on.
    pub fn way_up(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Each ancestor, with its child that the node is in.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId)> {
        self.way_up(node).filter_map(|child| Some((self.nodes[child].parent?, child)))
    }

    /// The nearest ancestor that is no decorator or subtree, with its child that the node is in.
    pub fn owner(&self, node: NodeId) -> Option<(NodeId, NodeId)> {
        self.ancestors(node).find(|&(parent, _)| !self.passes_watches(parent))
    }

    pub fn builtin(&self, node: NodeId) -> Option<Builtin> {
        if let NodeKind::Builtin(builtin) = self.nodes[node].kind { Some(builtin) } else { None }
    }

    pub fn is(&self, node: NodeId, builtin: Builtin) -> bool {
        self.builtin(node) == Some(builtin)
    }

    /// That of a declared task too; a subtree counts as a decorator.
    pub fn category(&self, node: NodeId) -> Category {
        match self.nodes[node].kind {
            NodeKind::Builtin(builtin) => builtin.category(),
            NodeKind::Task(task) if self.module.tasks[task].kind == TaskKind::Action => {
                Category::Action
            }
            NodeKind::Task(_) => Category::Condition,
            NodeKind::Subtree(_) => Category::Decorator,
        }
    }

    pub fn is_action(&self, node: NodeId) -> bool {
        self.category(node) == Category::Action
    }

    pub fn passes_watches(&self, node: NodeId) -> bool {
        self.category(node) == Category::Decorator
    }

    pub fn leaves_watch(&self, node: NodeId) -> bool {
        self.category(node) == Category::Condition
            && matches!(self.builtin(node), None | Some(Builtin::If | Builtin::Received))
    }

    pub fn is_loop(&self, node: NodeId) -> bool {
        use Builtin::{ForEach, Repeat, UntilFailure, UntilSuccess};
        matches!(self.builtin(node), Some(Repeat | UntilSuccess | UntilFailure | ForEach))
    }

    /// Whether it goes on to another child after a success.
    pub fn is_sequence(&self, node: NodeId) -> bool {
        use Builtin::{RandomSequence, ReactiveSequence, Sequence};
        matches!(self.builtin(node), Some(Sequence | RandomSequence | ReactiveSequence))
    }

    /// Whether it goes on to another child after a failure.
    pub fn is_selector(&self, node: NodeId) -> bool {
        use Builtin::{
            PrioritySelector, RandomSelector, ReactiveSelector, Selector, UtilitySelector,
        };
        matches!(
            self.builtin(node),
            Some(Selector | RandomSelector | PrioritySelector | ReactiveSelector | UtilitySelector)
        )
    }

    pub fn keeps_written_order(&self, node: NodeId) -> bool {
        use Builtin::{ReactiveSelector, ReactiveSequence, Selector, Sequence};
        matches!(
            self.builtin(node),
            Some(Sequence | Selector | ReactiveSequence | ReactiveSelector)
        )
    }

    /// Whether its parent may run another child after it.
    pub fn may_come_early(&self, node: NodeId) -> bool {
        self.nodes[node].parent.is_some_and(|parent| match self.keeps_written_order(parent) {
            true => self.children(parent).last() != Some(&node),
            false => self.children(parent).len() > 1,
        })
    }

    /// `None` unless it is an ordered composite.
    pub fn abort(&self, node: NodeId) -> Option<Abort> {
        if let Some(Arg::Abort(abort)) = self.nodes[node].args.first() {
            Some(*abort)
        } else {
            None
        }
    }

    pub fn aborts_lower(&self, node: NodeId) -> bool {
        matches!(self.abort(node), Some(Abort::Lower | Abort::Both))
    }

    pub fn aborts_self(&self, node: NodeId) -> bool {
        matches!(self.abort(node), Some(Abort::Own | Abort::Both))
    }

    /// The first child that is more than a `log` or a `defer`.
    pub fn first_step(&self, node: NodeId) -> Option<NodeId> {
        let is_aside = |child| self.is(child, Builtin::Log) || self.is(child, Builtin::Defer);
        self.children(node).iter().copied().find(|&child| !is_aside(child))
    }

    /// Whether it is a sequence that begins with a condition which leaves a watch.
    pub fn is_guarded(&self, node: NodeId) -> bool {
        let guard = self.first_step(node).map(|first| &self.facts[first]);
        self.is(node, Builtin::Sequence) && guard.is_some_and(|it| it.has_condition && !it.acts)
    }

    fn name(&self, node: NodeId) -> &str {
        match self.nodes[node].kind {
            NodeKind::Builtin(builtin) => builtin.name(),
            NodeKind::Task(task) => &self.module.tasks[task].name,
            NodeKind::Subtree(tree) => &self.module.trees[tree].name,
        }
    }

    /// How a message points at another node than its own: "`idle` on line 7".
    pub fn mention(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        let file = &self.module.files[node.span.file as usize];
        let title = node.label.as_deref().map_or_else(|| format!("`{}`", self.name(id)), quote);
        let (line, _) = file.line_column(node.span.start);
        match node.span.file {
            0 => format!("{title} on line {line}"),
            _ => format!("{title} at {}:{line}", file.path),
        }
    }
}
