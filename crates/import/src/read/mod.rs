//! Finds the trees in a Unity file.

mod binary;
mod json;
mod json_text;
mod json_values;
mod keys;
mod records;
mod yaml;

use std::collections::HashMap;
use std::rc::Rc;

pub use keys::FieldNames;
use yaml::{Document, Yaml};

use crate::limits;
use crate::literal::{Literal, UnityObject};
use crate::model::{Behavior, Operand, Task};
use crate::names::excerpt;

const PRO: &str = "it was saved by Behavior Designer Pro, whose form can't be read";
const VARIANT: &str = "a prefab variant or instance saves only what differs from its base; \
                       import the base prefab, or the external tree that it runs";

/// What one file holds.
#[derive(Default)]
pub struct Contents {
    pub behaviors: Vec<Behavior>,
    /// From the project's asset of global variables.
    pub globals: Vec<Operand>,
    pub errors: Vec<String>,
}

/// What either form of task data holds.
#[derive(Default)]
struct TaskData {
    root: Option<Task>,
    detached: Vec<Task>,
    variables: Vec<Operand>,
    notes: Vec<String>,
}

/// The table that fields index to name a Unity object.
struct Objects(Vec<Option<Rc<UnityObject>>>);

impl Objects {
    fn get(&self, index: i32) -> Literal {
        let entry = usize::try_from(index).ok().and_then(|index| self.0.get(index));
        Literal::Object(entry.cloned().flatten())
    }
}

/// Reads a file. `stem` is its name without folder or extension, which a lone tree takes.
pub fn read(bytes: &[u8], stem: &str, names: &FieldNames) -> Contents {
    let found = text_of(bytes).and_then(|text| scan(text, stem, names));
    found.unwrap_or_else(|error| Contents { errors: vec![error], ..Contents::default() })
}

fn text_of(bytes: &[u8]) -> Result<&str, String> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("it is larger than {} MiB", limits::FILE_BYTES >> 20));
    }
    let advice =
        "in Unity's editor settings, set Asset Serialization to Force Text, and save it again";
    let text = str::from_utf8(bytes).map_err(|error| {
        format!("it is not UTF-8 text (at byte {}); {advice}", error.valid_up_to())
    })?;
    if text.starts_with("version https://git-lfs") {
        Err("it is a Git LFS pointer; fetch the file with `git lfs pull`".into())
    } else if let Some(at) = text.find("\n<<<<<<< ") {
        Err(format!("it has a merge conflict at line {}", text[..=at].lines().count() + 1))
    } else if yaml::documents(text).next().is_none() {
        Err(format!("it is not Unity YAML, as no line begins with `--- !u!`; {advice}"))
    } else {
        Ok(text)
    }
}

fn scan(text: &str, stem: &str, names: &FieldNames) -> Result<Contents, String> {
    let holds = |document: &Document, key| {
        document.class() == "MonoBehaviour" && document.body.contains(key)
    };
    let sources: Vec<Document> = yaml::documents(text)
        .filter(|it| holds(it, " mBehaviorSource:") || holds(it, " mVariableData:"))
        .take(limits::TREES + 1)
        .collect();
    if sources.len() > limits::TREES {
        return Err(format!("it holds more than {} trees", limits::TREES));
    }
    let mut contents = Contents::default();
    let (mut owners, mut skipped) = (Vec::new(), Vec::new());
    for document in &sources {
        let read = document.parse().and_then(|yaml| {
            let object = yaml.get("MonoBehaviour");
            if let Some(data) = object.find("mVariableData") {
                contents.globals.extend(task_data(data, names)?.variables);
            } else if let Some(source) = object.find("mBehaviorSource") {
                match behavior(object, task_data(source.get("mTaskData"), names)?) {
                    Ok(behavior) => {
                        contents.behaviors.push(behavior);
                        owners.push(object.get("m_GameObject").get("fileID").text().to_owned());
                    }
                    Err(why) => {
                        skipped.push(format!("the behavior at line {} {why}", document.line))
                    }
                }
            }
            Ok(())
        });
        if let Err(error) = read {
            contents.errors.push(format!("in the object at line {}: {error}", document.line));
        }
    }
    if yaml::documents(text).any(|it| holds(&it, " m_TaskData:")) {
        contents.errors.push(PRO.into());
    }
    let overrides_tree = text.contains("propertyPath: mBehaviorSource");
    let has_instance = yaml::documents(text).any(|it| it.class() == "PrefabInstance");
    if overrides_tree || (has_instance && sources.is_empty()) {
        skipped.push(VARIANT.into());
    }
    match &mut contents.behaviors[..] {
        [] if contents.errors.is_empty() && contents.globals.is_empty() => {
            skipped.truncate(3);
            if skipped.is_empty() {
                skipped.push("no object in it has an `mBehaviorSource`".into());
            }
            return Err(format!("no tree: {}", skipped.join("; ")));
        }
        [] => {}
        [first, ..] => {
            first.notes.extend(skipped.iter().map(|why| format!("Not imported: {why}.")))
        }
    }
    check_references(&contents.behaviors)?;
    name_trees(&mut contents.behaviors, &owners, text, stem);
    Ok(contents)
}

