//! Lists, adds, rewrites and removes what a file declares.

use super::draft::{Draft, Parsed};
use super::layout::reindent;
use super::{Refusal, outline, refuse};

use crate::Span;
use crate::source::BOM;
use crate::syntax::{File, Item, ItemKind, Name, TaskKind, Var};

/// What a [`Declaration`] is, in the order that a new file gets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum DeclarationKind {
    Import,
    Enum,
    Variable,
    Timer,
    Slots,
    Event,
    Query,
    Condition,
    Action,
    Tree,
    Test,
    Rule,
}

/// An item of a file, or a variable of one of its trees.
#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    /// What it is.
    pub kind: DeclarationKind,
    /// Its name, or an import's path.
    pub name: &'a str,
    /// What [`Edit::Redeclare`](super::Edit::Redeclare) rewrites: all of it but a tree's or a test's body.
    pub head: Span,
    /// All of it.
    pub span: Span,
    /// The variable that it is.
    pub var: Option<&'a Var>,
    /// An enum's values.
    pub values: &'a [Name],
    /// How many `slots` declares.
    pub size: Option<u64>,
    /// For a tree and its variables, the tree's index in the outline.
    pub tree: Option<usize>,
}

/// All that a file declares, in written order.
pub fn declarations(file: &File) -> Vec<Declaration<'_>> {
    let entries = outline(file);
    let mut trees = (0..entries.len()).filter(|&index| entries[index].node.is_none());
    let mut all = Vec::new();
    for item in &file.items {
        let Some(declaration) = declaration(item) else { continue };
        let ItemKind::Tree(tree) = &item.kind else {
            all.push(declaration);
            continue;
        };
        let index = trees.next();
        all.push(Declaration { tree: index, ..declaration });
        all.extend(tree.vars.iter().map(|var| variable(var, index)));
    }
    all
}

fn variable(var: &Var, tree: Option<usize>) -> Declaration<'_> {
    let (kind, name, span) = (DeclarationKind::Variable, &var.name.text, var.span);
    Declaration { kind, name, head: span, span, var: Some(var), values: &[], size: None, tree }
}

pub(super) fn declaration(item: &Item) -> Option<Declaration<'_>> {
    let (kind, name, last) = match &item.kind {
        ItemKind::Broken(_) => return None,
        ItemKind::Enum(it) => (DeclarationKind::Enum, &it.name.text, item.span),
        ItemKind::Timer(name) => (DeclarationKind::Timer, &name.text, item.span),
        ItemKind::Slots(name, ..) => (DeclarationKind::Slots, &name.text, item.span),
        ItemKind::Var(var) => return Some(variable(var, None)),
        ItemKind::Import(path) => (DeclarationKind::Import, &path.value, item.span),
        ItemKind::Event(event) => (DeclarationKind::Event, &event.name.text, item.span),
        ItemKind::Task(task) => {
            let kind = match task.kind {
                TaskKind::Action => DeclarationKind::Action,
                TaskKind::Condition => DeclarationKind::Condition,
                TaskKind::Query(_) => DeclarationKind::Query,
            };
            (kind, &task.name.text, item.span)
        }
        ItemKind::Tree(tree) => {
            let last = tree.params.as_ref().map_or(tree.name.span, |params| params.span);
            (DeclarationKind::Tree, &tree.name.text, last)
        }
        ItemKind::Test(test) => {
            let last = test.on.as_ref().map_or(test.name.span, |tree| tree.span);
            let kind = if test.is_rule { DeclarationKind::Rule } else { DeclarationKind::Test };
            (kind, &test.name.value, last)
        }
    };
    Some(Declaration {
        kind,
        name,
        head: item.span.to(last),
        span: item.span,
        var: None,
        values: if let ItemKind::Enum(it) = &item.kind { &it.values.items } else { &[] },
        size: if let ItemKind::Slots(_, size, _) = item.kind { Some(size) } else { None },
        tree: None,
    })
}

impl DeclarationKind {
    /// Whether the two are one kind, or are tasks and trees, which share their names.
    fn is_like(self, other: Self) -> bool {
        let is_called = |kind| (Self::Query..=Self::Tree).contains(&kind);
        self == other || is_called(self) && is_called(other)
    }
}

/// The one item that is all of `probe`.
fn sole_item(probe: &Parsed) -> Result<Declaration<'_>, Refusal> {
    match probe.file.items.first().and_then(declaration) {
        Some(found) if found.span.range() == (0..probe.text.len()) => Ok(found),
        _ => refuse("write one declaration, with nothing before or after it"),
    }
}

impl Draft {
    /// Gives the entry of a new tree.
    pub(super) fn declare(
        &mut self,
        text: &str,
        tree: Option<usize>,
    ) -> Result<Option<usize>, Refusal> {
        let probe = Parsed::new(reindent_levels(&self.with_line_ends(text.trim()), &self.unit))?;
        let new = sole_item(&probe)?;
        self.check_free(&new)?;
        if let Some(tree) = tree {
            if new.var.is_none() {
                return refuse("only a variable can be declared in a tree");
            }
            return self.add_tree_variable(tree, &probe.text).map(|()| None);
        }
        self.add_item(&probe.text)?;
        let last_tree = self.now().outline().iter().rposition(|entry| entry.node.is_none());
        Ok(last_tree.filter(|_| new.kind == DeclarationKind::Tree))
    }

