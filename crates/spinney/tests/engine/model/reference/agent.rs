//! One agent: its clock, events and variables, and how any node starts, ends and is aborted.

use std::collections::VecDeque;
use std::time::Duration;

use spinney::observe::Cause;
use spinney::{AgentStatus, Status, Tree, Value, internal};
use spinney_lang::catalogue::{Builtin, Category};
use spinney_lang::ir::{self, EventId, NodeId, NodeKind, Scope, TaskKind, VarId};

use super::super::game::{Name, Senses};
use super::super::trace::{Call, Exact, Seen, Standing, Why};
use super::random::Random;
use super::watches::{Retry, Watch};

pub struct Agent<'a> {
    pub module: &'a ir::Module,
    pub nodes: &'a [ir::Node],
    pub vars: &'a [ir::Var],
    pub senses: Senses,
    pub status: AgentStatus,
    pub paused: bool,
    pub clock: u64,
    last_tick: u64,
    /// What the game's actions are told; 0 between ticks.
    pub dt: f32,
    pub random: Random,
    /// Shared variables are here too, as this agent sees them.
    pub values: Vec<Value>,
    pub states: Vec<State>,
    pub retry: Option<Retry>,
    pub runs: u32,
    /// By event.
    pub inbox: Vec<Option<Vec<Value>>>,
    pub pending: Vec<Option<Pending>>,
    pub outbox: Vec<Letter>,
    pub shared_writes: Vec<VarId>,
    pub calls: Vec<Call>,
    pub seen: Vec<Seen>,
    pub reached: Vec<&'static str>,
}

/// All that any kind of node may keep.
#[derive(Default)]
pub struct State {
    pub running: bool,
    pub watch: Option<Watch>,
    /// An ordered composite's children.
    pub order: Vec<NodeId>,
    /// Under a parallel: has ended. Under a utility selector: is out.
    pub done: bool,
    pub armed: bool,
    pub deadline: u64,
    /// `stop_on_failure`, `always` or `hold`, as read at the start.
    pub flag: bool,
    /// `margin` or `seconds`, as read at the start.
    pub number: f32,
    pub passes_left: Option<i32>,
    pub items: VecDeque<Value>,
    pub successes: i32,
    pub run: u32,
    pub updates: u32,
}

pub struct Pending {
    pub fields: Vec<Value>,
    /// `None` during the tick that delivered it.
    pub kept_until: Option<u64>,
    pub takers: Vec<NodeId>,
}

pub struct Letter {
    pub event: EventId,
    pub fields: Vec<Value>,
    pub to_others: bool,
}

pub fn seconds(nanos: u64) -> f32 {
    (nanos as f64 * 1e-9) as f32
}

impl<'a> Agent<'a> {
    pub fn new(tree: &'a Tree, name: Name) -> Self {
        let (module, ir::Expanded { nodes, vars }) =
            (internal::module(tree), internal::expanded(tree));
        let mut agent = Self {
            module,
            nodes,
            vars,
            senses: Senses { name, frame: 0 },
            status: AgentStatus::Idle,
            paused: false,
            clock: 0,
            last_tick: 0,
            dt: 0.0,
            random: Random::seeded(name as u64),
            values: Vec::new(),
            states: nodes.iter().map(|_| State::default()).collect(),
            retry: None,
            runs: 0,
            inbox: vec![None; module.events.len()],
            pending: module.events.iter().map(|_| None).collect(),
            outbox: Vec::new(),
            shared_writes: Vec::new(),
            calls: Vec::new(),
            seen: Vec::new(),
            reached: Vec::new(),
        };
        agent.values = (0..vars.len()).map(|var| agent.initial(var)).collect();
        agent
    }

    pub fn standing(&self) -> Standing {
        Standing {
            status: self.status,
            time: Duration::from_nanos(self.clock),
            running: (0..self.nodes.len()).filter(|&node| self.states[node].running).collect(),
            values: Exact(self.values.clone()),
        }
    }

    fn has_ended(&self) -> bool {
        !matches!(self.status, AgentStatus::Idle | AgentStatus::Running)
    }

