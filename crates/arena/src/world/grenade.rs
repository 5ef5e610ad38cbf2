//! A grenade: a body that flies, rolls and bounces, a fuse, a blast, and a trigger volume.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::{DT, MAP, SoldierId, Tick, World, ticks_in};

pub const BLAST_RADIUS: f32 = 5.0;
/// Wider than the blast, to give warning. Unlike the blast, it goes through walls.
pub const TRIGGER_RADIUS: f32 = 7.0;
/// At the middle of the blast. It falls evenly to nothing at the edge.
const DAMAGE: f32 = 240.0;
const THROW_RANGE: f32 = 20.0;
const FLIGHT_SECONDS: f32 = 0.5;
/// From the throw to the blast.
const FUSE: Tick = ticks_in(1.7);
/// The same for one that the player drops, which is longer so that there is something to watch.
const DROPPED_FUSE: Tick = ticks_in(2.5);
/// The share of its speed that is left after a tick of rolling, and after a bounce.
const ROLL: f32 = 0.85;
const BOUNCE: f32 = 0.5;
/// Meters a second. Below this it stops.
const SLOWEST_ROLL: f32 = 6.0;
/// The roll after a typical throw is as long as this much more flight.
const ROLL_SECONDS: f32 = 0.08;
const BLAST_SHOWS: Tick = ticks_in(0.3);

#[derive(Clone, Serialize, Deserialize)]
pub struct Grenade {
    pub at: Vec2,
    velocity: Vec2,
    thrower: Option<SoldierId>,
    /// The ticks until it lands.
    flight: Tick,
    /// The ticks until it explodes.
    fuse: Tick,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Blast {
    pub at: Vec2,
    tick: Tick,
}

impl Grenade {
    /// The trigger volume opens when the body comes to rest. A moving one would sweep over the
    /// thrower, and flicker for a soldier at its edge.
    pub fn has_trigger(&self) -> bool {
        self.velocity == Vec2::ZERO
    }

    fn step(&mut self) {
        self.fuse -= 1;
        if self.flight > 0 {
            self.flight -= 1;
        } else {
            self.velocity *= if self.velocity.length() > SLOWEST_ROLL { ROLL } else { 0.0 };
        }
        // Every wall is upright, so a bounce turns one axis around. Walls are thicker than a step.
        for (axis, mirror) in [(Vec2::X, vec2(-1.0, 1.0)), (Vec2::Y, vec2(1.0, -1.0))] {
            let next = self.at + self.velocity * axis * DT;
            match MAP.is_open(next) {
                true => self.at = next,
                false => self.velocity *= mirror * BOUNCE,
            }
        }
    }
}

impl World {
    /// Throws a grenade so that it comes to rest by `place`, if it has the range and hits no wall.
    pub(crate) fn throw_grenade(&mut self, by: SoldierId, place: Vec2) -> bool {
        if self[by].arms.grenades == 0 || !place.is_finite() {
            return false;
        }
        self[by].arms.grenades -= 1;
        self.grenades_thrown += 1;
        let (at, flight) = (self[by].at, ticks_in(FLIGHT_SECONDS));
        let velocity = (place - at).clamp_length_max(THROW_RANGE) / (FLIGHT_SECONDS + ROLL_SECONDS);
        self.grenades.push(Grenade { at, velocity, thrower: Some(by), flight, fuse: FUSE });
        true
    }

    /// Puts a live grenade on the ground, unless that is in a wall or off the map.
    pub fn drop_grenade(&mut self, at: [f32; 2]) {
        let (at, velocity) = (Vec2::from(at), Vec2::ZERO);
        if MAP.is_open(at) {
            self.grenades.push(Grenade {
                at,
                velocity,
                thrower: None,
                flight: 0,
                fuse: DROPPED_FUSE,
            });
        }
    }

    /// Where the grenades are whose trigger volumes hold a place.
    pub(crate) fn grenades_near(&self, place: Vec2) -> impl Iterator<Item = Vec2> + Clone {
        let triggers = self.grenades.iter().filter(|it| it.has_trigger()).map(|it| it.at);
        triggers.filter(move |at| at.distance(place) <= TRIGGER_RADIUS)
    }

    pub(super) fn move_grenades(&mut self) {
        self.blasts.retain(|blast| self.tick - blast.tick < BLAST_SHOWS);
        self.grenades.iter_mut().for_each(Grenade::step);
        for grenade in Vec::from_iter(self.grenades.extract_if(.., |grenade| grenade.fuse == 0)) {
            self.explode(&grenade);
        }
    }

    fn explode(&mut self, &Grenade { at, thrower, .. }: &Grenade) {
        self.blasts.push(Blast { at, tick: self.tick });
        for id in self.ids() {
            let damage = (DAMAGE * (1.0 - self[id].at.distance(at) / BLAST_RADIUS)) as i32;
            if damage > 0 && self[id].is_alive() && MAP.has_line_of_sight(at, self[id].at) {
                self.hurt(id, damage, thrower);
                self.grenade_deaths += u64::from(!self[id].is_alive());
            }
        }
    }
}
