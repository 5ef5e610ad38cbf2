//! A saved match is the game's own data, with a snapshot of each crowd beside it.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};
use spinney::{AgentId, Snapshot, Tree};

use crate::referee::{Referee, Tally};
use crate::{Arena, Error, Settings, Side, SoldierId, World};

#[derive(Serialize, Deserialize)]
struct Save {
    settings: Settings,
    world: World,
    tally: Tally,
    sides: Vec<SavedSide>,
}

#[derive(Serialize, Deserialize)]
struct SavedSide {
    snapshot: Vec<u8>,
    /// A snapshot leaves out the game's data for each agent.
    soldiers: Vec<(AgentId, SoldierId)>,
}

impl Arena {
    /// Saves the match, between ticks.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let save_side = |Side { crowd, .. }: &Side| {
            let soldiers = crowd.iter().map(|(agent, &soldier)| (agent, soldier)).collect();
            Ok(SavedSide { snapshot: crowd.save()?.to_bytes(), soldiers })
        };
        let mut bytes = postcard::to_stdvec(&Save {
            settings: self.settings,
            world: self.world.clone(),
            tally: self.referee.tally.clone(),
            sides: self.sides.iter().map(save_side).collect::<Result<_, Error>>()?,
        })?;
        bytes.extend(hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Goes on with what [`save`](Self::save) gave. `tree` may have been edited since.
    pub fn load(bytes: &[u8], tree: &Tree) -> Result<Self, Error> {
        // The world is taken on trust, so damage must be caught here.
        let (bytes, _) = bytes
            .split_last_chunk()
            .filter(|(bytes, sum)| hash(bytes).to_le_bytes() == **sum)
            .ok_or(postcard::Error::DeserializeBadCrc)?;
        let Save { settings, mut world, tally, sides: saved } = postcard::from_bytes(bytes)?;
        // The crowds are new, as agents that a restore replaces would clean up in the loaded world.
        let mut sides = Side::all(settings, tree)?;
        for (side, SavedSide { snapshot, soldiers }) in sides.iter_mut().zip(saved) {
            let snapshot = Snapshot::from_bytes(&snapshot).map_err(spinney::Error::from)?;
            side.crowd.restore(&snapshot, &mut world, |agent| {
                soldiers.iter().find(|(saved, _)| *saved == agent).map(|&(_, soldier)| soldier)
            })?;
        }
        Self::assemble(settings, world, sides, Referee::resume(tally))
    }
}

pub(crate) fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
