//! Reads the inputs from the disk, and writes the outputs to it.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Conversion, Input, Overrides, Problem, convert, limits};

/// Converts `paths` into the folder `out`, which is made if need be. Without `force`, a tree is
/// refused if its file, or one that it imports, exists. The result holds only what was written.
pub fn import_files(
    paths: &[PathBuf],
    out: &Path,
    force: bool,
    overrides: &Overrides,
) -> Conversion {
    let (mut unread, mut seen) = (Vec::new(), HashSet::new());
    let distinct =
        paths.iter().filter(|&path| seen.insert(path.canonicalize().unwrap_or(path.clone())));
    let inputs = distinct.filter_map(|path| {
        let input = path.to_string_lossy().into_owned();
        match read(path, limits::FILE_BYTES) {
            Ok(bytes) => return Some(Input { path: input, bytes, guid: guid(path) }),
            Err(cause) => {
                unread.push(Problem { input, message: format!("cannot read it: {cause}") })
            }
        }
        None
    });
    let mut conversion = convert(inputs, overrides);
    conversion.problems.splice(..0, unread);
    save(&mut conversion, out, force);
    conversion
}

impl Overrides {
    /// Reads a file of overrides. The error names the file, the cause and the place.
    pub fn load(path: &Path) -> Result<Self, String> {
        let text =
            read(path, limits::SMALL_FILE_BYTES).and_then(|bytes| io::read_to_string(&bytes[..]));
        (text.map_err(|cause| cause.to_string()).and_then(|text| Self::parse(&text)))
            .map_err(|cause| format!("cannot read the overrides in `{}`: {cause}", path.display()))
    }
}

fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could block for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if metadata.len() > most as u64 {
        return Err(io::Error::other(format!("it is larger than {} MiB", most >> 20)));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn guid(asset: &Path) -> Option<String> {
    let meta = read(&asset.with_added_extension("meta"), limits::SMALL_FILE_BYTES).ok()?;
    let guid = str::from_utf8(&meta).ok()?.lines().find_map(|line| line.strip_prefix("guid:"))?;
    Some(guid.trim().to_owned())
}

fn save(conversion: &mut Conversion, out: &Path, force: bool) {
    let trees = std::mem::take(&mut conversion.trees);
    let texts = trees.iter().map(|tree| (&tree.output, &tree.text));
    let texts: HashMap<&String, &String> =
        texts.chain(conversion.declarations.iter().map(|(name, text)| (name, text))).collect();
    let mut written = HashSet::new();
    let mut save_tree = |names: Vec<&String>| {
        let new = names.into_iter().filter(|&name| !written.contains(name)).collect::<Vec<_>>();
        if let Some(path) = new
            .iter()
            .map(|name| out.join(name))
            .find(|path| !force && path.symlink_metadata().is_ok())
        {
            return Err(format!("`{}` exists; overwrite it with --force", path.display()));
        }
        for name in new {
            write(out, name, texts[name], force)
                .map_err(|cause| format!("cannot write `{}`: {cause}", out.join(name).display()))?;
            written.insert(name.clone());
        }
        Ok(())
    };
    let results: Vec<_> = trees
        .iter()
        .map(|tree| save_tree(tree.imports.iter().chain([&tree.output]).collect()))
        .collect();
    conversion.declarations.retain(|(name, _)| written.contains(name));
    for (mut tree, result) in trees.into_iter().zip(results) {
        match result {
            Ok(()) => {
                tree.output = out.join(&tree.output).to_string_lossy().into_owned();
                conversion.trees.push(tree);
            }
            Err(message) => conversion.refuse(&tree.input, message),
        }
    }
}

/// Renames a finished file into place, so that none is left half written and no link is followed.
fn write(folder: &Path, name: &str, text: &str, force: bool) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Made like any other file, as a temporary one would be readable only by its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    let path = folder.join(name);
    if force { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}
