//! Default seeds. Crowds that are alive together must roll other dice, and a program must repeat.
//!
//! A new crowd takes the first seed of a fixed series that no living crowd of its *game* has. A game
//! is all that was made on one thread or from one set of tasks. So tests that run side by side, each
//! with its own thread and tasks, don't change each other's numbers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The series is 0, `STRIDE`, 2 × `STRIDE` and so on, far from the small seeds that games choose.
const STRIDE: u64 = 0xd134_2543_de82_ef95;
/// `STRIDE` times this is 1.
const INVERSE: u64 = 0x572b_5ee7_7a54_e3bd;

/// The places in the series that the crowds of one thread, or of one set of tasks, have.
#[derive(Clone, Default)]
pub struct SeedBook(Arc<Mutex<Taken>>);

#[derive(Default)]
struct Taken {
    /// How many crowds have each place.
    counts: HashMap<u64, usize>,
    /// No place before this one is free.
    lowest: u64,
}

/// Keeps a crowd's seed from being a default for as long as it lives.
pub struct SeedLease {
    place: u64,
    books: [SeedBook; 2],
}

impl SeedBook {
    fn lock(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes `seed`, or else the default. This is the book of a set of tasks.
    pub fn lease(&self, seed: Option<u64>) -> SeedLease {
        thread_local! {
            static OF_THREAD: SeedBook = SeedBook::default();
        }
        let books = [self.clone(), OF_THREAD.try_with(Self::clone).unwrap_or_default()];
        let mut locked = books.each_ref().map(Self::lock);
        let place = seed.map_or_else(
            || {
                let is_free = |place: &u64| locked.iter().all(|it| !it.counts.contains_key(place));
                (locked[0].lowest.max(locked[1].lowest)..).find(is_free).unwrap_or_default()
            },
            |seed| seed.wrapping_mul(INVERSE),
        );
        for taken in &mut locked {
            *taken.counts.entry(place).or_default() += 1;
            while taken.counts.contains_key(&taken.lowest) {
                taken.lowest += 1;
            }
        }
        drop(locked);
        SeedLease { place, books }
    }
}

impl SeedLease {
    /// Keeps the seed taken once this is dropped.
    pub fn keep(&self) {
        for mut taken in self.books.iter().map(SeedBook::lock) {
            *taken.counts.entry(self.place).or_default() += 1;
        }
    }

    pub fn seed(&self) -> u64 {
        self.place.wrapping_mul(STRIDE)
    }
}

impl Drop for SeedLease {
    fn drop(&mut self) {
        for mut taken in self.books.iter().map(SeedBook::lock) {
            match taken.counts.get_mut(&self.place) {
                Some(count @ 2..) => *count -= 1,
                _ => {
                    taken.counts.remove(&self.place);
                    taken.lowest = taken.lowest.min(self.place);
                }
            }
        }
    }
}

const _: () = assert!(STRIDE.wrapping_mul(INVERSE) == 1);
