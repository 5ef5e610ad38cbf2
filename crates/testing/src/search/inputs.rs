//! All that the game decides in a rule's runs, as numbered *slots*.

use std::collections::{BTreeMap, BTreeSet};

use spinney::{Status, Type, Value, internal};
use spinney_lang::catalogue::{Builtin, Order, Rest};
use spinney_lang::ir::{
    self, Arg, EventId, Expanded, Expr, ExprKind, Input, Mocked, Module, NodeKind, Rule, StepKind,
    TaskId, TaskKind, VarId,
};

use super::marks::Marks;
use super::values::{Domain, ENTITIES, Given};
use crate::mocks::Pattern;

/// Of one task, the mocks for certain arguments that a search changes.
const MOST_PATTERNS: usize = 32;

/// Indexes [`Inputs::slots`].
pub type SlotId = usize;

pub struct Slot {
    pub target: Target,
    /// What it is when a run begins.
    pub first: Given,
    /// `None` if the rule fixes it.
    pub domain: Option<Domain>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Var(VarId),
    /// The result of one of the task's [mocks](Inputs::mocks).
    Task(TaskId),
    Out(TaskId),
    Event(EventId),
    Seed,
}

/// A `mock` step whose values are in slots.
#[derive(Clone)]
pub struct Mock {
    pub pattern: Pattern,
    pub result: SlotId,
    /// Each with an index of all the task's parameters.
    pub outs: Vec<(usize, SlotId)>,
}

#[derive(Default)]
pub struct Inputs {
    pub slots: Vec<Slot>,
    /// By task. The first is for any arguments, and the last that fits a call counts.
    pub mocks: Vec<Vec<Mock>>,
    pub of_var: BTreeMap<VarId, SlotId>,
    pub of_event: BTreeMap<EventId, SlotId>,
    /// There is one if the tree draws random numbers.
    pub seed: Option<SlotId>,
}

/// The value of a constant expression.
pub fn constant(expr: &Expr) -> Value {
    internal::evaluate_offline(expr, |_| false.into()).expect("the checker allows only constants")
}

fn given(mocked: &Mocked) -> Given {
    match mocked {
        Mocked::Status(ir::Status::Success) => Given::Result(Status::Success),
        Mocked::Status(ir::Status::Failure) => Given::Result(Status::Failure),
        Mocked::Status(_) => Given::Result(Status::Running),
        Mocked::Value(value) => Given::Value(constant(value)),
    }
}

/// What a task gives in a test that has no mock for it.
pub fn unmocked(task: &ir::Task) -> Given {
    match task.kind {
        TaskKind::Action => Given::Result(Status::Running),
        TaskKind::Condition => Given::Value(false.into()),
        TaskKind::Query(ty) => Given::Value(internal::type_of(ty).default_value()),
    }
}

/// By variable, its value when a run of the rule begins.
pub fn initial_values(tree: &Expanded, rule: &Rule) -> Vec<Value> {
    let mut values = Vec::from_iter(tree.vars.iter().map(internal::initial));
    for step in &rule.fixed {
        if let StepKind::Set(var, value) = &step.kind {
            values[*var] = constant(value);
        }
    }
    for (input, listed) in &rule.varied {
        if let (Input::Var(var), Mocked::Value(first)) = (input, &listed[0]) {
            values[*var] = constant(first);
        }
    }
    values
}

/// What a tree and a rule make use of.
#[derive(Default)]
pub struct Uses<'a> {
    pub read: BTreeSet<VarId>,
    pub written: BTreeSet<VarId>,
    received: BTreeSet<EventId>,
    /// By task, each call's plain arguments.
    calls: BTreeMap<TaskId, Vec<Vec<(usize, &'a Expr)>>>,
    is_random: bool,
}

