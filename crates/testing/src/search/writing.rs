//! Writes a run as a `test` block.

use spinney::{Status, Value};
use spinney_lang::Span;
use spinney_lang::ir::{Expr, ExprKind, Module, Rule};
use spinney_lang::syntax::quote;

use super::game::Table;
use super::inputs::{Mock, Target, unmocked};
use super::shrink::{Finding, Goal};
use super::stage::Step;
use super::subject::Subject;
use super::values::Given;
use crate::session::DEFAULT_DT;

fn number(number: f32) -> String {
    match number {
        _ if number.is_nan() => "0 / 0".to_owned(),
        _ if number.is_infinite() => format!("{} / 0", number.signum()),
        // A longer whole number would not fit an `int`, and no `int` is -0.
        _ if number.abs() < 1e9 && number.to_bits() != (-0.0_f32).to_bits() => number.to_string(),
        _ => format!("{number:?}"),
    }
}

/// A value as a test writes it.
pub fn literal(value: &Value) -> String {
    let parts = |parts: &[f32]| Vec::from_iter(parts.iter().copied().map(number)).join(", ");
    match value {
        Value::Float(value) => number(*value),
        Value::String(text) => quote(text),
        Value::Vec2(vector) => format!("vec2({})", parts(vector)),
        Value::Vec3(vector) => format!("vec3({})", parts(vector)),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", ")),
        _ => value.to_string(),
    }
}

fn source(module: &Module, span: Span) -> String {
    module.files[span.file as usize].text[span.range()].replace("\r\n", "\n")
}

struct Writer<'a> {
    subject: &'a Subject,
    table: Table,
    /// By agent and task, the `mock` steps that are in force.
    in_force: Vec<Vec<Vec<Option<String>>>>,
    /// Whom the steps are for, unless that is all agents.
    chosen: Option<usize>,
    lines: Vec<String>,
}

/// A test that fails at its last step, and only there.
pub fn test(subject: &Subject, rule: &Rule, name: &str, finding: &Finding) -> String {
    let (module, inputs) = (&*subject.module, &subject.inputs);
    let defaults = module.tasks.iter().zip(&inputs.mocks).map(|(task, mocks)| {
        let mut lines = vec![None; mocks.len()];
        lines.iter_mut().take(1).for_each(|line| {
            *line = Some(format!("mock {} = {}", task.name, result(&unmocked(task))))
        });
        lines
    });
    let mut writer = Writer {
        subject,
        table: Table::new(inputs, finding.agents),
        in_force: vec![defaults.collect(); finding.agents],
        chosen: None,
        lines: Vec::from_iter((finding.agents > 1).then(|| format!("agents {}", finding.agents))),
    };
    writer.open(finding);
    // The trace of a flap is that of the last tick alone.
    let apart = usize::from(matches!(finding.goal, Goal::Flapping(_)));
    let (steps, last) = finding.steps.split_at(finding.steps.len() - apart);
    for alike in steps.chunk_by(|a, b| matches!(a, Step::Tick(_)) && a == b).chain(last.chunks(1)) {
        writer.step(&alike[0], alike.len());
    }
    writer.choose(finding.agent);
    writer.lines.push(match finding.goal {
        Goal::Claim(claim) => expectation(subject, rule, claim),
        Goal::Flapping(_) => "expect trace none".to_owned(),
    });
    let on = rule.on.map_or(String::new(), |on| format!(" on {}", source(module, on)));
    format!("test {}{on} {{\n    {}\n}}", quote(name), writer.lines.join("\n    "))
}

/// A cause that the tree has a hand in is part of it, as a mended tree may never get there.
fn expectation(subject: &Subject, rule: &Rule, claim: usize) -> String {
    let (claim, tree) = (&rule.claims[claim], subject.tree());
    let is_the_trees = |cause: &&Expr| {
        cause.walk().any(|part| match part.kind {
            ExprKind::Var(var) => {
                (0..tree.nodes.len()).any(|it| tree.writes(it).any(|it| it == var))
            }
            ExprKind::Op(op, _) => op.asks_the_agent(),
            ExprKind::Running(_) => true,
            _ => false,
        })
    };
    let effect = source(&subject.module, claim.effect.span);
    match claim.cause.as_ref().filter(is_the_trees) {
        Some(cause) => match (&cause.kind, source(&subject.module, cause.span)) {
            (ExprKind::Op(..), cause) => format!("expect that !({cause}) || {effect}"),
            (_, cause) => format!("expect that !{cause} || {effect}"),
        },
        None => format!("expect that {effect}"),
    }
}

