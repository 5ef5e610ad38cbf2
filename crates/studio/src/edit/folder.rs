//! The only way to the disk: `.bt` files under the path that was given.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use spinney_lang::project::{find_files, find_neighbors, is_tree_file};
use spinney_lang::{FileReader, Reader};

/// Files are named by their path from the folder, with `/`.
#[derive(Clone)]
pub struct Folder {
    /// With no links in it.
    root: PathBuf,
    /// If a file was given, its name. Its neighbors can then be imported, but not opened.
    only: Option<String>,
}

/// `path` with its links followed. Its last parts need not exist.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.parent(), path.file_name()) {
        (Err(cause), Some(parent), Some(name)) if cause.kind() == ErrorKind::NotFound => {
            Ok(real_path(&Path::new(".").join(parent))?.join(name))
        }
        (found, ..) => found,
    }
}

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        let refuse = |cause: &dyn std::fmt::Display| {
            io::Error::other(format!("cannot edit `{}`: {cause}", path.display()))
        };
        let real = real_path(path).map_err(|cause| refuse(&cause))?;
        if real.to_str().is_none() {
            return Err(refuse(&"its path is not UTF-8"));
        }
        match (real.parent(), real.file_name()) {
            _ if real.is_dir() => Ok(Self { root: real, only: None }),
            (Some(root), _) if !root.is_dir() => Err(refuse(&"its folder does not exist")),
            (Some(root), Some(name)) if is_tree_file(&real) => {
                Ok(Self { root: root.into(), only: Some(name.to_string_lossy().into()) })
            }
            _ => Err(refuse(&"it is neither a folder nor a `.bt` file")),
        }
    }

    /// Whether other files can be made.
    pub fn is_whole(&self) -> bool {
        self.only.is_none()
    }

    /// The files that can be opened, but for hidden ones.
    pub fn list(&self) -> Vec<String> {
        self.only.clone().map_or_else(|| self.checked_together(), |only| vec![only])
    }

    /// Those files, or a lone one with its neighbors, which may import it.
    pub fn checked_together(&self) -> Vec<String> {
        let found = match &self.only {
            Some(only) => find_neighbors(&self.path(only)),
            None => find_files(&[&self.root]).flatten().collect(),
        };
        let real = |path: &String| fs::canonicalize(path).ok().filter(|real| real.is_file());
        found.iter().filter_map(|path| self.name_of(&real(path)?)).collect()
    }

    /// The name of a path that has no links in it.
    pub fn name_of(&self, real: &Path) -> Option<String> {
        let relative = real.strip_prefix(&self.root).ok().filter(|_| is_tree_file(real))?;
        Some(relative.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The one name of a file that may be read.
    pub fn readable(&self, name: &str) -> io::Result<String> {
        let outside = || io::Error::other("it is outside the folder that the editor was given");
        let path = Path::new(name);
        if !path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(outside());
        }
        if !is_tree_file(path) {
            return Err(io::Error::other("the editor opens only `.bt` files"));
        }
        self.name_of(&real_path(&self.root.join(path))?).ok_or_else(outside)
    }

    /// The one name of a file that may be opened and saved.
    pub fn editable(&self, name: &str) -> io::Result<String> {
        let name = self.readable(name)?;
        match &self.only {
            Some(only) if *only != name => Err(io::Error::other(format!(
                "the editor was given only `{only}`; give it the folder to edit both"
            ))),
            _ => Ok(name),
        }
    }

    /// Checks the name anew, as a link may have taken the file's place.
    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let path = self.path(&self.editable(name)?);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        replace_file(&path, text.as_bytes())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }
}

impl Reader for Folder {
    fn read(&mut self, name: &str) -> io::Result<Vec<u8>> {
        FileReader.read(&self.path(&self.readable(name)?).to_string_lossy())
    }

    fn identity(&mut self, name: &str) -> String {
        self.readable(name).unwrap_or_else(|_| name.to_owned())
    }
}

/// Replaces the contents of a file all at once, so that a crash or a full disk loses nothing.
/// Keeps its permissions, and writes through a symbolic link. Makes the file if it is missing.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = real_path(path)?;
    // An empty file gets the permissions that a new one should have; a temporary one is private.
    if !path.exists() {
        fs::File::create_new(&path)?;
    }
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(contents)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    let (_, finished) = file.keep()?;
    spinney_lang::move_over(&finished, &path)
}
