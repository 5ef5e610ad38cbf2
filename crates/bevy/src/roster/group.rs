//! The agents with one tree and crowd: those that run, and those that wait for the tree.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;
use std::mem::discriminant;

use bevy_asset::AssetId;
use bevy_ecs::entity::{Entity, EntityIndexMap};
use spinney::{AgentId, Program, Tasks, Tree, Value};

use crate::BehaviorTree;
use crate::task::stage::{Ecs, Scene};

/// How many different faults a crowd logs, until it is reloaded.
const MOST_FAULTS: usize = 64;

type Engine = spinney::Crowd<Ecs>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CrowdKey {
    pub file: AssetId<BehaviorTree>,
    pub tree: Option<Cow<'static, str>>,
    pub crowd: Option<Cow<'static, str>>,
}

pub struct Group {
    pub key: CrowdKey,
    /// The file's revision that was last linked, well or not.
    pub tried: Option<u64>,
    /// There once the tree has linked.
    pub crowd: Option<Crowd>,
    pub waiting: EntityIndexMap<Orders>,
}

pub struct Crowd {
    pub engine: Engine,
    /// For logs, recordings and the debugger.
    pub name: String,
    #[cfg(feature = "record")]
    pub recorder: Option<spinney::observe::ObserverId>,
    /// A fault tends to come back on every tick, and is logged once.
    logged: HashSet<String>,
}

/// What the game tells an agent about a variable or an event.
pub enum Order {
    Set(Value),
    Send(Vec<Value>),
}

/// By the name of the variable or event.
pub type Orders = Vec<(String, Order)>;

impl CrowdKey {
    pub fn name(&self, tree: &Tree) -> String {
        match &self.crowd {
            Some(crowd) => format!("{} ({crowd})", tree.name()),
            None => tree.name().to_owned(),
        }
    }
}

impl Group {
    pub fn new(key: CrowdKey) -> Self {
        Self { key, tried: None, crowd: None, waiting: EntityIndexMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.crowd.as_ref().is_none_or(|crowd| crowd.engine.is_empty())
    }

    pub fn add_waiting(&mut self, entity: Entity) {
        self.waiting.insert(entity, Orders::new());
    }

    /// Keeps an order for an agent that waits. Only the newest of a name is kept, so that a tree
    /// which never loads doesn't pile them up.
    pub fn hold(&mut self, entity: Entity, name: &str, order: Order) {
        let orders = self.waiting.entry(entity).or_default();
        orders.retain(|(held, it)| held != name || discriminant(it) != discriminant(&order));
        orders.push((name.to_owned(), order));
    }

    /// Logs why, if it gives `None`.
    pub fn link(&mut self, file: &BehaviorTree, tasks: &Tasks<Ecs>) -> Option<Program<Ecs>> {
        self.tried = Some(file.revision());
        let tree = match &self.key.tree {
            Some(name) => file.tree().select(name),
            None => Ok(file.tree().clone()),
        };
        let upshot = if self.crowd.is_some() { "keep their old tree" } else { "wait for it" };
        let linked = tree.and_then(|tree| tasks.link(&tree));
        linked
            .map_err(|error| log::error!("a tree can't run, so its agents {upshot}:\n{error}"))
            .ok()
    }
}

impl Crowd {
    pub fn new(engine: Engine, name: String) -> Self {
        Self {
            engine,
            name,
            #[cfg(feature = "record")]
            recorder: None,
            logged: HashSet::new(),
        }
    }

    pub fn reload(&mut self, program: &Program<Ecs>, scene: &mut Scene) {
        self.logged.clear();
        match self.engine.reload(program, scene) {
            Ok(report) => log::info!("reloaded `{}`: {report}", self.name),
            Err(error) => self.log(error),
        }
    }

    pub fn carry_out(&mut self, orders: Orders, id: AgentId) {
        for (name, order) in orders {
            self.attempt(|engine| order.carry_out(&name, engine, id));
        }
    }

    /// Makes a call whose error there is nobody to return to.
    pub fn attempt(&mut self, call: impl FnOnce(&mut Engine) -> Result<(), spinney::Error>) {
        if let Err(error) = call(&mut self.engine) {
            self.log(error);
        }
    }

    pub fn log_faults(&mut self) {
        self.engine.take_faults().into_iter().for_each(|fault| self.log(fault));
    }

    fn log(&mut self, fault: impl Display) {
        if self.logged.len() < MOST_FAULTS && self.logged.insert(fault.to_string()) {
            log::error!("in `{}`: {fault}", self.name);
        }
    }
}

impl Order {
    pub fn carry_out(
        self,
        name: &str,
        engine: &mut Engine,
        id: AgentId,
    ) -> Result<(), spinney::Error> {
        match self {
            Self::Set(value) => engine.set(id, name, value),
            Self::Send(fields) => engine.send(id, name, &fields),
        }
    }
}
