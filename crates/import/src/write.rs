//! Writes `.bt` text, which the formatter then lays out.

use std::collections::BTreeSet;

use spinney_lang::limits::FILE_BYTES;
use spinney_lang::printable;
use spinney_lang::syntax::quote;

use crate::declarations::{Kind, applied};
use crate::map::{Context, Mapped, Root};
use crate::names::{excerpt, snake_case};
use crate::node::{Head, Node};
use crate::report::Note;
use crate::variables::Variable;

/// Columns of a note with its indentation, and the least that its words get.
const WIDTH: usize = 100;
const NARROWEST: usize = 50;

/// The declarations and globals that some trees use, by their indexes.
#[derive(Default)]
pub struct Needs {
    pub declarations: BTreeSet<usize>,
    pub globals: BTreeSet<usize>,
}

impl Needs {
    pub fn add(&mut self, mapped: &Mapped) {
        self.globals.extend(&mapped.globals);
        for node in mapped.roots.iter().flat_map(|root| root.node.descendants()) {
            if let Head::Call(call) = &node.head {
                self.declarations.insert(call.id);
            }
        }
    }
}

/// Stops adding to its text once that is too long to load, which the checker then reports.
pub struct Writer<'a> {
    cx: &'a Context<'a>,
    pub text: String,
    /// Every note that was written as a comment.
    pub notes: Vec<Note>,
}

impl<'a> Writer<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, text: String::new(), notes: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > FILE_BYTES
    }

    pub fn line(&mut self, line: &str) {
        if !self.is_full() {
            self.text.extend([line, "\n"]);
        }
    }

    /// A user's text, each line of it a comment.
    pub fn comment(&mut self, text: &str) {
        for line in text.trim_end().lines().flat_map(|line| line.split('\r')) {
            self.line(format!("// {}", printable(line)).trim_end());
        }
    }

    pub fn note(&mut self, place: Option<&str>, message: &str, depth: usize) {
        let width = WIDTH.saturating_sub(4 * depth + "// ".len()).max(NARROWEST);
        let options = textwrap::Options::new(width).initial_indent("import: ");
        self.comment(&textwrap::fill(message, options.subsequent_indent("  ").break_words(false)));
        self.notes.push(Note { place: place.map(str::to_owned), message: message.to_owned() });
    }

    pub fn declarations(&mut self, needs: &Needs) {
        let cx = self.cx;
        let mut items: Vec<_> =
            needs.declarations.iter().map(|&id| &cx.declarations.items[id]).collect();
        items.sort_by_key(|item| item.kind);
        for item in items {
            let is_plain =
                |origin: &&String| item.kind == Kind::Event && snake_case(origin) == item.name;
            if let Some(origin) = item.origin.as_ref().filter(|origin| !is_plain(origin)) {
                self.comment(&excerpt(origin));
            }
            if let Some(guess) = item.guess() {
                self.note(Some(&item.name), &guess, 0);
            }
            self.line(&item.text());
            self.line("");
        }
        for &index in &needs.globals {
            self.variable("shared var", &cx.globals.items[index], 0);
        }
        self.line("");
    }

    /// `as_subtree` is whether other files use it, so that its variables can't be file-level ones.
    pub fn trees(&mut self, mapped: &Mapped, as_subtree: bool) {
        if !as_subtree {
            mapped.variables.items.iter().for_each(|variable| self.variable("var", variable, 0));
        }
        let used: BTreeSet<&usize> = mapped.roots.iter().flat_map(|root| &root.uses).collect();
        for (position, root) in mapped.roots.iter().enumerate() {
            self.line("");
            if as_subtree {
                self.head_with_params(mapped, root);
            } else {
                self.line(&format!("tree {} {{", root.name));
            }
            if as_subtree && position == 0 {
                let unused =
                    mapped.variables.items.iter().enumerate().filter(|it| !used.contains(&it.0));
                unused.for_each(|(_, variable)| self.variable("var", variable, 1));
            }
            self.node(&root.node, 1);
            self.line("}");
        }
    }

    fn head_with_params(&mut self, mapped: &Mapped, root: &Root) {
        let mut params = Vec::new();
        for variable in root.uses.iter().map(|&index| &mapped.variables.items[index]) {
            if self.is_full() {
                return;
            }
            let name = &variable.name;
            if !variable.saved.tooltip.is_empty() {
                self.comment(&format!("{name}: {}", variable.saved.tooltip));
            }
            variable
                .notes()
                .for_each(|note| self.note(Some(name), &format!("`{name}`: {note}"), 0));
            params.push(format!("out {name}: {} = {}", variable.saved.ty, variable.saved.value));
        }
        self.line(&format!("tree {} {{", applied(&root.name, params)));
    }

    fn variable(&mut self, keyword: &str, variable: &Variable, depth: usize) {
        let Variable { name, saved } = variable;
        if !self.is_full() {
            self.comment(&saved.tooltip);
            variable.notes().for_each(|note| self.note(Some(name), &note, depth));
            self.line(&format!("{keyword} {name}: {} = {}", saved.ty, saved.value));
        }
    }

    fn node(&mut self, node: &Node, depth: usize) {
        if self.is_full() {
            return;
        }
        self.head(node, depth);
        for child in &node.children {
            self.node(child, depth + 1);
        }
        if !node.children.is_empty() {
            self.line("}");
        }
    }

    fn head(&mut self, node: &Node, depth: usize) {
        self.comment(&node.comment);
        for note in &node.notes {
            self.note(note.place.as_deref(), &note.message, depth);
        }
        let disabled = if node.disabled { "disabled " } else { "" };
        let head = match &node.head {
            Head::Text(text) => text.clone(),
            Head::Call(call) => self.cx.declarations.text(call),
        };
        let label = node.label.as_ref().map(|label| format!(" {}", quote(&printable(label))));
        let brace = if node.children.is_empty() { "" } else { " {" };
        self.line(&format!("{disabled}{head}{}{brace}", label.unwrap_or_default()));
    }
}
