//! Expands subtrees and fills in their arguments. The checker has bounded the result's size.

use std::collections::HashMap;
use std::sync::Arc;

use crate::analysis::Facts;
use crate::body::BodyNode;
use crate::catalogue::{Category, Nature};
use crate::ir::{
    Arg, Expanded, Expr, ExprKind, Module, Node, NodeId, NodeKind, Scope, TreeDef, TreeId, Var,
    VarId,
};
use crate::{Diagnostic, Diagnostics, Span};

impl Module {
    /// The tree as an agent runs it. Fails if a parameter that is not `out` has no default.
    pub fn expand(&self, tree: TreeId) -> Result<Expanded, Diagnostics> {
        self.expand_with(tree, &[])
    }

    /// Likewise, with a test's constants for its parameters.
    pub fn expand_with(&self, tree: TreeId, args: &[Arg]) -> Result<Expanded, Diagnostics> {
        let (def, fail) =
            (&self.trees[tree], |error| Err(Diagnostics::new(&self.files, vec![error])));
        if let Some(error) = def.missing_argument(args, def.span) {
            return fail(error);
        }
        let expanded = Expander::run(self, tree, args, false);
        def.missing_root(&expanded).map_or(Ok(expanded), fail)
    }

    /// Like [`Self::expand`], but a parameter without a default stands as a variable of the tree, and
    /// a `node` parameter as an action. `is_observed` says whether something above it may observe
    /// what it exports.
    pub(crate) fn expand_open(&self, tree: TreeId, is_observed: bool) -> Expanded {
        Expander::run(self, tree, &[], is_observed)
    }
}

impl TreeDef {
    /// The error, placed at `span`, if no agent can be made for this tree with these arguments.
    pub(crate) fn missing_argument(&self, args: &[Arg], span: Span) -> Option<Diagnostic> {
        let mut params = self.params.iter().skip(args.len());
        let (why, help) = match self.branches.first() {
            Some(branch) => {
                (format!("`{}` is a `node`", branch.name), "run a tree that uses this one")
            }
            None => (
                format!(
                    "`{}` has no default",
                    params.find(|it| !it.out && it.default.is_none())?.name
                ),
                "give the parameter a default, or run a tree that uses this one",
            ),
        };
        let message = format!("`{}` cannot run on its own, as its parameter {why}", self.name);
        Some(Diagnostic::error(span, message).with_help(help))
    }

    pub(crate) fn missing_root(&self, expanded: &Expanded) -> Option<Diagnostic> {
        let message = format!("`{}` has no root once its disabled nodes are left out", self.name);
        let help = "enable a node, or disable the uses of this tree instead";
        (expanded.nodes.len() == 1).then(|| Diagnostic::error(self.span, message).with_help(help))
    }
}

/// Indexes [`Expander::uses`].
type UseId = usize;

/// One use of a tree.
struct Use<'a> {
    node: NodeId,
    /// Where its slots begin in [`Expander::slots`].
    first_slot: usize,
    /// Its children and all beneath them, and the use that they are written in. `None` for node 0.
    branches: Option<(&'a [BodyNode], UseId)>,
}

/// What a parameter or a tree's variable stands for. An argument is copied only where it is used,
/// so that one which is passed down and never read costs nothing.
#[derive(Clone, Copy)]
enum Filling<'a> {
    Var(VarId),
    /// A plain parameter's name, its argument, and the use that this is written in.
    Argument(&'a str, &'a Expr, UseId),
}

enum Work<'a> {
    /// Siblings with all beneath them, the use that they are written in, and their parent.
    Copy(&'a [BodyNode], UseId, NodeId),
    /// A node that needs a child, and how many variables there were before it.
    Close(NodeId, usize),
}

struct Expander<'a> {
    module: &'a Module,
    tree: Expanded,
    uses: Vec<Use<'a>>,
    slots: Vec<Filling<'a>>,
    work: Vec<Work<'a>>,
    /// Those that the latest node is in, outermost first.
    defers: Vec<NodeId>,
    /// For a defer and a slot, the entry of its [`Node::kept`].
    kept: HashMap<(NodeId, usize), usize>,
    /// For each node, the use that it is written in, and where its label is.
    origins: Vec<(UseId, Option<Span>)>,
}

