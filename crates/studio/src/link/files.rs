//! Noticing that another program has saved one of a tree's files.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use spinney::Tree;
use spinney::internal::expanded;

/// Each look is a system call for each file, on the game's thread.
const INTERVAL: Duration = Duration::from_millis(250);

/// A file's time and length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Files(Option<Look>);

struct Look {
    tree: Tree,
    stamps: Vec<Stamp>,
    at: Instant,
}

impl Files {
    /// One of the tree's files that has changed since the last look. A newly loaded tree has none.
    pub fn changed(&mut self, tree: &Tree) -> Option<PathBuf> {
        self.0.take_if(|last| !std::ptr::eq(expanded(&last.tree), expanded(tree)));
        if self.0.as_ref().is_some_and(|last| last.at.elapsed() < INTERVAL) {
            return None;
        }
        let stamps = Vec::from_iter(tree.files().map(stamp));
        let changed = self.0.as_ref().and_then(|last| {
            last.stamps.iter().zip(&stamps).position(|(then, now)| now.is_some() && then != now)
        });
        self.0 = Some(Look { tree: tree.clone(), stamps, at: Instant::now() });
        tree.files().nth(changed?).map(PathBuf::from)
    }
}

fn stamp(path: &str) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
