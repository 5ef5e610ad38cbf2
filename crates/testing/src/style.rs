//! Colors, and users' text made fit for one line of a terminal.

use anstyle::{AnsiColor, Style};
use spinney_lang::ir::{Module, Status};
use spinney_lang::syntax::quote;
use spinney_lang::{Span, printable};

/// Characters of a node, a step or a value that are shown.
const LONGEST: usize = 120;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const BUSY: Style = AnsiColor::Cyan.on_default();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A status's sign and color.
pub fn look_of(status: Status) -> (char, Style) {
    match status {
        Status::Idle => ('·', DIM),
        Status::Running => ('●', BUSY),
        Status::Success => ('✓', GOOD),
        Status::Failure => ('✗', BAD),
        Status::Aborted => ('■', NOTABLE),
    }
}

/// Source text on one line.
pub fn excerpt(module: &Module, span: Span) -> String {
    let lines = module.files[span.file as usize].text[span.range()].lines().map(str::trim);
    shorten(&lines.take(LONGEST).collect::<Vec<_>>().join(" "))
}

/// A node as it is written, with its label and without its children.
pub fn heading(module: &Module, span: Span, label: Option<&str>) -> String {
    let text = excerpt(module, span);
    label.map_or(text.clone(), |label| format!("{text} {}", shorten(&quote(label))))
}

/// `text` cut to a readable length, with nothing in it that could steer a terminal.
pub fn shorten(text: &str) -> String {
    let shown = match text.char_indices().nth(LONGEST) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    };
    shown.replace(['\n', '\t'], " ")
}
