//! Asking the processor for memory ahead of its use. Its own guesses stop at the end of each block's
//! data, which made a tick a quarter slower in a crowd too large for the caches.

#![allow(unsafe_code)]

const CACHE_LINE_BYTES: usize = 64;

/// Asks for the start of each item. It does nothing on processors other than x86-64.
#[inline]
pub fn prefetch<T>(items: &[T]) {
    for _item in items.iter().step_by((CACHE_LINE_BYTES / size_of::<T>().max(1)).max(1)) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has this instruction, and it reads nothing that the program sees.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_item).cast());
        }
    }
}
