//! Looks names up, and says what an unknown one may have meant.

use std::collections::HashMap;

use super::Checker;
use super::types::LIST;
use crate::catalogue::Builtin;
use crate::functions::Function;
use crate::index::{Callee, Symbol, Usage};
use crate::ir::{EventId, NodeKind, Scalar, TaskId, TaskKind, TreeId, Type, VarId};
use crate::suggest::{did_you_mean, one_of};
use crate::syntax::{self, Name};
use crate::{Diagnostic, Span, nearest};

/// What a name of the shared name space stands for.
#[derive(Clone, Copy)]
pub(super) enum Definition {
    Task(TaskId),
    Tree(TreeId),
}

impl From<Definition> for Callee {
    fn from(definition: Definition) -> Self {
        match definition {
            Definition::Task(task) => Self::Task(task),
            Definition::Tree(tree) => Self::Tree(tree),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub id: VarId,
    pub symbol: Symbol,
    /// `None` after an error in its declaration.
    pub ty: Option<Type>,
    pub access: Access,
    pub span: Span,
}

/// What can be done with a name among the variables.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Write,
    Parameter,
    Setting,
    /// Its id is its place among the event's fields.
    Field,
    /// These two are no values, and have their own ids.
    Timer,
    Pool,
}

#[derive(Default)]
pub(super) struct Variables<'a> {
    pub by_name: HashMap<&'a str, Variable>,
    /// As written, so that suggestions are the same in every run.
    pub names: Vec<&'a str>,
}

/// What was wanted where a name is unknown.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Node,
    Function,
    Variable,
    Timer,
    Pool,
    Event,
    Tree,
    Task,
    Action,
    Leaf,
    Type,
}

