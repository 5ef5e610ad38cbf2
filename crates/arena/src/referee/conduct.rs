//! The two ways in which a soldier looks broken: being stuck, and flapping between branches.

use std::collections::VecDeque;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::world::{Soldier, Tick, ticks_in};

const STUCK_METERS: f32 = 0.5;
const STUCK_TICKS: Tick = ticks_in(5.0);
const FLAP_SWITCHES: usize = 6;
const FLAP_TICKS: Tick = ticks_in(2.0);

/// One soldier's recent past.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Conduct {
    /// A row of the tally.
    pub branch: Option<usize>,
    /// Outlasts a tick between two branches, so that this counts as one switch.
    last_branch: Option<usize>,
    switches: VecDeque<Tick>,
    /// Where it has lingered, and since when, while trying to move.
    anchor: Option<(Vec2, Tick)>,
}

impl Conduct {
    /// Notes this tick's branch, and says whether it is one switch too many.
    pub fn flaps(&mut self, branch: Option<usize>, now: Tick) -> bool {
        self.branch = branch;
        let Some(branch) = branch else { return false };
        if self.last_branch.replace(branch).is_none_or(|last| last == branch) {
            return false;
        }
        self.switches.retain(|&then| now - then <= FLAP_TICKS);
        self.switches.push_back(now);
        self.switches.len() > FLAP_SWITCHES
    }

    /// Notes where the soldier is, and says whether it has just become stuck.
    pub fn is_stuck(&mut self, soldier: &Soldier, now: Tick) -> bool {
        if soldier.controls.velocity.is_none() {
            self.anchor = None;
            return false;
        }
        self.anchor.take_if(|(at, _)| at.distance(soldier.at) >= STUCK_METERS);
        now - self.anchor.get_or_insert((soldier.at, now)).1 == STUCK_TICKS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Settings, World};

    #[test]
    fn the_seventh_switch_in_two_seconds_is_a_flap() {
        let flaps = |ticks_apart: Tick| {
            let mut conduct = Conduct::default();
            (0..8).filter(|&n| conduct.flaps(Some(n as usize % 2), n * ticks_apart)).count()
        };
        assert_eq!((flaps(16), flaps(17)), (1, 0));
    }

    #[test]
    fn only_a_soldier_that_tries_to_move_and_gets_nowhere_is_stuck() {
        let times_stuck = |velocity: Option<Vec2>, meters_a_tick: f32| {
            let world = World::new(Settings::default());
            let mut soldier = world.soldiers().next().unwrap().1.clone();
            soldier.controls.velocity = velocity;
            let mut conduct = Conduct::default();
            let ticks = (0..ticks_in(6.0)).filter(|&now| {
                soldier.at.x += meters_a_tick;
                conduct.is_stuck(&soldier, now)
            });
            ticks.count()
        };
        assert_eq!(times_stuck(Some(Vec2::X), 0.0019), 1);
        assert_eq!(times_stuck(Some(Vec2::X), 0.0021), 0);
        assert_eq!(times_stuck(None, 0.0), 0);
    }
}