    /// Refuses an import or a test that the file has. Other names are the checker's to judge, which
    /// the [project](crate::project::Project::edit) asks.
    fn check_free(&self, new: &Declaration<'_>) -> Result<(), Refusal> {
        let is_text = matches!(
            new.kind,
            DeclarationKind::Import | DeclarationKind::Test | DeclarationKind::Rule
        );
        let clashes =
            |other: &Declaration<'_>| is_text && (other.kind, other.name) == (new.kind, new.name);
        if declarations(&self.now().file).iter().any(clashes) {
            return refuse(format!("the name `{}` is taken", new.name));
        }
        Ok(())
    }

    fn add_tree_variable(&mut self, index: usize, text: &str) -> Result<(), Refusal> {
        if self.now().outline().get(index).is_none_or(|entry| entry.node.is_some()) {
            return refuse("that tree is no longer there");
        }
        self.unfold(index)?;
        let now = self.now();
        let (layout, tree) = (now.layout(), now.outline()[index].tree);
        let (at, indent) = match tree.body.items.first() {
            Some(root) => (layout.extent(root.span).start, layout.indent(root.span.start as usize)),
            None => (tree.body.span.end as usize - 1, self.unit.as_str()),
        };
        let part = match tree.vars.last() {
            Some(last) => {
                let at = layout.line_finish(layout.extent(last.span).end);
                (at..at, [self.line_end, indent, text].concat())
            }
            None => {
                let at = layout.line_start(at);
                (at..at, [indent, text, self.line_end].concat())
            }
        };
        self.splice(vec![part])
    }

    /// Writes an item after the last of its kind, or else before the first of a later kind.
    pub(super) fn add_item(&mut self, text: &str) -> Result<(), Refusal> {
        let (now, line_end) = (self.now(), self.line_end);
        let layout = now.layout();
        let kind = sole_item(&Parsed::new(text.to_owned())?)?.kind;
        let items: Vec<_> = now.file.items.iter().filter_map(declaration).collect();
        let blank = line_end.repeat(2);
        let (at, text) = match items.iter().rfind(|item| item.kind == kind) {
            Some(last) => {
                let end = layout.finishes_line(last.span.end as usize);
                let gap = if kind < DeclarationKind::Tree { line_end } else { &blank };
                (end.map(|end| layout.line_finish(end)), [gap, text].concat())
            }
            None => {
                let next = items.iter().find(|item| item.kind > kind).map(|item| item.span);
                let next = next.filter(|span| layout.begins_line(span.start as usize));
                let start = next.map(|span| layout.line_start(layout.extent(span).start));
                (start, [text, &blank].concat())
            }
        };
        if let Some(at) = at {
            return self.splice(vec![(at..at, text)]);
        }
        let written = now.text.trim_start_matches(BOM);
        let ends = written[written.trim_end().len()..].matches('\n').count();
        let gap = line_end.repeat(if written.is_empty() { 0 } else { 2 - ends.min(2) });
        let end = now.text.len();
        self.splice(vec![(end..end, [&gap, text.trim(), line_end].concat())])
    }

    pub(super) fn redeclare(&mut self, index: usize, text: &str) -> Result<(), Refusal> {
        let now = self.now();
        let old = nth(&now, index)?;
        let text = self.with_line_ends(text.trim());
        let body = if old.head == old.span { "" } else { " {}" };
        let probe = Parsed::new(format!("{text}{body}"))?;
        let new = sole_item(&probe)?;
        if !new.kind.is_like(old.kind) || new.head.range().len() != text.len() {
            return refuse(format!("`{}` cannot become another kind of thing", old.name));
        }
        if new.name != old.name {
            self.check_free(&new)?;
        }
        self.rewrite(old.span, vec![(old.head.range(), text)])
    }

    pub(super) fn undeclare(&mut self, index: usize) -> Result<(), Refusal> {
        let now = self.now();
        let mut range = now.layout().removal(nth(&now, index)?.span.range());
        // Of the empty lines on both sides, one is enough.
        let blank = self.line_end.repeat(2);
        let rest = &now.text[range.end..];
        if now.text[..range.start].ends_with(&blank)
            && (rest.is_empty() || rest.starts_with(self.line_end))
        {
            range.start -= self.line_end.len();
        }
        self.splice(vec![(range, String::new())])
    }
}

fn nth(parsed: &Parsed, index: usize) -> Result<Declaration<'_>, Refusal> {
    let found = declarations(&parsed.file).into_iter().nth(index);
    found.map_or_else(|| refuse("that declaration is no longer there"), Ok)
}

/// Gives the lines in the braces of a new item, which have one level at most, the file's own unit.
fn reindent_levels(text: &str, unit: &str) -> String {
    match text.strip_suffix("\n}") {
        Some(open) => reindent(open, "    ", unit) + "\n}",
        None => text.to_owned(),
    }
}
