//! Reads a file and its imports.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::check::{Checked, Sources};
use crate::diagnostic::Report;
use crate::ir::Module;
use crate::syntax::{self, Text};
use crate::{Diagnostic, Diagnostics, SourceFile, Span, limits};

/// Where files come from.
pub trait Reader {
    /// The bytes of a file. An import's path is joined to its importer's folder, with `/`, and
    /// has `.` and `..` resolved as far as the text allows.
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;

    /// The one true path of a file, which is equal for two paths of it. Its imports start from there.
    fn identity(&mut self, path: &str) -> String {
        normalize(path)
    }
}

impl<F: FnMut(&str) -> io::Result<Vec<u8>>> Reader for F {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Reads from the disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileReader;

impl Reader for FileReader {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        // Opening a pipe or a device could block for ever.
        if !std::fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&mut self, path: &str) -> String {
        real_path(Path::new(path)).to_string_lossy().into_owned()
    }
}

/// Reads from the disk, but only in this folder and beneath it.
#[derive(Clone, Copy, Debug)]
pub struct FolderReader<'a>(pub &'a Path);

impl Reader for FolderReader<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        // The same for a file that doesn't exist, so that nothing can be learned about the outside.
        if !real_path(Path::new(path)).starts_with(real_path(self.0)) {
            return Err(io::Error::other(format!("it is outside `{}`", self.0.display())));
        }
        FileReader.read(path)
    }

    fn identity(&mut self, path: &str) -> String {
        FileReader.identity(path)
    }
}

/// With links followed, as far as the path exists.
fn real_path(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let real = path.ancestors().find_map(|known| {
        let rest = path.strip_prefix(known).ok()?.components();
        Some(dunce::canonicalize(known).ok()?.components().chain(rest).collect())
    });
    real.unwrap_or(path)
}

/// Reads, parses and checks a file and all that it imports.
pub fn load(path: &str, read: &mut dyn Reader) -> Result<Module, Diagnostics> {
    read_sources(path, read)?.into_module()
}

/// Like [`load`], for a text that is no file. `why_not` is the reason that any import fails with.
pub fn load_text(name: &str, text: &str, why_not: &str) -> Result<Module, Diagnostics> {
    let mut text = Some(text);
    load(name, &mut |_: &str| text.take().map(Vec::from).ok_or_else(|| io::Error::other(why_not)))
}

/// Like [`load`], for tools: it gives all that could be made out, whatever errors there are.
pub fn check(path: &str, read: &mut dyn Reader) -> Checked {
    read_sources(path, read).unwrap_or_else(|errors| Sources::unread(path, &errors)).into_checked()
}

/// Reads and parses a file and all that it imports.
pub(crate) fn read_sources(path: &str, read: &mut dyn Reader) -> Result<Sources, Diagnostics> {
    let first = read_source(path, read)?;
    let identity = read.identity(path);
    let mut loader = Loader {
        known: HashMap::from([(identity.clone(), Some(0))]),
        identities: vec![identity],
        bytes: first.text.len(),
        files: vec![first],
        depths: vec![0],
        report: Report::default(),
        complete: true,
        read,
    };
    // Breadth first, so that a file's depth is that of the shortest way to it.
    let mut parsed = Vec::new();
    while let Some(file) = loader.files.get(parsed.len()) {
        let importer = parsed.len();
        let tree = syntax::parse(importer as u32, &file.text);
        for import in tree.imports() {
            match loader.import(importer, import) {
                Some(index) => loader.files[importer].imports.push(index),
                None => loader.complete = false,
            }
        }
        parsed.push(tree);
    }
    Ok(Sources { files: loader.files, parsed, report: loader.report, complete: loader.complete })
}

/// Reads one file as text, without its imports. Refuses one that is too large or not UTF-8.
pub fn read_source(path: &str, read: &mut dyn Reader) -> Result<SourceFile, Diagnostics> {
    let bytes = read_bytes(path, read).map_err(Diagnostics::of)?;
    // The caller chose this file, unless it is a link to something else than its name says.
    let is_suspect = is_tree_file(path) && !is_tree_file(read.identity(path));
    match decode_as_tree(0, path, bytes, is_suspect).map_err(Diagnostics::of)? {
        (file, None) => Ok(file),
        (file, Some(error)) => Err(Diagnostics::new(&[file], vec![error])),
    }
}

struct Loader<'a> {
    read: &'a mut dyn Reader,
    files: Vec<SourceFile>,
    identities: Vec<String>,
    depths: Vec<usize>,
    /// By identity; `None` for a file that could not be read.
    known: HashMap<String, Option<u32>>,
    bytes: usize,
    report: Report,
    /// Whether every import was read.
    complete: bool,
}

