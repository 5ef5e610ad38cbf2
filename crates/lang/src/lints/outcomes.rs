//! What a node may do, judged from its shape alone. Whatever depends on a value counts as possible.

use crate::catalogue::Builtin;
use crate::ir::{Arg, Expr, ExprKind};

/// The results that a node may end with.
#[derive(Clone, Copy, Default)]
pub struct Outcomes {
    pub success: bool,
    pub failure: bool,
}

impl Outcomes {
    pub const NEITHER: Self = Self { success: false, failure: false };
    pub const SUCCESS: Self = Self { success: true, failure: false };
    pub const FAILURE: Self = Self { success: false, failure: true };
    pub const EITHER: Self = Self { success: true, failure: true };

    pub fn ends(self) -> bool {
        self.success || self.failure
    }

    pub fn inverted(self) -> Self {
        Self { success: self.failure, failure: self.success }
    }

    /// Of a sequence of this and `next`.
    pub fn then(self, next: Self) -> Self {
        Self {
            success: self.success && next.success,
            failure: self.failure || (self.success && next.failure),
        }
    }

    fn or(self, other: Self) -> Self {
        Self { success: self.success || other.success, failure: self.failure || other.failure }
    }

    /// Of a built-in node with these children. Actions are left to the caller.
    pub fn of(node: Builtin, args: &[Arg], children: impl Iterator<Item = Self> + Clone) -> Self {
        use Builtin::*;
        let any = children.clone().fold(Self::NEITHER, Self::or);
        let is_given = |index| !matches!(args.get(index), Some(Arg::Absent) | None);
        match node {
            Sequence | ReactiveSequence => children.fold(Self::SUCCESS, Self::then),
            Selector | ReactiveSelector => {
                children.map(Self::inverted).fold(Self::SUCCESS, Self::then).inverted()
            }
            Parallel => Self { success: children.clone().all(|it| it.success), ..any },
            ParallelSelector | PrioritySelector | UtilitySelector => {
                Self { failure: children.clone().all(|it| it.failure), ..any }
            }
            // A weight may leave any child out.
            RandomSequence | ForEach => any.or(Self::SUCCESS),
            RandomSelector | Timeout | Cooldown | Limit => any.or(Self::FAILURE),
            Race | Priority | Weight => any,
            Invert => any.inverted(),
            ReturnSuccess => Self { success: any.ends(), failure: false },
            ReturnFailure => Self { success: false, failure: any.ends() },
            Repeat => {
                let goes_on =
                    matches!(args[1], Arg::Value(Expr { kind: ExprKind::Bool(false), .. }));
                Self { success: is_given(0), failure: any.failure && !goes_on }
            }
            UntilSuccess => Self { success: any.success, failure: is_given(0) },
            UntilFailure => Self { success: any.failure, failure: is_given(0) },
            If | Chance | Received => Self::EITHER,
            Fail => Self::FAILURE,
            Idle => Self::NEITHER,
            Succeed | Wait | Set | Reset | Randomize | Log | Send | Broadcast | Defer => {
                Self::SUCCESS
            }
        }
    }
}
