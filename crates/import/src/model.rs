//! A Behavior Designer tree as it was saved, the same from the JSON and the binary form.

use crate::csharp::{TASKS, short_type};
use crate::value::Literal;

/// A tree, and the file that it is in.
pub struct TreeFile {
    pub path: String,
    pub guid: Option<String>,
    pub behavior: Behavior,
}

impl TreeFile {
    /// Whether its path ends with `name`.
    pub fn is_file(&self, name: &str) -> bool {
        std::path::Path::new(&self.path).ends_with(name)
    }
}

/// One `mBehaviorSource`.
#[derive(Debug)]
pub struct Behavior {
    pub name: String,
    pub description: String,
    /// The component's `restartWhenComplete`.
    pub restarts: bool,
    /// The GUID of the external tree that the component runs in place of any tasks of its own.
    pub external: Option<String>,
    /// There is one, unless `external` is.
    pub root: Option<Task>,
    pub detached: Vec<Task>,
    pub variables: Vec<Operand>,
    /// What the reader has to say about the tree as a whole.
    pub notes: Vec<String>,
}

impl Behavior {
    /// Every task: those under the root, then the detached ones.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.root.iter().chain(&self.detached).flat_map(Task::descendants)
    }

    /// The GUIDs of the other trees that it runs.
    pub fn guids(&self) -> impl Iterator<Item = &str> {
        self.external.as_deref().into_iter().chain(self.tasks().flat_map(Task::guids).flatten())
    }
}

#[derive(Debug, Default)]
pub struct Task {
    /// The C# name, with its namespace if it has one.
    pub type_name: String,
    pub name: String,
    pub id: i32,
    pub comment: String,
    pub disabled: bool,
    /// Whether Instant is off, so that the next task starts a tick later.
    pub takes_a_tick: bool,
    pub fields: Vec<Field>,
    pub children: Vec<Task>,
}

#[derive(Debug)]
pub struct Field {
    /// For a field whose name is lost, `field_` and its key. For one within the game's own class
    /// or struct, `outer.inner`.
    pub name: String,
    pub name_is_lost: bool,
    pub value: Value,
}

impl Field {
    /// One of which only the hash is known.
    pub fn unnamed(key: u32, value: Value) -> Self {
        Self { name: format!("field_{key:08x}"), name_is_lost: true, value }
    }
}

#[derive(Debug)]
pub enum Value {
    Operand(Operand),
    /// An array of shared fields or of tasks. One of plain values is a [`Literal`].
    Array(Vec<Value>),
    Task(Box<Task>),
    /// A value that a reference gives to the variable of this name in the tree referred to.
    Named(String, Operand),
}

/// A variable, or a field that is a literal or is bound to a variable.
#[derive(Clone, Debug)]
pub struct Operand {
    /// Under a binding, a copy of the variable's value that may be stale.
    pub literal: Literal,
    pub variable: Option<String>,
    /// Whether its class is a shared one, so that it could be bound.
    pub is_shared: bool,
    pub global: bool,
    /// Whether it is set to "(None)": meant for a variable, but given none.
    pub unset: bool,
    pub tooltip: String,
    /// The C# property that a variable mirrors, or empty.
    pub property: String,
}

impl From<Literal> for Operand {
    fn from(literal: Literal) -> Self {
        let (tooltip, property) = Default::default();
        Self {
            literal,
            variable: None,
            is_shared: false,
            global: false,
            unset: false,
            tooltip,
            property,
        }
    }
}

impl Operand {
    /// Applies the saved `Name`, `IsShared` and `IsGlobal`.
    pub fn bound(mut self, name: &str, shared: bool, global: bool) -> Self {
        self.variable = (shared && !name.is_empty()).then(|| name.to_owned());
        self.unset = shared && name.is_empty();
        self.is_shared = true;
        self.global = global;
        self
    }

    /// The value, unless a variable gives it.
    pub fn constant(&self) -> Option<&Literal> {
        self.variable.is_none().then_some(&self.literal)
    }
}

impl Task {
    pub fn short_type(&self) -> &str {
        short_type(&self.type_name)
    }

