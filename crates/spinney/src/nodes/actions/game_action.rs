//! An action that the game declares.

use spinney_lang::ir::{TaskId, VarId};

use crate::expr::{Arguments, Expr};
use crate::host::{ActionCall, Args, Call};
use crate::mask::{Mask, Outcome};
use crate::observe::Cause;
use crate::plan::builder::Builder;
use crate::plan::{PlainCall, Probe};
use crate::run::{Behavior, Node, Run};
use crate::{Ending, Type};

struct GameAction {
    task: TaskId,
    /// One for each parameter. That of an `out` parameter reads its variable.
    arguments: Arguments,
    /// For each parameter, the variable that it writes.
    outs: Box<[Option<VarId>]>,
    is_told_its_end: bool,
    /// Its place among a block's columns of state.
    state: Option<usize>,
}

pub fn build(b: &mut Builder, task: TaskId) -> Box<dyn Behavior> {
    let params = &b.tree.module().tasks[task].params;
    let outs: Box<[_]> = (0..params.len()).map(|index| b.out(index)).collect();
    let exprs = params.iter().enumerate().map(|(index, param)| {
        let given = b.optional(index).or(outs[index].map(Expr::Var));
        given
            .or_else(|| param.default.as_ref().map(Expr::of))
            .unwrap_or_else(|| Expr::Constant(Type::of(param.ty).default_value()))
    });
    let arguments = b.arguments(exprs.collect::<Vec<_>>());
    let (is_told_its_end, state) = b.action_state(task);
    Box::new(GameAction { task, arguments, outs, is_told_its_end, state })
}

impl GameAction {
    #[inline(always)]
    fn call(
        &self,
        run: &mut Run,
        node: &Node,
        lanes: Mask,
        starting: Mask,
        ending: Option<Ending>,
    ) -> Outcome {
        match &self.arguments.constants {
            Some(values) => {
                let call = self.describe(node, Args::constant(values), lanes, starting, ending);
                run.host.act(&mut run.frame, &call, self.state.map(|site| &mut run.states[site]))
            }
            None => self.read_and_call(run, node, lanes, starting, ending),
        }
    }

    #[inline(never)]
    fn read_and_call(
        &self,
        run: &mut Run,
        node: &Node,
        lanes: Mask,
        starting: Mask,
        ending: Option<Ending>,
    ) -> Outcome {
        run.prepare(&self.arguments, lanes);
        if ending.is_none() && lanes & run.frame.effects.budget.overspent != 0 {
            return self.skip_overspent(run, node, lanes, starting);
        }
        let args = self.arguments.values(&run.scratch.registers, 0, run.width);
        let call = self.describe(node, args, lanes, starting, ending);
        run.host.act(&mut run.frame, &call, self.state.map(|site| &mut run.states[site]))
    }

    #[inline(always)]
    fn describe<'a>(
        &'a self,
        node: &Node,
        args: Args<'a>,
        lanes: Mask,
        starting: Mask,
        ending: Option<Ending>,
    ) -> ActionCall<'a> {
        let call = Call { task: self.task, lanes, args };
        ActionCall { call, node: node.id, outs: &self.outs, starting, ending }
    }

    /// The arguments of an agent that has overspent mean nothing, so the game never sees them.
    #[cold]
    fn skip_overspent(&self, run: &mut Run, node: &Node, lanes: Mask, starting: Mask) -> Outcome {
        let overspent = run.frame.effects.budget.overspent;
        run.afresh.mark(node.id, starting & overspent);
        match lanes & !overspent {
            0 => Outcome::RUNNING,
            rest => self.call(run, node, rest, starting & rest, None),
        }
    }

    #[inline(never)]
    fn end_with(&self, run: &mut Run, node: &Node, outcome: Outcome) -> Outcome {
        self.end(run, node, outcome.succeeded, Ending::Success);
        self.end(run, node, outcome.failed, Ending::Failure);
        outcome
    }

    #[inline(never)]
    fn end(&self, run: &mut Run, node: &Node, lanes: Mask, ending: Ending) {
        if lanes != 0 {
            self.call(run, node, lanes, 0, Some(ending));
        }
    }
}

impl Behavior for GameAction {
    #[inline(always)]
    fn tick(&self, run: &mut Run, node: &Node, lanes: Mask, starting: Mask) -> Outcome {
        let outcome = self.call(run, node, lanes, starting, None);
        run.stay_awake(lanes & !outcome.ended());
        if self.is_told_its_end && outcome.ended() != 0 {
            return self.end_with(run, node, outcome);
        }
        outcome
    }

    fn probe(&self) -> Option<Probe> {
        let args = self.arguments.constants.clone()?;
        let is_plain = !self.is_told_its_end && self.outs.iter().all(Option::is_none);
        is_plain.then_some(Probe::Call(PlainCall { task: self.task, args }))
    }

    fn abort(&self, run: &mut Run, node: &Node, lanes: Mask, _: Cause) {
        if self.is_told_its_end {
            self.end(run, node, lanes, Ending::Aborted);
        }
    }
}
