//! Things on the ground. A soldier takes one by walking over it, if it has a use for it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::paths::nearest;
use super::soldier::MAX_HEALTH;
use super::weapon::Arms;
use super::{Soldier, Tick, World, ticks_in};

const REACH: f32 = 1.0;
const HEALING: i32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Supply {
    Health,
    /// Fills the rifle, and adds a grenade.
    Ammo,
    PowerWeapon,
}

impl Supply {
    /// How long its place stays empty.
    fn absence(self) -> Tick {
        ticks_in(match self {
            Self::Health => 12.0,
            Self::Ammo => 10.0,
            Self::PowerWeapon => 15.0,
        })
    }

    fn is_of_use(self, to: &Soldier) -> bool {
        match self {
            Self::Health => to.health < MAX_HEALTH,
            Self::Ammo => to.arms.rifle_ammo < Arms::FULL_RIFLE,
            Self::PowerWeapon => to.arms.power_ammo < Arms::FULL_POWER,
        }
    }

    fn give(self, to: &mut Soldier) {
        match self {
            Self::Health => to.health = MAX_HEALTH.min(to.health + HEALING),
            Self::Ammo => {
                to.arms.rifle_ammo = Arms::FULL_RIFLE;
                to.arms.grenades = Arms::FULL_GRENADES.min(to.arms.grenades + 1);
            }
            Self::PowerWeapon => to.arms.power_ammo = Arms::FULL_POWER,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pickup {
    pub supply: Supply,
    pub at: Vec2,
    back_at: Tick,
}

impl Pickup {
    pub fn new(supply: Supply, at: Vec2) -> Self {
        Self { supply, at, back_at: 0 }
    }
}

impl World {
    /// The pickups that are there to be taken.
    pub(crate) fn lying_pickups(&self) -> impl Iterator<Item = &Pickup> {
        self.pickups.iter().filter(|pickup| pickup.back_at <= self.tick)
    }

    /// Where the nearest pickup of a kind lies, if the soldier has a use for it.
    pub(crate) fn nearest_pickup(&self, soldier: &Soldier, supply: Supply) -> Option<Vec2> {
        let fitting =
            self.lying_pickups().filter(|it| it.supply == supply && supply.is_of_use(soldier));
        nearest(soldier.at, fitting.map(|pickup| pickup.at), |&at| at)
    }

    pub(super) fn collect_pickups(&mut self) {
        for pickup in self.pickups.iter_mut().filter(|pickup| pickup.back_at <= self.tick) {
            let taker = self.soldiers.iter_mut().find(|it| {
                it.at.distance(pickup.at) <= REACH && it.is_alive() && pickup.supply.is_of_use(it)
            });
            if let Some(taker) = taker {
                pickup.supply.give(taker);
                pickup.back_at = self.tick + pickup.supply.absence();
            }
        }
    }
}
