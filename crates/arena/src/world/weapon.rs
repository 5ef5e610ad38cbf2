//! Guns. A shot hits at once or not at all.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{MAP, SoldierId, Tick, World, senses, ticks_in};

/// What cover leaves of the chance to be hit.
const EXPOSURE_IN_COVER: f32 = 0.35;
/// How far to the side a miss is drawn, at most.
const MISS: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weapon {
    Rifle,
    /// Deadly up close, and useless from afar.
    Power,
}

struct Ballistics {
    damage: i32,
    reload: Tick,
    /// The chance to hit falls evenly, from certain at the muzzle to nothing here.
    range: f32,
}

impl Weapon {
    fn ballistics(self) -> Ballistics {
        match self {
            Self::Rifle => Ballistics { damage: 6, reload: ticks_in(0.2), range: 28.0 },
            Self::Power => Ballistics { damage: 45, reload: ticks_in(0.7), range: 16.0 },
        }
    }
}

/// What a soldier carries.
#[derive(Clone, Serialize, Deserialize)]
pub struct Arms {
    pub held: Weapon,
    pub rifle_ammo: i32,
    pub power_ammo: i32,
    pub grenades: i32,
    ready_at: Tick,
}

impl Arms {
    pub const FULL_RIFLE: i32 = 60;
    pub const FULL_POWER: i32 = 8;
    pub const FULL_GRENADES: i32 = 2;

    pub fn ammo(&self, weapon: Weapon) -> i32 {
        match weapon {
            Weapon::Rifle => self.rifle_ammo,
            Weapon::Power => self.power_ammo,
        }
    }

    fn spend_round(&mut self, now: Tick) {
        self.ready_at = now + self.held.ballistics().reload;
        match self.held {
            Weapon::Rifle => self.rifle_ammo -= 1,
            Weapon::Power => self.power_ammo -= 1,
        }
    }
}

impl Default for Arms {
    fn default() -> Self {
        Self { held: Weapon::Rifle, rifle_ammo: 40, power_ammo: 0, grenades: 1, ready_at: 0 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shot {
    pub by: SoldierId,
    pub weapon: Weapon,
    pub from: Vec2,
    pub to: Vec2,
    tick: Tick,
}

impl World {
    pub(super) fn fire_weapons(&mut self) {
        // A shot lasts until everyone has listened once.
        self.shots.retain(|shot| self.tick - shot.tick < senses::INTERVAL);
        for id in self.ids() {
            if let Some(target) = self[id].controls.fire_at.filter(|&it| self.has_shot(id, it)) {
                self.shoot(id, target);
            }
        }
    }

    fn has_shot(&self, id: SoldierId, target: SoldierId) -> bool {
        let (me, target) = (&self[id], &self[target]);
        me.is_alive()
            && target.is_alive()
            && me.arms.ready_at <= self.tick
            && me.arms.ammo(me.arms.held) > 0
            && me.is_facing(target.at)
            && MAP.has_line_of_sight(me.at, target.at)
    }

    fn shoot(&mut self, by: SoldierId, target: SoldierId) {
        let (weapon, from, mut to, tick) =
            (self[by].arms.held, self[by].at, self[target].at, self.tick);
        let Ballistics { damage, range, .. } = weapon.ballistics();
        let exposure = if self.is_in_cover(target, from) { EXPOSURE_IN_COVER } else { 1.0 };
        if self.dice.between(0.0, 1.0) < (1.0 - from.distance(to) / range) * exposure {
            self.hurt(target, damage, Some(by));
        } else {
            to += (to - from).normalize_or_zero().perp() * self.dice.between(-MISS, MISS);
        }
        self[by].arms.spend_round(tick);
        self.shots.push(Shot { by, weapon, from, to, tick });
    }
}
