//! `guard-vars`: the sensed conditions are `if`s over variables, and the game's writes are timed.

use spinney::{AgentId, Crowd, Var};

use super::soldier::{Soldier, checksum, news};
use super::{DT, Guards, soldiers, tasks};
use crate::race::{Entrant, Race, Simulation, link};

pub fn race() -> Race {
    let by_hand = Entrant::new("hand-written", |agents| {
        Box::new(ByHand { soldiers: soldiers(agents).collect(), news: Vec::new() })
    });
    let spinney = Entrant::new("spinney", |agents| Box::new(OnSpinney::new(agents)));
    super::race("guard-vars", 10_000, vec![by_hand, spinney])
}

struct ByHand {
    soldiers: Vec<Soldier>,
    news: Vec<(usize, [f32; 4])>,
}

impl Simulation for ByHand {
    fn prepare(&mut self, tick: u64) {
        self.news
            .extend((0..self.soldiers.len()).filter_map(|index| Some((index, news(tick, index)?))));
    }

    fn tick(&mut self) {
        self.news.drain(..).for_each(|(index, senses)| self.soldiers[index].sense(senses));
        self.soldiers.iter_mut().for_each(Soldier::decide);
    }

    fn checksum(&self) -> u32 {
        checksum(self.soldiers.iter())
    }
}

struct OnSpinney {
    crowd: Crowd<Guards>,
    keys: [Var<f32>; 4],
    news: Vec<(AgentId, [f32; 4])>,
}

impl OnSpinney {
    fn new(agents: usize) -> Self {
        let mut tasks = tasks();
        let keys = ["grenade", "health", "target", "noise"].map(|name| tasks.var(name));
        let crowd = Crowd::new(&link(&tasks, include_str!("guard_vars.bt")));
        let mut simulation = Self { crowd, keys, news: Vec::new() };
        for soldier in soldiers(agents) {
            let id = simulation.crowd.spawn(soldier);
            let senses = [soldier.grenade, soldier.health, soldier.target, soldier.noise];
            write(&mut simulation.crowd, keys, id, senses);
        }
        simulation
    }
}

#[inline]
fn write(crowd: &mut Crowd<Guards>, keys: [Var<f32>; 4], id: AgentId, senses: [f32; 4]) {
    for (key, value) in keys.into_iter().zip(senses) {
        crowd.set(id, key, value).expect("the agent is there");
    }
}

impl Simulation for OnSpinney {
    fn prepare(&mut self, tick: u64) {
        self.news
            .extend(self.crowd.iter().filter_map(|(id, _)| Some((id, news(tick, id.index())?))));
    }

    fn tick(&mut self) {
        self.news.drain(..).for_each(|(id, senses)| write(&mut self.crowd, self.keys, id, senses));
        self.crowd.tick(&mut (), DT);
    }

    fn checksum(&self) -> u32 {
        checksum(self.crowd.iter().map(|(_, soldier)| soldier))
    }
}
