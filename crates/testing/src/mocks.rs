//! Stand-ins for a game's tasks.

use std::collections::BTreeMap;

use spinney::batch::{ActBatch, BatchAction, BatchLook, LookBatch, States};
use spinney::{Entity, Game, LoadError, Program, Status, Tasks, Tree, Value};
use spinney_lang::ir::TaskKind;

/// The game that is all mocks.
pub struct MockGame;

impl Game for MockGame {
    type Agent = ();
    type World<'w> = Mocks;
}

/// Mocks by their task's name. Without one, an action keeps running, a condition is false, and a
/// query gives its type's default.
pub type Mocks = BTreeMap<String, Mock>;

/// What a task gives, whatever its arguments. A value of the wrong type is a fault when it is used.
#[derive(Clone, Debug, PartialEq)]
pub enum Mock {
    /// An action's result, and the values that it stores when it succeeds, each with an index of
    /// all the task's parameters.
    Action(Status, Vec<(usize, Value)>),
    /// Whether a condition holds, and its `out` values as for an action.
    Condition(bool, Vec<(usize, Value)>),
    /// A query's value.
    Query(Value),
}

/// Links a tree with every task mocked.
pub fn link(tree: &Tree) -> Result<Program<MockGame>, LoadError> {
    let mut tasks = Tasks::new();
    for task in &spinney::internal::module(tree).tasks {
        match task.kind {
            TaskKind::Action => tasks.batch_action(&task.name, MockedTask),
            TaskKind::Condition => tasks.batch_condition(&task.name, MockedTask),
            TaskKind::Query(_) => tasks.batch_query(&task.name, MockedTask),
        };
    }
    tasks.link(tree)
}

struct MockedTask;

impl BatchLook<MockGame> for MockedTask {
    fn look(&self, batch: &mut LookBatch<'_, '_, MockGame>) {
        let declared = batch.declaration();
        for member in batch.members() {
            match batch.world().get(&declared.name) {
                Some(Mock::Query(value)) => batch.answer(member, 0, value.clone()),
                Some(Mock::Condition(true, outs)) => {
                    batch.succeed(member);
                    for (index, value) in outs {
                        let earlier = declared.params.iter().take(*index);
                        let answer = earlier.filter(|param| param.out).count();
                        batch.answer(member, answer, value.clone());
                    }
                }
                _ => {}
            }
        }
    }
}

impl BatchAction<MockGame> for MockedTask {
    type State = ();

    fn update(&self, batch: &mut ActBatch<'_, '_, MockGame>, _: &mut States<()>) {
        let name = &batch.declaration().name;
        let Some(Mock::Action(status, outs)) = batch.world().get(name).cloned() else { return };
        batch.set_status(batch.members(), status);
        for member in batch.members() {
            for (index, value) in outs.iter().filter(|_| status == Status::Success) {
                batch.set_out(member, *index, value.clone());
            }
        }
    }

    fn wants_end(&self) -> bool {
        false
    }

    /// An action that is not saved would start afresh after `save_and_load`.
    fn saved_as(&self) -> Option<(&str, u32)> {
        Some(("mock", 1))
    }

    fn load(
        &self,
        _: u32,
        _: &[u8],
        _: &mut dyn FnMut(Entity) -> Option<Entity>,
    ) -> Result<Option<()>, String> {
        Ok(Some(()))
    }
}
