//! Where a tree's files come from. A tree keeps this, so that the live link reads an edited file
//! just as the game read it: from its own assets, or confined to a mod's folder.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use spinney_lang::{FileReader, FolderReader, Reader};

/// Gives the bytes of a file.
pub type ReadFile = dyn FnMut(&str) -> io::Result<Vec<u8>> + Send;

/// One for each way to load a tree that can be repeated.
pub enum Origin {
    /// [`Tree::load`](crate::Tree::load)
    Disk,
    /// [`Tree::load_within`](crate::Tree::load_within)
    Folder(PathBuf),
    /// [`Tree::load_with`](crate::Tree::load_with)
    Game(Mutex<Box<ReadFile>>),
}

impl Origin {
    fn with_reader<R>(&self, call: impl FnOnce(&mut dyn Reader) -> R) -> R {
        match self {
            Self::Disk => call(&mut FileReader),
            Self::Folder(folder) => call(&mut FolderReader(folder)),
            Self::Game(read) => call(&mut *read.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}

impl Reader for &Origin {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.with_reader(|reader| reader.read(path))
    }

    fn identity(&mut self, path: &str) -> String {
        self.with_reader(|reader| reader.identity(path))
    }
}
