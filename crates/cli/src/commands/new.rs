//! `spinney new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use spinney::Tree;
use spinney_lang::printable;
use spinney_lang::syntax::is_name;

use crate::{Exit, Fallible, output};

const STARTER: &str = include_str!("starter.bt");

/// Write a starter tree with a test
///
/// Never overwrites a file. Exits 0, or 2 if the file exists or cannot be written.
#[derive(clap::Args)]
pub struct Args {
    /// The file to write; `.bt` is added if it is missing, and the tree is named after it
    #[arg(default_value = "agent.bt", value_name = "FILE")]
    path: PathBuf,
}

pub fn run(Args { mut path }: Args) -> Fallible {
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        path.push("agent");
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt")) {
        path.add_extension("bt");
    }
    let shown = path.display().to_string();
    create(&path, &starter(&path)).map_err(|cause| match path.symlink_metadata() {
        Ok(_) => format!("`{shown}` already exists, and is left as it is"),
        Err(_) => format!("cannot write `{shown}`: {cause}"),
    })?;
    output::line(printable(&format!("wrote {shown}; step through its test with `spinney run`")));
    Ok(Exit::Success)
}

/// Names the tree after the file, unless that is no name or is taken.
fn starter(path: &Path) -> String {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().replace([' ', '-', '.'], "_");
    let named = STARTER.replace("tree agent", &format!("tree {name}"));
    let is_free =
        is_name(&name) && Tree::from_text(&named).is_ok_and(|it| it.warnings().is_empty());
    if is_free { named } else { STARTER.to_owned() }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}
