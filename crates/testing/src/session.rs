//! One agent on the real engine, in a game of mocks.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};

use spinney::observe::{Observation, Observer};
use spinney::{AgentId, Crowd, Error, LoadError, ReloadReport, Snapshot, Tree, Value, internal};
use spinney_lang::ir::Expr;

use crate::mocks::{self, MockGame, Mocks};
use crate::view::View;

/// Seconds in a tick, unless a step says otherwise.
pub const DEFAULT_DT: f64 = 0.1;

/// An observer that outlives a crowd.
type Shared = Arc<Mutex<dyn Observer>>;

/// An agent to drive by hand. A fault of the engine is the error of the call in which it came.
pub struct Session {
    /// What the tasks give from now on.
    pub mocks: Mocks,
    crowd: Crowd<MockGame>,
    agent: AgentId,
    observers: Vec<Shared>,
    inbox: Receiver<Vec<Observation>>,
    latest: Vec<Observation>,
    view: View,
}

impl Session {
    /// A new agent with seed 0 and the default mocks.
    pub fn new(tree: &Tree) -> Result<Self, LoadError> {
        let mut crowd = Crowd::new(&mocks::link(tree)?);
        let (sender, inbox) = channel();
        let mut session = Self {
            agent: crowd.spawn(()),
            crowd,
            mocks: Mocks::new(),
            observers: Vec::new(),
            inbox,
            latest: Vec::new(),
            view: View::default(),
        };
        session.attach(move |observations: &[Observation]| _ = sender.send(observations.to_vec()));
        session.seed(0).expect("the agent is new");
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

    /// The agent, whose id stays the same.
    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// Statuses, scores and variables.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// What happened in the latest call that could change the agent.
    pub fn latest(&self) -> &[Observation] {
        &self.latest
    }

    /// Ticks once; `dt` is in seconds.
    pub fn tick(&mut self, dt: f64) -> Result<(), Error> {
        self.drive(|crowd, _, mocks| {
            crowd.tick(mocks, dt);
            Ok(())
        })
    }

    /// Writes a file-level variable.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        self.drive(|crowd, agent, _| crowd.set(agent, name, value))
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

    /// Moves the agent to a new crowd, by way of a snapshot's bytes.
    pub fn save_and_load(&mut self) -> Result<(), Error> {
        let snapshot = Snapshot::from_bytes(&self.crowd.save()?.to_bytes())?;
        let mut loaded = Crowd::new(self.crowd.program());
        loaded.restore(&snapshot, &mut self.mocks, |_| Some(()))?;
        self.observers.iter().for_each(|observer| connect(&mut loaded, observer));
        self.drive(|crowd, _, _| {
            *crowd = loaded;
            Ok(())
        })
    }

    /// Carries the agent over to an edited tree. Mocks of tasks that were removed, or are declared
    /// differently now, are dropped.
    pub fn reload(&mut self, tree: &Tree) -> Result<ReloadReport, Box<dyn std::error::Error>> {
        let (program, old) = (mocks::link(tree)?, self.tree().clone());
        let report = self.drive(|crowd, _, mocks| crowd.reload(&program, mocks));
        self.mocks.retain(|name, _| {
            let signature = |tree| {
                let task = internal::module(tree).tasks.iter().find(|task| task.name == *name)?;
                Some((task.kind, Vec::from_iter(task.params.iter().map(|it| (it.ty, it.out)))))
            };
            signature(&old) == signature(tree)
        });
        Ok(report?)
    }

    /// The value of an expression of the tree's own module.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value, Error> {
        let value = internal::evaluate(&mut self.crowd, self.agent, expr, &mut self.mocks)?;
        self.first_fault().map(|()| value)
    }

    /// Makes any call to the crowd, and takes in what it did to the agent.
    pub fn drive<R>(
        &mut self,
        call: impl FnOnce(&mut Crowd<MockGame>, AgentId, &mut Mocks) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let result = call(&mut self.crowd, self.agent, &mut self.mocks);
        self.latest.clear();
        self.latest.extend(self.inbox.try_iter().flatten().filter(|seen| seen.agent == self.agent));
        self.latest.iter().for_each(|observation| self.view.apply(&observation.what));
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
