//! `spinney check`.

use std::collections::HashSet;
use std::path::PathBuf;

use spinney_lang::{Diagnostics, FileReader, Reader, Severity};

use crate::output::{self, count};
use crate::{Exit, files};

/// Report the errors and warnings of .bt files
///
/// Exits 0, or 2 if there is an error.
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .bt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Exit {
    let (paths, mut exit) = files::find(&args.paths);
    let (mut errors, mut warnings) = (0, 0);
    // A file that several import is reported once.
    let mut seen = HashSet::new();
    for path in &paths {
        let found = match spinney_lang::load(path, &mut FileReader) {
            Ok(module) => Diagnostics::new(&module.files, module.warnings),
            Err(found) => {
                exit = Exit::Error;
                found
            }
        };
        for (diagnostic, text) in found.iter().zip(found.each_colored()) {
            let place = diagnostic.span.map(|span| {
                (FileReader.identity(&found.files()[span.file as usize].path), span.start)
            });
            if seen.insert((place, diagnostic.message.clone())) {
                output::note(format_args!("{text}\n"));
                match diagnostic.severity {
                    Severity::Error => errors += 1,
                    Severity::Warning => warnings += 1,
                }
            }
        }
    }
    if !paths.is_empty() || exit == Exit::Success {
        let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
        output::line(format_args!("{} checked: {errors}, {warnings}", count(paths.len(), "file")));
    }
    exit
}
