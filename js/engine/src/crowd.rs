//! A crowd, its agents, and their variables and events. An agent is named by the bits of its id.

use spinney::observe::ObserverId;
use spinney::{AgentId, AgentStatus, Value};
use wasm_bindgen::prelude::*;

use crate::host::{Host, Js};
use crate::tasks::{DroppedRuns, Tasks};
use crate::tree::{Tree, in_lines};
use crate::wire::{Reader, Standing, Writer, encode};
use crate::{Fallible, names};

/// Whose value of a variable is meant.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Owner {
    Agent,
    Group,
    Crowd,
}

#[wasm_bindgen]
pub struct Crowd {
    pub(crate) engine: spinney::Crowd<Js>,
    pub(crate) recorder: Option<ObserverId>,
    dropped: DroppedRuns,
    /// By the game, and not by the garbage collector.
    is_closed: bool,
}

impl Drop for Crowd {
    fn drop(&mut self) {
        if !self.is_closed {
            spinney::internal::keep_seed_taken(&self.engine);
        }
    }
}

pub fn id(bits: u64) -> AgentId {
    AgentId::from_bits(bits)
}

#[wasm_bindgen]
impl Crowd {
    #[wasm_bindgen(constructor)]
    pub fn new(tasks: Tasks, tree: &Tree, seed: Option<u64>) -> Fallible<Crowd> {
        let program = tasks.engine.link(&tree.0).map_err(in_lines)?;
        let engine = match seed {
            Some(seed) => spinney::Crowd::with_seed(&program, seed),
            None => spinney::Crowd::new(&program),
        };
        Ok(Self { engine, recorder: None, dropped: tasks.dropped, is_closed: false })
    }

    pub fn close(mut self) {
        self.is_closed = true;
    }

    pub fn tick(&mut self, mut host: &Host, dt: f64) {
        self.engine.tick(&mut host, dt);
        self.engine.take_faults().iter().for_each(|fault| host.fault(&fault.to_string()));
    }

    #[wasm_bindgen(js_name = takeDroppedRuns)]
    pub fn take_dropped_runs(&self) -> Vec<u32> {
        self.dropped.take()
    }

    pub fn ticks(&self) -> f64 {
        self.engine.ticks() as f64
    }

    pub fn size(&self) -> usize {
        self.engine.len()
    }

    pub fn spawn(&mut self) -> u64 {
        self.engine.spawn(()).to_bits()
    }

    pub fn despawn(&mut self, mut host: &Host, agent: u64) -> Fallible {
        Ok(self.engine.despawn(id(agent), &mut host)?)
    }

    #[wasm_bindgen(js_name = despawnAll)]
    pub fn despawn_all(&mut self, mut host: &Host) -> Fallible {
        Ok(self.engine.despawn_all(&mut host).map(drop)?)
    }

    pub fn discard(&mut self, agent: u64) -> Fallible {
        Ok(self.engine.discard(id(agent))?)
    }

    pub fn stop(&mut self, mut host: &Host, agent: u64) -> Fallible {
        Ok(self.engine.stop(id(agent), &mut host)?)
    }

    pub fn restart(&mut self, mut host: &Host, agent: u64) -> Fallible {
        Ok(self.engine.restart(id(agent), &mut host)?)
    }

    pub fn status(&self, agent: u64) -> Fallible<Standing> {
        Ok(match self.engine.status(id(agent))? {
            AgentStatus::Idle => Standing::Idle,
            AgentStatus::Running => Standing::Running,
            AgentStatus::Success => Standing::Success,
            AgentStatus::Failure => Standing::Failure,
            AgentStatus::Aborted => Standing::Aborted,
        })
    }

    /// Their slots.
    #[wasm_bindgen(js_name = takeEnded)]
    pub fn take_ended(&mut self) -> Vec<u32> {
        self.engine.take_ended().iter().map(|(id, _)| id.index() as u32).collect()
    }

    pub fn time(&self, agent: u64) -> Fallible<f64> {
        Ok(self.engine.time(id(agent))?.as_secs_f64())
    }