impl Loader<'_> {
    fn import(&mut self, importer: usize, import: &Text) -> Option<u32> {
        if self.report.is_full() {
            return None;
        }
        let relative = import.value.replace('\\', "/");
        if relative.starts_with('/') || relative.get(1..3) == Some(":/") {
            let help = "write the path from this file's folder, so that it works on any machine";
            self.report.error_with_help(import.span, "an import's path must be relative", help);
            return None;
        }
        // A file means the same by whichever link it was reached. Messages keep the path as the user
        // gave it, where that leads to the same place.
        let [real, given] = [&self.identities[importer], &self.files[importer].path]
            .map(|importer| normalize(&format!("{importer}/../{relative}")));
        let identity = self.read.identity(&real);
        let path =
            if given == real || self.read.identity(&given) == identity { given } else { real };
        if let Some(&known) = self.known.get(&identity) {
            return known;
        }
        let index = self.add(&path, &identity, self.depths[importer] + 1);
        let index = index.map_err(|message| self.report.error(import.span, message)).ok();
        self.known.insert(identity, index);
        index
    }

    fn add(&mut self, path: &str, identity: &str, depth: usize) -> Result<u32, String> {
        if depth > limits::IMPORT_DEPTH {
            return Err(format!("imports are nested more than {} deep", limits::IMPORT_DEPTH));
        }
        let bytes = read_bytes(path, self.read)?;
        self.bytes += bytes.len();
        check_total(self.files.len() + 1, self.bytes)?;
        let index = self.files.len() as u32;
        let (file, error) = decode_as_tree(index, path, bytes, !is_tree_file(identity))?;
        if let Some(error) = error {
            self.report.push(error);
            self.complete = false;
        }
        self.files.push(file);
        self.identities.push(identity.to_owned());
        self.depths.push(depth);
        Ok(index)
    }
}

fn read_bytes(path: &str, read: &mut dyn Reader) -> Result<Vec<u8>, String> {
    let bytes = read.read(path).map_err(|error| format!("cannot read `{path}`: {error}"))?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("`{path}` is larger than {} MiB", limits::FILE_BYTES >> 20));
    }
    Ok(bytes)
}

/// Refuses too many files or bytes in one module.
pub(crate) fn check_total(files: usize, bytes: usize) -> Result<(), String> {
    if files > limits::FILES {
        Err(format!("a file and its imports are more than {} files", limits::FILES))
    } else if bytes > limits::TOTAL_BYTES {
        Err(format!("a file and its imports are larger than {} MiB", limits::TOTAL_BYTES >> 20))
    } else {
        Ok(())
    }
}

/// Whether a path ends in `.bt`.
pub fn is_tree_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt"))
}

/// An import can name any file, and an error must not give away what is in one that `is_suspect`.
fn decode_as_tree(
    index: u32,
    path: &str,
    bytes: Vec<u8>,
    is_suspect: bool,
) -> Result<(SourceFile, Option<Diagnostic>), String> {
    let (mut file, error) = decode(index, path, bytes);
    if is_suspect && (error.is_some() || !syntax::parse(index, &file.text).errors.is_empty()) {
        return Err(format!(
            "`{path}` is not a tree file; if it is meant as one, name it `.bt` to see its errors"
        ));
    }
    file.is_quotable = !is_suspect;
    Ok((file, error))
}

/// The text of a file. If it is not UTF-8, that is the text up to the first bad byte, and an error.
fn decode(index: u32, path: &str, bytes: Vec<u8>) -> (SourceFile, Option<Diagnostic>) {
    let error = match String::from_utf8(bytes) {
        Ok(text) => return (SourceFile::new(path, text), None),
        Err(error) => error,
    };
    let (bytes, valid) = (error.as_bytes(), error.utf8_error().valid_up_to());
    let message = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this file is UTF-16, not UTF-8".to_owned(),
        _ => format!("this file is not UTF-8: it has the byte 0x{:02X} here", bytes[valid]),
    };
    let span = Span { file: index, start: valid as u32, end: valid as u32 };
    let error = Diagnostic::error(span, message).with_help("save it with the encoding UTF-8");
    (SourceFile::new(path, String::from_utf8_lossy(&bytes[..valid])), Some(error))
}

/// Resolves `.` and `..` without asking the disk.
fn normalize(path: &str) -> String {
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    // Two slashes begin a network path on Windows.
    let (root, rest) = path.split_at(path.len() - path.trim_start_matches('/').len());
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    root.to_owned() + &parts.join("/")
}
