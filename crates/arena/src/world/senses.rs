//! Sight and hearing. The world works these out, so that conditions have only to read them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::paths::nearest;
use super::{MAP, Soldier, SoldierId, Tick, World, ticks_in};

const SIGHT: f32 = 20.0;
/// The field of view's left edge for a soldier that faces along x: 60° to the side.
const VIEW_EDGE: Vec2 = Vec2::new(0.5, 0.866_025_4);
const GUNFIRE_CARRIES: f32 = 18.0;
const FOOTSTEPS_CARRY: f32 = 4.0;
/// Each soldier looks and listens once in this many ticks.
pub const INTERVAL: Tick = 5;
/// An enemy counts as seen or heard for this long afterwards, so that a glimpse between two walls
/// does not make a tree flap.
const MEMORY: Tick = ticks_in(1.0);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Senses {
    seen: Option<(SoldierId, Tick)>,
    heard: Option<(Vec2, Tick)>,
}

impl Senses {
    /// The enemy that it has its eye on. It keeps to one for as long as it can see it.
    pub fn enemy(&self) -> Option<SoldierId> {
        self.seen.map(|(enemy, _)| enemy)
    }

    /// Where an enemy was just heard.
    pub fn noise(&self) -> Option<Vec2> {
        self.heard.map(|(place, _)| place)
    }
}

/// The directions of the two edges of a soldier's view.
pub fn field_of_view(soldier: &Soldier) -> [Vec2; 2] {
    [VIEW_EDGE, VIEW_EDGE.with_y(-VIEW_EDGE.y)].map(|edge| edge.rotate(soldier.facing))
}

fn sees(soldier: &Soldier, place: Vec2) -> bool {
    let (offset, distance) = (place - soldier.at, place.distance(soldier.at));
    distance <= SIGHT
        && offset.dot(soldier.facing) >= VIEW_EDGE.x * distance
        && MAP.has_line_of_sight(soldier.at, place)
}

impl World {
    pub(super) fn sense(&mut self) {
        let now = self.tick;
        for id in self.ids() {
            let mut senses = self[id].senses.clone();
            let lost =
                senses.seen.take_if(|(it, then)| now - *then > MEMORY || !self[*it].is_alive());
            senses.heard.take_if(|(_, then)| now - *then > MEMORY);
            // Looking at once for the next enemy leaves no gap for a lower branch to start in.
            let is_due = lost.is_some() || (now + id.index() as Tick).is_multiple_of(INTERVAL);
            if is_due && self[id].is_alive() {
                let seen = self.look(id, senses.enemy());
                senses.seen = seen.map(|enemy| (enemy, now)).or(senses.seen);
                senses.heard = self.listen(id).map(|place| (place, now)).or(senses.heard);
            }
            self[id].senses = senses;
        }
    }

    fn look(&self, id: SoldierId, known: Option<SoldierId>) -> Option<SoldierId> {
        let me = &self[id];
        if known.is_some() {
            return known.filter(|&enemy| sees(me, self[enemy].at));
        }
        let in_view = self.living_enemies(id).filter(|(_, enemy)| sees(me, enemy.at));
        nearest(me.at, in_view, |(_, enemy)| enemy.at).map(|(enemy, _)| enemy)
    }

    fn listen(&self, id: SoldierId) -> Option<Vec2> {
        let here = self[id].at;
        let walkers = self.living_enemies(id).filter(|(_, it)| it.controls.velocity.is_some());
        let steps = walkers.map(|(_, enemy)| (enemy.at, FOOTSTEPS_CARRY));
        let shots = self.shots.iter().filter(|shot| self.are_enemies(id, shot.by));
        let sounds = steps.chain(shots.map(|shot| (shot.from, GUNFIRE_CARRIES)));
        let audible = sounds.filter(|(place, carries)| place.distance(here) <= *carries);
        nearest(here, audible.map(|(place, _)| place), |&place| place)
    }
}
