//! `guard` on bonsai-bt, in each of the ways that it can be written there.

use bonsai_bt::Behavior::{self, Action, AlwaysSucceed, Select, Sequence, WaitForever, While};
use bonsai_bt::{ActionArgs, BT, Event, RUNNING, Status, UpdateArgs};

use super::soldier::{Soldier, checksum, sense_all};
use super::{DT, soldiers};
use crate::race::{Entrant, Simulation};

#[derive(Clone, Copy)]
enum Test {
    NearGrenade,
    LowHealth,
    TargetInRange,
    HasAmmo,
    HeardNoise,
}

#[derive(Clone, Copy)]
enum Deed {
    Evade,
    Flee,
    Shoot,
    Reload,
    Investigate,
    Patrol,
}

#[derive(Clone, Copy)]
enum Leaf {
    If(Test),
    /// Runs while the test has this result, then fails: what a `While` wants for its condition.
    AsLongAs(Test, bool),
    Do(Deed),
    /// Fails unless the tests hold, and else does the deed.
    Folded(&'static [Test], Deed),
}

/// The forms that are still the workload's tree, as the folded one is not.
pub const SAME_TREE: [&str; 3] = ["bonsai-bt-each", "bonsai-bt-shared", "bonsai-bt-while"];

pub fn entrants() -> [Entrant; 4] {
    let [each, shared, whiles] = SAME_TREE;
    [
        Entrant::new(each, |agents| Bonsai::boxed(memoryless(), agents, agents)),
        Entrant::new(shared, |agents| Bonsai::boxed(memoryless(), 1, agents)),
        Entrant::new(whiles, |agents| Bonsai::boxed(nested_whiles(), agents, agents)),
        Entrant::new("bonsai-bt-folded", |agents| Bonsai::boxed(folded(), 1, agents)),
    ]
}

fn act(deed: Deed) -> Behavior<Leaf> {
    Action(Leaf::Do(deed))
}

fn memoryless() -> Behavior<Leaf> {
    let when = |test, then| Sequence(vec![Action(Leaf::If(test)), then]).memory(false);
    let fight =
        Select(vec![when(Test::HasAmmo, act(Deed::Shoot)), act(Deed::Reload)]).memory(false);
    let branches = vec![
        when(Test::NearGrenade, act(Deed::Evade)),
        when(Test::LowHealth, act(Deed::Flee)),
        when(Test::TargetInRange, fight),
        when(Test::HeardNoise, act(Deed::Investigate)),
        act(Deed::Patrol),
    ];
    Select(branches).memory(false)
}

fn nested_whiles() -> Behavior<Leaf> {
    let either = |test, then, otherwise| {
        let side = |result, body| While(Box::new(Action(Leaf::AsLongAs(test, result))), vec![body]);
        let sides = Select(vec![side(true, then), side(false, otherwise)]);
        While(Box::new(WaitForever), vec![AlwaysSucceed(Box::new(sides))])
    };
    let fight = either(Test::HasAmmo, act(Deed::Shoot), act(Deed::Reload));
    let calm = either(Test::HeardNoise, act(Deed::Investigate), act(Deed::Patrol));
    let healthy = either(Test::TargetInRange, fight, calm);
    either(Test::NearGrenade, act(Deed::Evade), either(Test::LowHealth, act(Deed::Flee), healthy))
}

fn folded() -> Behavior<Leaf> {
    let leaves = [
        Leaf::Folded(&[Test::NearGrenade], Deed::Evade),
        Leaf::Folded(&[Test::LowHealth], Deed::Flee),
        Leaf::Folded(&[Test::TargetInRange, Test::HasAmmo], Deed::Shoot),
        Leaf::Folded(&[Test::TargetInRange], Deed::Reload),
        Leaf::Folded(&[Test::HeardNoise], Deed::Investigate),
        Leaf::Do(Deed::Patrol),
    ];
    Select(leaves.map(Action).into()).memory(false)
}

fn holds(soldier: &Soldier, test: Test) -> bool {
    match test {
        Test::NearGrenade => soldier.near_grenade(),
        Test::LowHealth => soldier.low_health(),
        Test::TargetInRange => soldier.target_in_range(),
        Test::HasAmmo => soldier.has_ammo(),
        Test::HeardNoise => soldier.heard_noise(),
    }
}

fn run(soldier: &mut Soldier, args: &ActionArgs<Event, Leaf>) -> (Status, f64) {
    let deed = match *args.action {
        Leaf::If(test) if holds(soldier, test) => return (Status::Success, args.dt),
        Leaf::AsLongAs(test, result) if holds(soldier, test) == result => return RUNNING,
        Leaf::Do(deed) => deed,
        Leaf::Folded(tests, deed) if tests.iter().all(|&test| holds(soldier, test)) => deed,
        _ => return (Status::Failure, args.dt),
    };
    match deed {
        Deed::Evade => soldier.evade(),
        Deed::Flee => soldier.flee(),
        Deed::Shoot => soldier.shoot(),
        Deed::Reload => soldier.reload(),
        Deed::Investigate => soldier.investigate(),
        Deed::Patrol => soldier.patrol(),
    }
    RUNNING
}

struct Bonsai {
    /// One for each soldier, or one for all.
    trees: Vec<BT<Leaf, ()>>,
    soldiers: Vec<Soldier>,
}

impl Bonsai {
    fn boxed(behavior: Behavior<Leaf>, trees: usize, agents: usize) -> Box<dyn Simulation> {
        let trees = std::iter::repeat_n(behavior, trees).map(|behavior| BT::new(behavior, ()));
        Box::new(Self { trees: trees.collect(), soldiers: soldiers(agents).collect() })
    }
}

impl Simulation for Bonsai {
    fn prepare(&mut self, tick: u64) {
        sense_all(tick, self.soldiers.iter_mut());
    }

    fn tick(&mut self) {
        let (event, last) = (Event::from(UpdateArgs { dt: DT.into() }), self.trees.len() - 1);
        for (index, soldier) in self.soldiers.iter_mut().enumerate() {
            self.trees[index.min(last)].tick(&event, &mut |args, _| run(soldier, &args));
        }
    }

    fn checksum(&self) -> u32 {
        checksum(self.soldiers.iter())
    }
}
