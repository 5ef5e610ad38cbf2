//! Checks the body of a tree: its nodes and their shape.

use super::Checker;
use super::args::{self, TASK, TREE};
use super::declare;
use super::names::{Definition, Variable, Variables, Wanted};
use crate::body::{Body, BodyNode};
use crate::catalogue::{Builtin, Category};
use crate::ir::{Arg, NodeKind, TaskKind, TreeId};
use crate::suggest::one_of;
use crate::syntax::{self, Form};

/// What a node stands under.
#[derive(Clone, Copy)]
enum Parent {
    Tree,
    Node(NodeKind),
    /// An error leaves it in doubt.
    Unknown,
}

impl<'a> Checker<'a> {
    pub(super) fn tree(&mut self, id: TreeId, tree: &'a syntax::Tree) {
        self.uses.push(Vec::new());
        if tree.broken_params {
            return;
        }
        let mut body = self.tree_variables(tree);
        let sound = !tree.broken_shape;
        let top = if sound { Parent::Tree } else { Parent::Unknown };
        let mut pending: Vec<_> =
            tree.body.items.iter().rev().map(|n| (n, top, 1, false)).collect();
        // Each node that is not disabled, and whether it was written with children.
        let mut enabled = Vec::new();
        let mut whole = sound;
        while let Some((node, parent, depth, disabled)) = pending.pop() {
            let disabled = disabled || node.disabled.is_some();
            let kind = self.node_kind(node);
            whole &= kind.is_some();
            if let Some(kind) = kind {
                self.placement(node, kind, parent);
                if sound {
                    self.child_count(node, kind);
                }
                let args = self.node_args(id, node, kind).unwrap_or_default();
                if !disabled {
                    let label = node.label.as_ref().map(|label| label.value.as_str().into());
                    let checked = BodyNode { kind, label, args, depth, span: node.head };
                    enabled.push((checked, !node.children().is_empty()));
                }
            }
            let parent = kind.filter(|_| sound).map_or(Parent::Unknown, Parent::Node);
            pending.extend(node.children().iter().rev().map(|n| (n, parent, depth + 1, disabled)));
        }
        if whole {
            body.nodes = without_emptied(enabled);
        }
        if sound {
            self.one_root(tree, whole && body.nodes.is_empty());
        }
        self.module.trees[id].body = body;
    }

    /// Brings the tree's parameters and variables into scope.
    fn tree_variables(&mut self, tree: &'a syntax::Tree) -> Body {
        self.locals = Variables::default();
        let mut body = Body::default();
        let mut id = self.module.vars.len();
        for param in declare::written(&tree.params) {
            let (name, span) = (&param.name, param.name.span);
            // Two parameters of one name have been reported.
            if !self.locals.by_name.contains_key(&*name.text) {
                let variable = Variable { id, ty: Some(param.ty.ty), writable: param.out, span };
                self.add_variable(|checker| &mut checker.locals, name, variable);
            }
            body.param_spans.push(span);
            id += 1;
        }
        for (offset, var) in tree.vars.iter().enumerate() {
            let (checked, variable) = self.var(var, id + offset);
            self.add_variable(|checker| &mut checker.locals, &var.name, variable);
            body.vars.push(checked);
        }
        body
    }

    fn one_root(&mut self, tree: &syntax::Tree, all_disabled: bool) {
        let name = &tree.name.text;
        let (span, message, help) = match &tree.body.items[..] {
            [] => (tree.name.span, format!("`{name}` has no root"), "put a node in it"),
            [_, second, ..] => (
                second.head,
                format!("`{name}` has more than one root"),
                "put the nodes in a `sequence` or a `selector`",
            ),
            [root] if all_disabled => (
                root.head,
                format!("`{name}` has no root once its disabled nodes are left out"),
                "enable a node, or disable the uses of this tree instead",
            ),
            [_] => return,
        };
        self.report.error_with_help(span, message, help);
    }

