//! All that the page draws of one file. It comes from the syntax tree, so errors hide nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use spinney_lang::edit::{
    self, DeclarationKind, Definition, Entry, Group, Layout, SlotKind, Vocabulary,
};
use spinney_lang::index::Usage;
use spinney_lang::ir::{Module, NodeKind, Scalar, Type};
use spinney_lang::project::{Problem, Project};
use spinney_lang::syntax::Node;
use spinney_lang::{Checked, Span};

use super::across::{Imported, Places, SourceProblem};
use super::buffer::{Buffer, OnDisk};
use super::folder::Folder;
use super::page_text::PageText;
use crate::debug::KindView;

/// A range is two offsets in `text`, in UTF-16 units.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "EditedFile"))]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub file: String,
    pub revision: u32,
    pub stamp: String,
    /// With LF line ends, whatever the file has.
    pub text: String,
    pub unsaved: bool,
    /// Whether the disk has no file of its name.
    pub is_missing: bool,
    /// All the folder's.
    pub unsaved_files: Vec<String>,
    /// Why unsaved edits are not safe.
    pub warning: Option<String>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub conflict: Option<Conflict>,
    /// Each tree, then its nodes in written order. Edits name a node by its index here.
    pub nodes: Vec<WrittenNode>,
    /// All the folder's, this file's first.
    pub problems: Vec<SourceProblem>,
    pub palette: Vec<PaletteItem>,
    pub declarations: Vec<Declared>,
    pub imported: Vec<Imported>,
    /// The file-level variables and settings, with those of imports.
    pub variables: Vec<String>,
    /// Those that a list can hold: the language's, then the enums.
    pub types: Vec<KnownType>,
    #[cfg_attr(test, ts(type = "Array<[number, number, string]>"))]
    pub highlights: Vec<(u32, u32, String)>,
}

/// The file on disk is no longer what was loaded.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Conflict {
    pub message: String,
    /// What is there now, if it can be loaded.
    pub theirs: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WrittenNode {
    pub parent: Option<usize>,
    pub kind: KindView,
    pub name: String,
    pub label: Option<String>,
    /// Its arguments but `abort`, on one line.
    pub args: String,
    pub disabled: bool,
    /// Whether some composite observes it. Unknown, and so false, while the file has an error.
    pub observed: bool,
    pub head: [u32; 2],
    /// All of it, with its comments.
    pub extent: [u32; 2],
    /// What those comments say.
    pub note: String,
    pub fields: Vec<NodeField>,
    pub curves: Vec<NodeCurve>,
}