fn result(given: &Given) -> String {
    match given {
        Given::Result(Status::Success) => "success".to_owned(),
        Given::Result(Status::Failure) => "failure".to_owned(),
        Given::Value(value) => literal(value),
        _ => "running".to_owned(),
    }
}

impl Writer<'_> {
    /// Writes what the rule fixes or begins with. For one agent, the first changes take their place.
    fn open(&mut self, finding: &Finding) {
        let Subject { module, inputs, .. } = self.subject;
        let first = finding.steps.iter().map_while(|step| match step {
            Step::Change { slot, .. } if finding.agents == 1 => Some(*slot),
            _ => None,
        });
        let replaced = Vec::from_iter(first);
        for (&var, slot) in inputs.of_var.iter().filter(|(_, slot)| !replaced.contains(slot)) {
            if let Given::Value(value) = &inputs.slots[*slot].first
                && !spinney::internal::identical(
                    value,
                    &spinney::internal::initial(&module.vars[var]),
                )
            {
                self.lines.push(format!("set {} = {}", module.vars[var].name, literal(value)));
            }
        }
        if finding.agents > 1 {
            let lines = self.mocks(0);
            self.lines.extend(lines);
            self.in_force = vec![self.in_force[0].clone(); finding.agents];
        }
    }

    fn choose(&mut self, agent: usize) {
        if self.in_force.len() > 1 && self.chosen.replace(agent) != Some(agent) {
            self.lines.push(format!("agent {agent}"));
        }
    }

    fn step(&mut self, step: &Step, count: usize) {
        let module = &self.subject.module;
        let (agent, slot, given) = match step {
            Step::Change { agent, slot, given } => (*agent, *slot, given),
            Step::Tick(dt) => return self.tick(*dt, count),
        };
        let line = match (self.subject.inputs.slots[slot].target, given) {
            (Target::Var(var), _) => format!("set {} = {}", module.vars[var].name, result(given)),
            (Target::Seed, Given::Seed(seed)) => format!("seed {seed}"),
            (Target::Event(event), Given::Fields(fields)) => {
                let event = &module.events[event];
                let named = event.fields.iter().zip(fields.iter());
                let named =
                    named.map(|(field, value)| format!("{}: {}", field.name, literal(value)));
                format!("send {}{}", event.name, listed("(", named.collect(), ")"))
            }
            _ => return self.table.set(agent, slot, given.clone()),
        };
        self.choose(agent);
        self.lines.push(line);
    }

    fn tick(&mut self, dt: f64, count: usize) {
        for agent in 0..self.in_force.len() {
            for line in self.mocks(agent) {
                self.choose(agent);
                self.lines.push(line);
            }
        }
        let count = if count > 1 { format!(" {count}") } else { String::new() };
        let of =
            if dt == DEFAULT_DT { String::new() } else { format!(" of {}", number(dt as f32)) };
        self.lines.push(format!("tick{count}{of}"));
    }

    /// The steps that bring an agent's mocks up to date.
    fn mocks(&mut self, agent: usize) -> Vec<String> {
        let mut steps = Vec::new();
        for (task, mocks) in self.subject.inputs.mocks.iter().enumerate() {
            let new = Vec::from_iter(mocks.iter().map(|mock| self.mock(agent, task, mock)));
            let old = std::mem::replace(&mut self.in_force[agent][task], new.clone());
            let pairs = || old.iter().zip(&new);
            // Only the mock for all arguments takes another away, and each goes before those after it.
            let is_gone = pairs().any(|(old, new)| old.is_some() && new.is_none());
            let same =
                if is_gone { 0 } else { pairs().take_while(|(old, new)| old == new).count() };
            steps.extend(new.into_iter().skip(same).flatten());
        }
        steps
    }

    fn mock(&self, agent: usize, task: usize, mock: &Mock) -> Option<String> {
        let (task, given) = (&self.subject.module.tasks[task], self.table.get(agent, mock.result));
        let named =
            |index: usize, value| format!("{}: {}", task.params[index].name, literal(value));
        let args = mock.pattern.iter().map(|(index, value)| named(*index, value));
        let stores =
            matches!(given, Given::Result(Status::Success) | Given::Value(Value::Bool(true)));
        let outs =
            mock.outs.iter().filter_map(|&(index, slot)| match self.table.get(agent, slot) {
                Given::Value(value) if stores => Some(named(index, value)),
                _ => None,
            });
        let (args, outs) = (listed("(", args.collect(), ")"), listed(" with ", outs.collect(), ""));
        (*given != Given::Nothing)
            .then(|| format!("mock {}{args} = {}{outs}", task.name, result(given)))
    }
}

fn listed(open: &str, items: Vec<String>, close: &str) -> String {
    if items.is_empty() { String::new() } else { [open, &items.join(", "), close].concat() }
}
