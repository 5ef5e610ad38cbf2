//! Why a tree could not be loaded or linked.

use std::fmt;

use spinney_lang::{Diagnostic, Diagnostics, Severity, SourceFile};

/// Every error that loading or linking found. It prints each with its place and an excerpt, also
/// through `Debug`, so that `?` in `main` and `unwrap` are readable.
pub struct LoadError(pub(crate) Diagnostics);

/// One error or warning, for a game that shows these in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// The file's path, and the line and column counted from 1. A file that can't be read has none.
    pub place: Option<(String, u32, u32)>,
}

impl LoadError {
    /// The errors, one by one.
    pub fn problems(&self) -> Vec<Problem> {
        let errors = self.0.iter().filter(|found| found.severity == Severity::Error);
        errors.map(|error| Problem::new(error, self.0.files())).collect()
    }
}

impl Problem {
    pub(crate) fn new(diagnostic: &Diagnostic, files: &[SourceFile]) -> Self {
        let place = diagnostic.span.map(|span| {
            let file = &files[span.file as usize];
            let (line, column) = file.line_column(span.start);
            (file.path.clone(), line, column)
        });
        Self { message: diagnostic.message.clone(), help: diagnostic.help.clone(), place }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((path, line, column)) = &self.place {
            write!(f, "{path}:{line}:{column}: ")?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for LoadError {}
