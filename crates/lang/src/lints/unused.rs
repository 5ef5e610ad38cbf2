//! Definitions that nothing uses. This reads the syntax, so that a disabled node counts as a use.

use std::collections::HashSet;

use super::Role;
use crate::ir::Module;
use crate::syntax::{Expr, ExprKind, File, Form, ItemKind, Node, Tree};
use crate::{Diagnostic, Span};

pub const VARIABLE: &str = "unused_variable";
pub const TASK: &str = "unused_task";
pub const EVENT: &str = "unused_event";
pub const TREE: &str = "unused_tree";

/// The names that are mentioned.
#[derive(Default)]
struct Uses<'a> {
    /// Of nodes and functions.
    called: HashSet<&'a str>,
    /// Of variables and events.
    named: HashSet<&'a str>,
}

pub fn check(module: &Module, files: &[File], role: Role) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut unused = |lint, kind, name: &str, span: Span, help| {
        if span.file == 0 {
            let warning = Diagnostic::warning(span, format!("the {kind} `{name}` is never used"));
            found.push(warning.with_help(help).with_code(lint));
        }
    };
    let mut all = Uses::default();
    for tree in files.iter().flat_map(File::trees) {
        let mut uses = Uses::of(tree);
        for var in &tree.vars {
            if !uses.named.remove(&*var.name.text) {
                unused(VARIABLE, "variable", &var.name.text, var.name.span, "remove it");
            }
        }
        for param in tree.params.iter().flat_map(|params| &params.items) {
            uses.named.remove(&*param.name.text);
        }
        all.called.extend(uses.called);
        all.named.extend(uses.named);
    }
    if role == Role::Library {
        return found;
    }
    let help = "remove it; if other files use it, check them together with this one";
    for item in &files[0].items {
        match &item.kind {
            ItemKind::Var(var) if !all.named.contains(&*var.name.text) => {
                unused(VARIABLE, "variable", &var.name.text, var.name.span, help);
            }
            ItemKind::Event(event) if !all.named.contains(&*event.name.text) => {
                unused(EVENT, "event", &event.name.text, event.name.span, help);
            }
            ItemKind::Task(task) if !all.called.contains(&*task.name.text) => {
                unused(TASK, "task", &task.name.text, task.name.span, help);
            }
            _ => {}
        }
    }
    let run: HashSet<_> =
        module.tests.iter().map(|test| test.tree).chain(module.main_tree).collect();
    for (id, tree) in module.trees.iter().enumerate().filter(|_| role == Role::Program) {
        if !run.contains(&id) && !all.called.contains(&*tree.name) {
            unused(
                TREE,
                "tree",
                &tree.name,
                tree.span,
                "remove it; if the game selects it by name, give it a test",
            );
        }
    }
    found
}

impl<'a> Uses<'a> {
    fn of(tree: &'a Tree) -> Self {
        let mut uses = Self::default();
        let mut nodes: Vec<&Node> = tree.body.items.iter().collect();
        let mut exprs: Vec<&Expr> = Vec::new();
        while let Some(node) = nodes.pop() {
            nodes.extend(node.children());
            uses.called.insert(&node.name.text);
            match &node.form {
                Form::Call(Some(args)) => exprs.extend(args.items.iter().map(|arg| &*arg.value)),
                Form::If(test) => exprs.push(test),
                Form::Set(name, value) => {
                    uses.named.insert(&name.text);
                    exprs.push(value);
                }
                Form::Reset(names) => uses.named.extend(names.iter().map(|name| &*name.text)),
                Form::Call(None) | Form::Broken => {}
            }
        }
        while let Some(expr) = exprs.pop() {
            match &expr.kind {
                ExprKind::Name(name) => _ = uses.named.insert(name),
                ExprKind::List(items) => exprs.extend(items),
                ExprKind::Call(name, args) => {
                    uses.called.insert(&name.text);
                    exprs.extend(args.iter().map(|arg| &*arg.value));
                }
                ExprKind::Field(inner, _) | ExprKind::Unary(_, inner) | ExprKind::Parens(inner) => {
                    exprs.push(inner)
                }
                ExprKind::Binary(_, left, right) => exprs.extend([&**left, right]),
                _ => {}
            }
        }
        uses
    }
}
