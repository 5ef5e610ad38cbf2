//! The random numbers of the language's reference.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Random(Pcg32);

impl Random {
    pub fn seeded(seed: u64) -> Self {
        Self(Pcg32::from_state(Pcg32::seed_from_u64(seed).next_u64(), 0x0a02_bdbf_7bb3_c0a7))
    }

    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / 16_777_216.0
    }

    pub fn float(&mut self, a: f32, b: f32) -> f32 {
        let (low, high, unit) = (if a == b { a } else { a.min(b) }, a.max(b), self.unit());
        if low == high || unit == 0.0 || low.is_infinite() {
            return low;
        }
        (f64::from(low) + (f64::from(high) - f64::from(low)) * f64::from(unit)) as f32
    }

    pub fn int(&mut self, a: i32, b: i32) -> i32 {
        let (low, high) = (i128::from(a.min(b)), i128::from(a.max(b)));
        let drawn = i128::from(self.0.next_u32()) << 32 | i128::from(self.0.next_u32());
        (low + ((drawn * (high - low + 1)) >> 64)) as i32
    }
}
