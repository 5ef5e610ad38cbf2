//! Runs side by side on the engine, each judged by the rule after every tick.

use std::sync::mpsc::{Receiver, channel};

use spinney::internal::each;
use spinney::observe::{Happening, Observation};
use spinney::{AgentId, Crowd, Entity, Error, Value, internal};

use super::game::{Searched, Table};
use super::inputs::{SlotId, Target};
use super::subject::{Question, Subject};
use super::values::Given;

/// A deadline counts as reached this early, as in the engine.
const TOLERANCE: f64 = 1e-4;

/// What things cost toward a budget. A unit is about 10 ns of a release build.
mod cost {
    pub const STAGE: u64 = 400;
    pub const AGENT: u64 = 25;
    pub const TICK: u64 = 40;
    pub const AGENT_TICK: u64 = 2;
    pub const QUESTION: u64 = 6;
    pub const CHANGE: u64 = 4;
    pub const OBSERVATION: u64 = 5;
}

/// One step of a run, as a test would make it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// For one of the run's agents.
    Change { agent: usize, slot: SlotId, given: Given },
    /// With its seconds.
    Tick(f64),
}

/// How a claim stands.
pub struct Standing {
    /// The lanes where the cause is true.
    pub caused: u64,
    /// Of those, the ones where the effect is not, and since when that has been so.
    pub open: u64,
    pub since: Vec<f64>,
    /// Of those, the ones whose time is up.
    pub broken: u64,
}

/// A run has neighboring lanes, one for each of its agents.
pub struct Stage<'a> {
    pub subject: &'a Subject,
    crowd: Crowd<Searched>,
    ids: Vec<AgentId>,
    pub table: Table,
    /// Those of one run.
    pub agents: usize,
    /// The lanes of the runs in which all assumptions have held.
    pub alive: u64,
    /// Seconds since the runs began.
    pub now: f64,
    /// By claim.
    pub standings: Vec<Standing>,
    /// It ended all runs.
    pub fault: Option<Error>,
    pub work: u64,
    inbox: Option<Receiver<Vec<(usize, Happening)>>>,
    /// For a probe, a column of answers to each `running(…)`.
    columns: Vec<Value>,
}

impl<'a> Stage<'a> {
    pub fn new(subject: &'a Subject, runs: usize, agents: usize) -> Self {
        let (lanes, slots) = (runs * agents, &subject.inputs.slots);
        let mut crowd = Crowd::with_seed(&subject.program, 0);
        let ids = Vec::from_iter((0..lanes).map(|lane| crowd.spawn(lane)));
        for (lane, &id) in ids.iter().enumerate() {
            let (number, run) = ((lane % agents) as u64, (lane / agents) as u32);
            let group = if subject.needs_group { crowd.set_group(id, run) } else { Ok(()) };
            let named = group.and(crowd.seed(id, number)).and(crowd.set_entity(id, Entity(number)));
            named.expect("the agent is new");
        }
        let standing = |_| Standing { caused: 0, open: 0, since: vec![0.0; lanes], broken: 0 };
        let size = (subject.tree().nodes.len() + subject.tree().vars.len() + slots.len()) as u64;
        let mut stage = Self {
            subject,
            crowd,
            ids,
            table: Table::new(&subject.inputs, lanes),
            agents,
            alive: u64::MAX >> (64 - lanes),
            now: 0.0,
            standings: subject.claims.iter().map(standing).collect(),
            fault: None,
            work: cost::STAGE + size + lanes as u64 * (cost::AGENT + size / 2),
            inbox: None,
            columns: Vec::new(),
        };
        for &slot in subject.inputs.of_var.values() {
            (0..lanes).for_each(|lane| stage.change(lane, slot, slots[slot].first.clone()));
        }
        stage
    }

    pub fn lanes(&self) -> usize {
        self.ids.len()
    }

    /// The lanes of the run that this lane is in.
    pub fn run_of(&self, lane: usize) -> u64 {
        u64::MAX >> (64 - self.agents) << (lane - lane % self.agents)
    }

    pub fn change(&mut self, lane: usize, slot: SlotId, given: Given) {
        let (module, id) = (&self.subject.module, self.ids[lane]);
        self.work += cost::CHANGE;
        let done = match (self.subject.inputs.slots[slot].target, given) {
            (Target::Event(event), Given::Fields(fields)) => {
                self.crowd.send(id, &module.events[event].name, &fields)
            }
            (Target::Seed, Given::Seed(seed)) => {
                self.crowd.seed(id, seed + (lane % self.agents) as u64)
            }
            (Target::Var(var), Given::Value(value)) => {
                self.work += cost::CHANGE;
                self.table.set(lane, slot, Given::Value(value.clone()));
                self.crowd.set(id, &*module.vars[var].name, value)
            }
            (_, given) => return self.table.set(lane, slot, given),
        };
        self.note(done.err());
    }

