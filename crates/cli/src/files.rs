//! Finding files.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use walkdir::{DirEntry, WalkDir};

use crate::{Exit, output};

/// The files given, and the `.bt` files under the folders given, each once. Hidden entries of a
/// folder are skipped. A path that cannot be searched is reported, and makes the outcome an error.
pub fn find(paths: &[PathBuf]) -> (Vec<String>, Exit) {
    let (mut files, mut seen, mut exit) = (Vec::new(), HashSet::new(), Exit::Success);
    for path in paths {
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            match entry.map_err(describe).and_then(tree_file) {
                Ok(file) => files.extend(file.filter(|file| {
                    seen.insert(fs::canonicalize(file).unwrap_or_else(|_| file.into()))
                })),
                Err(message) => {
                    output::error(message);
                    exit = Exit::Error;
                }
            }
        }
    }
    (files, exit)
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn describe(error: walkdir::Error) -> String {
    match (error.path(), error.io_error()) {
        (Some(path), Some(cause)) => format!("cannot read `{}`: {cause}", path.display()),
        _ => error.to_string(),
    }
}

/// The entry's path, if it is a file that was named or that ends in `.bt`.
fn tree_file(entry: DirEntry) -> Result<Option<String>, String> {
    let path = entry.path();
    let is_tree = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt"));
    if path.is_dir() || !(is_tree || entry.depth() == 0) {
        return Ok(None);
    }
    let text =
        path.to_str().ok_or_else(|| format!("the path `{}` is not UTF-8", path.display()))?;
    Ok(Some(text.to_owned()))
}
