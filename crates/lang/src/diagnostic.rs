//! Errors and warnings, as data.

use std::fmt;

use annotate_snippets::Renderer;

use crate::render::render;
use crate::{SourceFile, Span, limits};

/// Whether a [`Diagnostic`] stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// It does.
    Error,
    /// It is allowed, but likely a mistake.
    Warning,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is, unless it is in no file.
    pub span: Option<Span>,
    /// The name of the lint that found it.
    pub code: Option<&'static str>,
}

impl Diagnostic {
    /// An error at a span, or at `None`.
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self { severity: Severity::Error, message, help: None, span, code: None }
    }

    /// A warning at a span, or at `None`.
    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Adds what to do about it.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds the name of the lint that found it.
    pub fn with_code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }
}

/// Diagnostics with the files that they point into. Displays each with its place and an excerpt.
#[derive(Clone)]
pub struct Diagnostics {
    files: Vec<SourceFile>,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    /// Copies `files`, and keeps the order of `list`.
    pub fn new(files: &[SourceFile], list: Vec<Diagnostic>) -> Self {
        Self { files: files.to_vec(), list }
    }

    /// One error that is in no file.
    pub fn of(message: impl Into<String>) -> Self {
        Self::new(&[], vec![Diagnostic::error(None, message)])
    }

    /// The message of the first error.
    pub fn first_error(&self) -> &str {
        self.iter().find(|it| it.severity == Severity::Error).map_or("", |it| &it.message)
    }

    /// Every diagnostic.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// The files that the spans index.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// What `Display` gives, with ANSI colors.
    pub fn colored(&self) -> String {
        self.each_rendered(Renderer::styled()).collect::<Vec<_>>().join("\n\n")
    }

    /// Each diagnostic on its own, with ANSI colors.
    pub fn each_colored(&self) -> impl Iterator<Item = String> {
        self.each_rendered(Renderer::styled())
    }

    fn each_rendered(&self, renderer: Renderer) -> impl Iterator<Item = String> {
        self.list.iter().map(move |diagnostic| render(&renderer, &self.files, diagnostic))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.each_rendered(Renderer::plain()).collect::<Vec<_>>().join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` shows excerpts and not whole files.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// Collects diagnostics up to [`limits::DIAGNOSTICS`] of each severity.
#[derive(Default)]
pub(crate) struct Report {
    list: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Report {
    /// One that drops every error.
    pub fn full() -> Self {
        Self { errors: limits::DIAGNOSTICS + 1, ..Self::default() }
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count <= limits::DIAGNOSTICS {
            self.list.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::error(span, message));
    }

    pub fn error_with_help(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.push(Diagnostic::error(span, message).with_help(help));
    }

    /// How many there were, dropped ones included.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Whether a further error would be dropped, so that no suggestion need be found for it.
    pub fn is_full(&self) -> bool {
        self.errors > limits::DIAGNOSTICS
    }

    /// The diagnostics in the order of the text, then a note if errors were dropped.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|found| found.span.map(|span| (span.file, span.start)));
        if self.is_full() {
            let message = format!("too many errors: only {} are shown", limits::DIAGNOSTICS);
            self.list.push(Diagnostic::error(None, message));
        }
        self.list
    }

    pub fn into_diagnostics(self, files: Vec<SourceFile>) -> Diagnostics {
        Diagnostics { files, list: self.finish() }
    }
}
