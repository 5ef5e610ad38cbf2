//! `spinney check`.

use std::path::PathBuf;

use serde_json::{Value, json};
use spinney_lang::project::Project;
use spinney_lang::{Diagnostic, FileReader, Severity, SourceFile};

use crate::output::{self, count};
use crate::{Exit, Fallible, files};

/// Report the errors and likely mistakes in .bt files
///
/// A comment `// allow(LINT)` on or above a line silences that warning there. Exits 0, 1 if a
/// warning is denied, or 2 if there is an error.
#[derive(clap::Args)]
pub struct Args {
    /// Exit 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// Print one JSON object in place of the text
    #[arg(long)]
    json: bool,
    /// Files, or folders to search for .bt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Fallible {
    let (paths, mut exit) = files::find(&args.paths);
    let was_found = !paths.is_empty() || exit == Exit::Success;
    let files = paths.len();
    let (mut errors, mut warnings, mut list) = (0, 0, Vec::new());
    for found in Project::new(FileReader, paths).problems() {
        for (diagnostic, text) in found.iter().zip(found.each_colored()) {
            match diagnostic.severity {
                Severity::Error => errors += 1,
                Severity::Warning => warnings += 1,
            }
            if args.json {
                list.push(to_json(diagnostic, found.files()));
            } else {
                output::note(format_args!("{text}\n"));
            }
        }
    }
    if errors > 0 {
        exit = Exit::Error;
    } else if warnings > 0 && args.deny_warnings {
        exit = exit.max(Exit::Failure);
    }
    if args.json {
        output::line(
            json!({ "files": files, "errors": errors, "warnings": warnings, "diagnostics": list }),
        );
    } else if was_found {
        let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
        output::line(format_args!("{} checked: {errors}, {warnings}", count(files, "file")));
    }
    Ok(exit)
}

fn to_json(diagnostic: &Diagnostic, files: &[SourceFile]) -> Value {
    let place = diagnostic.span.map(|span| (&files[span.file as usize], span));
    let start = place.map(|(file, span)| file.line_column(span.start));
    let end = place.map(|(file, span)| file.line_column(span.end));
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "lint": diagnostic.code,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "file": place.map(|(file, _)| &file.path),
        "line": start.map(|(line, _)| line),
        "column": start.map(|(_, column)| column),
        "end_line": end.map(|(line, _)| line),
        "end_column": end.map(|(_, column)| column),
    })
}