    /// What a slot is now. Nodes and other agents may have written a variable.
    pub fn current(&self, lane: usize, slot: SlotId) -> Given {
        match self.subject.inputs.slots[slot].target {
            Target::Var(var) => {
                let value = self.crowd.get(self.ids[lane], &*self.subject.module.vars[var].name);
                value.map_or(Given::Nothing, Given::Value)
            }
            _ => self.table.get(lane, slot).clone(),
        }
    }

    fn note(&mut self, fault: Option<Error>) {
        if fault.is_some() && self.fault.is_none() {
            (self.fault, self.alive) = (fault, 0);
        }
    }

    pub fn tick(&mut self, dt: f64) {
        self.advance(dt);
        let subject = self.subject;
        let held = self.all_of(&subject.assumptions, self.alive);
        for lane in each(self.alive & !held) {
            self.alive &= !self.run_of(lane);
        }
        self.judge(dt, self.alive);
    }

    fn advance(&mut self, dt: f64) {
        self.table.asked.iter().for_each(|lanes| lanes.set(0));
        self.crowd.tick(&mut self.table, dt);
        self.crowd.take_outgoing();
        let fault = self.crowd.take_faults().into_iter().next();
        self.note(fault);
        self.now += dt;
        self.work += cost::TICK + self.table.asked.len() as u64 / 8;
        self.work += cost::AGENT_TICK * self.lanes() as u64;
    }

    fn judge(&mut self, dt: f64, lanes: u64) {
        for (index, claim) in self.subject.claims.iter().enumerate() {
            let caused = claim.cause.as_ref().map_or(lanes, |cause| self.ask(cause, lanes));
            let open = caused & !self.ask(&claim.effect, caused);
            let (standing, now) = (&mut self.standings[index], self.now);
            let goes_on = if dt > claim.longest_tick { 0 } else { standing.open };
            each(open & !goes_on).for_each(|lane| standing.since[lane] = now);
            let late =
                each(open).filter(|&it| now - standing.since[it] >= claim.within - TOLERANCE);
            standing.broken = late.fold(0, |lanes, lane| lanes | 1 << lane);
            (standing.caused, standing.open) = (caused, open);
        }
    }

    /// Makes the steps of an earlier run, in which all went well, in every run.
    pub fn replay<'s>(&mut self, steps: impl Iterator<Item = &'s Step>) {
        let (lanes, agents) = (self.lanes(), self.agents);
        let counts_time = self.subject.claims.iter().any(|claim| claim.within > 0.0);
        for step in steps {
            match step {
                Step::Change { agent, slot, given } => {
                    for lane in (*agent..lanes).step_by(agents) {
                        self.change(lane, *slot, given.clone());
                    }
                }
                Step::Tick(dt) => {
                    self.advance(*dt);
                    self.judge(*dt, if counts_time { self.run_of(0) } else { 0 });
                }
            }
        }
        for standing in &mut self.standings {
            for lane in agents..lanes {
                standing.since[lane] = standing.since[lane % agents];
                standing.open |= (standing.open >> (lane % agents) & 1) << lane;
            }
        }
    }

    /// Of these lanes, those where the answer is yes.
    pub fn ask(&mut self, question: &Question, lanes: u64) -> u64 {
        if lanes == 0 {
            return 0;
        }
        let width = self.lanes();
        self.columns.clear();
        for nodes in &question.running {
            let running = nodes.iter().fold(0, |lanes, &node| lanes | self.running(node));
            self.columns.extend((0..width).map(|lane| Value::Bool(running >> lane & 1 == 1)));
            self.work += nodes.len() as u64 / 2;
        }
        self.work += cost::QUESTION + question.size * (2 + u64::from(lanes.count_ones()) / 2);
        question.probe.test(&mut self.crowd, &mut self.table, lanes, (&self.columns, width))
    }

    pub fn all_of(&mut self, questions: &[Question], lanes: u64) -> u64 {
        questions.iter().fold(lanes, |lanes, question| self.ask(question, lanes))
    }

    /// The lanes where a node is running.
    pub fn running(&self, node: usize) -> u64 {
        internal::running_lanes(&self.crowd, node)
    }

    /// From now on, [`Self::news`] tells what happens, beginning with how each agent stands.
    pub fn observe(&mut self) {
        let (sender, inbox) = channel();
        let observer = self.crowd.attach(move |observations: &[Observation]| {
            let news = observations.iter().filter(|it| !matches!(it.what, Happening::Tick { .. }));
            let news = Vec::from_iter(news.map(|it| (it.agent.index(), it.what.clone())));
            if !news.is_empty() {
                _ = sender.send(news);
            }
        });
        self.crowd.observe_all(observer).expect("the observer was just attached");
        self.inbox = Some(inbox);
        self.work += self.lanes() as u64 * (cost::AGENT + self.subject.tree().nodes.len() as u64);
    }

    /// What has happened in each lane since the last call.
    pub fn news(&mut self) -> Vec<(usize, Happening)> {
        let mut news = Vec::new();
        self.inbox.iter().flat_map(Receiver::try_iter).for_each(|mut more| news.append(&mut more));
        self.work += cost::OBSERVATION * news.len() as u64 + self.lanes() as u64;
        news
    }
}