impl<'a> Uses<'a> {
    pub fn of(module: &Module, tree: &'a Expanded, tests: &[&'a Expr]) -> Self {
        let mut uses = Self::default();
        tests.iter().flat_map(|test| test.walk()).for_each(|part| uses.note(module, part));
        for (id, node) in tree.nodes.iter().enumerate() {
            tree.expressions(id).for_each(|part| uses.note(module, part));
            uses.written.extend(tree.writes(id));
            uses.received.extend(received(tree, id));
            uses.is_random |= tree.nature(id).order == Order::Random
                || matches!(tree.builtin(id), Some(Builtin::Chance | Builtin::Randomize))
                || tree.arg(id, "max").is_some();
            if let NodeKind::Task(task) = node.kind {
                let plain = node.args.iter().enumerate().filter_map(|(index, arg)| match arg {
                    Arg::Value(value) => Some((index, value)),
                    _ => None,
                });
                uses.calls.entry(task).or_default().push(plain.collect());
            }
        }
        uses
    }

    fn note(&mut self, module: &Module, part: &'a Expr) {
        match &part.kind {
            ExprKind::Var(var) => _ = self.read.insert(*var),
            ExprKind::Call(task, args) => {
                let params = &module.tasks[*task].params;
                let plain = (0..params.len()).filter(|&index| !params[index].out);
                self.calls.entry(*task).or_default().push(plain.zip(args).collect());
            }
            _ => {}
        }
    }
}

/// The event that a node takes.
pub fn received(tree: &Expanded, node: usize) -> Option<EventId> {
    match tree.nodes[node].args.first()? {
        Arg::Event(event) if tree.nature(node).rest == Rest::OutFields => Some(*event),
        _ => None,
    }
}

/// The arguments by which a mock can tell these calls apart: their constants, and who they are about.
fn patterns(calls: &[Vec<(usize, &Expr)>], is_action: bool) -> Vec<Pattern> {
    let mut all = Vec::new();
    let add = |all: &mut Vec<Pattern>, pattern| {
        if all.len() < MOST_PATTERNS && !all.contains(&pattern) {
            all.push(pattern);
        }
    };
    for call in calls {
        let constants = call.iter().filter(|(_, arg)| arg.is_constant());
        add(&mut all, constants.map(|&(index, arg)| (index, constant(arg))).collect());
    }
    let shared = all.first().cloned().unwrap_or_default();
    for arg in shared {
        if all.iter().all(|pattern| pattern.contains(&arg)) {
            all.iter_mut().for_each(|pattern| pattern.retain(|it| *it != arg));
        }
    }
    all.retain(|pattern| !pattern.is_empty());
    // The narrower must come later, or it would never count.
    all.sort_by_key(Vec::len);
    let args = calls.iter().flatten().filter(|_| !is_action || calls.len() > 1);
    for &(index, _) in args.filter(|(_, arg)| arg.ty == ir::Type::ENTITY && !arg.is_constant()) {
        add(&mut all, vec![(index, Value::Entity(ENTITIES[1]))]);
    }
    all
}

struct Builder<'a> {
    inputs: Inputs,
    module: &'a Module,
    rule: &'a Rule,
    marks: &'a Marks<'a>,
}

impl Inputs {
    pub fn of(module: &Module, rule: &Rule, uses: &Uses, marks: &Marks, initial: &[Value]) -> Self {
        let mut builder = Builder { inputs: Self::default(), module, rule, marks };
        for (var, first) in initial.iter().enumerate().take(module.vars.len()) {
            builder.var(var, first, uses.read.contains(&var) && !uses.written.contains(&var));
        }
        for task in 0..module.tasks.len() {
            let mocks = uses.calls.get(&task).map(|calls| builder.task(task, calls));
            builder.inputs.mocks.push(mocks.unwrap_or_default());
        }
        for &event in &uses.received {
            let fields = module.events[event].fields.iter().enumerate();
            let fields =
                fields.map(|(at, field)| builder.domain(Input::Field(event, at), field.ty));
            let domain = Domain::Fields(fields.collect());
            let slot = builder.slot(Target::Event(event), Given::Nothing, Some(domain));
            builder.inputs.of_event.insert(event, slot);
        }
        builder.inputs.seed =
            uses.is_random.then(|| builder.slot(Target::Seed, Given::Nothing, Some(Domain::Seeds)));
        builder.inputs
    }
}

