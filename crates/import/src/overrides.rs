//! The user's corrections to the importer's guesses.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::Task;

/// A file of overrides. `docs/behavior-designer.md` describes it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// By C# type, with or without its namespace.
    pub(crate) tasks: BTreeMap<String, TaskOverride>,
    /// The name of the input file for each GUID.
    pub(crate) references: BTreeMap<String, String>,
    /// Names to try on the fields of the binary form.
    pub(crate) fields: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as {"kind": "condition"}"#)]
pub(crate) struct TaskOverride {
    pub kind: Option<Kind>,
    pub name: Option<String>,
    /// The fields that the task writes.
    pub out: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Action,
    Condition,
    Sequence,
    Selector,
    Parallel,
}

impl Overrides {
    /// Reads the JSON text of such a file. The error names the cause and the place.
    pub fn parse(text: &str) -> Result<Self, String> {
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())
    }

    /// The entry for a task, with its key.
    pub(crate) fn entry(&self, task: &Task) -> Option<(&String, &TaskOverride)> {
        let find = |key: &str| self.tasks.get_key_value(key);
        find(&task.type_name).or_else(|| find(task.short_type()))
    }

    pub(crate) fn of(&self, task: &Task) -> Option<&TaskOverride> {
        self.entry(task).map(|(_, entry)| entry)
    }

    pub(crate) fn kind(&self, task: &Task) -> Option<Kind> {
        self.of(task)?.kind
    }
}
