//! Syntax trees to a [`Module`]: names, types, shapes and sizes.
//!
//! A function that gives `None` has reported why, or met something that was reported before, so
//! one mistake makes one error.

mod args;
mod builtins;
mod declare;
mod exprs;
mod labels;
mod names;
mod nodes;
mod operators;
mod size;
mod steps;

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::diagnostic::Report;
use crate::ir::{EventId, Module, TreeId};
use crate::syntax::{self, ItemKind};
use crate::{Diagnostics, SourceFile, Span};
use names::{Definition, Variables};

struct Checker<'a> {
    module: Module,
    report: Report,
    definitions: HashMap<&'a str, Definition>,
    events: HashMap<&'a str, EventId>,
    globals: Variables<'a>,
    /// The parameters and variables of the tree being checked.
    locals: Variables<'a>,
    /// For each definition that has a built-in's name, whether each file sees it.
    hiding: HashMap<&'a str, Vec<bool>>,
    /// Names that a broken item may have meant to define.
    doubtful: HashSet<&'a str>,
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
}

/// Checks `parsed`, which has one syntax tree for each of `files`. `complete` says that no import
/// is missing.
pub(crate) fn check(
    files: Vec<SourceFile>,
    parsed: &[syntax::File],
    mut report: Report,
    complete: bool,
) -> Result<Module, Diagnostics> {
    for error in parsed.iter().flat_map(|file| &file.errors) {
        report.push(error.clone());
    }
    let mut checker = Checker {
        module: Module {
            files,
            tasks: Vec::new(),
            events: Vec::new(),
            vars: Vec::new(),
            trees: Vec::new(),
            main_tree: None,
            tests: Vec::new(),
            warnings: Vec::new(),
        },
        report,
        definitions: HashMap::new(),
        events: HashMap::new(),
        globals: Variables::default(),
        locals: Variables::default(),
        hiding: HashMap::new(),
        doubtful: HashSet::new(),
        complete: complete && !parsed.iter().any(|file| file.truncated),
        constant: false,
        filled: 0,
        uses: Vec::new(),
        leaf_labels: BTreeSet::new(),
    };
    let trees = checker.declare(parsed);
    for (id, tree) in trees.into_iter().enumerate() {
        checker.tree(id, tree);
    }
    checker.locals = Variables::default();
    let sizes = checker.measure_trees();
    let tests = parsed[0].items.iter().filter_map(|item| match &item.kind {
        ItemKind::Test(test) => Some(test),
        _ => None,
    });
    checker.tests(tests, &sizes);

    let Checker { mut module, report, .. } = checker;
    if report.has_errors() {
        return Err(report.into_diagnostics(module.files));
    }
    module.warnings = report.finish();
    Ok(module)
}
