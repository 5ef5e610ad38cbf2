//! A condition that the game declares.

use spinney_lang::ir::{TaskId, VarId};

use crate::Type;
use crate::expr::Arguments;
use crate::nodes::Behavior;
use crate::plan::builder::{Builder, Life};
use crate::plan::layout::ValueSlot;
use crate::plan::{Node, WatchSlots};
use crate::run::{Changes, Run};
use crate::state::mask::{Mask, Outcome, each, filter};

struct GameCondition {
    task: TaskId,
    inputs: Arguments,
    outs: Box<[OutArgument]>,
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
            let is_watched = watch.is_some() && b.var_type(var) == Type::Entity;
            let watched = is_watched.then(|| b.value("entity", Type::Entity, Life::Lasting));
            Some(OutArgument { answer, var, watched })
        });
    Box::new(GameCondition { task, inputs, outs: outs.collect(), watch })
}

impl Behavior for GameCondition {
    fn tick(&self, run: &mut Run, node: &Node, lanes: Mask, _: Mask) -> Outcome {
        let holds = run.ask(self.task, &self.inputs, lanes, 0);
        for out in &self.outs {
            for lane in each(holds) {
                if let Some(value) = run.scratch.answers.take(out.answer, lane) {
                    run.store_out(node.id, out.var, lane, value);
                }
                if let Some(slot) = out.watched {
                    let stored = run.frame.read(out.var, lane);
                    run.frame.lanes.columns.store(slot, lane, stored);
                }
            }
        }
        run.leave_watch(self.watch, lanes, holds);
        Outcome::decided(lanes, holds)
    }

    fn look(&self, run: &mut Run, lanes: Mask, succeeded: Mask) -> Changes {
        run.stay_awake(lanes);
        let holds = run.ask(self.task, &self.inputs, lanes, 0);
        let mut changes = Changes::flipped((holds ^ succeeded) & lanes);
        for out in &self.outs {
            let Some(slot) = out.watched else { continue };
            changes.other_entity |= filter(holds & succeeded, |lane| {
                let given = run.scratch.answers.take(out.answer, lane);
                given.is_some_and(|entity| entity != run.frame.lanes.columns.load(slot, lane))
            });
        }
        changes
    }
}
