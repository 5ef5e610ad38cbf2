//! Version 1 of the snapshot format: these types, encoded by postcard. Postcard goes by the order
//! of fields and variants, so any change here is a new version, with a migration from this one.
//!
//! Nodes, variables and events are known by their indexes in the tree that [`Source`] expands to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use spinney_lang::{BundledFile, load_bundle};

use super::roster::Roster;
use super::{SnapshotError, damaged};
use crate::task::erased::Remap;
use crate::time::Nanos;
use crate::{AgentId, Entity, LoadError, Tree, Value};

#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pub source: Source,
    /// `None` in a snapshot of one agent.
    pub crowd: Option<CrowdImage>,
    /// The names that [`FieldImage`]s refer to.
    pub field_names: Vec<String>,
    /// A list of [`AgentImage`]s by rising index, which the roster encodes after the fields above.
    #[serde(skip)]
    pub agents: Roster,
}

/// A tree, as text.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Each file's text, and the files that its imports name.
    files: Vec<(String, Vec<u32>)>,
    pub tree: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CrowdImage {
    pub ticks: u64,
    pub seed: u64,
    pub spawns: u64,
    /// That of the latest id, so that an agent who was gone before the save stays gone.
    pub serial: u32,
    pub shared: Vec<Stored>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AgentImage {
    pub id: AgentId,
    pub ended: Option<Ended>,
    pub paused: bool,
    pub clock: Nanos,
    pub random: u64,
    pub interval: u32,
    pub owed: Nanos,
    /// All but the shared ones.
    pub vars: Vec<Stored>,
    /// A flag that is not set is left out, and so is any field of a node that is not running.
    pub fields: Vec<FieldImage>,
    pub events: Vec<EventImage>,
    pub actions: Vec<ActionImage>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Ended {
    Success,
    Failure,
    Stopped,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FieldImage {
    pub node: u32,
    pub name: u8,
    /// Which of the node's fields of that name.
    pub nth: u8,
    pub datum: Datum,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Datum {
    Flag,
    Time(Nanos),
    Value(Stored),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EventImage {
    pub event: u32,
    /// When it expires, if it is delivered and kept; `None` if it is still in the inbox.
    pub kept_until: Option<Nanos>,
    pub fields: Vec<Stored>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ActionImage {
    pub node: u32,
    pub name: String,
    pub version: u32,
    pub bytes: Vec<u8>,
}

/// A [`Value`]. It is not recursive, so that no snapshot can nest deeply enough to fill the stack.
#[derive(Clone, Serialize, Deserialize)]
pub enum Stored {
    One(Item),
    List(Vec<Item>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Item {
    Bool(bool),
    Int(i32),
    Float(f32),
    String(Box<str>),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Entity(Option<u64>),
}

impl Source {
    pub fn of(tree: &Tree) -> Self {
        let files = tree.module().bare_bundle().into_iter().map(|file| (file.text, file.imports));
        Self { files: files.collect(), tree: tree.name().to_owned() }
    }

    pub fn load(&self) -> Result<Tree, SnapshotError> {
        let files = self.files.iter().enumerate().map(|(index, (text, imports))| BundledFile {
            path: format!("{index}.bt"),
            text: text.clone(),
            imports: imports.clone(),
        });
        let module = load_bundle(&files.collect::<Vec<_>>()).map_err(LoadError);
        module.and_then(|module| Tree::named(&Arc::new(module), &self.tree)).map_err(|error| {
            let first = error.problems().into_iter().next().map(|problem| problem.message);
            damaged(format!("its tree doesn't load: {}", first.unwrap_or_default()))
        })
    }
}

impl Stored {
    pub fn of(value: &Value) -> Self {
        match Item::of(value) {
            Some(item) => Self::One(item),
            None => Self::List(value.items().iter().filter_map(Item::of).collect()),
        }
    }

    pub fn value(&self, remap: &mut Remap) -> Value {
        match self {
            Self::One(item) => item.value(remap),
            Self::List(items) => Value::List(items.iter().map(|item| item.value(remap)).collect()),
        }
    }
}

impl Item {
    fn of(value: &Value) -> Option<Self> {
        // Platforms differ in which NaN an operation gives, and no tree can tell them apart.
        let float = |float: f32| if float.is_nan() { f32::NAN } else { float };
        Some(match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(value) => Self::Int(*value),
            Value::Float(value) => Self::Float(float(*value)),
            Value::String(text) => Self::String((**text).into()),
            Value::Vec2(vector) => Self::Vec2(vector.map(float)),
            Value::Vec3(vector) => Self::Vec3(vector.map(float)),
            Value::Entity(entity) => Self::Entity(entity.map(|Entity(handle)| handle)),
            Value::List(_) => return None,
        })
    }

    fn value(&self, remap: &mut Remap) -> Value {
        match self {
            Self::Bool(value) => Value::Bool(*value),
            Self::Int(value) => Value::Int(*value),
            Self::Float(value) => Value::Float(*value),
            Self::String(text) => Value::String((**text).into()),
            Self::Vec2(vector) => Value::Vec2(*vector),
            Self::Vec3(vector) => Value::Vec3(*vector),
            Self::Entity(handle) => Value::Entity(handle.map(Entity).and_then(remap)),
        }
    }
}
