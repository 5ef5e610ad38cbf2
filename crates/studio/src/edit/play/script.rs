//! What is played. The page keeps it, and each look hands it back fitted to the file as it is now.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use spinney::internal::type_of;
use spinney_lang::ir::{Module, Param, Scope, TaskKind};

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayScript {
    pub file: String,
    /// The tree that is played by hand, and what has been done to it.
    pub tree: String,
    pub steps: Vec<HandStep>,
    /// The test that is played instead, for now.
    pub test: Option<ChosenTest>,
    /// Those of the last look, by which a rename is told from a removal.
    pub names: Option<DeclaredNames>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChosenTest {
    pub name: String,
    /// Without a number, to its end.
    pub ticks: Option<u32>,
    /// The one to show. Without a number, the one that the latest step was for, or that failed it.
    pub agent: Option<usize>,
    /// All of it, if it is a counterexample that the file doesn't have.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub text: Option<String>,
}

impl ChosenTest {
    pub fn unsaved(name: String, text: String) -> Self {
        Self { name, ticks: None, agent: None, text: Some(text) }
    }
}

/// An empty `value` stands for the default.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum HandStep {
    Tick { seconds: Option<String> },
    Restart,
    Mock { name: String, value: String, parts: Vec<(String, String)> },
    Set { name: String, value: String },
    Send { name: String, parts: Vec<(String, String)> },
}

/// Each list is in written order.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeclaredNames {
    trees: Vec<String>,
    tests: Vec<String>,
    vars: Vec<String>,
    tasks: NamesWithParts,
    events: NamesWithParts,
}

/// Tasks with their parameters, or events with their fields.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NamesWithParts {
    names: Vec<String>,
    parts: BTreeMap<String, Vec<String>>,
}

impl DeclaredNames {
    pub fn of(module: &Module, tests: Vec<String>) -> Self {
        Self {
            trees: module.trees.iter().map(|tree| tree.name.clone()).collect(),
            tests,
            vars: module.vars.iter().map(|var| var.name.clone()).collect(),
            tasks: NamesWithParts::of(module.tasks.iter().map(|it| (&it.name, &it.params))),
            events: NamesWithParts::of(module.events.iter().map(|it| (&it.name, &it.fields))),
        }
    }
}

impl NamesWithParts {
    fn of<'a>(items: impl Iterator<Item = (&'a String, &'a Vec<Param>)>) -> Self {
        let (names, parts) = items
            .map(|(name, parts)| {
                (name.clone(), (name.clone(), parts.iter().map(|it| it.name.clone()).collect()))
            })
            .unzip();
        Self { names, parts }
    }

    fn follow(&self, new: &Self, name: &mut String, parts: &mut [(String, String)]) {
        let before = self.parts.get(name);
        follow(&self.names, &new.names, name);
        if let Some((before, after)) = before.zip(new.parts.get(name)) {
            parts.iter_mut().for_each(|(part, _)| follow(before, after, part));
        }
    }
}

/// A name that is gone was renamed if the list is as long as it was, with a new name in its place.
/// That holds however it was done: by a command, by typing, by undo, or in another program.
fn follow(old: &[String], new: &[String], name: &mut String) {
    if old.len() == new.len()
        && !new.contains(name)
        && let Some(at) = old.iter().position(|it| it == name)
        && !old.contains(&new[at])
    {
        name.clone_from(&new[at]);
    }
}

impl PlayScript {
    /// Follows renames, and lets go of a test that is gone.
    pub fn fit(&mut self, new: DeclaredNames) {
        if let Some(old) = &self.names {
            follow(&old.trees, &new.trees, &mut self.tree);
            self.test.iter_mut().for_each(|test| follow(&old.tests, &new.tests, &mut test.name));
            for step in &mut self.steps {
                match step {
                    HandStep::Mock { name, parts, .. } => old.tasks.follow(&new.tasks, name, parts),
                    HandStep::Send { name, parts } => old.events.follow(&new.events, name, parts),
                    HandStep::Set { name, .. } => follow(&old.vars, &new.vars, name),
                    HandStep::Tick { .. } | HandStep::Restart => {}
                }
            }
        }
        self.test.take_if(|test| test.text.is_none() && !new.tests.contains(&test.name));
        self.names = Some(new);
    }
}

impl HandStep {
    /// As a test writes it.
    pub fn text(&self, module: &Module) -> String {
        let named = |parts: &[(String, String)], open: &str, close: &str| {
            let given = parts.iter().filter(|(_, value)| !value.trim().is_empty());
            let given = Vec::from_iter(given.map(|(name, value)| format!("{name}: {value}")));
            if given.is_empty() { String::new() } else { [open, &given.join(", "), close].concat() }
        };
        let or = |value: &str, default: Option<String>| {
            default.filter(|_| value.trim().is_empty()).unwrap_or_else(|| value.to_owned())
        };
        match self {
            Self::Tick { seconds: None } => "tick".to_owned(),
            Self::Tick { seconds: Some(seconds) } => format!("tick of {seconds}"),
            Self::Restart => "restart".to_owned(),
            Self::Mock { name, value, parts } => {
                let value = or(value, unmocked(module, name));
                format!("mock {name} = {value}{}", named(parts, " with ", ""))
            }
            Self::Set { name, value } if value.trim().is_empty() && is_setting(module, name) => {
                format!("reset {name}")
            }
            Self::Set { name, value } => {
                format!("set {name} = {}", or(value, initial(module, name)))
            }
            Self::Send { name, parts } => format!("send {name}{}", named(parts, "(", ")")),
        }
    }
}

fn is_setting(module: &Module, name: &str) -> bool {
    module.vars.iter().any(|var| var.name == name && var.scope == Scope::Setting)
}

fn unmocked(module: &Module, query: &str) -> Option<String> {
    match module.tasks.iter().find(|task| task.name == query)?.kind {
        TaskKind::Query(ty) => Some(type_of(ty).default_value().to_string()),
        TaskKind::Action | TaskKind::Condition => None,
    }
}

fn initial(module: &Module, var: &str) -> Option<String> {
    Some(spinney::internal::initial(module.vars.iter().find(|it| it.name == var)?).to_string())
}
