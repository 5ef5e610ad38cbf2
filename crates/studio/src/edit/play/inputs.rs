//! What can be switched and given values when playing by hand.

use std::collections::BTreeSet;

use serde::Serialize;
use spinney::{Value, internal};
use spinney_lang::edit::values_of;
use spinney_lang::ir::{Param, Scope, TaskKind, Type};
use spinney_testing::internal::{Mock, Session};

use crate::edit::document::word;

/// Something that the game would decide.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayInput {
    #[cfg_attr(
        test,
        ts(
            type = r#""condition" | "action" | "query" | "variable" | "setting" | "override" | "event""#
        )
    )]
    pub kind: &'static str,
    pub name: String,
    /// Empty for a query that is not mocked, and for an event.
    pub value: String,
    /// The values of its enum, if it has one.
    pub choices: Vec<String>,
    /// A task's `out` parameters, or an event's fields.
    pub parts: Vec<PlayPart>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayPart {
    pub name: String,
    pub ty: String,
    /// Empty if none is stored.
    pub value: String,
}

fn choices(ty: Type) -> Vec<String> {
    if ty == Type::BOOL { Vec::new() } else { values_of(ty) }
}

pub fn of(session: &Session) -> Vec<PlayInput> {
    let module = internal::module(session.tree());
    let tree = internal::expanded(session.tree());
    let events = (0..tree.nodes.len()).filter_map(|node| tree.event(node));
    let (tasks, events) = (BTreeSet::from_iter(tree.tasks()), BTreeSet::from_iter(events));
    let part = |param: &Param, value: Option<&Value>| PlayPart {
        name: param.name.clone(),
        ty: param.ty.to_string(),
        value: value.map_or(String::new(), Value::to_string),
    };
    let tasks = tasks.into_iter().map(|task| &module.tasks[task]).map(|task| {
        let (kind, unmocked) = match task.kind {
            TaskKind::Action => ("action", "running"),
            TaskKind::Condition => ("condition", "false"),
            TaskKind::Query(_) => ("query", ""),
        };
        let (value, outs) = match session.mocks().get(&task.name) {
            Some(Mock::Action(status, outs)) => (word(status), &outs[..]),
            Some(Mock::Condition(holds, outs)) => (holds.to_string(), &outs[..]),
            Some(Mock::Query(value)) => (value.to_string(), &[][..]),
            None => (unmocked.to_owned(), &[][..]),
        };
        let stored = |index| outs.iter().find(|(at, _)| *at == index).map(|(_, value)| value);
        let params = task.params.iter().enumerate().filter(|(_, param)| param.out);
        let parts = params.map(|(index, param)| part(param, stored(index))).collect();
        let choices = if let TaskKind::Query(ty) = task.kind { choices(ty) } else { Vec::new() };
        PlayInput { kind, name: task.name.clone(), value, choices, parts }
    });
    let overridden =
        session.crowd().inspect(session.agent()).map(|it| it.overridden).unwrap_or_default();
    let variables =
        module.vars.iter().zip(session.values()).enumerate().map(|(id, (var, value))| PlayInput {
            kind: match var.scope {
                Scope::Setting if overridden.contains(&id) => "override",
                Scope::Setting => "setting",
                _ => "variable",
            },
            choices: choices(var.ty),
            name: var.name.clone(),
            value: value.to_string(),
            parts: Vec::new(),
        });
    let events = events.into_iter().map(|event| &module.events[event]).map(|event| PlayInput {
        kind: "event",
        name: event.name.clone(),
        value: String::new(),
        choices: Vec::new(),
        parts: event.fields.iter().map(|field| part(field, None)).collect(),
    });
    tasks.chain(variables).chain(events).collect()
}
