//! Indented text, and declarations as a tree writes them.

use std::fmt::Display;

use spinney_lang::ir::{Event, Param, Scope, Task, TaskKind, Var};

pub struct Code {
    text: String,
    indent: &'static str,
    depth: usize,
}

impl Code {
    pub fn new(indent: &'static str) -> Self {
        Self { text: String::new(), indent, depth: 0 }
    }

    /// Indents each line of `lines`.
    pub fn line(&mut self, lines: impl Display) {
        for line in lines.to_string().lines() {
            let depth = if line.is_empty() { 0 } else { self.depth };
            self.text.extend([&*self.indent.repeat(depth), line, "\n"]);
        }
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    /// Writes `open`, then `body` one level deeper, then `close`, which may be empty.
    pub fn block(&mut self, open: impl Display, close: impl Display, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(close);
    }

    pub fn finish(self) -> String {
        self.text
    }
}

pub fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

// What follows holds only names and punctuation, so it is safe in any string or comment.

/// `attack(enemy: entity)`
pub fn signature(name: &str, params: &[Param]) -> String {
    let param = |it: &Param| format!("{}{}: {}", if it.out { "out " } else { "" }, it.name, it.ty);
    match params {
        [] => name.to_owned(),
        _ => format!("{name}({})", commas(params.iter().map(param))),
    }
}

/// `action`, `condition` or `query`.
pub fn kind(task: &Task) -> &'static str {
    match task.kind {
        TaskKind::Action => "action",
        TaskKind::Condition => "condition",
        TaskKind::Query(_) => "query",
    }
}

/// `query danger -> float`
pub fn task_declaration(task: &Task) -> String {
    let result =
        if let TaskKind::Query(ty) = task.kind { format!(" -> {ty}") } else { String::new() };
    format!("{} {}{result}", kind(task), signature(&task.name, &task.params))
}

/// `event hit(damage: float)`
pub fn event_declaration(event: &Event) -> String {
    format!("event {}", signature(&event.name, &event.fields))
}

/// `shared var alarm: bool`
pub fn var_declaration(var: &Var) -> String {
    let words = match var.scope {
        Scope::Agent | Scope::Local(_) => "var",
        Scope::Shared => "shared var",
        Scope::Group => "group var",
        Scope::Setting => "setting",
    };
    format!("{words} {}: {}", var.name, var.ty)
}
