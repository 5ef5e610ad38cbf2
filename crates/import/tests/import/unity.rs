//! Builds Unity files in the JSON form.

use serde_json::json;

pub const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

/// A task, as the entries of its JSON object.
#[derive(Clone)]
pub struct Task(String);

/// A shared field or a variable: the `X` of `SharedX`, and the entries after its `Type`.
#[derive(Clone)]
pub struct Shared(&'static str, String);

/// A task of Behavior Designer's own.
pub fn builtin(name: &str) -> Task {
    game(&format!("BehaviorDesigner.Runtime.Tasks.{name}"))
}

pub fn game(type_name: &str) -> Task {
    Task(format!(r#""Type":{}"#, json!(type_name)))
}

impl Task {
    /// Adds an entry, whose value is JSON.
    pub fn with(self, key: &str, value: impl std::fmt::Display) -> Self {
        Self(format!(r#"{},"{key}":{value}"#, self.0))
    }

    pub fn field(self, name: &str, value: Shared) -> Self {
        self.with(&format!("Shared{}{name}", value.0), value)
    }

    pub fn named(self, name: &str) -> Self {
        self.with("Name", json!(name))
    }

    pub fn abort(self, abort: &str) -> Self {
        self.with("AbortTypeabortType", json!(abort))
    }

    pub fn over(self, children: impl IntoIterator<Item = Task>) -> Self {
        self.with("Children", array(children))
    }
}

impl std::fmt::Display for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{{{}}}", self.0)
    }
}

/// A literal of the type `SharedX`, saved under the key of a .NET type.
pub fn shared(class: &'static str, saved_as: &str, value: impl std::fmt::Display) -> Shared {
    Shared(class, format!(r#","{saved_as}mValue":{value}"#))
}

pub fn float(value: f32) -> Shared {
    shared("Float", "Single", value)
}

pub fn int(value: i32) -> Shared {
    shared("Int", "Int32", value)
}

pub fn boolean(value: bool) -> Shared {
    shared("Bool", "Boolean", value)
}

pub fn string(value: &str) -> Shared {
    shared("String", "String", json!(value))
}

pub fn vector(parts: &str) -> Shared {
    let class = if parts.matches(',').count() == 1 { "Vector2" } else { "Vector3" };
    shared(class, class, json!(parts))
}

pub fn object() -> Shared {
    Shared("GameObject", String::new())
}

impl Shared {
    /// As a variable, or a field bound to one.
    pub fn var(self, name: &str) -> Self {
        Self(self.0, format!(r#","Name":{},"IsShared":true{}"#, json!(name), self.1))
    }

    pub fn with(self, key: &str, value: impl std::fmt::Display) -> Self {
        Self(self.0, format!(r#"{},"{key}":{value}"#, self.1))
    }
}

impl std::fmt::Display for Shared {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, r#"{{"Type":"BehaviorDesigner.Runtime.Shared{}"{}}}"#, self.0, self.1)
    }
}

pub fn array<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

/// One YAML document with a tree. `settings` are lines of the component, and `guids` fill its
/// table of Unity objects.
pub fn document(settings: &str, json: &str, guids: &[&str]) -> String {
    let objects = array(guids.iter().map(|guid| format!("{{fileID: 11400000, guid: {guid}}}")));
    let json = json.replace('\'', "''");
    format!(
        "--- !u!114 &11400000
MonoBehaviour:
  m_Enabled: 1{settings}
  mBehaviorSource:
    behaviorName: Behavior
    behaviorDescription: Guards a door
    mTaskData:
      types: []
      JSONSerialization: '{json}'
      fieldSerializationData:
        unityObjects: {objects}
      Version: 1.7.7
"
    )
}

pub fn tree_json(root: Task, variables: &[Shared]) -> String {
    format!(r#"{{"RootTask":{root},"Variables":{}}}"#, array(variables))
}

pub fn file(json: &str) -> String {
    HEADER.to_owned() + &document("", json, &[])
}

pub fn asset(root: Task, variables: &[Shared]) -> String {
    file(&tree_json(root, variables))
}

pub fn sequence(children: impl IntoIterator<Item = Task>) -> Task {
    builtin("Sequence").over(children)
}

pub fn selector(children: impl IntoIterator<Item = Task>) -> Task {
    builtin("Selector").over(children)
}