    fn node_kind(&mut self, node: &syntax::Node) -> Option<NodeKind> {
        let name = &node.name;
        let kind = match self.definition(&name.text, name.span) {
            Some(Definition::Tree(tree)) => Some(NodeKind::Subtree(tree)),
            Some(Definition::Task(task)) => match self.module.tasks[task].kind {
                TaskKind::Query(_) => None,
                _ => Some(NodeKind::Task(task)),
            },
            None => Builtin::from_name(&name.text).map(NodeKind::Builtin),
        };
        if matches!(node.form, Form::Broken) {
            return None;
        }
        kind.or_else(|| self.unknown(Wanted::Node, &name.text, name.span))
    }

    fn node_args(
        &mut self,
        id: TreeId,
        node: &'a syntax::Node,
        kind: NodeKind,
    ) -> Option<Vec<Arg>> {
        let is_leaf = match kind {
            NodeKind::Builtin(builtin) => matches!(builtin, Builtin::Wait | Builtin::Idle),
            NodeKind::Task(task) => self.module.tasks[task].kind == TaskKind::Action,
            NodeKind::Subtree(_) => false,
        };
        self.leaf_labels.extend(node.label.as_ref().filter(|_| is_leaf).map(|label| &*label.value));
        let written = match &node.form {
            Form::Call(written) => args::written(written),
            _ => &[],
        };
        match kind {
            NodeKind::Builtin(builtin) => self.builtin_args(builtin, node),
            NodeKind::Task(task) => self.declared_args(&node.name, (TASK, task), written),
            NodeKind::Subtree(tree) => {
                self.uses[id].push((tree, node.name.span));
                self.declared_args(&node.name, (TREE, tree), written)
            }
        }
    }

    fn placement(&mut self, node: &syntax::Node, kind: NodeKind, parent: Parent) {
        let parent = match parent {
            Parent::Unknown => return,
            Parent::Node(NodeKind::Builtin(parent)) => Some(parent),
            _ => None,
        };
        let name = &node.name.text;
        if let Some((parent, needed)) = parent.and_then(|p| Some((p.name(), p.required_child()?)))
            && kind != NodeKind::Builtin(needed)
        {
            let needed = needed.name();
            let message = format!("each child of a `{parent}` must be a `{needed}`");
            let help = format!("wrap it: `{needed}(1) {{ {name} … }}`");
            self.report.error_with_help(node.head, message, help);
        } else if let NodeKind::Builtin(builtin) = kind
            && !builtin.parents().is_empty()
            && !parent.is_some_and(|parent| builtin.parents().contains(&parent))
        {
            let parents: Vec<_> = builtin.parents().iter().map(|parent| parent.name()).collect();
            let message = format!("`{name}` must be directly under a {}", one_of(&parents));
            self.report.error(node.head, message);
        }
    }

    fn child_count(&mut self, node: &syntax::Node, kind: NodeKind) {
        let category = match kind {
            NodeKind::Builtin(builtin) => builtin.category(),
            NodeKind::Task(_) | NodeKind::Subtree(_) => Category::Action,
        };
        let name = &node.name.text;
        let (span, message, help) = match (category, node.children()) {
            (Category::Condition | Category::Action, []) => return,
            (Category::Condition | Category::Action, _) => (
                node.head,
                format!("`{name}` cannot have children"),
                format!("to run nodes after it, write `sequence {{ {name} …; … }}`"),
            ),
            (_, []) => {
                (node.head, format!("`{name}` needs a child"), format!("write `{name} {{ … }}`"))
            }
            (Category::Decorator, [_, second, ..]) => (
                second.head,
                format!("`{name}` takes just one child"),
                "put the children in a `sequence` or a `selector`".to_owned(),
            ),
            _ => return,
        };
        self.report.error_with_help(span, message, help);
    }
}

/// Leaves out the parents whose children are all left out.
fn without_emptied(nodes: Vec<(BodyNode, bool)>) -> Vec<BodyNode> {
    let mut kept: Vec<BodyNode> = Vec::with_capacity(nodes.len());
    for (node, is_parent) in nodes.into_iter().rev() {
        if !is_parent || kept.last().is_some_and(|next| next.depth > node.depth) {
            kept.push(node);
        }
    }
    kept.reverse();
    kept
}
