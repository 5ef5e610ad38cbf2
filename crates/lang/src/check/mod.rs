//! Syntax trees to a [`Module`]: names, types, shapes and sizes.
//!
//! A function that gives `None` has reported why, or met something that was reported before, so
//! one mistake makes one error. What an error leaves in doubt is still checked, but
//! [quietly](Checker::quietly), so that its names get into the [`Index`].

mod args;
mod builtins;
mod declare;
mod enums;
mod exprs;
mod functions;
mod labels;
mod mocks;
mod names;
mod nodes;
mod operators;
mod rules;
mod size;
mod steps;
mod switches;
mod types;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::diagnostic::Report;
use crate::index::{Index, Mention, Symbol, Usage};
use crate::ir::{EventId, Module, TreeId, Type};
use crate::syntax::{self, ItemKind};
use crate::{Diagnostic, Diagnostics, Severity, SourceFile, Span};
#[cfg(feature = "tools")]
pub(crate) use args::{event_of, pair};
use labels::WrittenLabel;
use names::{Definition, Variables};

/// All that is known of a file and its imports, which may have any errors.
#[derive(Debug)]
pub struct Checked {
    /// With every definition that could be read. A tree that has an error, or uses one that has, is
    /// without nodes, and its tests and rules are left out. Only what [`Self::sound`] gives may be run.
    pub module: Arc<Module>,
    /// One for each of the module's files.
    pub parsed: Vec<syntax::File>,
    /// The errors and warnings, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// What each name stands for.
    pub index: Index,
}

impl Checked {
    /// The module, if it has no errors.
    pub fn sound(&self) -> Option<&Arc<Module>> {
        self.diagnostics.iter().all(|it| it.severity != Severity::Error).then_some(&self.module)
    }
}

/// A file, then its imports, ready to be checked.
pub(crate) struct Sources {
    pub files: Vec<SourceFile>,
    /// One for each file.
    pub parsed: Vec<syntax::File>,
    /// What went wrong in reading them.
    pub report: Report,
    /// Whether no import is missing.
    pub complete: bool,
}

impl Sources {
    /// Stands for a file that could not be read, with the errors that say why.
    pub fn unread(path: &str, errors: &Diagnostics) -> Self {
        let file = errors.files().first().cloned().unwrap_or_else(|| SourceFile::new(path, ""));
        let mut report = Report::default();
        errors.iter().for_each(|error| report.push(error.clone()));
        Self { files: vec![file], parsed: vec![syntax::parse(0, "")], report, complete: false }
    }

    /// Checks them for a game, which has no use for an index.
    pub fn into_module(self) -> Result<Module, Diagnostics> {
        let Checker { mut module, report, .. } =
            check(self.files, &self.parsed, self.report, self.complete, None);
        if report.errors() > 0 {
            return Err(report.into_diagnostics(module.files));
        }
        module.warnings = report.finish();
        Ok(module)
    }

    pub fn into_checked(self) -> Checked {
        let checker = check(self.files, &self.parsed, self.report, self.complete, Some(Vec::new()));
        let nodes = checker.usable_nodes();
        let Checker { module, report, mentions, untyped, switches, .. } = checker;
        let mut mentions = mentions.unwrap_or_default();
        mentions.sort_by_key(|mention| mention.span);
        let (index, diagnostics) = (Index { mentions, nodes, untyped, switches }, report.finish());
        Checked { module: Arc::new(module), parsed: self.parsed, diagnostics, index }
    }
}

#[derive(Default)]
struct Checker<'a> {
    module: Module,
    report: Report,
    /// For the index, if one is wanted.
    mentions: Option<Vec<Mention>>,
    /// The tree being checked.
    tree: Option<TreeId>,
    definitions: HashMap<&'a str, Definition>,
    events: HashMap<&'a str, EventId>,
    globals: Variables<'a>,
    enums: HashMap<&'a str, usize>,
    /// In the `if` of a `received`: the event whose fields hide variables.
    fields: Option<EventId>,
    /// The labels that are written in the tree being checked: the first place, and whether it is the only one.
    own_labels: HashMap<&'a str, (Span, bool)>,
    /// The type that the parent of the node being checked goes by, if that is a sound `switch`.
    switched: Option<Type>,
    /// The parameters and variables of the tree being checked.
    locals: Variables<'a>,
    /// For each definition that has a built-in's name, whether each file sees it.
    hiding: HashMap<&'a str, Vec<bool>>,
    /// Names that a broken item may have meant to define.
    doubtful: HashSet<&'a str>,
    /// The names in the definitions whose type an error left unknown.
    untyped: HashSet<Span>,
    /// For the index: the type that each `switch` goes by, by its head.
    switches: HashMap<Span, Type>,
    /// Whether all text was read, so that an unknown name is really unknown.
    complete: bool,
    /// Whether the expression being checked must be constant.
    constant: bool,
    /// Values filled in for arguments that were left out.
    filled: usize,
    /// The trees that each tree uses, under disabled nodes too.
    uses: Vec<Vec<(TreeId, Span)>>,
    /// The labels on actions, `wait` and `idle`, under disabled nodes too.
    leaf_labels: BTreeSet<&'a str>,
    /// All labels, under disabled nodes too.
    labels: HashMap<&'a str, Vec<WrittenLabel>>,
    /// Those in each `running(…)` of the test or rule being checked, which the index has yet to get.
    sought_labels: Vec<syntax::Text>,
}

fn check(
    files: Vec<SourceFile>,
    parsed: &[syntax::File],
    mut report: Report,
    complete: bool,
    mentions: Option<Vec<Mention>>,
) -> Checker<'_> {
    for error in parsed.iter().flat_map(|file| &file.errors) {
        report.push(error.clone());
    }
    let mut checker = Checker {
        module: Module { files, ..Module::default() },
        report,
        mentions,
        complete: complete && !parsed.iter().any(|file| file.truncated),
        ..Default::default()
    };
    let trees = checker.declare(parsed);
    let sound = Vec::from_iter(trees.into_iter().zip(0..).map(|(tree, id)| checker.tree(id, tree)));
    (checker.tree, checker.locals) = Default::default();
    let sizes = checker.measure_trees(&sound);
    let tests = parsed[0].items.iter().filter_map(|item| match &item.kind {
        ItemKind::Test(test) => Some(test),
        _ => None,
    });
    checker.tests(tests, &sizes);

    let Module { trees, tests, rules, .. } = &mut checker.module;
    for (tree, size) in trees.iter_mut().zip(sizes) {
        if !size.is_some_and(|size| size.sound) {
            tree.body.nodes.clear();
        }
    }
    tests.retain(|test| !trees[test.tree].body.nodes.is_empty());
    rules.retain(|rule| !trees[rule.tree].body.nodes.is_empty());
    checker
}

impl Checker<'_> {
    fn note(&mut self, span: Span, symbol: Symbol, usage: Usage) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push(Mention { span, symbol, usage, tree: self.tree });
        }
    }

    /// Checks something only for its names, as an error has been reported for it.
    fn quietly<T>(&mut self, check: impl FnOnce(&mut Self) -> T) {
        let report = std::mem::replace(&mut self.report, Report::full());
        check(self);
        self.report = report;
    }

    /// Resolves the names in arguments that have no parameter to go to, and gives `None`.
    fn stray<'s, T>(&mut self, args: impl IntoIterator<Item = &'s syntax::Arg>) -> Option<T> {
        self.quietly(|checker| args.into_iter().for_each(|arg| _ = checker.expr(&arg.value)));
        None
    }
}