impl<'a> Expander<'a> {
    fn run(module: &'a Module, id: TreeId, args: &'a [Arg], is_observed: bool) -> Expanded {
        let nodes = Vec::with_capacity(1 + module.trees[id].body.nodes.len());
        let tree = Expanded { nodes, vars: module.vars.clone() };
        let (uses, slots, work, defers, kept, origins) = Default::default();
        let mut expander = Self { module, tree, uses, slots, work, defers, kept, origins };
        expander.add(NodeKind::Subtree(id), module.trees[id].span, None);
        expander.origins.push((0, None));
        expander.enter(id, args, None);
        while let Some(work) = expander.work.pop() {
            match work {
                Work::Copy([], ..) => {}
                Work::Copy(nodes, within, parent) => {
                    let (first, rest) = nodes.split_at(nodes[0].size);
                    expander.work.push(Work::Copy(rest, within, parent));
                    expander.copy(first, within, parent);
                }
                Work::Close(node, vars) => expander.close(node, vars),
            }
        }
        expander.find_labels();
        if expander.tree.nodes.len() > 1 {
            expander.tree.analyze(is_observed);
        }
        expander.tree
    }

    fn add(&mut self, kind: NodeKind, span: Span, parent: Option<NodeId>) -> NodeId {
        let (id, facts) = (self.tree.nodes.len(), Facts::of(kind, self.module));
        let (label, args, kept, children) = Default::default();
        self.tree.nodes.push(Node { kind, label, args, kept, parent, children, span, facts });
        parent.iter().for_each(|&parent| self.tree.nodes[parent].children.push(id));
        id
    }

    /// `branch` is a node and all beneath it.
    fn copy(&mut self, branch: &'a [BodyNode], within: UseId, parent: NodeId) {
        let (node, beneath) = (&branch[0], &branch[1..]);
        let id = self.add(node.kind, node.span, Some(parent));
        self.tree.nodes[id].label.clone_from(&node.label);
        self.origins.push((within, node.label_span));
        let close = Work::Close(id, self.tree.vars.len());
        match (node.kind, self.uses[within].branches) {
            (NodeKind::Subtree(used), _) => {
                self.work.push(close);
                self.enter(used, &node.args, Some((beneath, within)));
            }
            (NodeKind::Branch(_, index), Some((mut children, caller))) => {
                while children.first().is_some_and(|child| child.place < index) {
                    children = &children[children[0].size..];
                }
                let size = children.first().filter(|it| it.place == index).map_or(0, |it| it.size);
                self.work.extend([close, Work::Copy(&children[..size], caller, id)]);
            }
            (NodeKind::Branch(..), None) => {
                self.tree.nodes[id].facts.nature =
                    const { &Nature { lasts: true, ..Nature::usual(Category::Action) } };
            }
            _ => {
                self.tree.nodes[id].args =
                    node.args.iter().map(|arg| self.arg(arg, within)).collect();
                self.defers.extend((self.tree.category(id) == Category::Cleanup).then_some(id));
                if !beneath.is_empty() {
                    self.work.extend([close, Work::Copy(beneath, within, id)]);
                }
            }
        }
    }

    /// Takes a node out again if a disabled branch has left it no child.
    fn close(&mut self, node: NodeId, vars: usize) {
        self.defers.pop_if(|defer| *defer == node);
        if self.tree.nodes[node].children.is_empty() {
            let parent = self.tree.nodes[node].parent.unwrap_or_default();
            self.tree.nodes[parent].children.pop();
            if !self.tree.nodes[node].kept.is_empty() {
                self.kept.retain(|&(defer, _), _| defer != node);
            }
            self.tree.nodes.truncate(node);
            self.origins.truncate(node);
            self.tree.vars.truncate(vars);
        }
    }

