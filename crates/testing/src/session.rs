//! A test's agents on the real engine, in a game of mocks.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};

use spinney::observe::{Observation, Observer};
use spinney::{AgentId, Crowd, Entity, Error, LoadError, Snapshot, Tree, Value, internal};
use spinney_lang::ir::{Expr, ExprKind, Status};
use spinney_record::internal::latest;
use spinney_record::{Moment, Recorder};

use crate::mocks::{self, Calls, MockGame, Mocks};
use crate::running::answered;

/// Seconds in a tick, unless a step says otherwise.
pub const DEFAULT_DT: f64 = 0.1;

/// An account needs only the latest ticks.
const RECORDING_BYTES: usize = 1 << 20;

/// An observer that outlives a crowd.
type Shared = Arc<Mutex<dyn Observer>>;

/// Agents to drive by hand, one of which is *shown*: whatever is asked of or done to an agent is about
/// that one. A fault of the engine is the error of the call in which it came.
pub struct Session {
    pub(crate) calls: Calls,
    crowd: Crowd<MockGame>,
    agents: Vec<AgentId>,
    agent: AgentId,
    observers: Vec<Shared>,
    inbox: Receiver<Vec<Observation>>,
    latest: Vec<Observation>,
    recorder: Recorder,
    moment: OnceCell<Moment>,
}

impl Session {
    /// A new agent with seed 0 and the default mocks.
    pub fn new(tree: &Tree) -> Result<Self, LoadError> {
        Self::with_agents(tree, 1)
    }

    /// Agent `k` has seed `k` and `entity(k)`. There is at least one, and the first is shown.
    pub fn with_agents(tree: &Tree, count: usize) -> Result<Self, LoadError> {
        let mut crowd = Crowd::new(&mocks::link(tree)?);
        let spawn = |number| {
            let agent = crowd.spawn(Mocks::default());
            crowd
                .seed(agent, number)
                .and(crowd.set_entity(agent, Entity(number)))
                .expect("the agent is new");
            agent
        };
        let agents = Vec::from_iter((0..count.max(1) as u64).map(spawn));
        let (sender, inbox) = channel();
        let mut session = Self {
            agent: agents[0],
            agents,
            crowd,
            calls: Calls::default(),
            observers: Vec::new(),
            inbox,
            latest: Vec::new(),
            recorder: Recorder::in_memory(RECORDING_BYTES),
            moment: OnceCell::new(),
        };
        session.attach(move |observations: &[Observation]| _ = sender.send(observations.to_vec()));
        session.attach(session.recorder.observer(tree.name()));

        Ok(session)
    }

    /// Adds an observer of the agent. After a `save_and_load` it is told that the agent joined.
    pub fn attach(&mut self, observer: impl Observer) {
        let observer: Shared = Arc::new(Mutex::new(observer));
        connect(&mut self.crowd, &observer);
        self.observers.push(observer);
    }

    /// The tree that the agent runs.
    pub fn tree(&self) -> &Tree {
        self.crowd.program().tree()
    }

    /// The crowd, to read the agent's status, clock and variables.
    pub fn crowd(&self) -> &Crowd<MockGame> {
        &self.crowd
    }

    /// All the agents, whose ids stay the same. Each one's index is its number.
    pub fn agents(&self) -> &[AgentId] {
        &self.agents
    }

    /// Shows the agent with this number, if there is one.
    pub fn show(&mut self, number: usize) {
        if let Some(&agent) = self.agents.get(number).filter(|&&agent| agent != self.agent) {
            (self.agent, self.moment) = (agent, OnceCell::new());
        }
    }

    /// Looks at the agent with this number, and then shows the same one as before.
    pub fn showing<R>(&mut self, number: usize, look: impl FnOnce(&Self) -> R) -> R {
        let shown = self.agent.index();
        self.show(number);
        let found = look(self);
        self.show(shown);
        found
    }

    /// What the tasks give.
    pub fn mocks(&self) -> &Mocks {
        self.crowd.agent(self.agent).expect("no agent leaves")
    }

    /// The same, to change.
    pub fn mocks_mut(&mut self) -> &mut Mocks {
        self.crowd.agent_mut(self.agent).expect("no agent leaves")
    }

    /// The agent that is shown.
    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// The recorder's account of the latest tick, with any stop or restart since.
    pub fn moment(&self) -> &Moment {
        self.moment.get_or_init(|| self.moment_of(self.agent))
    }

    pub(crate) fn moment_of(&self, agent: AgentId) -> Moment {
        latest(&self.recorder, agent).expect("each agent is recorded")
    }

