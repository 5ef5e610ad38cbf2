//! `if`: a condition that is an expression.

use crate::expr::Expr;
use crate::nodes::{Behavior, Course};
use crate::plan::builder::Builder;
use crate::plan::{Node, WatchSlots};
use crate::run::{Changes, Run};
use crate::state::mask::{Mask, Outcome};

struct If {
    expr: Expr,
    is_volatile: bool,
    watch: Option<WatchSlots>,
}

pub fn build(b: &mut Builder) -> Box<dyn Behavior> {
    let expr = b.flag(0);
    let watch = b.watch(std::slice::from_ref(&expr));
    Box::new(If { is_volatile: expr.is_volatile(), expr, watch })
}

impl Behavior for If {
    #[inline(always)]
    fn tick(&self, run: &mut Run, _: &Node, lanes: Mask, _: Mask) -> Outcome {
        let holds = run.test(&self.expr, lanes);
        run.leave_watch(self.watch, lanes, holds);
        Outcome::decided(lanes, holds)
    }

    fn look(&self, run: &mut Run, mut lanes: Mask, succeeded: Mask) -> Changes {
        if self.is_volatile {
            run.stay_awake(lanes);
        } else {
            lanes = run.stirred(lanes);
        }
        Changes::flipped((run.test(&self.expr, lanes) ^ succeeded) & lanes)
    }

    fn course(&self) -> Course {
        Course::Instant
    }
}
