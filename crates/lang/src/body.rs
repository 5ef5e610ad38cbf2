//! A checked tree before its subtrees are expanded.

use std::sync::Arc;

use crate::Span;
use crate::ir::{Arg, Expr, ExprKind, NodeKind, Op, TreeDef, Var};

/// A tree's nodes and variables. A `VarId` past the module's variables is a **slot**: one of the
/// tree's parameters, then one of its own variables.
#[derive(Debug, Default)]
pub(crate) struct Body {
    /// Their scope is filled in for each use.
    pub vars: Vec<Var>,
    /// Parents before children, without disabled nodes.
    pub nodes: Vec<BodyNode>,
    /// Whether something is disabled among the children of a use of a tree.
    pub has_disabled_branch: bool,
}

/// A node as it is written.
#[derive(Debug)]
pub struct BodyNode {
    /// What it is.
    pub kind: NodeKind,
    /// Its label.
    pub label: Option<Arc<str>>,
    /// A subtree, too, has one for each parameter.
    pub args: Vec<Arg>,
    /// 1 for the root.
    pub depth: usize,
    /// Its place among its parent's children, disabled ones included.
    pub place: usize,
    /// How many nodes it is, with those beneath it.
    pub size: usize,
    /// Where its label is written.
    pub label_span: Option<Span>,
    /// From its first word to the end of its arguments.
    pub span: Span,
}

impl TreeDef {
    /// Its own variables, as written.
    pub fn vars(&self) -> &[Var] {
        &self.body.vars
    }

    /// Its own nodes, parents before children, without those that are disabled.
    pub fn written_nodes(&self) -> &[BodyNode] {
        &self.body.nodes
    }
}

impl Op {
    /// Whether its value depends on more than its operands.
    pub fn asks_the_agent(self) -> bool {
        matches!(self, Self::Time | Self::Me | Self::Remaining(_) | Self::CanClaim(_))
    }
}

impl Expr {
    /// The expressions directly beneath this one.
    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::List(operands) | ExprKind::Call(_, operands) | ExprKind::Op(_, operands) => {
                operands
            }
            _ => &[],
        }
    }

    /// Whether it has the same value for every agent at all times.
    pub fn is_constant(&self) -> bool {
        use ExprKind::{Call, EventField, Kept, Running, Var};
        self.walk().all(|part| match part.kind {
            Var(_) | EventField(_) | Kept(..) | Call(..) | Running(_) => false,
            ExprKind::Op(op, _) => !op.asks_the_agent(),
            _ => true,
        })
    }

    /// This expression and all beneath it, parents first, without recursion.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        // Most have no operands, and then this doesn't allocate.
        let (mut first, mut stack) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let expr = first.take().or_else(|| stack.pop())?;
            stack.extend(expr.operands().iter().rev());
            Some(expr)
        })
    }
}
