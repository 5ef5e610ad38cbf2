//! Reloading a crowd when one of its tree's files is saved, by the page or by another program.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io, ptr};

use spinney::{Crowd, Game, ReloadReport, Tree, internal};
use spinney_lang::{FileReader, Reader};

/// Each look is a system call for each file, on the game's thread.
const INTERVAL: Duration = Duration::from_millis(250);

/// A file's time and length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Files {
    tree: Tree,
    /// Those that the last load read or tried to. If it failed, `tree` may lack the one to mend.
    stamps: BTreeMap<String, Stamp>,
    looked: Instant,
    /// Why the crowd doesn't run what is on disk.
    pub failure: Option<String>,
}

impl Files {
    pub fn of(tree: &Tree) -> Self {
        let stamps = tree.files().map(|path| (path.to_owned(), stamp(path))).collect();
        Self { tree: tree.clone(), stamps, looked: Instant::now(), failure: None }
    }

    /// Reloads the crowd if a file has changed, and gives what there is to tell the user.
    pub fn follow<G: Game>(
        &mut self,
        crowd: &mut Crowd<G>,
        world: &mut G::World<'_>,
    ) -> Option<Result<String, String>> {
        if !is_same_load(&self.tree, crowd.program().tree()) {
            // The game has reloaded it.
            *self = Self::of(crowd.program().tree());
        }
        if self.looked.elapsed() < INTERVAL {
            return None;
        }
        self.looked = Instant::now();
        if self.stamps.iter().all(|(path, then)| stamp(path).is_none_or(|now| Some(now) == *then)) {
            return None;
        }
        let name = self.tree.name().to_owned();
        let outcome = match self.reload(crowd, world) {
            Ok(report) => Ok(format!("Reloaded {name}: {report}")),
            Err(error) => Err(format!("The game keeps its old `{name}`.\n{error}")),
        };
        (self.tree, self.failure) = (crowd.program().tree().clone(), outcome.clone().err());
        Some(outcome)
    }

    fn reload<G: Game>(
        &mut self,
        crowd: &mut Crowd<G>,
        world: &mut G::World<'_>,
    ) -> Result<ReloadReport, Box<dyn Error>> {
        let (old, name) = (internal::module(&self.tree).clone(), self.tree.name().to_owned());
        self.stamps.clear();
        let new = spinney_lang::load(&old.files[0].path, self).map_err(internal::load_error)?;
        // A main tree may have been renamed.
        let was_main = old.main_tree.is_some_and(|main| old.trees[main].name == name);
        let id = new.trees.iter().position(|tree| tree.name == name);
        let id =
            id.or(new.main_tree.filter(|_| was_main)).ok_or("That tree is no longer there.")?;
        let program = crowd.program().tasks().link(&internal::tree(&Arc::new(new), id)?)?;
        Ok(crowd.reload(&program, world)?)
    }
}

impl Reader for Files {
    /// The stamp is taken first, so that a save which comes too late for this load starts another.
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.stamps.insert(path.to_owned(), stamp(path));
        FileReader.read(path)
    }

    fn identity(&mut self, path: &str) -> String {
        FileReader.identity(path)
    }
}

fn stamp(path: &str) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Two loads of one text are not the same.
pub fn is_same_load(a: &Tree, b: &Tree) -> bool {
    ptr::eq(internal::expanded(a), internal::expanded(b))
}
