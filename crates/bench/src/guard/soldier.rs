//! The game of the `guard` workloads, which every engine shares.

use crate::{fold, mix};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Soldier {
    pub grenade: f32,
    pub health: f32,
    pub target: f32,
    pub noise: f32,
    pub ammo: u32,
    pub reloading: u32,
    pub sum: u32,
    padding: u32,
}

/// What agent `index` senses before a tick, if anything new.
#[inline]
pub fn news(tick: u64, index: usize) -> Option<[f32; 4]> {
    let hash = mix((tick + 1) << 32 | index as u64);
    (hash & 31 == 0).then(|| senses(hash))
}

fn senses(hash: u64) -> [f32; 4] {
    [1, 2, 3, 4].map(|byte| hash.to_le_bytes()[byte].into())
}

pub fn sense_all<'a>(tick: u64, soldiers: impl Iterator<Item = &'a mut Soldier>) {
    for (index, soldier) in soldiers.enumerate() {
        news(tick, index).into_iter().for_each(|news| soldier.sense(news));
    }
}

pub fn checksum<'a>(soldiers: impl Iterator<Item = &'a Soldier>) -> u32 {
    soldiers.map(|soldier| soldier.sum).fold(0, fold)
}

impl Soldier {
    pub fn new(index: usize) -> Self {
        let mut soldier = Self { ammo: 30, ..Self::default() };
        soldier.sense(senses(mix(index as u64)));
        soldier
    }

    #[inline]
    pub fn sense(&mut self, senses: [f32; 4]) {
        [self.grenade, self.health, self.target, self.noise] = senses;
    }

    /// The whole behavior, as a programmer would write it with no library.
    #[inline]
    pub fn decide(&mut self) {
        if self.near_grenade() {
            self.evade();
        } else if self.low_health() {
            self.flee();
        } else if self.target_in_range() {
            if self.has_ammo() { self.shoot() } else { self.reload() }
        } else if self.heard_noise() {
            self.investigate();
        } else {
            self.patrol();
        }
    }

    #[inline]
    pub fn near_grenade(&self) -> bool {
        self.grenade < 16.0
    }

    #[inline]
    pub fn low_health(&self) -> bool {
        self.health < 32.0
    }

    #[inline]
    pub fn target_in_range(&self) -> bool {
        self.target < 96.0
    }

    #[inline]
    pub fn has_ammo(&self) -> bool {
        self.ammo > 0
    }

    #[inline]
    pub fn heard_noise(&self) -> bool {
        self.noise < 64.0
    }

    #[inline]
    pub fn evade(&mut self) {
        self.sum = fold(self.sum, 1);
    }

    #[inline]
    pub fn flee(&mut self) {
        self.sum = fold(self.sum, 2);
    }

    #[inline]
    pub fn shoot(&mut self) {
        self.sum = fold(self.sum, 3);
        self.ammo -= 1;
    }

    #[inline]
    pub fn reload(&mut self) {
        self.sum = fold(self.sum, 4);
        self.reloading += 1;
        if self.reloading == 10 {
            (self.reloading, self.ammo) = (0, 30);
        }
    }

    #[inline]
    pub fn investigate(&mut self) {
        self.sum = fold(self.sum, 5);
    }

    #[inline]
    pub fn patrol(&mut self) {
        self.sum = fold(self.sum, 6);
    }
}
