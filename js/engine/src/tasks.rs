//! The game's tasks. Each call into JavaScript is for a whole block of agents.
//!
//! For each agent, a [`Block`] has three words and its arguments. The answers are:
//!
//! | Task | For each agent |
//! |---|---|
//! | A condition | A byte for whether it holds, and its `out` values |
//! | A query | Its value |
//! | An action | A [`Standing`], its run, and its `out` values |
//!
//! A *run* is the key to what JavaScript keeps from an action's start to its end, or 0 for nothing.

use std::sync::{Arc, Mutex, PoisonError};

use spinney::batch::{ActBatch, BatchAction, BatchLook, LookBatch, Member, OnLoad, States};
use spinney::{Ending, Entity, Look, Status, Type, Value};
use wasm_bindgen::prelude::*;

use crate::host::{Host, Js, reason};
use crate::wire::{Given, Reader, Standing, Tag, Writer};
use crate::{requests, saves};

/// In one of the engine's batches.
const MOST_AGENTS: usize = 64;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Kind {
    Condition,
    Query,
    /// An action that goes on after a load, as it has no state.
    Plain,
    Restartable,
    Saved,
    /// A class that is neither saved nor restartable.
    Stateful,
    /// An async function that is not restartable.
    Async,
}

/// The runs that the engine has dropped without an end, until JavaScript lets go of them too.
#[derive(Clone, Default)]
pub struct DroppedRuns(Arc<Mutex<Vec<u32>>>);

impl DroppedRuns {
    pub fn take(&self) -> Vec<u32> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The tasks of one crowd. Each is known by how many were added before it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Tasks {
    pub(crate) engine: spinney::Tasks<Js>,
    pub(crate) dropped: DroppedRuns,
    count: u32,
}

#[wasm_bindgen]
impl Tasks {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        let mut tasks = Self::default();
        tasks.engine.logger(|cx, values| {
            let mut list = Writer::default();
            list.list(values, |out, value| _ = out.value(value));
            cx.world.log(cx.id().index(), &list.0);
        });
        tasks
    }

    /// `version` is that of a saved action's state.
    pub fn add(&mut self, name: &str, kind: Kind, version: u32) {
        let (task, dropped) = (self.count, self.dropped.clone());
        self.count += 1;
        match kind {
            Kind::Condition => self.engine.batch_condition(name, LookTask(task)),
            Kind::Query => self.engine.batch_query(name, LookTask(task)),
            _ => {
                let action = Action { task, name: name.to_owned(), kind, version, dropped };
                self.engine.batch_action(name, action)
            }
        };
    }
}

/// What a task is given.
struct Block {
    /// For each agent: its slot, the bits of its `dt`, and twice its run, plus 1 if it is starting.
    words: [[u32; 3]; MOST_AGENTS],
    count: usize,
    args: Writer,
}

impl Block {
    fn new() -> Self {
        Self { words: [[0; 3]; MOST_AGENTS], count: 0, args: Writer::default() }
    }

    fn add(&mut self, cx: &Look<Js>, run: u32, is_starting: bool) {
        let run = run << 1 | u32::from(is_starting);
        self.words[self.count] = [cx.id().index() as u32, cx.dt().to_bits(), run];
        self.count += 1;
    }

    fn words(&self) -> &[u32] {
        self.words[..self.count].as_flattened()
    }
}

/// The next value, unless there is none or it doesn't fit, which the host is told.
fn answer(
    answers: &mut Reader,
    ty: Type,
    host: &Host,
    place: &dyn Fn() -> String,
) -> Option<Value> {
    match answers.given() {
        Given::Nothing => None,
        given => given.to(ty, place).map_err(|misfit| host.fault(&misfit.0)).ok(),
    }
}

/// A condition or a query.
struct LookTask(u32);

impl BatchLook<Js> for LookTask {
    fn look(&self, batch: &mut LookBatch<Js>) {
        let (declared, host, members) = (batch.declaration(), *batch.world(), batch.members());
        let mut block = Block::new();
        for (member, cx) in batch.contexts() {
            block.add(&cx, 0, false);
            let mut given = 0;
            for param in &declared.params {
                if param.out {
                    block.args.tag(Tag::Out).value(&param.ty.default_value());
                } else {
                    block.args.value(batch.arg(member, given));
                    given += 1;
                }
            }
        }
        let ask = &mut |request, at: u32, _, name: String, _| {
            let member = members.clone().nth(at as usize).expect("a member of the block");
            requests::look(&batch.context(member), request, &name)
        };
        let (params, standing) = (declared.params.len(), Standing::Running);
        let answers = host.run(self.0, standing, params, block.words(), &block.args.0, ask);

        let answers = &mut Reader(&answers);
        for member in members {
            if let Some(ty) = declared.result {
                let place = || format!("the answer of query `{}`", declared.name);
                if let Some(value) = answer(answers, ty, host, &place) {
                    batch.answer(member, 0, value);
                }
                continue;
            }
            if answers.raw() == [1] {
                batch.succeed(member);
            }
            for (index, param) in declared.params.iter().filter(|param| param.out).enumerate() {
                let place = || format!("`{}` of `{}`", param.name, declared.name);
                if let Some(value) = answer(answers, param.ty, host, &place) {
                    batch.answer(member, index, value);
                }
            }
        }
    }
}

