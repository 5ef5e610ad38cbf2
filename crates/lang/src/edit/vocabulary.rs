//! The nodes that a file can use: the catalogue, and what the file and its imports declare.

use std::collections::HashMap;
use std::rc::Rc;

use super::describe;
use crate::catalogue::{self, Builtin, Category, ParamKind, Presence};
use crate::index::{Symbol, Usage};
use crate::ir::{NodeKind, Param, Scope, TaskKind, TreeDef, Type};
use crate::syntax::Node;
use crate::{Checked, Span};

/// A section of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Group {
    /// `defer` is one, and so is a tree with several `node` parameters.
    Composite,
    /// A tree with one `node` parameter is one.
    Decorator,
    Action,
    Condition,
    /// Any other tree, or a `node` parameter.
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
    /// The module's index of the imported file that declares it.
    pub import: Option<usize>,
    /// Whether it is a tree.
    pub is_tree: bool,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum SlotKind {
    /// An expression.
    Value,
    /// A variable to write.
    Out,
    /// The word after `abort:`.
    Abort,
    /// The name of an event.
    Event,
    /// The name of a timer.
    Timer,
    /// The name of some `slots`.
    Pool,
    /// The label of a node in the same tree.
    Label,
    /// Any number of arguments, with commas between them.
    Several,
}

/// A file-level variable or a setting.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Unless an error hides that.
    pub ty: Option<Type>,
    /// Whether trees only read it.
    pub is_setting: bool,
}

/// What a file can name, or [one of its trees](Self::within).
#[derive(Clone, Debug)]
pub struct Vocabulary {
    words: Rc<Words>,
    tree: Option<Rc<TreeWords>>,
}

#[derive(Debug)]
struct Words {
    definitions: Vec<Definition>,
    by_name: HashMap<String, usize>,
    events: Vec<String>,
    /// For each event.
    fields: Vec<Vec<Slot>>,
    timers: Vec<String>,
    pools: Vec<String>,
    variables: Vec<Variable>,
    /// The first file's, by name.
    trees: HashMap<String, Rc<TreeWords>>,
}

/// What only one tree can name.
#[derive(Debug)]
struct TreeWords {
    branches: Vec<Definition>,
    /// With their quotes.
    labels: Vec<String>,
}

impl Vocabulary {
    /// That of the first file. Any of the files may have errors.
    pub fn new(checked: &Checked) -> Self {
        let Checked { module, index, .. } = checked;
        let definitions = Vec::from_iter(index.nodes().iter().map(|&node| match node {
            NodeKind::Builtin(builtin) => builtin_definition(builtin),
            NodeKind::Task(task) => {
                let task = &module.tasks[task];
                let group =
                    if task.kind == TaskKind::Action { Group::Action } else { Group::Condition };
                declared(checked, task.span, group, &task.params)
            }
            NodeKind::Subtree(tree) => tree_definition(checked, &module.trees[tree]),
            NodeKind::Branch(tree, at) => branch_definition(&module.trees[tree], at),
        }));
        let mut trees = Vec::from_iter(module.trees.iter().map(|tree| TreeWords {
            branches: (0..tree.branches.len()).map(|at| branch_definition(tree, at)).collect(),
            labels: Vec::new(),
        }));
        for it in index.mentions().iter().take_while(|it| it.span.file == 0) {
            if let (Symbol::Label(span), Usage::Defines, Some(tree)) =
                (it.symbol, it.usage, it.tree)
            {
                trees[tree].labels.push(module.files[0].text[span.range()].to_owned());
            }
        }
        let own = module.trees.iter().zip(trees).filter(|(tree, _)| tree.span.file == 0);
        let variables = module.vars.iter().map(|var| Variable {
            name: var.name.clone(),
            ty: index.known(var.span, var.ty),
            is_setting: var.scope == Scope::Setting,
        });
        let words = Words {
            by_name: definitions.iter().map(|it| it.name.clone()).zip(0..).collect(),
            definitions,
            events: module.events.iter().map(|it| it.name.clone()).collect(),
            fields: module.events.iter().map(|it| slots(checked, &it.fields)).collect(),
            timers: module.timers.iter().map(|it| it.name.clone()).collect(),
            pools: module.pools.iter().map(|it| it.name.clone()).collect(),
            variables: variables.collect(),
            trees: own.map(|(tree, words)| (tree.name.clone(), Rc::new(words))).collect(),
        };
        Self { words: Rc::new(words), tree: None }
    }

    /// That inside the file's tree of this name, which has its `node` parameters and its labels too.
    pub fn within(&self, tree: &str) -> Self {
        Self { words: Rc::clone(&self.words), tree: self.words.trees.get(tree).cloned() }
    }

    /// What the file declares and imports, in written order, then the catalogue.
    pub fn definitions(&self) -> &[Definition] {
        &self.words.definitions
    }

    /// The tree's `node` parameters, which hide any of the [definitions](Self::definitions).
    pub fn branches(&self) -> &[Definition] {
        self.tree.as_ref().map_or(&[], |tree| &tree.branches)
    }