impl Builder<'_> {
    fn slot(&mut self, target: Target, first: Given, domain: Option<Domain>) -> SlotId {
        self.inputs.slots.push(Slot { target, first, domain });
        self.inputs.slots.len() - 1
    }

    fn listed(&self, input: Input) -> Option<Vec<Given>> {
        let (_, values) = self.rule.varied.iter().find(|(varied, _)| *varied == input)?;
        Some(values.iter().map(given).collect())
    }

    fn domain(&self, input: Input, ty: ir::Type) -> Domain {
        let ty: Type = internal::type_of(ty);
        let any = || Domain::any(ty, self.marks.of(input), &ty.default_value());
        self.listed(input).map_or_else(any, Domain::Listed)
    }

    fn var(&mut self, var: VarId, first: &Value, is_free: bool) {
        let sets_it = |step: &ir::Step| matches!(step.kind, StepKind::Set(set, _) if set == var);
        let domain = match self.listed(Input::Var(var)) {
            Some(listed) => Some(Domain::Listed(listed)),
            None if self.rule.fixed.iter().any(sets_it) => None,
            None if is_free => {
                let ty = internal::type_of(self.module.vars[var].ty);
                Some(Domain::any(ty, self.marks.of(Input::Var(var)), first))
            }
            None => return,
        };
        let slot = self.slot(Target::Var(var), Given::Value(first.clone()), domain);
        self.inputs.of_var.insert(var, slot);
    }

    fn task(&mut self, id: TaskId, calls: &[Vec<(usize, &Expr)>]) -> Vec<Mock> {
        let (task, rule) = (&self.module.tasks[id], self.rule);
        let fixed = Vec::from_iter(rule.fixed.iter().filter_map(|step| match &step.kind {
            StepKind::Mock { task, args, result, outs } if *task == id => {
                Some((args, result, outs))
            }
            _ => None,
        }));
        let is_fixed = fixed.iter().any(|(args, ..)| args.is_empty());
        let (mut free_outs, mut varied_outs) = (Vec::new(), Vec::new());
        for (index, param) in task.params.iter().enumerate().filter(|(_, param)| param.out) {
            let listed = self.listed(Input::Out(id, index));
            if listed.is_some() || !is_fixed {
                let first = listed.as_ref().map_or(Given::Nothing, |listed| listed[0].clone());
                let domain = self.domain(Input::Out(id, index), param.ty);
                let out = (index, self.slot(Target::Out(id), first, Some(domain)));
                free_outs.push(out);
                varied_outs.extend(listed.map(|_| out));
            }
        }
        let mut mocks = Vec::new();
        if !is_fixed {
            let listed = self.listed(Input::Task(id));
            let first = listed.as_ref().map_or_else(|| unmocked(task), |it| it[0].clone());
            let domain = match task.kind {
                TaskKind::Action => listed.map_or_else(Domain::results, Domain::Listed),
                TaskKind::Condition => self.domain(Input::Task(id), ir::Type::BOOL),
                TaskKind::Query(ty) => self.domain(Input::Task(id), ty),
            };
            let narrow = patterns(calls, task.kind == TaskKind::Action);
            let narrow = narrow.into_iter().map(|pattern| (pattern, Given::Nothing));
            for (pattern, first) in [(Vec::new(), first)].into_iter().chain(narrow) {
                let result = self.slot(Target::Task(id), first, Some(domain.clone()));
                mocks.push(Mock { pattern, result, outs: free_outs.clone() });
            }
        }
        for (args, result, named) in fixed {
            let mut outs = varied_outs.clone();
            outs.retain(|(index, _)| named.iter().all(|(other, _)| other != index));
            for (index, value) in named {
                outs.push((
                    *index,
                    self.slot(Target::Out(id), Given::Value(constant(value)), None),
                ));
            }
            let pattern = args.iter().map(|(index, arg)| (*index, constant(arg))).collect();
            let mock =
                Mock { pattern, result: self.slot(Target::Task(id), given(result), None), outs };
            mocks.insert(if args.is_empty() { 0 } else { mocks.len() }, mock);
        }
        mocks
    }
}
