//! Runs whose snapshots must be the same, to the byte, on every platform. `js/engine/examples/pinned.rs`
//! includes this file to check WebAssembly, which has no test harness and no threads.

use spinney::{Crowd, Entity, Tree};

use crate::model::game::{Toy, World, tasks};

pub const TOWN: &str = include_str!("files/town.bt");

pub struct Pin {
    pub text: String,
    pub agents: usize,
    /// Of the snapshot that [`play`](Self::play) ends with.
    pub hash: u64,
}

pub fn town() -> Pin {
    Pin { text: TOWN.to_owned(), agents: 1000, hash: 0x7807_2110_171a_7fc6 }
}

/// A crowd whose tree has a `claim` ticks on one thread.
pub fn town_without_claims() -> Pin {
    let text = TOWN.replace(" claim(posts) ", " limit(99) ");
    Pin { text, agents: 10_000, hash: 0x58f7_af39_0d91_2614 }
}

pub fn edges() -> Pin {
    Pin {
        text: include_str!("files/edges.bt").to_owned(),
        agents: 1000,
        hash: 0x3f03_4f17_7ca7_8a4f,
    }
}

impl Pin {
    /// Gives the hash that comes out with this way to tick, and the views of the world.
    pub fn play(
        &self,
        views: usize,
        tick: impl Fn(&mut Crowd<Toy>, &mut [World], f64),
    ) -> (u64, Vec<World>) {
        let (tree, agents) = (Tree::from_text(&self.text).unwrap(), self.agents);
        let mut crowd = Crowd::with_seed(&tasks(false).link(&tree).unwrap(), 7);
        for name in 0..agents {
            let id = crowd.spawn(name);
            crowd.set_entity(id, Entity(name as u64)).unwrap();
            // Each group has agents in several blocks.
            crowd.set_group(id, (name % (agents / 8)) as u32).unwrap();
            crowd.set_interval(id, if name % 50 == 0 { 3 } else { 1 }).unwrap();
        }
        let mut worlds = vec![World { runs: vec![0; agents], ..World::default() }; views];
        for frame in 1..=12 {
            worlds.iter_mut().for_each(|world| world.frame = frame);
            tick(&mut crowd, &mut worlds, 0.1);
        }
        assert_ne!(crowd.get_shared("turn").unwrap(), spinney::Value::Int(0));
        assert_eq!(crowd.take_faults(), []);
        (hash(&crowd.save().unwrap().to_bytes()), worlds)
    }
}

/// FNV-1a. A CRC would not do, as a snapshot ends with its own.
fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
