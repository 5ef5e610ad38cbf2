//! The game's data for the agents of one block.
//!
//! A task's loop over a batch is a dozen instructions for each agent, and a safe `Vec<Option<T>>`
//! adds four: a bounds check, and a test of a tag that also widens each agent. Here one `&` with
//! `present` does for both.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use crate::mask::{LANES, Mask, bit, each, filter_full};
use crate::prefetch;

/// Up to 64 values, by lane.
pub struct Agents<T> {
    /// Invariant: for each lane here, `cells` has that index, and the cell is initialized.
    present: Mask,
    cells: Vec<MaybeUninit<T>>,
}

impl<T> Default for Agents<T> {
    fn default() -> Self {
        Self { present: 0, cells: Vec::new() }
    }
}

impl<T> Agents<T> {
    /// Like a block, it doubles in width to make room.
    pub fn insert(&mut self, lane: usize, value: T) {
        assert!(lane < LANES);
        drop(self.take(lane));
        if lane >= self.cells.len() {
            let width = (lane + 1).next_power_of_two();
            self.cells.reserve_exact(width - self.cells.len());
            self.cells.resize_with(width, MaybeUninit::uninit);
        }
        self.cells[lane].write(value);
        self.present |= bit(lane);
    }

    pub fn take(&mut self, lane: usize) -> Option<T> {
        let lane = each(self.present & bit(lane)).next()?;
        self.present &= !bit(lane);
        // SAFETY: the lane was present, so its cell is initialized. It is not present any more, so
        // nothing reads or drops the cell again.
        let value = unsafe { self.cells[lane].assume_init_read() };
        if self.present == 0 {
            self.cells = Vec::new();
        }
        Some(value)
    }

    /// Fetches everyone if `lanes` is full, and else its lowest few.
    #[inline]
    pub fn prefetch(&self, lanes: Mask, ahead: &prefetch::Trickle) {
        match lanes {
            Mask::MAX => ahead.begin(&self.cells),
            _ => prefetch::some(&self.cells, lanes),
        }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Option<&T> {
        self.among(bit(lane)).next().map(|(_, value)| value)
    }

    #[inline]
    pub fn get_mut(&mut self, lane: usize) -> Option<&mut T> {
        self.among_mut(bit(lane)).next().map(|(_, value)| value)
    }

    /// Those of `lanes` that are present, lowest first.
    #[inline]
    pub fn among(&self, lanes: Mask) -> impl Iterator<Item = (usize, &T)> {
        let cells = self.cells.as_slice();
        // SAFETY: the lane is present, so its cell exists and is initialized.
        each(lanes & self.present)
            .map(|lane| (lane, unsafe { cells.get_unchecked(lane).assume_init_ref() }))
    }

    /// Those of `lanes` that are present and pass `test`, which is called for each, lowest first.
    #[inline(always)]
    pub fn filter<'a>(&'a self, lanes: Mask, mut test: impl FnMut(usize, &'a T) -> bool) -> Mask {
        if lanes != Mask::MAX || self.present != Mask::MAX {
            let mut found = 0;
            for (lane, agent) in self.among(lanes) {
                found |= Mask::from(test(lane, agent)) << lane;
            }
            return found;
        }
        // A tree's first condition is asked of everyone, and a loop of fixed length is unrolled.
        let cells = &self.cells[..LANES];
        filter_full(
            #[inline(always)]
            // SAFETY: every lane is present, so every cell is initialized.
            |lane| test(lane, unsafe { cells[lane].assume_init_ref() }),
        )
    }

    #[inline]
    pub fn among_mut(&mut self, lanes: Mask) -> impl Iterator<Item = (usize, &mut T)> {
        let cells = self.cells.as_mut_ptr();
        // SAFETY: the lane is present, so its cell exists and is initialized. `each` gives no lane
        // twice, and all of `self` stays borrowed for as long as any of the references.
        each(lanes & self.present)
            .map(move |lane| (lane, unsafe { (*cells.add(lane)).assume_init_mut() }))
    }
}

impl<T> Drop for Agents<T> {
    fn drop(&mut self) {
        each(self.present).for_each(|lane| drop(self.take(lane)));
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn each_value_is_dropped_once() {
        let counted = Rc::new(());
        let mut agents = Agents::default();
        for lane in [0, 5, 63, 5] {
            agents.insert(lane, counted.clone());
        }
        assert_eq!(Rc::strong_count(&counted), 4);
        assert!(agents.take(0).is_some());
        assert!(agents.take(0).is_none());
        assert_eq!(Rc::strong_count(&counted), 3);
        drop(agents);
        assert_eq!(Rc::strong_count(&counted), 1);
    }

    #[test]
    fn only_present_lanes_are_reached() {
        let mut agents = Agents::default();
        agents.insert(1, 10);
        agents.insert(3, 30);
        agents.among_mut(Mask::MAX).for_each(|(lane, value)| *value += lane);
        assert_eq!(agents.among(Mask::MAX).collect::<Vec<_>>(), [(1, &11), (3, &33)]);
        assert_eq!((agents.get(2), agents.get(40)), (None, None));
    }
}
