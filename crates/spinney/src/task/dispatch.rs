//! Calling the game's tasks: one dynamic call for a batch, with the task's own loop inside it.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

use super::agents::Agents;
use super::batch::{ActBatch, BatchAction, BatchLook, LookBatch, States};
use crate::declaration::Declaration;
use crate::host::{ActionCall, Answers, Call, Host};
use crate::mask::{LANES, Mask, Outcome, each};
use crate::prefetch::Trickle;
use crate::state::action_state::{ActionKind, OnLoad, Remap, StateColumn};
use crate::state::frame::Frame;
use crate::{AgentId, Game, Look, Value};

pub type Logger<G> = dyn Fn(&Look<'_, '_, G>, &[Value]) + Send + Sync;

/// One of the game's tasks.
pub enum Task<G: Game> {
    Condition(Arc<dyn AnyLook<G>>),
    Query(Arc<dyn AnyLook<G>>),
    Action(Arc<dyn AnyAction<G>>),
}

impl<G: Game> Clone for Task<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Condition(task) => Self::Condition(task.clone()),
            Self::Query(task) => Self::Query(task.clone()),
            Self::Action(task) => Self::Action(task.clone()),
        }
    }
}

// A batch is put together on the task's side of the dynamic call, where the compiler can keep its
// parts in registers. The usual call, with constant arguments for a few lanes, is compiled apart from the
// others, whose long loops would have it save and restore every register.

/// Any [`BatchLook`].
pub trait AnyLook<G: Game>: BatchLook<G> {
    fn call(
        &self,
        agents: &Agents<G::Agent>,
        world: &G::World<'_>,
        frame: &Frame,
        call: &Call,
        answers: &mut Answers,
    ) -> Mask;
}

impl<G: Game, L: BatchLook<G>> AnyLook<G> for L {
    fn call(
        &self,
        agents: &Agents<G::Agent>,
        world: &G::World<'_>,
        frame: &Frame,
        call: &Call,
        answers: &mut Answers,
    ) -> Mask {
        let mut batch = LookBatch { agents, world, frame, call, answers, holds: 0 };
        match call.lanes != Mask::MAX && call.args.constants().is_some() {
            true => self.look(&mut batch),
            false => return look_apart(self, agents, world, frame, call, batch.answers),
        }
        batch.holds
    }
}

#[inline(never)]
fn look_apart<G: Game>(
    task: &impl BatchLook<G>,
    agents: &Agents<G::Agent>,
    world: &G::World<'_>,
    frame: &Frame,
    call: &Call,
    answers: &mut Answers,
) -> Mask {
    let mut batch = LookBatch { agents, world, frame, call, answers, holds: 0 };
    task.look(&mut batch);
    batch.holds
}

/// A [`BatchAction`] with any type of state.
pub trait AnyAction<G: Game>: ActionKind {
    fn call(
        &self,
        agents: &mut Agents<G::Agent>,
        world: &mut G::World<'_>,
        frame: &mut Frame,
        call: &ActionCall,
        column: Option<&mut Box<dyn StateColumn>>,
    ) -> Outcome;
    fn accepts(&self, declared: &Declaration) -> Result<(), String>;
}

pub struct Erased<G, A>(pub A, pub PhantomData<fn(G)>);

impl<G: Game, A: BatchAction<G>> AnyAction<G> for Erased<G, A> {
    fn call(
        &self,
        agents: &mut Agents<G::Agent>,
        world: &mut G::World<'_>,
        frame: &mut Frame,
        call: &ActionCall,
        column: Option<&mut Box<dyn StateColumn>>,
    ) -> Outcome {
        let mut batch =
            ActBatch { agents, world, frame: frame.reborrow(), call, outcome: Outcome::RUNNING };
        // A state of no size has no column, and making one here costs nothing.
        let mut sizeless = States(Vec::new());
        let states = match column {
            Some(column) if size_of::<A::State>() > 0 => States::downcast(column.as_mut()),
            _ => {
                sizeless.0.resize_with(LANES, A::State::default);
                &mut sizeless
            }
        };
        match call.ending {
            None => self.0.update(&mut batch, states),
            Some(ending) => {
                self.0.end(&mut batch, states, ending);
                states.reset(call.call.lanes);
            }
        }
        batch.outcome
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        self.0.accepts(declared)
    }
}

impl<G: Game, A: BatchAction<G>> ActionKind for Erased<G, A> {
    fn wants_end(&self) -> bool {
        self.0.wants_end()
    }

