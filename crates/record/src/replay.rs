//! Moving an agent's state on by one event. The recorder and the reader both do it this way.

use spinney::Value;
use spinney_lang::catalogue::Category;
use spinney_lang::ir::Arg;

use crate::Abort;
use crate::format::{
    Cause, Change, Event, Input, NodeState, Refusal, Shift, State, Status, Stored, VarState, Wait,
    WaitEnd, Write, Writer,
};
use crate::model::Model;
use crate::progress::Progress;

impl State {
    /// Gives the abort that the event is, unless a child's abort has told of it already.
    pub fn apply(&mut self, model: &Model, event: &Event) -> Option<Abort> {
        let abort = self.apply_to_nodes(model, event);
        self.ledger.apply(event, self.tick, self.time, self.starts);
        abort
    }

    fn apply_to_nodes(&mut self, model: &Model, event: &Event) -> Option<Abort> {
        let tick = self.tick;
        match *event {
            Event::Tick { ticks, nanos } => {
                self.tick = tick.saturating_add(ticks);
                self.time = self.time.saturating_add(nanos);
            }
            Event::Before { ticks } => self.tick = tick.saturating_add(ticks),
            Event::Started(node) => self.start(model, node),
            Event::Succeeded(node) => self.end(model, node, Status::Success),
            Event::Failed(node) => self.end(model, node, Status::Failure),
            Event::Aborted(node, cause) => return self.abort(model, node, cause),
            Event::Scored(node, score) => self.entry(node).score = Some((score, tick)),
            Event::WatchChanged { child, node, change } => {
                self.entry(child).trigger = Some((node, tick));
                self.shift(node, change);
            }
            Event::Refused(node, left) => {
                let until = left.map(|left| self.time.saturating_add(left));
                self.entry(node).refusal =
                    Some(if left.is_some() { Refusal::Cooldown(until) } else { Refusal::Limit });
            }
            Event::BackedOff(node, left) => {
                self.entry(node).refusal = Some(Refusal::BackedOff(self.time.saturating_add(left)));
            }
            Event::Denied(node, _) => self.entry(node).refusal = Some(Refusal::Slots),
            Event::Due(_) => self.starts = self.starts.saturating_add(1),
            Event::Waiting { node, defer } => {
                let (defer, before) = (Some(defer), self.shown_status(node));
                self.start(model, node);
                self.ledger
                    .waits
                    .insert(node, Wait { defer, tick, time: self.time, before, end: None });
            }
            Event::WaitDropped(node) => {
                if let Some(wait) = self.ledger.waits.get_mut(&node) {
                    wait.end = Some(WaitEnd::Dropped);
                    let run = self.entry(node);
                    (run.status, run.ended, run.cause) = (Status::Aborted, tick, None);
                }
            }
            Event::Chose(node, _) => self.note_inputs(model, node),
            Event::Written(var, ref value, writer) => self.write(model, var, value, writer),
            Event::Appended { var, ref item, node } => {
                let state = &mut self.vars[var];
                if let Value::List(list) = &mut state.value.0 {
                    list.push(item.0.clone());
                }
                state.write = Some(Write { tick, writer: Writer::Node(node) });
            }
            Event::Delivered(event, ref fields) | Event::Mailed(event, ref fields, _) => {
                self.deliveries.insert(event, (tick, fields.clone()));
            }
            Event::Stopped => self.set_status(Status::Aborted),
            Event::Restarted => self.set_status(Status::Idle),
            Event::Paused(paused) => self.paused = paused.then_some(tick),
            Event::Left => self.left = true,
            _ => {}
        }
        None
    }

    pub fn node(&self, node: usize) -> &NodeState {
        static IDLE: NodeState = NodeState {
            status: Status::Idle,
            order: 0,
            started: 0,
            ended: 0,
            took_over: false,
            cause: None,
            refusal: None,
            score: None,
            trigger: None,
            held: None,
            inputs: Vec::new(),
            shift: None,
        };
        self.nodes.get(&node).unwrap_or(&IDLE)
    }

    pub fn entry(&mut self, node: usize) -> &mut NodeState {
        self.nodes.entry(node).or_default()
    }

    pub fn is_running(&self, node: usize) -> bool {
        self.node(node).status == Status::Running
    }

    /// The watch whose change made the latest run of `branch` take over.
    pub fn watch_behind(&self, branch: usize) -> Option<usize> {
        let state = self.node(branch);
        let trigger = state.trigger.filter(|&(_, tick)| state.took_over && tick == state.started);
        trigger.map(|(watch, _)| watch)
    }

    /// The variables that an `if` read, then and now.
    pub fn inputs(&self, node: usize) -> Vec<Input> {
        let then = self.node(node).inputs.iter().cloned();
        then.map(|(var, old)| Input { var, old, new: self.vars[var].clone() }).collect()
    }

