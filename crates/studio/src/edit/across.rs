//! What the page shows of the whole folder: problems, uses, and what a file imports.

use std::collections::HashMap;

use serde::Serialize;
use spinney_lang::edit::{self, DeclarationKind};
use spinney_lang::index::Usage;
use spinney_lang::project::{Place, Problem, Project, Reference};
use spinney_lang::{Checked, Severity, SourceFile};

use super::document::word;
use super::folder::Folder;
use super::page_text::PageText;

/// A line of a list shows no more characters than this.
const LINE: usize = 200;

/// A stretch of any file, counted as in its document.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourcePlace {
    pub file: String,
    pub range: [u32; 2],
    /// `FILE:LINE:COLUMN`.
    pub shown: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceProblem {
    #[cfg_attr(test, ts(type = r#""error" | "warning""#))]
    pub severity: &'static str,
    pub message: String,
    pub help: Option<String>,
    pub place: SourcePlace,
    /// If it is in a node of the open file.
    pub node: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Use {
    pub place: SourcePlace,
    #[cfg_attr(test, ts(type = r#""defines" | "reads" | "writes""#))]
    pub usage: String,
    pub name: String,
    pub line: String,
}

/// What one of the open file's imports declares.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Imported {
    pub kind: DeclarationKind,
    pub name: String,
    pub head: String,
    /// That of its name.
    pub place: SourcePlace,
}

/// Turns the project's places into the page's.
pub struct Places<'a> {
    project: &'a Project<Folder>,
    files: HashMap<String, (PageText<'a>, SourceFile)>,
}

impl<'a> Places<'a> {
    pub fn new(project: &'a Project<Folder>) -> Self {
        Self { project, files: HashMap::new() }
    }

    pub fn of(&mut self, Place { path, range }: &Place) -> SourcePlace {
        let (page, source) = self.files.entry(path.clone()).or_insert_with(|| {
            let text = self.project.text(path).unwrap_or("");
            (PageText::new(text), SourceFile::new(path, text))
        });
        let (line, column) = source.line_column(range.start as u32);
        let range = [page.offset(range.start), page.offset(range.end)];
        SourcePlace { file: path.clone(), range, shown: format!("{path}:{line}:{column}") }
    }

    pub fn problem(
        &mut self,
        Problem { place, diagnostic }: &Problem,
        node: Option<usize>,
    ) -> SourceProblem {
        SourceProblem {
            severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            place: self.of(place),
            node,
        }
    }

    pub fn usage(&mut self, Reference { place, usage, .. }: &Reference) -> Use {
        let text = self.project.text(&place.path).unwrap_or("");
        let start = text[..place.range.start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or("").trim().chars().take(LINE).collect();
        let name = text[place.range.clone()].to_owned();
        Use { place: self.of(place), usage: word(usage), name, line }
    }

    pub fn imported(&mut self, checked: &Checked) -> Vec<Imported> {
        let mut all = Vec::new();
        for (file, parsed) in checked.module.files.iter().zip(&checked.parsed).skip(1) {
            let path = self.project.identity(&file.path);
            for declared in edit::declarations(parsed) {
                let mut defined = checked.index.within(declared.head).iter();
                let name = defined.find(|it| it.usage == Usage::Defines && it.tree.is_none());
                let Some(name) = name.filter(|_| declared.kind != DeclarationKind::Tree) else {
                    continue;
                };
                all.push(Imported {
                    kind: declared.kind,
                    name: declared.name.to_owned(),
                    head: file.text[declared.head.range()].replace('\r', ""),
                    place: self.of(&Place { path: path.clone(), range: name.span.range() }),
                });
            }
        }
        all
    }
}
