//! What follows for a tree from the [natures](Nature) of its nodes. The engine's plan and every
//! tool ask here, through methods of [`Expanded`].
//!
//! It is worked out when the tree is expanded, in one pass up and one down.

mod cleanup;
mod outcomes;
mod watches;

pub use self::cleanup::Beside;
pub use self::outcomes::Outcomes;
use crate::catalogue::{Builtin, Category, Nature};
use crate::ir::{
    Arg, EventId, Expanded, Expr, ExprKind, Module, Node, NodeId, NodeKind, TaskId, VarId,
};

/// What is known of one node of an expanded tree.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What kind of node it is.
    pub nature: &'static Nature,
    /// Where the way down through decorators and subtrees ends.
    pub core: NodeId,
    /// The node after the last one beneath it.
    pub end: NodeId,
    /// The nearest `defer` above it.
    pub defer: Option<NodeId>,
    /// Whether it, or a node beneath it, acts.
    pub has_action: bool,
    /// How it may end.
    pub outcomes: Outcomes,
    /// Whether there is a watch on that way, which is then its parent's own.
    pub has_own_watch: bool,
    /// Whether it exports at least one watch.
    pub exports: bool,
    /// Whether some composite would ever look at a watch that it exports.
    pub export_is_observed: bool,
    /// Whether some composite would ever look at a watch that it leaves.
    pub watch_is_observed: bool,
}

impl Facts {
    /// Those of a node whose tree has yet to be analyzed.
    pub(crate) fn of(kind: NodeKind, module: &Module) -> Self {
        Self {
            nature: kind.nature(module),
            core: 0,
            end: 0,
            defer: None,
            has_action: false,
            outcomes: Outcomes::NEITHER,
            has_own_watch: false,
            exports: false,
            export_is_observed: false,
            watch_is_observed: false,
        }
    }
}

impl Expanded {
    /// Fills in the facts. `is_observed` says whether to assume that what the tree itself exports
    /// is observed, as it may be where it is used.
    pub(crate) fn analyze(&mut self, is_observed: bool) {
        for id in (0..self.nodes.len()).rev() {
            self.nodes[id].facts.core =
                if self.is_decorator(id) { self.nodes[id + 1].facts.core } else { id };
            let children = self.children(id).iter().map(|&child| self.nodes[child].facts.outcomes);
            self.nodes[id].facts.outcomes = self.outcomes_with(id, children);
            self.find_exports(id);
            let children = || self.children(id).iter().map(|&child| &self.nodes[child].facts);
            let has_action = self.nature(id).acts || children().any(|child| child.has_action);
            let end = children().next_back().map_or(id + 1, |last| last.end);
            (self.nodes[id].facts.end, self.nodes[id].facts.has_action) = (end, has_action);
        }
        for id in 1..self.nodes.len() {
            self.nodes[id].facts.defer =
                self.parent(id).and_then(|parent| match self.category(parent) {
                    Category::Cleanup => Some(parent),
                    _ => self.nodes[parent].facts.defer,
                });
        }
        self.nodes[0].facts.export_is_observed = is_observed;
        (0..self.nodes.len()).for_each(|id| self.find_observed(id));
    }

    /// What kind of node it is.
    pub fn nature(&self, node: NodeId) -> &'static Nature {
        self.nodes[node].facts.nature
    }

    /// A use of a tree counts as a decorator.
    pub fn category(&self, node: NodeId) -> Category {
        self.nature(node).category
    }

    /// Whether it is a decorator or a use of a tree.
    pub fn is_decorator(&self, node: NodeId) -> bool {
        self.category(node) == Category::Decorator
    }

    /// `None` for a task or a use of a tree.
    pub fn builtin(&self, node: NodeId) -> Option<Builtin> {
        if let NodeKind::Builtin(builtin) = self.nodes[node].kind { Some(builtin) } else { None }
    }

    /// A built-in node's argument for the parameter of this name.
    pub fn arg(&self, node: NodeId, name: &str) -> Option<&Arg> {
        let index = self.builtin(node)?.params().iter().position(|param| param.name == name)?;
        self.nodes[node].args.get(index).filter(|arg| !matches!(arg, Arg::Absent))
    }

    /// Whether such an argument is given, as anything but a plain `false` or zero.
    pub fn may_be_on(&self, node: NodeId, name: &str) -> bool {
        use ExprKind::{Bool, Float};
        let off =
            |arg: &Arg| matches!(arg, Arg::Value(Expr { kind: Bool(false) | Float(0.0), .. }));
        !self.arg(node, name).is_none_or(off)
    }

    /// The variables that a node's arguments read, perhaps more than once.
    pub fn reads(&self, node: NodeId) -> impl Iterator<Item = VarId> {
        let var = |expr: &Expr| if let ExprKind::Var(var) = expr.kind { Some(var) } else { None };
        self.expressions(node).filter_map(var)
    }

    /// Each expression that a node reads, with all its parts.
    pub fn expressions(&self, node: NodeId) -> impl Iterator<Item = &Expr> {
        let args = self.nodes[node].args.iter();
        args.filter_map(|arg| if let Arg::Value(it) = arg { Some(it) } else { None })
            .chain(self.nodes[node].kept.iter().map(|(_, value)| value))
            .flat_map(Expr::walk)
    }

    /// The event that a node takes or sends.
    pub fn event(&self, node: NodeId) -> Option<EventId> {
        if let Some(&Arg::Event(event)) = self.arg(node, "event") { Some(event) } else { None }
    }

    /// The tasks that its nodes and expressions call, each perhaps more than once.
    pub fn tasks(&self) -> impl Iterator<Item = TaskId> {
        let own = |node: &Node| if let NodeKind::Task(it) = node.kind { Some(it) } else { None };
        let asked = |it: &Expr| if let ExprKind::Call(it, _) = it.kind { Some(it) } else { None };
        let expressions = (0..self.nodes.len()).flat_map(|node| self.expressions(node));
        self.nodes.iter().filter_map(own).chain(expressions.filter_map(asked))
    }

    /// The variables that a node may write.
    pub fn writes(&self, node: NodeId) -> impl Iterator<Item = VarId> {
        let args = self.nodes[node].args.iter();
        args.filter_map(|arg| if let Arg::Out(var) = arg { Some(*var) } else { None })
    }

    /// A node and all beneath it.
    #[inline]
    pub fn branch(&self, node: NodeId) -> std::ops::Range<NodeId> {
        node..self.nodes[node].facts.end
    }

    /// `None` for node 0.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node].parent
    }

    /// As written.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node].children
    }

    /// A node, its parent, and so on.
    pub fn way_up(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// A node, then those beneath it as far as its [core](Facts::core).
    pub fn way_down(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        // An only child comes right after its parent.
        node..=self.nodes[node].facts.core
    }

    /// Each ancestor, nearest first, with its child that the node is in.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId)> {
        self.way_up(node).filter_map(|child| Some((self.parent(child)?, child)))
    }

    /// The nearest of [those](Self::ancestors) that is no decorator or subtree.
    pub fn owner(&self, node: NodeId) -> Option<(NodeId, NodeId)> {
        self.ancestors(node).find(|&(parent, _)| !self.is_decorator(parent))
    }

    /// Whether its parent may run another child after it.
    pub fn may_come_early(&self, node: NodeId) -> bool {
        self.parent(node).is_some_and(|parent| match self.nature(parent).keeps_written_order() {
            true => self.children(parent).last() != Some(&node),
            false => self.children(parent).len() > 1,
        })
    }
}