    /// The kind of node that is written so.
    pub fn get(&self, name: &str) -> Option<&Definition> {
        let branch = self.branches().iter().find(|it| it.name == name);
        branch.or_else(|| self.words.by_name.get(name).map(|&at| &self.words.definitions[at]))
    }

    /// The section of the palette that has `name`.
    pub fn group(&self, name: &str) -> Option<Group> {
        self.get(name).map(|definition| definition.group)
    }

    pub(super) fn builtin(&self, name: &str) -> Option<Builtin> {
        self.get(name)?.builtin
    }

    /// Whether a node is a decorator with its child that stands only under certain composites, to
    /// tell them about that child, as a `priority` does.
    pub fn heads_branch(&self, node: &Node) -> bool {
        let is_head =
            |it: Builtin| it.category() == Category::Decorator && !it.parents().is_empty();
        self.builtin(&node.name.text).is_some_and(is_head) && node.children().len() == 1
    }

    /// All that a slot can take, if it takes a name or a label, as that is written.
    pub fn names(&self, kind: SlotKind) -> &[String] {
        match kind {
            SlotKind::Event => &self.words.events,
            SlotKind::Timer => &self.words.timers,
            SlotKind::Pool => &self.words.pools,
            SlotKind::Label => self.tree.as_ref().map_or(&[], |tree| &tree.labels),
            SlotKind::Value | SlotKind::Out | SlotKind::Abort | SlotKind::Several => &[],
        }
    }

    pub(super) fn event_fields(&self, event: &str) -> &[Slot] {
        let found = self.words.events.iter().position(|name| name == event);
        found.map_or(&[], |at| &self.words.fields[at])
    }

    /// The file-level variables and settings.
    pub fn variables(&self) -> &[Variable] {
        &self.words.variables
    }
}

/// The task or tree whose name is at `name`.
fn declared(checked: &Checked, name: Span, group: Group, params: &[Param]) -> Definition {
    let index = name.file as usize;
    let text = &checked.module.files[index].text;
    Definition {
        name: text[name.range()].to_owned(),
        group,
        doc: describe::declared(checked, name, None).doc,
        slots: slots(checked, params),
        builtin: None,
        import: (index > 0).then_some(index),
        is_tree: false,
    }
}

fn tree_definition(checked: &Checked, tree: &TreeDef) -> Definition {
    let group = match tree.branches.len() {
        0 => Group::Subtree,
        1 => Group::Decorator,
        _ => Group::Composite,
    };
    let mut definition = declared(checked, tree.span, group, &tree.params);
    if group == Group::Composite {
        let names = Vec::from_iter(tree.branches.iter().map(|it| format!("`{}`", it.name)));
        let doc = format!("{} Its children, in order: {}.", definition.doc, names.join(", "));
        definition.doc = doc.trim_start().to_owned();
    }
    Definition { is_tree: true, ..definition }
}

fn branch_definition(tree: &TreeDef, index: usize) -> Definition {
    Definition {
        name: tree.branches[index].name.clone(),
        group: Group::Subtree,
        doc: format!("Runs the child that a use of `{}` gives for it.", tree.name),
        slots: Vec::new(),
        builtin: None,
        import: None,
        is_tree: false,
    }
}

pub(super) fn slots(Checked { module, index, .. }: &Checked, params: &[Param]) -> Vec<Slot> {
    let written = |span: Span| module.files[span.file as usize].text[span.range()].to_owned();
    let slot = |param: &Param| Slot {
        name: param.name.clone(),
        kind: if param.out { SlotKind::Out } else { SlotKind::Value },
        ty: index.known(param.span, param.ty),
        required: !param.out && param.default.is_none(),
        default: param.default.as_ref().map(|default| written(default.span)),
    };
    params.iter().map(slot).collect()
}

fn builtin_definition(builtin: Builtin) -> Definition {
    let group = match builtin.category() {
        Category::Composite | Category::Cleanup => Group::Composite,
        Category::Decorator => Group::Decorator,
        Category::Condition => Group::Condition,
        Category::Action => Group::Action,
    };
    let slots = builtin.params().iter().map(builtin_slot).collect();
    let (name, doc) = (builtin.name().to_owned(), builtin.doc().to_owned());
    let builtin = Some(builtin);
    Definition { name, group, doc, slots, builtin, import: None, is_tree: false }
}

pub(super) fn builtin_slot(param: &catalogue::Param) -> Slot {
    let (kind, ty) = match param.kind {
        ParamKind::Value(ty) => (SlotKind::Value, Some(ty)),
        ParamKind::Stored | ParamKind::Bound | ParamKind::Items => (SlotKind::Value, None),
        ParamKind::Discrete => (SlotKind::Value, None),
        ParamKind::Timer => (SlotKind::Timer, None),
        ParamKind::Pool => (SlotKind::Pool, None),
        ParamKind::Label => (SlotKind::Label, Some(Type::STRING)),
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