#[derive(Default)]
struct Run {
    key: u32,
    /// There while `key` is not 0.
    dropped: Option<DroppedRuns>,
}

impl Drop for Run {
    fn drop(&mut self) {
        if let Some(DroppedRuns(keys)) = &self.dropped {
            keys.lock().unwrap_or_else(PoisonError::into_inner).push(self.key);
        }
    }
}

struct Action {
    task: u32,
    name: String,
    kind: Kind,
    version: u32,
    dropped: DroppedRuns,
}

impl Action {
    fn set_key(&self, run: &mut Run, key: u32) {
        if run.key != key {
            (run.key, run.dropped) = (key, (key != 0).then(|| self.dropped.clone()));
        }
    }

    fn call(
        &self,
        batch: &mut ActBatch<Js>,
        runs: &mut States<Run>,
        members: spinney::batch::Members,
        standing: Standing,
    ) {
        let (declared, host) = (batch.declaration(), *batch.world());
        let mut block = Block::new();
        for member in members.clone() {
            block.add(&batch.look(member), runs[member].key, batch.is_starting(member));
            for (index, param) in declared.params.iter().enumerate() {
                if param.out {
                    block.args.tag(Tag::Out);
                }
                block.args.value(batch.arg(member, index));
            }
        }
        let ask = &mut |request, at: u32, agent, name: String, values: Vec<u8>| {
            let member = members.clone().nth(at as usize).expect("a member of the block");
            requests::act(&mut batch.context(member), request, agent, &name, &values)
        };
        let params = declared.params.len();
        let answers = host.run(self.task, standing, params, block.words(), &block.args.0, ask);

        let answers = &mut Reader(&answers);
        for member in members {
            set_status(batch, member, answers.raw());
            self.set_key(&mut runs[member], answers.count());
            for (index, param) in declared.params.iter().enumerate().filter(|(_, it)| it.out) {
                let place = || format!("`{}` of `{}`", param.name, declared.name);
                if let Some(value) = answer(answers, param.ty, host, &place) {
                    batch.set_out(member, index, value);
                }
            }
        }
    }
}

fn set_status(batch: &mut ActBatch<Js>, member: Member, [standing]: [u8; 1]) {
    if standing != Standing::Running as u8 {
        batch.set_status(member, Status::from(standing == Standing::Success as u8));
    }
}

impl BatchAction<Js> for Action {
    type State = Run;

    fn update(&self, batch: &mut ActBatch<Js>, runs: &mut States<Run>) {
        self.call(batch, runs, batch.members(), Standing::Running);
    }

    fn end(&self, batch: &mut ActBatch<Js>, runs: &mut States<Run>, ending: Ending) {
        let members = batch.members().select(|member| runs[member].key != 0);
        if members.len() > 0 {
            self.call(batch, runs, members, ending.into());
        }
    }

    fn saved_as(&self) -> Option<(&str, u32)> {
        matches!(self.kind, Kind::Saved).then_some((&self.name, self.version))
    }

    fn on_load(&self) -> OnLoad {
        match self.kind {
            Kind::Plain => OnLoad::GoesOn,
            Kind::Restartable => OnLoad::StartsAgain,
            Kind::Async => OnLoad::Undecided(
                "wrap it in `restartable` if it is safe to start again, or make it a class with `save` and `load`",
            ),
            _ => OnLoad::Undecided(
                "give its class `save` and a static `load`, or wrap it in `restartable` if it is safe to start again",
            ),
        }
    }

    fn save(&self, run: &Run) -> Result<Vec<u8>, String> {
        saves::current_host().save_run(run.key).map(String::into_bytes).map_err(reason)
    }

    // The host remaps the state's entities itself.
    fn load(
        &self,
        version: u32,
        bytes: &[u8],
        _: &mut dyn FnMut(Entity) -> Option<Entity>,
    ) -> Result<Option<Run>, String> {
        let state = str::from_utf8(bytes).map_err(|_| "it is not JSON")?;
        let key = saves::current_host().load_run(self.task, version, state).map_err(reason)?;
        Ok((key != 0).then(|| Run { key, dropped: Some(self.dropped.clone()) }))
    }
}