    /// Roughly the memory that a copy costs. Copies share strings and lists.
    pub fn bytes(&self) -> usize {
        // A map's leaves are about two thirds full, and conditions hold their inputs on the heap.
        self.nodes.len() * 2 * size_of::<NodeState>()
            + size_of_val(&self.vars[..])
            + self.ledger.bytes()
            + self.deliveries.len() * size_of::<VarState>()
    }

    fn set_status(&mut self, status: Status) {
        (self.status, self.status_tick) = (status, self.tick);
    }

    /// When a due defer's own value goes out again, the variable gets its writer back too.
    fn write(&mut self, model: &Model, var: usize, value: &Stored, writer: Writer) {
        let mut new =
            VarState { value: value.clone(), write: Some(Write { tick: self.tick, writer }) };
        let set_aside = &mut self.ledger.set_aside;
        match (writer, set_aside.get(&var)) {
            (Writer::Aside(_), Some(earlier)) if earlier.value.is(&value.0) => {
                new = set_aside.swap_remove(&var).unwrap_or(new);
            }
            (Writer::Aside(_), None) => _ = set_aside.insert(var, self.vars[var].clone()),
            // The engine tells of no exchange that changes nothing.
            (Writer::Node(node), None) if model.is_cleanup(node) => {
                set_aside.insert(var, self.vars[var].clone());
            }
            (Writer::Node(node), Some(_)) if !model.is_cleanup(node) => {
                _ = set_aside.swap_remove(&var)
            }
            _ => {}
        }
        self.vars[var] = new;
    }

    /// A `forget` has run. The engine says nothing of the cooldowns that it runs out.
    fn forget(&mut self, model: &Model, labelled: &[usize]) {
        for &branch in labelled {
            for (_, run) in self.nodes.range_mut(model.branch(branch)) {
                if let Some(Refusal::Cooldown(Some(until)) | Refusal::BackedOff(until)) =
                    &mut run.refusal
                {
                    *until = self.time;
                }
            }
        }
    }

    fn start(&mut self, model: &Model, node: usize) {
        self.starts = self.starts.saturating_add(1);
        let progress = Progress { model, state: self };
        let keeps_place = progress.is_drawn(node) && progress.has_run(node);
        let order = if keeps_place { self.node(node).order } else { self.starts };
        let (tick, state) = (self.tick, self.entry(node));
        (state.status, state.order, state.started) = (Status::Running, order, tick);
        (state.took_over, state.cause, state.refusal) = (false, None, None);
        if node == 0 {
            self.set_status(Status::Running);
        }
    }

    fn end(&mut self, model: &Model, node: usize, status: Status) {
        let (tick, state) = (self.tick, self.entry(node));
        (state.status, state.ended, state.cause) = (status, tick, None);
        if model.category(node) == Category::Condition {
            self.hold(model, node, status == Status::Success);
        } else if node == 0 {
            self.set_status(status);
        } else if let [Arg::Label(_, _, labelled)] = &model.nodes[node].args[..] {
            self.forget(model, labelled);
        }
    }

    /// Notes a condition's result, and what it was found from.
    pub fn hold(&mut self, model: &Model, node: usize, result: bool) {
        let state = self.node(node);
        let change = if result { Change::ToSuccess } else { Change::ToFailure };
        let is_noted = |shift: &Shift| (shift.tick, shift.change) == (self.tick, change);
        if state.held == Some(!result) && !state.shift.as_deref().is_some_and(is_noted) {
            self.shift(node, change);
        }
        self.entry(node).held = Some(result);
        self.note_inputs(model, node);
    }

    fn note_inputs(&mut self, model: &Model, node: usize) {
        let state = self.nodes.entry(node).or_default();
        state.inputs.clear();
        let values = model.inputs(node).iter().map(|&var| (var, self.vars[var].value.clone()));
        state.inputs.extend(values);
    }

    fn shift(&mut self, node: usize, change: Change) {
        let shift = Shift { tick: self.tick, change, inputs: self.inputs(node) };
        self.entry(node).shift = Some(Box::new(shift));
    }

    fn abort(&mut self, model: &Model, node: usize, cause: Cause) -> Option<Abort> {
        let (tick, state) = (self.tick, self.entry(node));
        (state.status, state.ended) = (Status::Aborted, tick);
        let is_innermost = state.cause.replace(cause) != Some(cause);
        if let Some(parent) = model.parent(node).filter(|&parent| self.is_running(parent)) {
            self.entry(parent).cause = Some(cause);
        }
        if let Cause::Displaced { winner, .. } = cause {
            self.entry(winner).took_over = true;
        }
        is_innermost.then(|| Abort::new(model, self, node, cause))
    }
}