    /// The group and name of a task in Behavior Designer's own namespace, such as
    /// `("Vector3", "Distance")` or `("", "Wait")`.
    pub fn builtin(&self) -> Option<(&str, &str)> {
        let path = self.type_name.strip_prefix(TASKS)?;
        let path = path.split(',').next().unwrap_or(path);
        // The namespace `Basic` of early versions is `Unity` in later ones.
        match path.strip_prefix("Unity.").or_else(|| path.strip_prefix("Basic.")) {
            Some(path) => path.strip_prefix("Unity").unwrap_or(path).rsplit_once('.'),
            None => (!path.contains('.')).then_some(("", path)),
        }
    }

    /// Whether it is the built-in task of this name that is in no group.
    pub fn is(&self, name: &str) -> bool {
        self.builtin() == Some(("", name))
    }

    /// Its name, unless that is the one that the editor gives to every task of its type.
    pub fn label(&self) -> Option<&str> {
        let name = self.name.trim();
        let is_default = name.chars().filter(|&c| c != ' ').eq(self.short_type().chars());
        (!name.is_empty() && !is_default).then_some(name)
    }

    /// Its label, or else its type.
    pub fn title(&self) -> &str {
        self.label().unwrap_or(self.short_type())
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.value)
    }

    pub fn operand(&self, name: &str) -> Option<&Operand> {
        match self.field(name)? {
            Value::Operand(operand) => Some(operand),
            _ => None,
        }
    }

    /// The value of a `bool` field: false if it is absent, `None` if a variable gives it.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let Some(operand) = self.operand(name) else { return Some(false) };
        operand.constant().map(|literal| matches!(literal, Literal::Bool(true)))
    }

    /// The index of an enum field's value, which is saved by name or by number.
    pub fn choice<'a>(
        &self,
        name: &str,
        options: impl IntoIterator<Item = &'a str>,
    ) -> Option<usize> {
        let literal = self.operand(name)?.constant()?;
        options.into_iter().enumerate().position(|(index, option)| match literal {
            Literal::Text(text) => text == option,
            Literal::Int(number) => usize::try_from(*number) == Ok(index),
            _ => false,
        })
    }

    /// The items of an array of plain values.
    pub fn literals(&self, name: &str) -> &[Literal] {
        match self.operand(name).map(|operand| &operand.literal) {
            Some(Literal::List(_, items)) => items,
            _ => &[],
        }
    }

    /// The items of an array of shared fields or tasks, or the one value of another field.
    pub fn values(&self, name: &str) -> &[Value] {
        match self.field(name) {
            Some(Value::Array(items)) => items,
            Some(value) => std::slice::from_ref(value),
            None => &[],
        }
    }

    /// The IDs in an array of references to other tasks.
    pub fn task_ids(&self, name: &str) -> impl Iterator<Item = i32> {
        self.literals(name).iter().filter_map(|item| match item {
            Literal::Int(id) => Some(*id),
            _ => None,
        })
    }

    /// The GUID of each tree that it refers to, or `None` for an empty slot.
    pub fn guids(&self) -> impl Iterator<Item = Option<&str>> {
        self.literals("externalBehaviors").iter().map(|item| match item {
            Literal::Object(guid) => Some(&**guid),
            _ => None,
        })
    }

    /// This task and all beneath it, depth first.
    pub fn descendants(&self) -> impl Iterator<Item = &Task> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let task = stack.pop()?;
            stack.extend(task.children.iter().rev());
            Some(task)
        })
    }

    /// The values of its fields at any depth, with arrays taken apart.
    fn all_values(&self) -> impl Iterator<Item = &Value> {
        let mut stack: Vec<&Value> = self.fields.iter().rev().map(|field| &field.value).collect();
        std::iter::from_fn(move || {
            let value = stack.pop()?;
            match value {
                Value::Array(items) => stack.extend(items),
                Value::Task(task) => stack.extend(task.fields.iter().map(|field| &field.value)),
                Value::Operand(_) | Value::Named(..) => {}
            }
            Some(value)
        })
    }

    /// The operands in its fields, at any depth.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.all_values().filter_map(|value| match value {
            Value::Operand(operand) | Value::Named(_, operand) => Some(operand),
            _ => None,
        })
    }

    /// This task, and those that stand in its fields.
    pub fn with_inner(&self) -> impl Iterator<Item = &Task> {
        std::iter::once(self).chain(self.all_values().filter_map(|value| match value {
            Value::Task(task) => Some(&**task),
            _ => None,
        }))
    }
}
