//! A condition that the game declares.

use spinney_lang::ir::{TaskId, VarId};

use crate::Type;
use crate::expr::Arguments;
use crate::mask::{Mask, Outcome, each, filter};
use crate::plan::builder::{Builder, Life};
use crate::plan::{PlainCall, Probe, WatchSlots};
use crate::run::{Behavior, Changes, Node, Run};
use crate::state::layout::{MaskSlot, ValueSlot};

struct GameCondition {
    task: TaskId,
    inputs: Arguments,
    outs: Box<[OutArgument]>,
    watch: Option<WatchSlots>,
    put_back: Option<MaskSlot>,
}

/// One with constant arguments and no `out`, which most are.
struct PlainCondition {
    call: PlainCall,
    watch: Option<WatchSlots>,
}

/// An `out` argument that was given.
struct OutArgument {
    /// Which of the task's `out` parameters it is for.
    answer: usize,
    var: VarId,
    /// The entity that it stored, if that is part of a watch.
    watched: Option<ValueSlot>,
}

pub fn build(b: &mut Builder, task: TaskId) -> Box<dyn Behavior> {
    let inputs = b.values_from(0);
    let watch = b.watch(&[]);
    let params = b.tree.module().tasks[task].params.iter().enumerate();
    let outs =
        params.filter(|(_, param)| param.out).enumerate().filter_map(|(answer, (index, _))| {
            let var = b.out(index)?;
            let is_watched = watch.is_some() && b.vars()[var].ty == Type::Entity;
            let watched = is_watched.then(|| b.value("entity", Type::Entity, Life::Lasting));
            Some(OutArgument { answer, var, watched })
        });
    let outs: Box<[_]> = outs.collect();
    if let Some(args) = inputs.constants.clone().filter(|_| outs.is_empty()) {
        return Box::new(PlainCondition { call: PlainCall { task, args }, watch });
    }
    let put_back = watch.filter(|_| !outs.is_empty()).map(|_| b.mask("put_back", Life::Lasting));
    Box::new(GameCondition { task, inputs, outs, watch, put_back })
}

impl GameCondition {
    #[inline(always)]
    fn ask(&self, run: &mut Run, lanes: Mask) -> Mask {
        run.prepare(&self.inputs, lanes);
        self.outs.iter().for_each(|out| run.scratch.answers.clear(out.answer));
        run.ask(self.task, &self.inputs, lanes)
    }
}

impl OutArgument {
    #[inline(never)]
    fn store(&self, run: &mut Run, node: &Node, lanes: Mask) {
        for lane in each(lanes) {
            let ty = run.plan().vars[self.var].ty;
            if let Some(value) = run.scratch.answers.get(self.answer, lane, ty) {
                run.store_out(node.id, self.var, lane, value);
            }
            if let Some(slot) = self.watched {
                let stored = run.frame.read(self.var, lane);
                run.frame.lanes.columns.store(slot, lane, stored);
            }
        }
    }

    /// The lanes where the condition has just given another entity than it stored.
    #[inline(never)]
    fn other_entity(&self, run: &Run, lanes: Mask) -> Mask {
        let Some(slot) = self.watched else { return 0 };
        filter(lanes, |lane| {
            let given = run.scratch.answers.get(self.answer, lane, Type::Entity);
            given.is_some_and(|entity| entity != run.frame.lanes.columns.load(slot, lane))
        })
    }
}

impl Behavior for PlainCondition {
    #[inline(always)]
    fn tick(&self, run: &mut Run, _: &Node, lanes: Mask, _: Mask) -> Outcome {
        let holds = run.call_game(&self.call, lanes);
        run.leave_watch(self.watch, lanes, holds);
        Outcome::decided(lanes, holds)
    }

    fn probe(&self) -> Option<Probe> {
        Some(Probe::Call(self.call.clone()))
    }
}

impl Behavior for GameCondition {
    #[inline(always)]
    fn tick(&self, run: &mut Run, node: &Node, lanes: Mask, _: Mask) -> Outcome {
        let holds = self.ask(run, lanes);
        self.outs.iter().for_each(|out| out.store(run, node, holds));
        run.leave_watch(self.watch, lanes, holds);
        self.put_back.into_iter().for_each(|put_back| run.clear(put_back, lanes));
        Outcome::decided(lanes, holds)
    }

    fn put_back(&self) -> Option<MaskSlot> {
        self.put_back
    }

    fn probe(&self) -> Option<Probe> {
        let args = self.inputs.constants.clone()?;
        self.outs
            .iter()
            .all(|out| out.watched.is_none())
            .then_some(Probe::Call(PlainCall { task: self.task, args }))
    }

    fn look(&self, run: &mut Run, lanes: Mask, succeeded: Mask) -> Changes {
        run.stay_awake(lanes);
        let holds = self.ask(run, lanes);
        let mut changes = Changes::flipped(holds ^ succeeded);
        for out in &self.outs {
            changes.other_entity |= out.other_entity(run, holds & succeeded);
        }
        changes
    }
}
