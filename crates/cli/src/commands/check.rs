//! `spinney check`.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::{Value, json};
use spinney_lang::{Diagnostic, Diagnostics, FileReader, Reader, Severity, SourceFile};

use crate::output::{self, count};
use crate::{Exit, files};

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

pub fn run(args: Args) -> Exit {
    let (paths, mut exit) = files::find(&args.paths);
    let was_found = !paths.is_empty() || exit == Exit::Success;
    let imported = if paths.len() > 1 { imports_of(&paths) } else { HashSet::new() };
    let (mut errors, mut warnings, mut list) = (0, 0, Vec::new());
    // A file that several import is reported once.
    let mut seen = HashSet::new();
    for path in &paths {
        let found = diagnose(path, imported.contains(&FileReader.identity(path)));
        for (diagnostic, text) in found.iter().zip(found.each_colored()) {
            let place = diagnostic.span.map(|span| {
                (FileReader.identity(&found.files()[span.file as usize].path), span.start)
            });
            if !seen.insert((place, diagnostic.message.clone())) {
                continue;
            }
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
        let files = paths.len();
        output::line(
            json!({ "files": files, "errors": errors, "warnings": warnings, "diagnostics": list }),
        );
    } else if was_found {
        let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
        output::line(format_args!("{} checked: {errors}, {warnings}", count(paths.len(), "file")));
    }
    exit
}

/// The identities of the files that these import.
fn imports_of(paths: &[String]) -> HashSet<String> {
    let identities = |files: &[SourceFile]| {
        Vec::from_iter(files.iter().skip(1).map(|file| FileReader.identity(&file.path)))
    };
    HashSet::from_iter(paths.iter().flat_map(|path| {
        match spinney_lang::load(path, &mut FileReader) {
            Ok(module) => identities(&module.files),
            Err(errors) => identities(errors.files()),
        }
    }))
}

fn diagnose(path: &str, is_imported: bool) -> Diagnostics {
    let module = match spinney_lang::load(path, &mut FileReader) {
        Ok(module) => module,
        Err(errors) => return errors,
    };
    let lint = if is_imported { spinney_lang::lint_imported } else { spinney_lang::lint };
    let mut warnings = [lint(&module), module.warnings].concat();
    warnings.sort_by_key(|warning| warning.span);
    Diagnostics::new(&module.files, warnings)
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