/// A call of `curve` among a node's arguments.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NodeCurve {
    /// The text of its `x`.
    pub input: String,
    pub points: Vec<[f32; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NodeField {
    pub name: String,
    pub kind: SlotKind,
    pub ty: Option<String>,
    pub required: bool,
    pub default: Option<String>,
    /// Empty if it is left out.
    pub value: String,
    /// What it can be set to from a list.
    pub choices: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PaletteItem {
    pub name: String,
    pub group: Group,
    pub doc: String,
    /// The text of a new node.
    pub template: String,
    /// The file that defines it, if it is a tree.
    pub file: Option<String>,
    /// Its tree's index in `nodes`, if it is a `node` parameter.
    pub owner: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Declared {
    pub kind: DeclarationKind,
    pub name: String,
    /// Its text, without a body.
    pub head: String,
    /// Where its name begins, unless that is a string.
    pub at: Option<u32>,
    /// For a tree and its variables, the tree's index in `nodes`.
    pub tree: Option<usize>,
    pub variable: Option<DeclaredVariable>,
    /// An enum's.
    pub values: Vec<EnumValue>,
    /// How many `slots` declares.
    pub size: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EnumValue {
    pub name: String,
    /// Where that begins.
    pub at: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KnownType {
    pub name: String,
    /// As it is written.
    pub default: String,
}

/// A part that is not written is empty.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeclaredVariable {
    /// What it begins with.
    #[cfg_attr(test, ts(type = r#""var" | "shared var" | "group var" | "setting""#))]
    pub words: &'static str,
    pub ty: String,
    pub value: String,
    /// What its value can be set to from a list.
    pub choices: Vec<String>,
}

/// The page's word for a variant of a plain enum of the language or the engine.
pub fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

impl Document {
    /// Its stamp, and how the other files stand, are for the workspace to fill in.
    pub fn new(
        name: &str,
        buffer: Buffer<'_>,
        project: &Project<Folder>,
        problems: &[Problem],
    ) -> Self {
        let (checked, mut places) = (&project.resolve(name), Places::new(project));
        let (text, files, file) = (buffer.text(), &checked.module.files, &checked.parsed[0]);
        let source = NodeDescriber {
            checked,
            text,
            observed: checked.sound().map(observed).unwrap_or_default(),
            page: PageText::new(text),
            layout: Layout::new(text, file),
            vocabulary: Vocabulary::new(checked),
        };
        let entries = edit::outline(file);
        let NodeDescriber { page, vocabulary, .. } = &source;
        let highlights = edit::highlight(text).into_iter().map(|(span, color)| {
            let [from, to] = page.range(span);
            (from, to, word(color))
        });
        let item = |definition: &Definition, owner| PaletteItem {
            name: definition.name.clone(),
            group: definition.group,
            doc: definition.doc.clone(),
            template: vocabulary.template(definition),
            file: definition
                .is_tree
                .then(|| definition.import.map_or(name, |at| &files[at].path).into()),
            owner,
        };
        let mut palette = Vec::new();
        for (at, tree) in entries.iter().enumerate().filter(|it| it.1.node.is_none()) {
            palette.extend(
                vocabulary.within(tree.name()).branches().iter().map(|it| item(it, Some(at))),
            );
        }
        palette.extend(vocabulary.definitions().iter().map(|it| item(it, None)));
        let enums = checked.module.enums.iter().map(|it| Scalar::Enum(it.ty));
        let (own, others): (Vec<_>, Vec<_>) = problems.iter().partition(|it| it.place.path == name);
        let problems = own.into_iter().chain(others).map(|problem| {
            let at = problem.place.range.start as u32;
            let holds = |entry: &Entry<'_>| (entry.span.start..=entry.span.end).contains(&at);
            places.problem(
                problem,
                entries.iter().rposition(holds).filter(|_| problem.place.path == name),
            )
        });
        let problems = problems.collect();
        let declarations = edit::declarations(file).into_iter().map(|declared| {
            let name =
                checked.index.within(declared.head).iter().find(|it| it.usage == Usage::Defines);
            source.declared(&declared, name.map(|name| name.span))
        });
        Self {
            file: name.to_owned(),
            revision: buffer.revision(),
            stamp: String::new(),
            unsaved: buffer.is_unsaved(),
            is_missing: buffer.is_missing(),
            unsaved_files: Vec::new(),
            warning: None,
            can_undo: false,
            can_redo: false,
            conflict: buffer.conflict().map(|found| Conflict::new(name, found)),
            nodes: (0..entries.len()).map(|index| source.node(&entries, index)).collect(),
            problems,
            palette,
            declarations: declarations.collect(),
            imported: places.imported(checked),
            variables: vocabulary.variables().iter().map(|it| it.name.clone()).collect(),
            types: Scalar::ALL
                .into_iter()
                .chain(enums)
                .map(|it| KnownType {
                    name: it.name().to_owned(),
                    default: edit::default_of(Type::One(it)),
                })
                .collect(),
            highlights: highlights.collect(),
            text: source.page.shown,
        }
    }
}

impl Conflict {
    fn new(name: &str, found: &OnDisk) -> Self {
        let (what, theirs) = match found {
            OnDisk::Text(text) => (
                "changed on disk, and you have unsaved edits".into(),
                Some(PageText::new(text).shown),
            ),
            OnDisk::Missing => ("was deleted from the disk".into(), None),
            OnDisk::Unreadable(cause) => {
                let warning = "Saving yours replaces it for good";
                (format!("changed on disk, and cannot be read: {cause}. {warning}"), None)
            }
        };
        Self { message: format!("{name} {what}."), theirs }
    }
}

/// The heads of the nodes that some composite observes, in any of the first file's trees.
fn observed(module: &Arc<Module>) -> BTreeSet<Span> {
    let (mut heads, mut reached) = (BTreeSet::new(), BTreeSet::new());
    for (id, definition) in module.trees.iter().enumerate() {
        if definition.span.file != 0 || reached.contains(&id) {
            continue;
        }
        let Ok(expanded) = &module.expand(id) else { continue };
        let nodes = &expanded.nodes;
        let observed = (0..nodes.len()).filter(|&node| expanded.is_ever_observed(node));
        heads.extend(observed.map(|node| nodes[node].span));
        reached.extend(nodes.iter().filter_map(|node| match node.kind {
            NodeKind::Subtree(used) => Some(used),
            _ => None,
        }));
    }
    heads
}

struct NodeDescriber<'a> {
    checked: &'a Checked,
    text: &'a str,
    observed: BTreeSet<Span>,
    page: PageText<'a>,
    layout: Layout<'a>,
    vocabulary: Vocabulary,
}

impl NodeDescriber<'_> {
    fn slice(&self, span: impl Into<Option<Span>>) -> String {
        span.into().map_or(String::new(), |span| self.text[span.range()].replace('\r', ""))
    }

    fn node(&self, entries: &[Entry<'_>], index: usize) -> WrittenNode {
        let entry = &entries[index];
        let vocabulary = &self.vocabulary.within(&entry.tree.name.text);
        let fields = entry.node.map_or(Vec::new(), |node| edit::fields(node, vocabulary));
        let curves =
            entry.node.into_iter().flat_map(|node| edit::curves(node, &self.checked.index));
        let builtin = vocabulary.get(entry.name()).and_then(|it| it.builtin);
        let extent = self.layout.extent(entry.span);
        let field = |field: &edit::Field| NodeField {
            name: field.slot.name.clone(),
            kind: field.slot.kind,
            ty: field.slot.ty.map(|ty| ty.to_string()),
            required: field.slot.required,
            default: field.slot.default.clone(),
            value: self.slice(field.value),
            choices: edit::choices(self.checked, vocabulary, entries, index, field),
        };
        WrittenNode {
            parent: entry.parent,
            kind: entry.node.map_or(KindView::Start, |node| kind(node, vocabulary)),
            name: entry.name().to_owned(),
            label: entry.node.and_then(|node| Some(node.label.as_ref()?.value.clone())),
            args: entry
                .node
                .map_or(String::new(), |node| edit::shown_args(self.text, node, builtin)),
            disabled: entry.node.is_some_and(|node| node.disabled.is_some()),
            observed: entry.node.is_some_and(|node| self.observed.contains(&node.head)),
            head: self.page.range(entry.node.map_or(entry.tree.name.span, |node| node.head)),
            extent: [self.page.offset(extent.start), self.page.offset(extent.end)],
            note: self.layout.note(entry.span),
            fields: fields.iter().map(field).collect(),
            curves: curves
                .map(|it| NodeCurve { input: self.slice(it.input), points: it.points })
                .collect(),
        }
    }

    fn type_named(&self, name: Span) -> Option<Type> {
        edit::type_of(self.checked, self.checked.index.within(name).first()?.symbol)
    }

    fn declared(&self, declaration: &edit::Declaration<'_>, name: Option<Span>) -> Declared {
        let values = declaration.values.iter().map(|it| EnumValue {
            name: it.text.clone(),
            at: self.page.offset(it.span.start as usize),
        });
        Declared {
            values: values.collect(),
            size: declaration.size,
            at: name.map(|name| self.page.offset(name.start as usize)),
            kind: declaration.kind,
            name: declaration.name.to_owned(),
            head: self.slice(declaration.head),
            tree: declaration.tree,
            variable: declaration.var.map(|var| DeclaredVariable {
                words: var.kind.words(),
                choices: self.type_named(var.name.span).map_or(Vec::new(), edit::values_of),
                ty: self.slice(var.ty.as_ref().map(|ty| ty.span)),
                value: self.slice(var.value.as_ref().map(|value| value.span)),
            }),
        }
    }
}

fn kind(node: &Node, vocabulary: &Vocabulary) -> KindView {
    match vocabulary.get(&node.name.text).map(|found| (found.group, found.builtin)) {
        Some((_, Some(builtin))) => builtin.category().into(),
        Some((Group::Composite, _)) => KindView::Composite,
        Some((Group::Decorator, _)) => KindView::Decorator,
        Some((Group::Condition, _)) => KindView::Condition,
        Some((Group::Action, _)) => KindView::Action,
        Some((Group::Subtree, _)) => KindView::Subtree,
        None => KindView::Unknown,
    }
}
