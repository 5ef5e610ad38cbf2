//! Expressions, with their constant parts worked out.

mod comparison;
mod eval;
mod kernel;
mod offline;
mod ops;

use std::sync::Arc;

use spinney_lang::ir::{self, ExprKind, NodeId, Op, PoolId, Scalar, TaskId, TimerId, VarId};

pub use self::comparison::Comparison;
pub use self::eval::Evaluator;
use self::kernel::Kernel;
pub use self::ops::to_float;
use crate::{Entity, Type, Value, Variant};

pub enum Expr {
    Constant(Value),
    Var(VarId),
    /// One of the values that the node supplies: an event's field, or the item that is scored.
    Given(usize),
    /// A parameter that a defer keeps.
    Kept(NodeId, usize),
    Time,
    Me,
    Remaining(TimerId),
    CanClaim(PoolId, Box<Expr>),
    List(Box<[Expr]>),
    Op(Op, Box<[Expr]>),
    /// An operator whose operands are all `int`s or all `float`s, and that has a kernel for them.
    Numeric(Op, Box<Kernel>, Box<[Expr]>),
    /// A query, or a condition without `out` parameters.
    Call(TaskId, Arguments),
}

/// Expressions that are read together.
pub struct Arguments {
    pub exprs: Box<[Expr]>,
    /// Their values, if all are constant. Most are, and then nothing is evaluated.
    pub constants: Option<Arc<[Value]>>,
}

impl Expr {
    pub fn of(expr: &ir::Expr) -> Self {
        Self::with_item(expr, None)
    }

    /// Like [`of`](Self::of), with a variable standing for the first [given](Self::Given) value.
    pub fn with_item(expr: &ir::Expr, item: Option<VarId>) -> Self {
        Self::Constant(match &expr.kind {
            ExprKind::Bool(value) => Value::Bool(*value),
            ExprKind::Int(value) => Value::Int(*value),
            ExprKind::Float(value) => Value::Float(*value),
            ExprKind::String(text) => Value::String(text.clone()),
            ExprKind::Entity(handle) => Value::Entity(handle.map(Entity)),
            ExprKind::Variant(index) => match expr.ty {
                ir::Type::One(Scalar::Enum(declared)) => {
                    Value::Enum(Variant::new(declared, *index))
                }
                _ => unreachable!("a variant has its enum's type"),
            },
            ExprKind::Var(var) if item == Some(*var) => return Self::Given(0),
            ExprKind::Var(var) => return Self::Var(*var),
            ExprKind::EventField(index) => return Self::Given(*index),
            ExprKind::Running(_) => unreachable!("a test's runner answers `running`"),
            ExprKind::Kept(defer, index) => return Self::Kept(*defer, *index),
            ExprKind::Op(Op::Time, _) => return Self::Time,
            ExprKind::Op(Op::Me, _) => return Self::Me,
            ExprKind::Op(Op::Remaining(timer), _) => return Self::Remaining(*timer),
            ExprKind::Op(Op::CanClaim(pool), of) => {
                return Self::CanClaim(*pool, Box::new(Self::with_item(&of[0], item)));
            }
            ExprKind::Call(task, args) => {
                return Self::Call(*task, Arguments::of(args, item, None));
            }
            ExprKind::List(items) => match Arguments::of(items, item, None) {
                Arguments { constants: Some(items), .. } => Value::List(items.to_vec().into()),
                Arguments { exprs, .. } => return Self::List(exprs),
            },
            ExprKind::Op(op, operands) => {
                match Arguments::of(operands, item, (*op == Op::Index).then_some(expr.ty)) {
                    Arguments { constants: Some(values), .. } => ops::apply(*op, |at| &values[at]),
                    Arguments { exprs, .. } => return Self::operation(*op, operands, exprs),
                }
            }
        })
    }

    fn operation(op: Op, written: &[ir::Expr], operands: Box<[Expr]>) -> Self {
        match written.iter().all(|operand| operand.ty == written[0].ty) {
            true => Self::apply(op, Type::of(written[0].ty), operands),
            false => Self::Op(op, operands),
        }
    }

    /// All the operands have the type `ty`.
    fn apply(op: Op, ty: Type, operands: Box<[Expr]>) -> Self {
        match Kernel::of(op, ty) {
            Some(kernel) => Self::Numeric(op, kernel.into(), operands),
            None if op == Op::Clamp && ty.is_word() => {
                let mut operands = operands.into_iter();
                let raised = Self::apply(Op::Max, ty, operands.by_ref().take(2).collect());
                Self::apply(Op::Min, ty, [raised].into_iter().chain(operands).collect())
            }
            None => Self::Op(op, operands),
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    fn operands(&self) -> &[Expr] {
        match self {
            Self::Constant(_) | Self::Var(_) | Self::Given(_) | Self::Kept(..) => &[],
            Self::Time | Self::Me | Self::Remaining(_) => &[],
            Self::CanClaim(_, of) => std::slice::from_ref(of),
            Self::List(operands) | Self::Op(_, operands) | Self::Numeric(_, _, operands) => {
                operands
            }
            Self::Call(_, arguments) => &arguments.exprs,
        }
    }

    /// Calls `visit` for the expression and each part of it.
    pub fn visit(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.visit(visit));
    }

    /// Whether its value can change while no variable does.
    pub fn is_volatile(&self) -> bool {
        matches!(self, Self::Time | Self::Remaining(_) | Self::CanClaim(..) | Self::Call(..))
            || self.operands().iter().any(Self::is_volatile)
    }

    /// How many registers evaluating it takes, its result's included.
    pub fn registers(&self) -> usize {
        match self {
            Self::List(items) => items.iter().map(Self::registers).max().unwrap_or(1),
            _ => side_by_side(self.operands()).max(1),
        }
    }
}

fn side_by_side(exprs: &[Expr]) -> usize {
    exprs.iter().enumerate().map(|(before, expr)| before + expr.registers()).max().unwrap_or(0)
}

impl Arguments {
    pub fn new(exprs: Box<[Expr]>) -> Self {
        let value = |expr: &Expr| expr.constant().expect("all are constant").clone();
        let are_constant = exprs.iter().all(|expr| expr.constant().is_some());
        Self { constants: are_constant.then(|| exprs.iter().map(value).collect()), exprs }
    }

    /// The default of `fallback` comes last, which is what an index gives where there is no item.
    fn of(exprs: &[ir::Expr], item: Option<VarId>, fallback: Option<ir::Type>) -> Self {
        let mut all = Vec::with_capacity(exprs.len());
        for expr in exprs {
            all.push(Expr::with_item(expr, item));
        }
        all.extend(fallback.map(|ty| Expr::Constant(Type::of(ty).default_value())));
        Self::new(all.into())
    }

    pub fn registers(&self) -> usize {
        if self.constants.is_some() { 0 } else { side_by_side(&self.exprs) }
    }
}

/// What a variable holds at first.
pub fn initial(var: &ir::Var) -> Value {
    let written = var.initial.as_ref().and_then(|expr| Expr::of(expr).constant().cloned());
    written.unwrap_or_else(|| crate::Type::of(var.ty).default_value())
}
