//! `if`: a condition that is an expression.

use crate::expr::{Comparison, Expr};
use crate::mask::{Mask, Outcome};
use crate::plan::builder::Builder;
use crate::plan::{Probe, WatchSlots};
use crate::run::{Behavior, Changes, Node, Run};

struct If {
    expr: Expr,
    /// The same, if it is that simple.
    comparison: Option<Comparison>,
    is_volatile: bool,
    watch: Option<WatchSlots>,
}

builds!(If => build);

fn build(b: &mut Builder) -> Box<dyn Behavior> {
    let expr = b.flag(0);
    let watch = b.watch(std::slice::from_ref(&expr));
    let comparison = Comparison::of(&expr, b.vars());
    Box::new(If { is_volatile: expr.is_volatile(), comparison, expr, watch })
}

impl If {
    #[inline(always)]
    fn test(&self, run: &mut Run, lanes: Mask) -> Mask {
        match &self.comparison {
            Some(comparison) => comparison.test(&run.frame.lanes.columns, lanes),
            None => run.test(&self.expr, lanes),
        }
    }
}

impl Behavior for If {
    #[inline(always)]
    fn tick(&self, run: &mut Run, _: &Node, lanes: Mask, _: Mask) -> Outcome {
        let holds = self.test(run, lanes);
        run.leave_watch(self.watch, lanes, holds);
        Outcome::decided(lanes, holds)
    }

    fn probe(&self) -> Option<Probe> {
        self.comparison.map(Probe::Compare)
    }

    fn look(&self, run: &mut Run, mut lanes: Mask, succeeded: Mask) -> Changes {
        if self.is_volatile {
            run.stay_awake(lanes);
        } else {
            lanes = run.stirred(lanes);
        }
        Changes::flipped(self.test(run, lanes) ^ succeeded & lanes)
    }
}
