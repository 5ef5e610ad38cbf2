//! When to wake each sleeping lane.

use super::mask::{LANES, Mask, each, filter_column};
use crate::time::Nanos;

/// A moment on the crowd's clock, rounded to an `f32` and kept as its bits, which sort the same way.
/// A column of these is half the size, and is scanned four at a time on any x86-64.
///
/// Rounding keeps the order, so an alarm is never late. After a day it can be 8 ms early, which
/// costs a tick of a lane that could have slept, and changes nothing.
type Rounded = i32;

const NEVER: Rounded = Rounded::MAX;

#[inline]
fn round(time: Nanos) -> Rounded {
    (time as f32).to_bits().cast_signed()
}

#[repr(C)]
pub struct Alarms {
    earliest: Rounded,
    /// Empty if the tree has no timer.
    times: Vec<Rounded>,
}

impl Default for Alarms {
    fn default() -> Self {
        Self { earliest: NEVER, times: Vec::new() }
    }
}

impl Alarms {
    pub fn resize(&mut self, width: usize) {
        self.times.reserve_exact(width.saturating_sub(self.times.len()));
        self.times.resize(width, NEVER);
    }

    /// Wakes the lane no later than `at`. An alarm that is no longer needed is left to ring.
    #[inline]
    pub fn set(&mut self, lane: usize, at: Nanos) {
        self.times[lane] = self.times[lane].min(round(at));
        self.earliest = self.earliest.min(round(at));
    }

    /// Gives the lanes that are due, and clears their alarms.
    #[inline]
    pub fn ring(&mut self, now: Nanos) -> Mask {
        if round(now) < self.earliest { 0 } else { self.take_due(round(now)) }
    }

    fn take_due(&mut self, now: Rounded) -> Mask {
        let all = Mask::MAX.unbounded_shr((LANES - self.times.len()) as u32);
        let due = filter_column(&self.times, all, |time| time <= now);
        let later = |&time: &Rounded| if time <= now { NEVER } else { time };
        self.earliest = self.times.iter().map(later).fold(NEVER, Rounded::min);
        each(due).for_each(|lane| self.times[lane] = NEVER);
        due
    }
}
