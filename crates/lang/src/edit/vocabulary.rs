//! The nodes that a file can use: the catalogue, and what the file and its imports declare.

use std::collections::{HashMap, HashSet};

use super::Layout;
use crate::SourceFile;
use crate::catalogue::{self, Builtin, Category, ParamKind, Presence};
use crate::ir::{Scalar, TaskKind, Type};
use crate::syntax::{self, File, ItemKind, List, Param};

/// A section of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Group {
    /// `defer` is one, as it takes any number of children.
    Composite,
    Decorator,
    Action,
    Condition,
    Subtree,
}

impl Group {
    /// Whether nodes of this group have children.
    pub fn has_children(self) -> bool {
        matches!(self, Self::Composite | Self::Decorator)
    }
}

/// A kind of node.
#[derive(Clone, Debug)]
pub struct Definition {
    /// As it is written.
    pub name: String,
    /// Its section of the palette.
    pub group: Group,
    /// From the catalogue, or the comment on its declaration.
    pub doc: String,
    /// Its parameters.
    pub slots: Vec<Slot>,
    /// `None` for what a file declares.
    pub builtin: Option<Builtin>,
    /// The index of the imported file that declares it.
    pub import: Option<usize>,
}

/// A parameter of a node.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Its name.
    pub name: String,
    /// What it takes.
    pub kind: SlotKind,
    /// The type of its value or variable, if that is fixed.
    pub ty: Option<Type>,
    /// Whether leaving it out is an error.
    pub required: bool,
    /// The text of its default.
    pub default: Option<String>,
}

/// What a [`Slot`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// An expression.
    Value,
    /// A variable to write.
    Out,
    /// The word after `abort:`.
    Abort,
    /// The name of an event.
    Event,
    /// Any number of arguments, with commas between them.
    Several,
}

/// What a file can name.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    definitions: Vec<Definition>,
    by_name: HashMap<String, usize>,
    queries: HashSet<String>,
    events: Vec<(String, Vec<Slot>)>,
    /// The file-level variables.
    variables: Vec<(String, Option<Type>)>,
}

impl Vocabulary {
    /// `file` is what `text` parses to. Any of the files may have errors.
    pub fn new(text: &str, file: &File, imported: &[SourceFile]) -> Self {
        let mut vocabulary = Self::default();
        vocabulary.declare(text, file, None);
        for (index, source) in imported.iter().enumerate() {
            vocabulary.declare(&source.text, &syntax::parse(0, &source.text), Some(index));
        }
        for &builtin in Builtin::ALL {
            let group = match builtin.category() {
                Category::Composite | Category::Cleanup => Group::Composite,
                Category::Decorator => Group::Decorator,
                Category::Condition => Group::Condition,
                Category::Action => Group::Action,
            };
            let slots = builtin.params().iter().map(builtin_slot).collect();
            let (name, doc) = (builtin.name().to_owned(), builtin.doc().to_owned());
            vocabulary.add(Definition {
                name,
                group,
                doc,
                slots,
                builtin: Some(builtin),
                import: None,
            });
        }
        vocabulary
    }

    fn declare(&mut self, text: &str, file: &File, import: Option<usize>) {
        for item in &file.items {
            let (name, group, params) = match &item.kind {
                ItemKind::Task(task) => match task.kind {
                    TaskKind::Action => (&task.name, Group::Action, &task.params),
                    TaskKind::Condition => (&task.name, Group::Condition, &task.params),
                    TaskKind::Query(_) => {
                        self.queries.insert(task.name.text.clone());
                        continue;
                    }
                },
                ItemKind::Tree(tree) => (&tree.name, Group::Subtree, &tree.params),
                ItemKind::Event(event) => {
                    self.events.push((event.name.text.clone(), slots(text, &event.fields)));
                    continue;
                }
                ItemKind::Var(var) => {
                    self.variables
                        .push((var.name.text.clone(), super::extract::type_of(text, var)));
                    continue;
                }
                _ => continue,
            };
            let (name, doc) = (name.text.clone(), Layout::new(text, file).note(item.span));
            self.add(Definition {
                name,
                group,
                doc,
                slots: slots(text, params),
                builtin: None,
                import,
            });
        }
    }

    /// The first of a name wins, so a declaration hides a built-in.
    fn add(&mut self, definition: Definition) {
        if !self.by_name.contains_key(&definition.name) {
            self.by_name.insert(definition.name.clone(), self.definitions.len());
            self.definitions.push(definition);
        }
    }

