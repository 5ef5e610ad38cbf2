//! `spinney fmt`.

use std::path::{Path, PathBuf};

use spinney_lang::{FileReader, printable};
use spinney_studio::internal::replace_file;

use crate::{Exit, Fallible, files, output};

/// Lay out .bt files in the standard style, keeping every comment
///
/// Prints the files that change. Exits 0, or 2 if a file has a syntax error or cannot be written.
#[derive(clap::Args)]
pub struct Args {
    /// Change nothing, and exit 1 if a file is not formatted
    #[arg(long)]
    check: bool,
    /// Files, or folders to search for .bt files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Fallible {
    let (paths, mut exit) = files::find(&args.paths);
    for path in &paths {
        exit = exit.max(format(path, args.check).unwrap_or_else(output::failure));
    }
    Ok(exit)
}

fn format(path: &str, check: bool) -> Fallible {
    let file = spinney_lang::read_source(path, &mut FileReader)?;
    let formatted = spinney_lang::format(path, &file.text)?;
    if formatted == file.text {
        return Ok(Exit::Success);
    }
    if check {
        output::line(format_args!("not formatted: {}", printable(path)));
        return Ok(Exit::Failure);
    }
    replace_file(Path::new(path), formatted.as_bytes())
        .map_err(|cause| format!("cannot write `{path}`: {cause}"))?;
    output::line(format_args!("formatted {}", printable(path)));
    Ok(Exit::Success)
}