/// A reference takes two bytes to save, and may become a node with many arguments.
fn check_references(behaviors: &[Behavior]) -> Result<(), String> {
    let mut total = 0;
    for task in behaviors.iter().flat_map(Behavior::tasks).flat_map(Task::with_inner) {
        let count = |field| task.literals(field).len();
        total += count("externalBehaviors") + count("interruptTasks") + count("linkedTaskGuards");
        if count("externalBehaviors") > limits::TREES_OF_A_TASK {
            return Err(format!("a task refers to more than {} trees", limits::TREES_OF_A_TASK));
        } else if total > limits::REFERENCES {
            return Err(format!("it has more than {} references", limits::REFERENCES));
        }
    }
    Ok(())
}

/// A lone tree takes its file's name. Several take the names of their game objects and their own.
fn name_trees(behaviors: &mut [Behavior], owners: &[String], text: &str, stem: &str) {
    if let [only] = behaviors {
        only.name = stem.to_owned();
        return;
    }
    let mut names: HashMap<&str, Option<String>> = owners.iter().map(|id| (&**id, None)).collect();
    for document in yaml::documents(text).filter(|it| it.class() == "GameObject") {
        if let Some(name) = names.get_mut(document.id) {
            let yaml = document.parse().ok();
            *name = yaml.map(|yaml| excerpt(yaml.get("GameObject").get("m_Name").text()));
        }
    }
    for (behavior, id) in behaviors.iter_mut().zip(owners) {
        let owner = names[&**id].as_deref().unwrap_or(stem);
        behavior.name = match &*behavior.name {
            own if own == "Behavior" || own == owner => owner.to_owned(),
            own => format!("{owner} {own}"),
        };
    }
}

/// The tree of a component or an asset, or why it has none.
fn behavior(object: &Yaml, data: TaskData) -> Result<Behavior, String> {
    let TaskData { root, mut detached, variables, mut notes } = data;
    let external = excerpt(object.get("externalBehavior").get("guid").text());
    let root = match root {
        Some(root) => root,
        None if !detached.is_empty() => {
            notes.push(
                "Nothing was joined to the entry task, so the first branch is the root.".into(),
            );
            detached.remove(0)
        }
        None if external.is_empty() => return Err("has no tasks".into()),
        None => {
            return Err(format!(
                "has only variables, and runs the external tree with the GUID {external}; \
                 import that asset"
            ));
        }
    };
    if !external.is_empty() {
        notes.push(format!("The component ran the external tree {external}, not these tasks."));
    }
    let is_on = |key| object.get(key).text() == "1";
    if is_on("resetValuesOnRestart") {
        notes.push("Reset Values On Restart was on. Here variables outlast a restart.".into());
    }
    let source = object.get("mBehaviorSource");
    Ok(Behavior {
        name: source.get("behaviorName").text().to_owned(),
        description: source.get("behaviorDescription").text().to_owned(),
        restarts: is_on("restartWhenComplete"),
        root,
        detached,
        variables,
        notes,
    })
}

fn task_data(data: &Yaml, names: &FieldNames) -> Result<TaskData, String> {
    let Some(json) = data.find("JSONSerialization") else {
        return Err("the task data is damaged or cut short: it has no `JSONSerialization`".into());
    };
    let object = |entry: &Yaml| {
        let guid = excerpt(entry.get("guid").text());
        (entry.get("fileID").text() != "0").then(|| Rc::new(UnityObject { guid }))
    };
    let objects = data.get("fieldSerializationData").get("unityObjects");
    let objects = Objects(objects.items().iter().map(object).collect());
    match json.text().trim() {
        "" => binary::read(data, &objects, names),
        json => json::read(json, &objects),
    }
}

fn too_deep() -> String {
    format!("its tasks are nested more than {} deep", limits::DEPTH)
}

fn too_many_tasks() -> String {
    format!("it has more than {} tasks", limits::TASKS)
}
