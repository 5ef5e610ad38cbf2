//! Asking the processor for memory ahead of its use. Its own guesses stop at the end of each block's
//! data, and can't tell which agents are awake. In a crowd too large for the caches, that made a tick
//! a quarter slower with all agents awake, and about half slower with few.

#![allow(unsafe_code)]

use std::cell::Cell;

use crate::mask::{LANES, Mask, bit};

const CACHE_LINE_BYTES: usize = 64;

/// How many lanes [`some`] asks for, and how many items a [`Trickle`] does at a time.
const FEW: usize = 6;

/// Asks for the start of each item.
#[inline]
pub fn all<T>(items: &[T]) {
    let step = (CACHE_LINE_BYTES / size_of::<T>().max(1)).max(1);
    // A loop over indexes is unrolled into a burst, much of which an EPYC drops.
    items.iter().step_by(step).for_each(|item| address(item));
    // The items need not begin where a line does.
    one(items, items.len().saturating_sub(1));
}

/// Asks for the start of each item, a few at a time. Asking for all of a block's agents at once stalls
/// the processor, and makes a tick of a million a tenth slower.
#[derive(Default)]
pub struct Trickle {
    /// Addresses, which are never read.
    next: Cell<usize>,
    end: Cell<usize>,
}

impl Trickle {
    /// First asks for all that is left of the earlier items.
    #[inline]
    pub fn begin<T>(&self, items: &[T]) {
        while self.go_on::<T>() {}
        let range = items.as_ptr_range();
        self.next.set(range.start.addr());
        self.end.set(range.end.addr());
    }

    /// Gives whether any were left.
    #[inline(always)]
    pub fn go_on<T>(&self) -> bool {
        let (next, step) = (self.next.get(), size_of::<T>().max(CACHE_LINE_BYTES));
        let is_left = next < self.end.get();
        if is_left {
            (0..FEW).for_each(|at| {
                address(std::ptr::without_provenance::<T>(next.wrapping_add(at * step)))
            });
            self.next.set(next.saturating_add(FEW * step));
        }
        is_left
    }
}

/// Asks for the cells of the lowest few of `lanes`. It always asks as often, since a loop that ended
/// with the lanes would be mispredicted.
#[inline]
pub fn some<T>(cells: &[T], mut lanes: Mask) {
    for _ in 0..FEW {
        one(cells, (lanes | bit(LANES - 1)).trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
    }
}

/// Asks for the start of an item, which need not exist.
#[inline]
pub fn one<T>(items: &[T], index: usize) {
    address(items.as_ptr().wrapping_add(index));
}

#[inline]
pub fn whole<T>(item: &T) {
    let start = std::ptr::from_ref(item).cast::<u8>();
    (0..size_of::<T>()).step_by(CACHE_LINE_BYTES).for_each(|at| address(start.wrapping_add(at)));
}

/// Does nothing on processors other than x86-64.
#[inline]
fn address<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction. It takes any address, and reads nothing that the
    // program sees.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
