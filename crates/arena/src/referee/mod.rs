//! Measures how the trees behave. Nothing here has any effect on the match.

mod conduct;
mod spotter;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use spinney::Tree;
use spinney::observe::Observation;

use crate::{Side, SoldierId, World};
use conduct::Conduct;
use spotter::Spotter;

pub struct Referee {
    pub tally: Tally,
    /// One for each side, shared with that crowd's observer.
    spotters: Vec<Arc<Mutex<Spotter>>>,
}

/// What has been counted so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Each label, and the soldier ticks that were spent under it.
    pub branches: Vec<(String, u64)>,
    pub grenade_aborts: u64,
    pub stuck: u64,
    pub flaps: u64,
    soldiers: Vec<Conduct>,
}

impl Referee {
    pub fn new(soldiers: usize, tree: &Tree) -> Self {
        let mut tally = Tally { soldiers: vec![Conduct::default(); soldiers], ..Tally::default() };
        // Listed from the start, so that a branch which never runs shows as 0.
        for label in spotter::outermost_labels(tree) {
            tally.row(label);
        }
        Self::resume(tally)
    }

    pub fn resume(tally: Tally) -> Self {
        Self { tally, spotters: Vec::new() }
    }

    pub fn watch(&mut self, sides: &mut [Side]) -> Result<(), spinney::Error> {
        for Side { crowd, .. } in sides {
            let spotter = Arc::new(Mutex::new(Spotter::default()));
            self.spotters.push(Arc::clone(&spotter));
            let observer = crowd.attach(move |seen: &[Observation]| lock(&spotter).notice(seen));
            crowd.observe_all(observer)?;
        }
        Ok(())
    }

    /// Counts the tick that the agents have just made.
    pub fn judge(&mut self, sides: &[Side], world: &World) {
        let tally = &mut self.tally;
        for (side, spotter) in sides.iter().zip(&self.spotters) {
            let mut spotter = lock(spotter);
            tally.grenade_aborts += spotter.take_grenade_aborts();
            for (agent, &id) in side.crowd.iter() {
                let mut branch = None;
                for label in spotter.labels(agent) {
                    let row = tally.row(label);
                    tally.branches[row].1 += 1;
                    branch.get_or_insert(row);
                }
                let (conduct, now) = (&mut tally.soldiers[id.index()], world.tick);
                tally.flaps += u64::from(conduct.flaps(branch, now));
                tally.stuck += u64::from(conduct.is_stuck(&world[id], now));
            }
        }
    }

    pub fn branch(&self, soldier: SoldierId) -> Option<&str> {
        self.tally.soldiers[soldier.index()].branch.map(|row| self.tally.branches[row].0.as_str())
    }
}

impl Tally {
    fn row(&mut self, label: &str) -> usize {
        self.branches.iter().position(|(known, _)| known == label).unwrap_or_else(|| {
            self.branches.push((label.to_owned(), 0));
            self.branches.len() - 1
        })
    }
}

fn lock(spotter: &Mutex<Spotter>) -> MutexGuard<'_, Spotter> {
    spotter.lock().unwrap_or_else(PoisonError::into_inner)
}
