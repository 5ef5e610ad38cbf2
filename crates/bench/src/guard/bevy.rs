//! `bevy`: `guard` through `bevy_spinney`, beside one plain system. Both time a whole `App::update`.

use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_spinney::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use spinney::Tree;

use super::soldier::{Soldier, checksum, news};
use super::{DT, TREE};
use crate::race::{Entrant, Race, Simulation};

#[derive(Component)]
struct Guard(Soldier);

struct OnBevy {
    app: App,
    guards: Vec<Entity>,
}

pub fn race() -> Race {
    let entrants = [Entrant::new("hand-written", by_hand), Entrant::new("spinney", on_spinney)];
    super::race("bevy", 10_000, entrants.into())
}

fn by_hand(agents: usize) -> Box<dyn Simulation> {
    let mut app = headless_app();
    app.add_systems(Update, |mut guards: Query<&mut Guard>| {
        guards.iter_mut().for_each(|mut guard| guard.0.decide());
    });
    OnBevy::populate(app, agents, ())
}

fn on_spinney(agents: usize) -> Box<dyn Simulation> {
    fn condition(
        holds: impl Fn(&Soldier) -> bool + Send + Sync,
    ) -> impl Fn(Look<&Guard>) -> bool + Send + Sync {
        move |look| holds(&look.agent.0)
    }
    fn action(
        update: impl Fn(&mut Soldier) + Send + Sync,
    ) -> impl Fn(Act<&mut Guard>) -> Status + Send + Sync {
        move |mut act| {
            update(&mut act.agent.0);
            Status::Running
        }
    }
    let mut app = headless_app();
    app.add_plugins(SpinneyPlugin::default())
        .add_condition("near_grenade", condition(Soldier::near_grenade))
        .add_condition("low_health", condition(Soldier::low_health))
        .add_condition("target_in_range", condition(Soldier::target_in_range))
        .add_condition("has_ammo", condition(Soldier::has_ammo))
        .add_condition("heard_noise", condition(Soldier::heard_noise))
        .add_action("evade", action(Soldier::evade))
        .add_action("flee", action(Soldier::flee))
        .add_action("shoot", action(Soldier::shoot))
        .add_action("reload", action(Soldier::reload))
        .add_action("investigate", action(Soldier::investigate))
        .add_action("patrol", action(Soldier::patrol));
    let tree = Tree::from_text(TREE).expect("the workload's tree loads");
    let tree = app.world_mut().resource_mut::<Assets<BehaviorTree>>().add(tree);
    OnBevy::populate(app, agents, Agent::new(tree))
}

fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
    app
}

impl OnBevy {
    fn populate(mut app: App, agents: usize, extra: impl Bundle + Clone) -> Box<Self> {
        let spawn = |index| app.world_mut().spawn((Guard(Soldier::new(index)), extra.clone())).id();
        let guards = (0..agents).map(spawn).collect();
        Box::new(Self { app, guards })
    }
}

const SPAWNED: &str = "every guard was spawned with its soldier";

impl Simulation for OnBevy {
    fn prepare(&mut self, tick: u64) {
        for (index, &guard) in self.guards.iter().enumerate() {
            if let Some(news) = news(tick, index) {
                self.app.world_mut().get_mut::<Guard>(guard).expect(SPAWNED).0.sense(news);
            }
        }
    }

    fn tick(&mut self) {
        self.app.update();
    }

    fn checksum(&self) -> u32 {
        let soldier = |&guard| &self.app.world().get::<Guard>(guard).expect(SPAWNED).0;
        checksum(self.guards.iter().map(soldier))
    }
}