    pub fn seed(&mut self, agent: u64, seed: u64) -> Fallible {
        Ok(self.engine.seed(id(agent), seed)?)
    }

    #[wasm_bindgen(js_name = isPaused)]
    pub fn is_paused(&self, agent: u64) -> Fallible<bool> {
        Ok(self.engine.is_paused(id(agent))?)
    }

    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&mut self, agent: u64, paused: bool) -> Fallible {
        Ok(self.engine.set_paused(id(agent), paused)?)
    }

    pub fn interval(&self, agent: u64) -> Fallible<u32> {
        Ok(self.engine.interval(id(agent))?)
    }

    #[wasm_bindgen(js_name = setInterval)]
    pub fn set_interval(&mut self, agent: u64, ticks: u32) -> Fallible {
        Ok(self.engine.set_interval(id(agent), ticks)?)
    }

    pub fn group(&self, agent: u64) -> Fallible<u32> {
        Ok(self.engine.group(id(agent))?)
    }

    #[wasm_bindgen(js_name = setGroup)]
    pub fn set_group(&mut self, agent: u64, group: u32) -> Fallible {
        Ok(self.engine.set_group(id(agent), group)?)
    }

    pub fn entity(&self, agent: u64) -> Fallible<Vec<u8>> {
        Ok(encode(&Value::Entity(self.engine.entity(id(agent))?)))
    }

    #[wasm_bindgen(js_name = setEntity)]
    pub fn set_entity(&mut self, agent: u64, entity: &[u8]) -> Fallible {
        let entity = Reader(entity).given().to_entity("an agent's entity")?;
        Ok(self.engine.set_entity(id(agent), entity)?)
    }

    /// Their slots.
    #[wasm_bindgen(js_name = agentsWith)]
    pub fn agents_with(&self, entity: &[u8]) -> Fallible<Vec<u32>> {
        let entity = Reader(entity).given().to_entity("what to look for")?;
        let agents = entity.into_iter().flat_map(|entity| self.engine.agents_with(entity));
        Ok(agents.map(|id| id.index() as u32).collect())
    }

    /// `which` is an agent or a group.
    pub fn get(&self, owner: Owner, which: u64, name: &str) -> Fallible<Vec<u8>> {
        Ok(encode(&match owner {
            Owner::Agent => self.engine.get(id(which), name),
            Owner::Group => self.engine.get_of_group(which as u32, name),
            Owner::Crowd => self.engine.get_shared(name),
        }?))
    }

    pub fn set(&mut self, owner: Owner, which: u64, name: &str, value: &[u8]) -> Fallible {
        let value = names::variable(self.engine.program().tree(), name, value)?;
        Ok(match owner {
            Owner::Agent => self.engine.set(id(which), name, value),
            Owner::Group => self.engine.set_of_group(which as u32, name, value),
            Owner::Crowd => self.engine.set_shared(name, value),
        }?)
    }

    #[wasm_bindgen(js_name = clearOverride)]
    pub fn clear_override(&mut self, agent: u64, name: &str) -> Fallible {
        Ok(self.engine.clear_override(id(agent), name)?)
    }

    /// Without an agent, it goes to all.
    pub fn send(&mut self, agent: Option<u64>, event: &str, fields: &[u8]) -> Fallible {
        let fields = names::fields(self.engine.program().tree(), event, Reader(fields))?;
        Ok(match agent {
            Some(agent) => self.engine.send(id(agent), event, &fields),
            None => self.engine.broadcast(event, &fields),
        }?)
    }

    /// For each event: its receiver, its name, and a list of its fields.
    #[wasm_bindgen(js_name = takeOutgoing)]
    pub fn take_outgoing(&mut self) -> Vec<u8> {
        let mut out = Writer::default();
        for event in self.engine.take_outgoing() {
            out.value(&Value::Entity(Some(event.to))).text(&event.event);
            out.list(&event.fields, |out, field| _ = out.value(field));
        }
        out.0
    }
}
