//! Finding files.

use std::path::PathBuf;

use spinney_lang::project::find_files;

use crate::{Exit, output};

/// The files that a command is for. A path that cannot be searched is reported, and makes the
/// outcome an error.
pub fn find(paths: &[PathBuf]) -> (Vec<String>, Exit) {
    let (mut files, mut exit) = (Vec::new(), Exit::Success);
    for found in find_files(paths) {
        match found {
            Ok(file) => files.push(file),
            Err(message) => exit = output::failure(message),
        }
    }
    (files, exit)
}
