//! Joining a tree to the game's tasks.

use std::sync::Arc;

use spinney_lang::ir::{self, VarId};
use spinney_lang::{Diagnostic, Diagnostics, nearest};

use super::agents::Agents;
use super::dispatch::{GameHost, Task};
use super::registry::{Key, Tasks};
use crate::declaration::{Declaration, TaskKind};
use crate::run::Plan;
use crate::state::action_state::ActionKind;
use crate::state::schema::LinkedKey;
use crate::{Game, LoadError, Tree, Type, nodes};

/// A tree that is linked to a game's tasks, and ready to run. It is immutable and cheap to clone,
/// and any number of crowds can share it.
pub struct Program<G: Game>(Arc<Linked<G>>);

struct Linked<G: Game> {
    plan: Arc<Plan>,
    /// By the tree's declarations.
    bound: Vec<Option<Task<G>>>,
    tasks: Tasks<G>,
}

impl<G: Game> Tasks<G> {
    /// Links a tree. The error lists every task that the tree uses and the game lacks or has with
    /// another signature, and every [key](Self::var) whose variable has another type.
    pub fn link(&self, tree: &Tree) -> Result<Program<G>, LoadError> {
        let (program, errors) = self.link_what_fits(tree);
        if errors.is_empty() {
            Ok(program)
        } else {
            Err(LoadError(Diagnostics::new(&tree.module().files, errors)))
        }
    }

    /// Links in spite of errors, which is how an older tree from a snapshot gets to clean up.
    pub(crate) fn link_what_fits(&self, tree: &Tree) -> (Program<G>, Vec<Diagnostic>) {
        let (mut errors, is_used) = (Vec::new(), std::cell::LazyCell::new(|| used_tasks(tree)));
        let bound = tree.module().tasks.iter().enumerate().map(|(id, task)| {
            self.bind(task).map_err(|error| errors.extend(is_used[id].then_some(error))).ok()
        });
        let bound: Vec<_> = bound.collect();
        let keys = self.keys.iter().map(|key| {
            let var = find_key(tree, key).map_err(|error| errors.push(error)).unwrap_or(None);
            LinkedKey { stamp: key.stamp, name: key.name.clone(), var, direct: None }
        });
        let keys = keys.collect();
        let kinds = bound.iter().map(|task| match task {
            Some(Task::Action(action)) => Some(action.clone() as Arc<dyn ActionKind>),
            _ => None,
        });
        let plan = Arc::new(Plan::build(tree, &kinds.collect::<Vec<_>>(), keys, nodes::build));
        (Program(Arc::new(Linked { plan, bound, tasks: self.clone() })), errors)
    }

    fn bind(&self, task: &ir::Task) -> Result<Task<G>, Diagnostic> {
        let declared = Declaration::of(task);
        let Declaration { name, kind, .. } = &declared;
        let Some(found) = self.by_name.get(name) else {
            let help = match nearest(name, self.by_name.keys().map(String::as_str)) {
                Some(near) => format!("the game has `{near}`"),
                None => "register it before linking".to_owned(),
            };
            let message = format!("the game has no {kind} `{name}`");
            return Err(Diagnostic::error(task.span, message).with_help(help));
        };
        let fit = match (found, kind) {
            (Task::Condition(look), TaskKind::Condition) | (Task::Query(look), TaskKind::Query) => {
                look.accepts(&declared)
            }
            (Task::Action(action), TaskKind::Action) => action.accepts(&declared),
            (Task::Condition(_), _) => Err("the game's is a condition".to_owned()),
            (Task::Query(_), _) => Err("the game's is a query".to_owned()),
            (Task::Action(_), _) => Err("the game's is an action".to_owned()),
        };
        fit.map(|()| found.clone()).map_err(|reason| {
            Diagnostic::error(task.span, format!("`{declared}` doesn't match the game: {reason}"))
        })
    }
}

fn find_key(tree: &Tree, key: &Key) -> Result<Option<VarId>, Diagnostic> {
    let Key { name, ty, .. } = key;
    let Some(var) = tree.var(name) else { return Ok(None) };
    let declared = &tree.module().vars[var];
    if Type::of(declared.ty).is_alike(*ty) {
        return Ok(Some(var));
    }
    let (own, declared_as) = (ty.in_full(), Type::of(declared.ty).in_full());
    let message = format!("the game's key to `{name}` has type {own}, not {declared_as}");
    Err(Diagnostic::error(declared.span, message))
}

/// For each declared task, whether a node or an expression of the tree calls it.
pub(crate) fn used_tasks(tree: &Tree) -> Vec<bool> {
    let mut used = vec![false; tree.module().tasks.len()];
    tree.expanded().tasks().for_each(|task| used[task] = true);
    used
}

impl<G: Game> Program<G> {
    /// The tree that it runs.
    pub fn tree(&self) -> &Tree {
        &self.0.plan.tree
    }

    /// The tasks that it was linked to. Link an edited tree to them for a reload.
    pub fn tasks(&self) -> &Tasks<G> {
        &self.0.tasks
    }

    /// For each declared task, whether the game has it.
    pub(crate) fn linked(&self) -> Vec<bool> {
        self.0.bound.iter().map(Option::is_some).collect()
    }

    pub(crate) fn plan(&self) -> &Arc<Plan> {
        &self.0.plan
    }

    /// `agents` begins with the block at `first_block`.
    pub(crate) fn host<'a, 'w>(
        &'a self,
        agents: &'a mut [Agents<G::Agent>],
        first_block: usize,
        world: &'a mut G::World<'w>,
    ) -> GameHost<'a, 'w, G> {
        let (tasks, logger) = (&self.0.bound, self.0.tasks.logger.as_deref());
        GameHost { tasks, logger, agents, first_block, world, ahead: Default::default() }
    }
}

impl<G: Game> Clone for Program<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: Game> std::fmt::Debug for Program<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Program").field(&self.tree().name()).finish()
    }
}