    /// Makes the slots and variables of the subtree node that was added last.
    fn enter(&mut self, tree: TreeId, args: &'a [Arg], branches: Option<(&'a [BodyNode], UseId)>) {
        let (def, node) = (&self.module.trees[tree], self.tree.nodes.len() - 1);
        let (scope, caller) = (Scope::Local(node), branches.map_or(0, |(_, caller)| caller));
        self.uses.push(Use { node, first_slot: self.slots.len(), branches });
        for (index, param) in def.params.iter().enumerate() {
            let slot = match (args.get(index), &param.default) {
                (Some(Arg::Out(var)), _) => self.filling(*var, caller),
                (Some(Arg::Value(expr)), _) => self.argument(&param.name, expr, caller),
                (_, Some(default)) if !param.out => Filling::Argument(&param.name, default, caller),
                (_, initial) => {
                    let (name, initial) = (param.name.clone(), initial.clone());
                    self.add_var(Var { name, ty: param.ty, initial, scope, span: param.span })
                }
            };
            self.slots.push(slot);
        }
        for var in &def.body.vars {
            let slot = self.add_var(Var { scope, ..var.clone() });
            self.slots.push(slot);
        }
        self.work.push(Work::Copy(&def.body.nodes, self.uses.len() - 1, node));
    }

    /// A parameter that is handed on is followed now, or each read would go through all the uses.
    fn argument(&self, name: &'a str, expr: &'a Expr, caller: UseId) -> Filling<'a> {
        if let ExprKind::Var(var) = expr.kind
            && let Filling::Argument(_, outer, within) = self.filling(var, caller)
            && self.defers.last().is_none_or(|&defer| defer < self.uses[caller].node)
        {
            return Filling::Argument(name, outer, within);
        }
        Filling::Argument(name, expr, caller)
    }

    fn add_var(&mut self, var: Var) -> Filling<'a> {
        self.tree.vars.push(var);
        Filling::Var(self.tree.vars.len() - 1)
    }

    fn slot(&self, var: VarId, within: UseId) -> Option<usize> {
        Some(self.uses[within].first_slot + var.checked_sub(self.module.vars.len())?)
    }

    fn filling(&self, var: VarId, within: UseId) -> Filling<'a> {
        self.slot(var, within).map_or(Filling::Var(var), |slot| self.slots[slot])
    }

    fn arg(&mut self, arg: &'a Arg, within: UseId) -> Arg {
        match arg {
            Arg::Value(expr) => Arg::Value(self.expr(expr, within, self.defers.len())),
            Arg::Out(var) => match self.filling(*var, within) {
                Filling::Var(var) => Arg::Out(var),
                Filling::Argument(..) => {
                    unreachable!("the checker lets only `out` parameters be written")
                }
            },
            other => other.clone(),
        }
    }

    /// The expression is read inside the first `defers` of [`Self::defers`].
    fn expr(&mut self, expr: &'a Expr, within: UseId, defers: usize) -> Expr {
        let kind = match &expr.kind {
            ExprKind::Var(var) => return self.variable(expr, *var, within, defers),
            ExprKind::List(items) => ExprKind::List(self.exprs(items, within, defers)),
            ExprKind::Call(task, args) => ExprKind::Call(*task, self.exprs(args, within, defers)),
            ExprKind::Op(op, operands) => ExprKind::Op(*op, self.exprs(operands, within, defers)),
            literal => literal.clone(),
        };
        Expr { kind, ty: expr.ty, span: expr.span }
    }

    fn exprs(&mut self, exprs: &'a [Expr], within: UseId, defers: usize) -> Vec<Expr> {
        // A loop, as `collect` takes several times the stack in a debug build.
        let mut copies = Vec::with_capacity(exprs.len());
        for expr in exprs {
            copies.push(self.expr(expr, within, defers));
        }
        copies
    }

    /// A plain parameter is its argument, unless a defer stands between its use and the read. The
    /// outermost of those then keeps its value.
    fn variable(&mut self, read: &Expr, var: VarId, within: UseId, defers: usize) -> Expr {
        let as_read = |kind| Expr { kind, ty: read.ty, span: read.span };
        let (name, argument, caller) = match self.filling(var, within) {
            Filling::Var(var) => return as_read(ExprKind::Var(var)),
            Filling::Argument(name, argument, caller) => (name, argument, caller),
        };
        let outer = self.defers[..defers].partition_point(|&defer| defer < self.uses[within].node);
        if outer == defers {
            return self.expr(argument, caller, defers);
        }
        let key @ (defer, _) = (self.defers[outer], self.slot(var, within).unwrap_or_default());
        if !self.kept.contains_key(&key) {
            let value = self.expr(argument, caller, outer);
            if value.is_constant() {
                return value;
            }
            self.kept.insert(key, self.tree.nodes[defer].kept.len());
            self.tree.nodes[defer].kept.push((name.to_owned(), value));
        }
        as_read(ExprKind::Kept(defer, self.kept[&key]))
    }

    /// Gives each argument that is a label the copies of its node in the same use.
    fn find_labels(&mut self) {
        let mut copies = HashMap::<_, Vec<_>>::new();
        for (node, &(within, label)) in self.origins.iter().enumerate() {
            label
                .into_iter()
                .for_each(|label| copies.entry((within, label)).or_default().push(node));
        }
        let copies: HashMap<_, Arc<[_]>> =
            copies.into_iter().map(|(key, it)| (key, it.into())).collect();
        for (node, &(within, _)) in self.tree.nodes.iter_mut().zip(&self.origins) {
            if let Some(Arg::Label(_, span, nodes)) = node.args.first_mut() {
                *nodes = copies.get(&(within, *span)).cloned().unwrap_or_default();
            }
        }
    }
}