impl Checker<'_> {
    /// What `name` stands for at `span`, unless a built-in has that name there.
    pub(super) fn definition(&self, name: &str, span: Span) -> Option<Definition> {
        let seen = self.hiding.get(name).is_none_or(|files| files[span.file as usize]);
        self.definitions.get(name).copied().filter(|_| seen)
    }

    /// Like [`Self::definition`], and notes the use, even if it turns out to be a wrong one.
    pub(super) fn used_definition(&mut self, name: &Name) -> Option<Definition> {
        let definition = self.definition(&name.text, name.span)?;
        self.note_use(name.span, definition.into());
        Some(definition)
    }

    pub(super) fn note_use(&mut self, span: Span, callee: Callee) {
        self.note(span, Symbol::Callee(callee), Usage::Reads);
    }

    /// The node that is written as `name` at `span`.
    pub(super) fn node_named(&self, name: &str, span: Span) -> Option<NodeKind> {
        if let Some(tree) = self.tree
            && let Some(index) =
                self.module.trees[tree].branches.iter().position(|it| it.name == name)
        {
            return Some(NodeKind::Branch(tree, index));
        }
        match self.definition(name, span) {
            Some(Definition::Tree(tree)) => Some(NodeKind::Subtree(tree)),
            Some(Definition::Task(task)) => match self.module.tasks[task].kind {
                TaskKind::Query(_) => None,
                TaskKind::Action | TaskKind::Condition => Some(NodeKind::Task(task)),
            },
            None => Builtin::from_name(name).map(NodeKind::Builtin),
        }
    }

    /// The nodes that the first file can name.
    pub(super) fn usable_nodes(&self) -> Vec<NodeKind> {
        let mut declared = Vec::from_iter(self.definitions.iter());
        declared.sort_by_key(|(_, it)| self.module.definition(Symbol::Callee((**it).into())));
        let builtins = Builtin::ALL.iter().map(|builtin| builtin.name());
        let names = (declared.into_iter().map(|(name, _)| *name))
            .chain(builtins.filter(|name| !self.definitions.contains_key(name)));
        names.filter_map(|name| self.node_named(name, Span::default())).collect()
    }

    pub(super) fn find_variable(&self, name: &str) -> Option<Variable> {
        if let Some(event) = self.fields
            && let Some(id) = self.module.events[event].fields.iter().position(|it| it.name == name)
        {
            let (callee, span) = (Callee::Event(event), self.module.events[event].fields[id].span);
            let (symbol, ty) = (Symbol::Param(callee, id), self.param_type(callee, id));
            return Some(Variable { id, symbol, ty, access: Access::Field, span });
        }
        self.locals.by_name.get(name).or_else(|| self.globals.by_name.get(name)).copied()
    }

    /// The timer or the slots that an argument names.
    pub(super) fn named(
        &mut self,
        value: &syntax::Expr,
        access: Access,
        usage: Usage,
    ) -> Option<usize> {
        let (wanted, what) = match access {
            Access::Timer => (Wanted::Timer, "a timer"),
            _ => (Wanted::Pool, "some `slots`"),
        };
        let syntax::ExprKind::Name(name) = &value.kind else {
            self.quietly(|checker| checker.expr(value));
            return self.fail(
                value.span,
                format!("expected the name of {what}"),
                "write it without quotes",
            );
        };
        let found = self.find_variable(name);
        found.iter().for_each(|found| self.note(value.span, found.symbol, usage));
        let found = found.filter(|found| found.access == access).map(|found| found.id);
        found.or_else(|| self.unknown(wanted, name, value.span))
    }

    pub(super) fn variable(&mut self, name: &str, span: Span, usage: Usage) -> Option<Variable> {
        let found = self.find_variable(name);
        let variable = found.or_else(|| self.unknown(Wanted::Variable, name, span))?;
        self.note(span, variable.symbol, usage);
        let (message, help) = match variable.access {
            Access::Timer => (
                format!("the timer `{name}` is not a value"),
                format!(
                    "`remaining({name})` gives its seconds, and `start_timer({name}, …)` sets it"
                ),
            ),
            Access::Pool => (
                format!("the slots `{name}` are not a value"),
                format!("`claim({name})` takes one, and `can_claim({name})` asks"),
            ),
            _ => return Some(variable),
        };
        self.fail(span, message, help)
    }

    /// A variable that is about to be written.
    pub(super) fn writable(&mut self, name: &str, span: Span) -> Option<(VarId, Type)> {
        let variable = self.variable(name, span, Usage::Writes)?;
        if variable.access == Access::Setting && self.tree.is_some() {
            let help = "only the game overrides a setting; declare a `var` for what a tree writes";
            return self.fail(span, format!("the setting `{name}` cannot be written"), help);
        }
        if variable.access == Access::Parameter {
            let help = format!("declare it as `out {name}`, or copy it to a `var`");
            return self.fail(span, format!("the parameter `{name}` cannot be written"), help);
        }
        Some((variable.id, variable.ty?))
    }

    pub(super) fn event(&mut self, name: &str, span: Span) -> Option<EventId> {
        let found = self.events.get(name).copied();
        let event = found.or_else(|| self.unknown(Wanted::Event, name, span))?;
        self.note_use(span, Callee::Event(event));
        Some(event)
    }

    pub(super) fn fail<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report.error_with_help(span, message, help);
        None
    }

    /// Reports that `name` is not what was wanted.
    pub(super) fn unknown<T>(&mut self, wanted: Wanted, name: &str, span: Span) -> Option<T> {
        if !self.complete || self.doubtful.contains(name) || self.report.is_full() {
            return None;
        }
        let (noun, advice) = match wanted {
            Wanted::Node => ("node", format!("declare it: `action {name}` or `condition {name}`")),
            Wanted::Function => ("function", format!("declare it, as in `query {name} -> float`")),
            Wanted::Variable => ("variable", format!("declare it, as in `var {name} = 0`")),
            Wanted::Timer => ("timer", format!("declare it: `timer {name}`")),
            Wanted::Pool => ("pool", format!("declare it, as in `slots {name} = 2`")),
            Wanted::Event => ("event", format!("declare it: `event {name}`")),
            Wanted::Tree => ("tree", "define it, or import the file that does".to_owned()),
            Wanted::Task => {
                ("task", "only declared actions, conditions and queries are mocked".into())
            }
            Wanted::Action => ("action", "only a declared action is called".to_owned()),
            Wanted::Leaf => ("leaf", "a leaf is a declared action, `wait` or `idle`".to_owned()),
            Wanted::Type => {
                ("type", format!("use {}", one_of(&Vec::from_iter(self.candidates(wanted)))))
            }
        };
        let near = nearest(name, self.candidates(wanted)).filter(|&near| near != name);
        let error = match self.describe(name, span) {
            Some((actual, usage)) => {
                let article = if matches!(noun, "event" | "action") { "an" } else { "a" };
                let help = match (wanted, usage) {
                    (Wanted::Node | Wanted::Function | Wanted::Variable, Some(usage)) => usage,
                    _ => near.map_or(advice, did_you_mean),
                };
                Diagnostic::error(span, format!("`{name}` is {actual}, not {article} {noun}"))
                    .with_help(help)
            }
            None => Diagnostic::error(span, format!("unknown {noun} `{name}`"))
                .with_help(near.map_or(advice, did_you_mean)),
        };
        self.report.push(error);
        None
    }

    /// What `name` is, if anything, and how that is used.
    fn describe(&self, name: &str, span: Span) -> Option<(&'static str, Option<String>)> {
        let call = || Some(format!("call it in an expression, as `{name}()`"));
        let access = self.find_variable(name).map(|found| found.access);
        Some(match self.definition(name, span) {
            _ if matches!(self.node_named(name, span), Some(NodeKind::Branch(..))) => {
                ("a `node` parameter", None)
            }
            None if access == Some(Access::Timer) => ("a timer", None),
            None if access == Some(Access::Pool) => ("a pool of slots", None),
            Some(Definition::Tree(_)) => ("a tree", None),
            Some(Definition::Task(task)) => match self.module.tasks[task].kind {
                TaskKind::Action => ("an action", None),
                TaskKind::Condition => ("a condition", call()),
                TaskKind::Query(_) => ("a query", call()),
            },
            None if self.find_variable(name).is_some() => (
                "a variable",
                Some(format!("use it without parentheses in an expression, as in `if {name}`")),
            ),
            None if self.events.contains_key(name) => {
                ("an event", Some(format!("the node `received({name})` looks for it")))
            }
            None if let Some(&at) = self.enums.get(name) => {
                let first = Type::One(Scalar::Enum(self.module.enums[at].ty)).example();
                ("an enum", Some(format!("name one of its values, as in `{first}`")))
            }
            None if Function::from_name(name).is_some() => ("a function", call()),
            None if Builtin::from_name(name).is_some() => ("a built-in node", None),
            None => return None,
        })
    }

    fn candidates(&self, wanted: Wanted) -> Box<dyn Iterator<Item = &str> + '_> {
        let tasks = |fits: fn(TaskKind) -> bool| {
            self.module.tasks.iter().filter(move |task| fits(task.kind)).map(|task| &*task.name)
        };
        let trees = self.module.trees.iter().map(|tree| &*tree.name);
        let enums = self.module.enums.iter().map(|it| -> &str { it.ty.name() });
        match wanted {
            Wanted::Node => Box::new(
                (Builtin::ALL.iter().map(|node| node.name()))
                    .chain(tasks(|kind| !matches!(kind, TaskKind::Query(_))))
                    .chain(trees),
            ),
            Wanted::Function => Box::new(
                (Function::ALL.iter().map(|function| function.name))
                    .chain(tasks(|kind| kind != TaskKind::Action)),
            ),
            Wanted::Variable => Box::new(
                (self.locals.names.iter().chain(&self.globals.names).copied())
                    .chain(["true", "false", "none"])
                    .chain(enums),
            ),
            Wanted::Timer => Box::new(self.module.timers.iter().map(|timer| &*timer.name)),
            Wanted::Pool => Box::new(self.module.pools.iter().map(|pool| &*pool.name)),
            Wanted::Event => Box::new(self.module.events.iter().map(|event| &*event.name)),
            Wanted::Tree => Box::new(trees),
            Wanted::Type => {
                Box::new(Scalar::ALL.map(Scalar::name).into_iter().chain([LIST]).chain(enums))
            }
            Wanted::Task => Box::new(tasks(|_| true)),
            Wanted::Action => Box::new(tasks(|kind| kind == TaskKind::Action)),
            Wanted::Leaf => {
                Box::new(tasks(|kind| kind == TaskKind::Action).chain(Builtin::leaves()))
            }
        }
    }

    pub(super) fn defined_twice(&mut self, name: &str, span: Span, first: Span) {
        let (path, line, column) = self.module.locate(first);
        let help = format!("the other is at {path}:{line}:{column}");
        self.report.error_with_help(span, format!("`{name}` is defined twice"), help);
    }
}