    fn has_state(&self) -> bool {
        size_of::<A::State>() > 0 || self.0.saved_as().is_some()
    }

    fn state_type(&self) -> TypeId {
        TypeId::of::<A::State>()
    }

    fn column(&self) -> Box<dyn StateColumn> {
        Box::new(States::<A::State>(Vec::new()))
    }

    fn saved_as(&self) -> Option<(&str, u32)> {
        self.0.saved_as()
    }

    fn on_load(&self) -> OnLoad {
        self.0.on_load()
    }

    fn save(&self, column: &dyn StateColumn, lane: usize) -> Result<Vec<u8>, String> {
        self.0.save(&States::downcast_ref(column).0[lane])
    }

    fn load(
        &self,
        column: &mut dyn StateColumn,
        lane: usize,
        version: u32,
        bytes: &[u8],
        remap: &mut Remap,
    ) -> Result<bool, String> {
        let state = self.0.load(version, bytes, remap)?;
        Ok(state.map(|state| States::downcast(column).0[lane] = state).is_some())
    }
}

/// The [`Host`] for a stretch of blocks.
pub struct GameHost<'a, 'w, G: Game> {
    /// By the tree's declarations. A task that is missing fails; only the clean-up of an older
    /// tree from a snapshot can meet one, and its report says so.
    pub tasks: &'a [Option<Task<G>>],
    pub logger: Option<&'a Logger<G>>,
    pub agents: &'a mut [Agents<G::Agent>],
    /// The index of the block that `agents` begins with.
    pub first_block: usize,
    pub world: &'a mut G::World<'w>,
    /// The agents of a block to come, of which each look asks for some.
    pub ahead: Trickle,
}

impl<G: Game> Host for GameHost<'_, '_, G> {
    fn look(&self, frame: &Frame, call: &Call, answers: &mut Answers) -> Mask {
        let Some(Task::Condition(task) | Task::Query(task)) = &self.tasks[call.task] else {
            return 0;
        };
        self.ahead.go_on::<G::Agent>();
        let agents = &self.agents[frame.lanes.index - self.first_block];
        task.call(agents, self.world, frame, call, answers)
    }

    fn act(
        &mut self,
        frame: &mut Frame,
        call: &ActionCall,
        state: Option<&mut Box<dyn StateColumn>>,
    ) -> Outcome {
        let Some(Task::Action(task)) = &self.tasks[call.call.task] else {
            return Outcome::failure(call.call.lanes);
        };
        let agents = &mut self.agents[frame.lanes.index - self.first_block];
        task.call(agents, self.world, frame, call, state)
    }

    fn prefetch(&self, block: usize, lanes: Mask) {
        self.agents[block - self.first_block].prefetch(lanes, &self.ahead);
    }

    fn log(&self, frame: &Frame, lane: usize, values: &[Value]) {
        let agent = self.agents[frame.lanes.index - self.first_block].get(lane);
        if let (Some(logger), Some(agent)) = (self.logger, agent) {
            logger(&Look { agent, world: self.world, frame, lane }, values);
        }
    }

    fn release(&mut self, agent: AgentId) {
        if let Some(data) = self.agents[agent.block() - self.first_block].take(agent.lane()) {
            G::despawned(agent, data, self.world);
        }
    }
}

impl<S: Default + Send + 'static> StateColumn for States<S> {
    fn widen(&mut self, width: usize) {
        self.0.reserve_exact(width - self.0.len());
        self.0.resize_with(width, S::default);
    }

    fn reset(&mut self, lanes: Mask) {
        each(lanes).for_each(|lane| self.0[lane] = S::default());
    }

    fn take_from(&mut self, from: &mut dyn StateColumn, lanes: Mask) {
        let from = States::<S>::downcast(from);
        each(lanes).for_each(|lane| self.0[lane] = std::mem::take(&mut from.0[lane]));
    }
}

impl<S: 'static> States<S> {
    pub(crate) fn downcast(column: &mut dyn StateColumn) -> &mut Self {
        (column as &mut dyn Any).downcast_mut().expect(OWN_COLUMN)
    }

    pub(crate) fn downcast_ref(column: &dyn StateColumn) -> &Self {
        (column as &dyn Any).downcast_ref().expect(OWN_COLUMN)
    }
}

const OWN_COLUMN: &str = "an action is given only the columns that it made";
