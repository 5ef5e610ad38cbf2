//! A file and its imports as one text, for an engine that hands a game one asset at a time.
//!
//! ```text
//! spinney pack 1
//! file 1 soldier.bt
//! |import "tasks.bt"
//! |tree soldier { patrol }
//! file - tasks.bt
//! |action patrol
//! end
//! ```
//!
//! After `file` come the numbers of the files that its imports name, and its path. Games ship packs, so
//! this version must go on opening.

use std::path::Path;

use crate::ir::Module;
use crate::{BundledFile, Diagnostics, load_bundle, printable};

const HEADER: &str = "spinney pack 1";

impl Module {
    /// The text from which [`load_pack`] makes this module again. Of the paths, which only messages
    /// show, it keeps no more than what is beneath the first file's folder.
    pub fn pack(&self) -> String {
        let folder = self.files.first().and_then(|file| Path::new(&file.path).parent());
        let mut pack = format!("{HEADER}\n");
        for file in &self.files {
            let path = Path::new(&file.path);
            let within =
                folder.and_then(|it| path.strip_prefix(it).ok()).filter(|it| it.is_relative());
            let path = within.map(Path::as_os_str).or(path.file_name()).unwrap_or_default();
            let imports = Vec::from_iter(file.imports.iter().map(u32::to_string)).join(",");
            let imports = if imports.is_empty() { "-" } else { &imports };
            pack += &format!("file {imports} {}\n", printable(&path.to_string_lossy()));
            let text = file.text.trim_start_matches('\u{feff}');
            pack.extend(text.lines().flat_map(|line| ["|", line, "\n"]));
        }
        pack + "end\n"
    }
}

/// Whether a text begins as a pack does.
pub fn is_pack(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').lines().next() == Some(HEADER)
}

/// Checks a pack as [`load`](crate::load) checks files. Nothing in it is trusted.
pub fn load_pack(text: &str) -> Result<Module, Diagnostics> {
    let refuse = Diagnostics::of;
    if !is_pack(text) {
        let why = format!("this is not from `spinney pack`, as it doesn't begin with `{HEADER}`");
        return Err(refuse(why));
    }
    let Some(body) = text.trim_end().strip_suffix("\nend") else {
        return Err(refuse("the pack is cut short".to_owned()));
    };
    let mut files = Vec::<BundledFile>::new();
    for (number, line) in (1..).zip(body.trim_end_matches('\r').lines()).skip(1) {
        match (line.strip_prefix('|'), files.last_mut()) {
            (Some(line), Some(file)) => file.text.extend([line, "\n"]),
            _ => files.push(
                begin_file(line)
                    .ok_or_else(|| refuse(format!("line {number} of the pack is damaged")))?,
            ),
        }
    }
    load_bundle(&files)
}

fn begin_file(line: &str) -> Option<BundledFile> {
    let (imports, path) = line.strip_prefix("file ")?.split_once(' ')?;
    let imports = imports.split(',').filter(|&it| it != "-").map(|it| it.parse().ok());
    let imports = imports.collect::<Option<_>>()?;
    Some(BundledFile { path: path.to_owned(), text: String::new(), imports })
}