    /// A node's latest status.
    pub fn status(&self, node: usize) -> Status {
        self.moment().status(node)
    }

    /// The agent's own.
    pub fn agent_status(&self) -> Status {
        self.crowd.status(self.agent).unwrap_or(Status::Idle)
    }

    /// Each variable's value, at its index in the tree.
    pub fn values(&self) -> Vec<Value> {
        self.crowd.inspect(self.agent).map(|state| state.values).unwrap_or_default()
    }

    /// The leaves that are running, in written order.
    pub fn running_leaves(&self) -> impl Iterator<Item = usize> {
        let running = self.crowd.inspect(self.agent).map(|state| state.running).unwrap_or_default();
        running.into_iter().filter(|&node| self.is_leaf(node))
    }

    pub(crate) fn is_leaf(&self, node: usize) -> bool {
        internal::expanded(self.tree()).nature(node).is_leaf()
    }

    /// What happened to any agent in the latest call that could change one.
    pub(crate) fn latest(&self) -> &[Observation] {
        &self.latest
    }

    /// Ticks once; `dt` is in seconds.
    pub fn tick(&mut self, dt: f64) -> Result<(), Error> {
        self.drive(|crowd, _, calls| {
            crowd.tick(calls, dt);
            // A test has no game to take these.
            crowd.take_outgoing();
            Ok(())
        })
    }

    /// Writes a file-level variable.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        self.drive(|crowd, agent, _| crowd.set(agent, name, value))
    }

    /// Takes back a setting's override.
    pub fn reset(&mut self, name: &str) -> Result<(), Error> {
        self.drive(|crowd, agent, _| crowd.clear_override(agent, name))
    }

    /// Moves the agent to a group.
    pub fn join(&mut self, group: u32) -> Result<(), Error> {
        self.drive(|crowd, agent, _| crowd.set_group(agent, group))
    }

    /// Sends an event.
    pub fn send(&mut self, event: &str, fields: &[Value]) -> Result<(), Error> {
        self.drive(|crowd, agent, _| crowd.send(agent, event, fields))
    }

    /// Reseeds the agent's generator.
    pub fn seed(&mut self, seed: u64) -> Result<(), Error> {
        self.drive(|crowd, agent, _| crowd.seed(agent, seed))
    }

    /// Aborts the root.
    pub fn stop(&mut self) -> Result<(), Error> {
        self.drive(Crowd::stop)
    }

    /// Aborts the root, and has the next tick start it again.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.drive(Crowd::restart)
    }

    /// Moves the agents to a new crowd, by way of a snapshot's bytes.
    pub fn save_and_load(&mut self) -> Result<(), Error> {
        let snapshot = Snapshot::from_bytes(&self.crowd.save()?.to_bytes())?;
        let mut loaded = Crowd::new(self.crowd.program());
        loaded.restore(&snapshot, &mut self.calls, |id| self.crowd.agent(id).ok().cloned())?;
        self.observers.iter().for_each(|observer| connect(&mut loaded, observer));
        self.drive(|crowd, _, _| {
            *crowd = loaded;
            Ok(())
        })
    }

    /// The value of an expression of the tree's own module.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value, Error> {
        let runs = |node| self.crowd.is_running(self.agent, node).unwrap_or(false);
        let tree = internal::expanded(self.tree());
        let expr = answered(expr, &mut |sought| ExprKind::Bool(sought.nodes(tree).any(runs)));
        let value = internal::evaluate(&mut self.crowd, self.agent, &expr, &mut self.calls)?;
        self.first_fault().map(|()| value)
    }

    /// Makes any call to the crowd, and takes in what it did to the agent.
    fn drive<R>(
        &mut self,
        call: impl FnOnce(&mut Crowd<MockGame>, AgentId, &mut Calls) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let result = call(&mut self.crowd, self.agent, &mut self.calls);
        self.latest.clear();
        self.latest.extend(self.inbox.try_iter().flatten());
        self.moment.take();
        self.first_fault().and(result)
    }

    fn first_fault(&mut self) -> Result<(), Error> {
        self.crowd.take_faults().into_iter().next().map_or(Ok(()), Err)
    }
}

fn connect(crowd: &mut Crowd<MockGame>, observer: &Shared) {
    let observer = observer.clone();
    let id = crowd.attach(move |observations: &[Observation]| {
        observer.lock().unwrap_or_else(PoisonError::into_inner).notice(observations);
    });
    crowd.observe_all(id).expect("the observer was just attached");
}
