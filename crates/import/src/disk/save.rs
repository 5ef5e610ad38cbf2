//! Writes the outputs.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::report::Conversion;

pub(super) fn save(conversion: &mut Conversion, out: &Path, force: bool) {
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
    if !force {
        file.persist_noclobber(path)?;
        return Ok(());
    }
    let (_, finished) = file.keep()?;
    spinney_lang::move_over(&finished, &path)
}