    /// One tick of the crowd.
    pub fn pass_time(&mut self, dt: f32, is_its_turn: bool) {
        if self.paused || self.has_ended() {
            return;
        }
        self.clock = self.after(dt);
        if !is_its_turn {
            return;
        }
        for (pending, sent) in self.pending.iter_mut().zip(&mut self.inbox) {
            if let Some(fields) = sent.take() {
                *pending = Some(Pending { fields, kept_until: None, takers: Vec::new() });
            }
        }
        self.dt = seconds(self.clock - self.last_tick);
        self.status = match self.tick(0) {
            Status::Running => AgentStatus::Running,
            Status::Success => AgentStatus::Success,
            Status::Failure => AgentStatus::Failure,
        };
        (self.last_tick, self.dt) = (self.clock, 0.0);
        for (event, declared) in self.module.events.iter().enumerate() {
            let until = declared.keep.map(|keep| self.after(keep));
            match &mut self.pending[event] {
                Some(kept) if kept.takers.is_empty() && until.is_some() => {
                    kept.kept_until = kept.kept_until.or(until);
                }
                over => *over = None,
            }
        }
    }

    pub fn stop(&mut self, cause: Cause) {
        if !self.has_ended() {
            self.abort(0, Why::Game(cause));
            self.status = AgentStatus::Aborted;
        }
    }

    pub fn begin_again(&mut self) {
        self.status = AgentStatus::Idle;
        self.inbox.fill(None);
        self.pending.fill_with(|| None);
    }

    pub fn after(&self, seconds: f32) -> u64 {
        self.clock.saturating_add((f64::from(seconds) * 1e9 + 0.5) as u64)
    }

    pub fn has_reached(&self, deadline: u64) -> bool {
        self.clock + 100_000 >= deadline
    }

    pub fn initial(&self, var: VarId) -> Value {
        let ir::Var { initial, ty, .. } = &self.vars[var];
        initial
            .as_ref()
            .map_or_else(|| internal::type_of(*ty).default_value(), |expr| self.eval(expr))
    }

    pub fn write(&mut self, var: VarId, value: Value) {
        self.values[var] = value;
        if self.vars[var].scope == Scope::Shared {
            self.shared_writes.push(var);
        }
    }

    pub fn builtin(&self, node: NodeId) -> Option<Builtin> {
        if let NodeKind::Builtin(builtin) = self.nodes[node].kind { Some(builtin) } else { None }
    }

    pub fn category(&self, node: NodeId) -> Category {
        match self.nodes[node].kind {
            NodeKind::Builtin(builtin) => builtin.category(),
            NodeKind::Subtree(_) => Category::Decorator,
            NodeKind::Task(task) if self.module.tasks[task].kind == TaskKind::Action => {
                Category::Action
            }
            NodeKind::Task(_) => Category::Condition,
        }
    }

    pub fn children(&self, node: NodeId) -> &'a [NodeId] {
        &self.nodes[node].children
    }

    pub fn tick(&mut self, node: NodeId) -> Status {
        let starts = !self.states[node].running;
        let category = self.category(node);
        if starts {
            if category == Category::Action && self.builtin(node) != Some(Builtin::Log) {
                self.displace("displaced before an action");
            }
            self.clear_watches(node);
            self.states[node].running = true;
            self.seen.push(Seen::Started(node));
        }
        let status = match category {
            Category::Condition => self.run_condition(node).into(),
            Category::Action => self.tick_action(node, starts),
            Category::Decorator => self.tick_decorator(node, starts),
            Category::Composite => self.tick_composite(node, starts),
            Category::Cleanup => {
                self.states[node].armed = true;
                Status::Success
            }
        };
        if status != Status::Running {
            self.run_defers(self.children(node));
            self.states[node].running = false;
            self.seen.push(if status == Status::Success {
                Seen::Succeeded(node)
            } else {
                Seen::Failed(node)
            });
        }
        status
    }

    pub fn abort(&mut self, node: NodeId, why: Why) {
        if !self.states[node].running {
            return;
        }
        self.abort_children(node, why);
        self.run_defers(self.children(node));
        match self.nodes[node].kind {
            NodeKind::Task(task) => self.end_task(node, task, spinney::Ending::Aborted),
            NodeKind::Builtin(Builtin::Cooldown) if self.states[node].flag => {
                self.begin_cooldown(node)
            }
            _ => {}
        }
        self.states[node].running = false;
        self.seen.push(Seen::Aborted(node, why));
    }

    pub fn abort_children(&mut self, node: NodeId, why: Why) {
        self.children(node).iter().for_each(|&child| self.abort(child, why));
    }

    /// Runs those of these nodes that are armed defers, last first.
    pub fn run_defers(&mut self, nodes: &[NodeId]) {
        for &defer in nodes.iter().rev() {
            if std::mem::take(&mut self.states[defer].armed) {
                self.seen.push(Seen::CleaningUp(defer));
                for &node in self.children(defer) {
                    self.tick(node);
                    self.abort(node, Why::Node(defer));
                }
            }
        }
    }
}
