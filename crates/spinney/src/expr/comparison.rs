//! Comparing a number variable with a constant, the most common `if`, straight from its column.

use spinney_lang::ir::Op;

use super::Expr;
use super::kernel::{compare_floats, compare_ints};
use crate::mask::{Mask, filter_column};
use crate::state::columns::Columns;
use crate::state::layout::ValueSlot;
use crate::state::schema::{Place, Variable};
use crate::{Type, Value};

/// Gives those of the lanes where a column's word compares so with a constant's.
type Test = fn(&[u32], Mask, u32) -> Mask;

#[derive(Clone, Copy)]
pub struct Comparison {
    slot: ValueSlot,
    constant: u32,
    test: Test,
}

macro_rules! test_for {
    ($op:expr, $compare:path) => {
        test_for!($op, $compare: Less LessOrEqual Greater GreaterOrEqual Equal NotEqual)
    };
    ($op:expr, $compare:path: $($variant:ident)*) => {
        match $op {
            $(Op::$variant => |words, lanes, constant| {
                filter_column(words, lanes, move |word| $compare(Op::$variant, word, constant) != 0)
            },)*
            _ => return None,
        }
    };
}

impl Comparison {
    /// `None` for any other expression.
    #[inline]
    pub fn of(expr: &Expr, vars: &[Variable]) -> Option<Self> {
        let (Expr::Op(op, ref operands) | Expr::Numeric(op, _, ref operands)) = *expr else {
            return None;
        };
        let [Expr::Var(var), Expr::Constant(constant)] = &**operands else { return None };
        let Place::Column(slot) = vars[*var].place else { return None };
        let (constant, test): (_, Test) = match (slot.ty, constant) {
            (Type::Int, Value::Int(int)) => (int.cast_unsigned(), test_for!(op, compare_ints)),
            (Type::Float, Value::Float(float)) => (float.to_bits(), test_for!(op, compare_floats)),
            (Type::Enum(_), Value::Enum(value)) => {
                (value.index() as u32, test_for!(op, compare_ints))
            }
            _ => return None,
        };
        Some(Self { slot, constant, test })
    }

    #[inline]
    pub fn test(&self, columns: &Columns, lanes: Mask) -> Mask {
        (self.test)(columns.words(self.slot), lanes, self.constant)
    }
}
