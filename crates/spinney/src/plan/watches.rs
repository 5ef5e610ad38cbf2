//! Which watches exist, and who observes them. All of this is known before the tree runs.
//!
//! A watch that no composite could observe gets no state. The others are numbered so that those
//! which can be seen through a node from above it are one range. That range is all that starting
//! the node must clear: any other watch beneath it is looked at only after a nearer node has
//! started too.

use std::ops::Range;

use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::{Abort, Arg, Module, Node, NodeId, NodeKind, TaskKind};

pub struct Watches {
    /// The node that leaves each watch.
    pub nodes: Vec<NodeId>,
    /// For each node, the watches at and beneath it that an ancestor observes.
    pub exposed: Vec<Range<u32>>,
    /// For each node, whether its own parent observes those.
    pub observed: Vec<bool>,
}

impl Watches {
    pub fn of(module: &Module, tree: &[Node]) -> Self {
        let mut watches = Self {
            nodes: Vec::new(),
            exposed: vec![0..0; tree.len()],
            observed: vec![false; tree.len()],
        };
        let mut exports = vec![false; tree.len()];
        for (id, node) in tree.iter().enumerate().rev() {
            exports[id] = is_lower(node) || is_decorator(node) && exports[node.children[0]];
            watches.observed[id] = node.parent.is_some_and(|parent| match abort(&tree[parent]) {
                Some(Abort::Own | Abort::Both) => true,
                Some(Abort::None | Abort::Lower) => exports[id],
                None => tree[parent].kind == NodeKind::Builtin(Builtin::UtilitySelector),
            });
        }
        for id in 0..tree.len() {
            if watches.observed[id] && watches.exposed[id].is_empty() {
                watches.number(module, tree, id);
            }
        }
        watches
    }

    /// The nodes whose watch is ever looked at. One that is always under the last child is not.
    pub fn looked_at(&self, tree: &[Node]) -> Vec<NodeId> {
        let is_always_last = |id: NodeId| {
            tree[id].parent.map(|parent| &tree[parent]).is_some_and(|parent| {
                matches!(parent.kind, NodeKind::Builtin(Builtin::Sequence | Builtin::Selector))
                    && parent.children.last() == Some(&id)
            })
        };
        let observed = (0..tree.len()).filter(|&id| self.observed[id] && !is_always_last(id));
        let watches = observed.flat_map(|id| self.exposed[id].clone());
        watches.map(|watch| self.nodes[watch as usize]).collect()
    }

    /// Whether a node's first watch is that of its own first child, which it observes on each tick
    /// that it goes on running.
    pub fn guards_itself(&self, tree: &[Node], id: NodeId) -> bool {
        matches!(tree[id].kind, NodeKind::Builtin(Builtin::Sequence | Builtin::Selector))
            && abort(&tree[id]) == Some(Abort::Both)
            && tree[id + 1].children.is_empty()
            && !self.exposed[id + 1].is_empty()
    }

    fn number(&mut self, module: &Module, tree: &[Node], id: NodeId) {
        let (node, first) = (&tree[id], self.nodes.len() as u32);
        if leaves_watch(module, node) {
            self.nodes.push(id);
        }
        if is_decorator(node) || is_lower(node) {
            node.children.iter().for_each(|&child| self.number(module, tree, child));
        }
        self.exposed[id] = first..self.nodes.len() as u32;
    }
}

fn abort(node: &Node) -> Option<Abort> {
    node.args.iter().find_map(|arg| if let Arg::Abort(abort) = arg { Some(*abort) } else { None })
}

fn is_lower(node: &Node) -> bool {
    matches!(abort(node), Some(Abort::Lower | Abort::Both))
}

fn is_decorator(node: &Node) -> bool {
    match node.kind {
        NodeKind::Builtin(builtin) => builtin.category() == Category::Decorator,
        NodeKind::Task(_) => false,
        NodeKind::Subtree(_) => true,
    }
}

fn leaves_watch(module: &Module, node: &Node) -> bool {
    match node.kind {
        NodeKind::Builtin(builtin) => {
            matches!(builtin, Builtin::If | Builtin::Received | Builtin::Cooldown)
        }
        NodeKind::Task(task) => module.tasks[task].kind == TaskKind::Condition,
        NodeKind::Subtree(_) => false,
    }
}
