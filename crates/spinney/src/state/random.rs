//! An agent's random numbers. Snapshots store the generator and replays depend on each draw, so
//! none of this may change between releases.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// All agents share one of PCG's streams, which halves what each stores.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

/// The state of a PCG32 generator.
#[derive(Clone, Copy, Default)]
pub struct Random(pub u64);

impl Random {
    pub fn seeded(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed).next_u64())
    }

    fn next(&mut self) -> u32 {
        let mut generator = Pcg32::from_state(self.0, STREAM);
        let drawn = generator.next_u32();
        self.0 = generator.state();
        drawn
    }

    /// In [0, 1), from one draw.
    pub fn unit(&mut self) -> f32 {
        (self.next() >> 8) as f32 / (1 << 24) as f32
    }

    /// Between two bounds in either order, from one draw.
    pub fn float(&mut self, a: f32, b: f32) -> f32 {
        // Of 0.0 and -0.0, `f32::min` may give either, and platforms differ.
        let (low, high) = (f64::from(if a == b { a } else { a.min(b) }), f64::from(a.max(b)));
        let unit = f64::from(self.unit());
        // The first arm keeps infinite bounds from giving NaN.
        if low == high || unit == 0.0 || low.is_infinite() {
            low as f32
        } else {
            (low + (high - low) * unit) as f32
        }
    }

    /// From one bound to the other, inclusive, from two draws: 64 bits leave no bias to speak of.
    pub fn int(&mut self, a: i32, b: i32) -> i32 {
        let drawn = u128::from(self.next()) << 32 | u128::from(self.next());
        let offset = (drawn * (u128::from(a.abs_diff(b)) + 1)) >> 64;
        a.min(b).wrapping_add_unsigned(offset as u32)
    }
}
