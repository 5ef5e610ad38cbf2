//! The JSON form of a tree: its tasks and the names of their fields.

use super::json_text::Json;
use super::json_values::{literal, shared};
use super::{Objects, TaskData, too_deep, too_many_tasks};
use crate::limits;
use crate::literal::{item_type, known_type};
use crate::model::{Field, Task, Value, short_type};

/// The keys of a task that are not its fields.
const COMMON: [&str; 7] = ["Type", "Name", "ID", "NodeData", "Disabled", "Instant", "Children"];
/// Bytes of a key that are searched for the end of its type.
const LONGEST_KEY: usize = 200;

pub(super) fn read(text: &str, objects: &Objects) -> Result<TaskData, String> {
    let json = Json::parse(text)?;
    if !matches!(json, Json::Object(_)) {
        return Err("the tree's JSON is damaged: it is not an object".into());
    }
    let mut reader = Reader { objects, tasks: 0 };
    let mut data = TaskData::default();
    if !matches!(json.get("RootTask"), Json::Null) {
        data.root = Some(reader.branch(json.get("RootTask"), 1)?);
    }
    for task in array(&json, "DetachedTasks")? {
        data.detached.push(reader.branch(task, 1)?);
    }
    for (index, variable) in array(&json, "Variables")?.iter().enumerate() {
        if variable.get("Type").text().is_empty() {
            data.notes.push(format!("Variable {} was saved empty, and is left out.", index + 1));
        } else {
            let name = variable.get("Name").text();
            data.variables.push(shared(variable, objects).bound(name, true, false));
        }
    }
    Ok(data)
}

fn array<'a>(json: &'a Json, key: &str) -> Result<&'a [Json], String> {
    match json.get(key) {
        value @ (Json::Null | Json::Array(_)) => Ok(value.items()),
        _ => Err(format!("the tree's JSON is damaged: `{key}` is not an array")),
    }
}

struct Reader<'a> {
    objects: &'a Objects,
    tasks: usize,
}

impl Reader<'_> {
    fn branch(&mut self, json: &Json, depth: usize) -> Result<Task, String> {
        let mut task = self.task(json, depth)?;
        for child in array(json, "Children")? {
            task.children.push(self.branch(child, depth + 1)?);
        }
        Ok(task)
    }

    fn task(&mut self, json: &Json, depth: usize) -> Result<Task, String> {
        self.tasks += 1;
        if depth > limits::DEPTH {
            return Err(too_deep());
        } else if self.tasks > limits::TASKS {
            return Err(too_many_tasks());
        } else if json.get("Type").text().is_empty() {
            return Err(format!("the tree's JSON is damaged: task {} has no `Type`", self.tasks));
        }
        let mut fields = Vec::new();
        for (key, value) in json.entries().iter().filter(|entry| !COMMON.contains(&&*entry.0)) {
            let (ty, name) = split_key(key, value);
            let value = self.value(ty, value, depth)?;
            fields.push(Field { name: name.to_owned(), name_is_lost: false, value });
        }
        Ok(Task {
            type_name: json.get("Type").text().to_owned(),
            name: json.get("Name").text().to_owned(),
            id: json.get("ID").int().unwrap_or(0),
            comment: json.get("NodeData").get("Comment").text().to_owned(),
            disabled: json.get("Disabled").is_true(),
            takes_a_tick: matches!(json.get("Instant"), Json::Bool(false)),
            fields,
            children: Vec::new(),
        })
    }

    fn value(&mut self, ty: &str, json: &Json, depth: usize) -> Result<Value, String> {
        let has_type = |json: &Json| !json.get("Type").text().is_empty();
        Ok(if json.items().iter().any(has_type) {
            let item = item_type(ty).unwrap_or("");
            let items = json.items().iter().filter(|json| has_type(json));
            Value::Array(items.map(|it| self.value(item, it, depth)).collect::<Result<_, _>>()?)
        } else if !has_type(json) {
            Value::Operand(literal(ty, json, self.objects).into())
        } else if matches!(ty, "Conditional" | "Action" | "Task") {
            // A task in a field takes more stack than a child, so it counts as more levels.
            Value::Task(Box::new(self.task(json, depth + 4)?))
        } else {
            let operand = shared(json, self.objects);
            match json.get("NamedVariablemValue").get("Stringname") {
                Json::Text(name) => Value::Named(name.clone(), operand),
                _ => Value::Operand(operand),
            }
        })
    }
}

/// Splits a key such as `SharedFloatwaitTime` into its type and its name. Nothing marks the
/// place, so where the type is unknown and can't be told, the whole key is the name.
fn split_key<'a>(key: &'a str, value: &Json) -> (&'a str, &'a str) {
    let after = |mark: &str| key.find(mark).map(|at| at + mark.len());
    let prefix = |ty: &str| (!ty.is_empty() && key.starts_with(ty)).then_some(ty.len());
    let places = || (1..key.len().min(LONGEST_KEY)).filter(|&at| key.is_char_boundary(at));
    let known = || places().rev().filter(|&at| known_type(&key[..at]).is_some());
    let begins_small = |&at: &usize| key[at..].starts_with(|c: char| !c.is_uppercase());
    // As in `AbortTypeabortType` and `ForceModemode`.
    let echoes = |&at: &usize| {
        let tail = at.checked_sub(key.len() - at).and_then(|start| key.get(start..at));
        key.len() - at > 2 && tail.is_some_and(|tail| tail.eq_ignore_ascii_case(&key[at..]))
    };
    let at = (after("[]").or_else(|| after("`1")).or_else(|| after("`2")))
        .or_else(|| prefix(short_type(value.get("Type").text())))
        .or_else(|| {
            ["SharedVariable", "AnimationCurve", "Conditional"].into_iter().find_map(prefix)
        })
        .or_else(|| known().find(begins_small))
        .or_else(|| places().find(echoes))
        .or_else(|| key.find("m_").or_else(|| key.find('_')))
        .or_else(|| known().next());
    at.filter(|&at| at < key.len()).map_or(("", key), |at| key.split_at(at))
}