    /// What is declared, in written order, then the catalogue.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The kind of node that is written so.
    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.by_name.get(name).map(|&index| &self.definitions[index])
    }

    /// The section of the palette that has `name`.
    pub fn group(&self, name: &str) -> Option<Group> {
        self.get(name).map(|definition| definition.group)
    }

    pub(super) fn builtin(&self, name: &str) -> Option<Builtin> {
        self.get(name)?.builtin
    }

    /// Whether a file declares a task or a tree of this name.
    pub(super) fn declares(&self, name: &str) -> bool {
        self.queries.contains(name) || self.get(name).is_some_and(|found| found.builtin.is_none())
    }

    /// The names of the events.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        self.events.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn event_fields(&self, event: &str) -> &[Slot] {
        self.events.iter().find(|(name, _)| name == event).map_or(&[], |(_, fields)| fields)
    }

    /// The file-level variables, each with its type unless an error hides that.
    pub fn variables(&self) -> &[(String, Option<Type>)] {
        &self.variables
    }

    /// A new node of this kind, with a value for each argument that it needs.
    pub fn template(&self, definition: &Definition) -> String {
        let name = &definition.name;
        let variable = |wanted: fn(Type) -> bool| {
            let found = self.variables.iter().find(|(_, ty)| ty.is_some_and(wanted));
            found.map_or(("variable", None), |(name, ty)| (name.as_str(), *ty))
        };
        match definition.builtin {
            Some(Builtin::If) => return "if true".to_owned(),
            Some(Builtin::Set) => {
                let (variable, ty) = variable(|_| true);
                return format!("set {variable} = {}", placeholder(ty));
            }
            Some(Builtin::Reset) => return format!("reset {}", variable(|_| true).0),
            Some(Builtin::Randomize) => {
                return format!("{name}({}, 0, 1)", variable(Type::is_number).0);
            }
            Some(Builtin::Chance) => return format!("{name}(0.5)"),
            Some(Builtin::ForEach) => return format!("{name}([1, 2])"),
            Some(Builtin::Log) => return format!("{name}(\"here\")"),
            _ => {}
        }
        let mut args = Vec::new();
        for (index, slot) in definition.slots.iter().enumerate().filter(|(_, slot)| slot.required) {
            let value = match slot.kind {
                SlotKind::Event => self.events().next().unwrap_or("event"),
                _ => placeholder(slot.ty),
            };
            let label =
                if index == args.len() { String::new() } else { format!("{}: ", slot.name) };
            args.push(label + value);
        }
        if args.is_empty() { name.clone() } else { format!("{name}({})", args.join(", ")) }
    }
}

fn placeholder(ty: Option<Type>) -> &'static str {
    match ty {
        Some(Type::One(Scalar::Bool)) => "true",
        Some(Type::One(Scalar::Int | Scalar::Float)) | None => "1",
        Some(Type::One(Scalar::String)) => "\"\"",
        Some(Type::One(Scalar::Vec2)) => "vec2(0, 0)",
        Some(Type::One(Scalar::Vec3)) => "vec3(0, 0, 0)",
        Some(Type::One(Scalar::Entity)) => "none",
        Some(Type::List(_)) => "[]",
    }
}

fn slots(text: &str, params: &Option<List<Param>>) -> Vec<Slot> {
    let slot = |param: &Param| Slot {
        name: param.name.text.clone(),
        kind: if param.out { SlotKind::Out } else { SlotKind::Value },
        ty: Some(param.ty.ty),
        required: !param.out && param.default.is_none(),
        default: param.default.as_ref().map(|default| text[default.span.range()].to_owned()),
    };
    params.iter().flat_map(|params| &params.items).map(slot).collect()
}

fn builtin_slot(param: &catalogue::Param) -> Slot {
    let (kind, ty) = match param.kind {
        ParamKind::Value(ty) => (SlotKind::Value, Some(ty)),
        ParamKind::Stored | ParamKind::Bound | ParamKind::Items => (SlotKind::Value, None),
        ParamKind::Out => (SlotKind::Out, None),
        ParamKind::Abort => (SlotKind::Abort, None),
        ParamKind::Event => (SlotKind::Event, None),
    };
    let default = match param.presence {
        Presence::Bool(value) => Some(value.to_string()),
        Presence::Float(value) => Some(value.to_string()),
        Presence::Required | Presence::Optional => None,
    };
    let required = param.presence == Presence::Required;
    Slot { name: param.name.to_owned(), kind, ty, required, default }
}
