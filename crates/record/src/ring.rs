//! The ring buffer: the newest chunks of all lives that fit in a number of bytes.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use crate::Life;
use crate::format::Identity;
use crate::track::{Chunk, Track};

pub struct Ring {
    capacity: usize,
    used: usize,
    /// Oldest first: the life of each chunk, or `None` for other memory, and its bytes.
    queue: VecDeque<(Option<usize>, usize)>,
    lives: HashMap<usize, Kept>,
    /// The lives that are over, and have lost their last chunk since this was emptied.
    pub dropped: Vec<Identity>,
}

#[derive(Default)]
struct Kept {
    chunks: VecDeque<Arc<Chunk>>,
    /// Once the life is over: whose it was, its last tick, and whether the agent left.
    ending: Option<(Identity, u64, bool)>,
}

impl Ring {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            used: 0,
            queue: VecDeque::new(),
            lives: HashMap::new(),
            dropped: Vec::new(),
        }
    }

    pub fn add(&mut self, life: usize, chunk: Arc<Chunk>) {
        let bytes = chunk.memory() + size_of::<Kept>();
        self.lives.entry(life).or_default().chunks.push_back(chunk);
        self.count(Some(life), bytes);
    }

    pub fn charge(&mut self, bytes: usize) {
        if bytes > 0 {
            self.count(None, bytes);
        }
    }

    /// Drops the oldest chunks until the rest fit.
    fn count(&mut self, life: Option<usize>, bytes: usize) {
        self.queue.push_back((life, bytes));
        self.used += bytes;
        while self.used > self.capacity
            && let Some((life, bytes)) = self.queue.pop_front()
        {
            self.used -= bytes;
            let Some(Entry::Occupied(mut kept)) = life.map(|life| self.lives.entry(life)) else {
                continue;
            };
            kept.get_mut().chunks.pop_front();
            if kept.get().chunks.is_empty() {
                self.dropped.extend(kept.remove().ending.map(|(identity, ..)| identity));
            }
        }
    }

    pub fn end(&mut self, life: usize, track: Track) {
        let ending = (track.identity.clone(), track.last(), track.state.left);
        self.lives.entry(life).or_default().ending = Some(ending);
        self.add(life, track.into_chunk());
    }

    /// Those of a life's sealed chunks that are kept.
    pub fn chunks(&self, life: usize) -> Vec<Arc<Chunk>> {
        self.lives.get(&life).map_or(Vec::new(), |kept| kept.chunks.clone().into())
    }

    /// The lives that are over, and those of `tracks`, in the order in which they began.
    pub fn lives(&self, tracks: &BTreeMap<usize, Track>) -> Vec<Life> {
        let chunks = |life: &usize| self.chunks(*life);
        let over = self.lives.iter().filter_map(|(life, kept)| {
            let (identity, last, left) = kept.ending.clone()?;
            Some((life, Life::new(identity, chunks(life), last, left)))
        });
        let going_on = tracks.iter().map(|(life, track)| (life, track.life(chunks(life))));
        let mut all = Vec::from_iter(over.chain(going_on));
        all.sort_unstable_by_key(|&(life, _)| life);
        all.into_iter().map(|(_, life)| life).collect()
    }
}
