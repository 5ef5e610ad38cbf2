//! When to wake each sleeping lane.

use super::mask::{LANES, Mask, filter_column};
use crate::time::Nanos;

/// A moment on the crowd's clock. A column of these is half the size of exact ones, and is scanned
/// four at a time on any x86-64.
///
/// Rounding keeps the order, so an alarm is never late. After a day it can be 8 ms early, which
/// costs a tick of a lane that could have slept, and changes nothing.
type Rounded = f32;

const NEVER: Rounded = Rounded::INFINITY;

#[inline]
fn round(time: Nanos) -> Rounded {
    time as Rounded
}

/// Unlike `f32::min`, this is one instruction, as it need not mind NaN.
#[inline]
fn earlier(a: Rounded, b: Rounded) -> Rounded {
    if a < b { a } else { b }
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
        self.times[lane] = earlier(self.times[lane], round(at));
        self.earliest = earlier(self.earliest, round(at));
    }

    /// Gives the lanes that are due, and clears their alarms.
    #[inline]
    pub fn ring(&mut self, now: Nanos) -> Mask {
        if round(now) < self.earliest { 0 } else { self.take_due(round(now)) }
    }

    fn take_due(&mut self, now: Rounded) -> Mask {
        let all = Mask::MAX.unbounded_shr((LANES - self.times.len()) as u32);
        let due = filter_column(&self.times, all, move |time| time <= now);
        let mut earliest = [NEVER; 8];
        let (rows, rest) = self.times.as_chunks_mut::<8>();
        let mut scan = |row: &mut [Rounded]| {
            for (time, earliest) in row.iter_mut().zip(&mut earliest) {
                *time = if *time <= now { NEVER } else { *time };
                *earliest = earlier(*time, *earliest);
            }
        };
        rows.iter_mut().for_each(|row| scan(row));
        scan(rest);
        self.earliest = earliest.into_iter().fold(NEVER, earlier);
        due
    }
}
