//! Which entity is which agent of which crowd.

mod group;
mod saves;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bevy_asset::Assets;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use spinney::{AgentId, Tasks, Value};

use self::group::Group;
pub use self::group::{Crowd, CrowdKey, Order};
use self::saves::Restore;
use crate::task::stage::{Ecs, Scene};
use crate::{AgentPaused, BehaviorTree, Error, TickInterval, TreeEnded, ended};

pub struct Roster {
    pub seed: u64,
    #[cfg(feature = "record")]
    pub recorder: Option<spinney_record::Recorder>,
    tasks: Tasks<Ecs>,
    /// They tick in the order in which they were first asked for, however fast their files load.
    groups: BTreeMap<GroupId, Group>,
    by_key: HashMap<CrowdKey, GroupId>,
    seats: EntityHashMap<Seat>,
    /// The agents whose pause, interval or recording may differ from what their components say.
    unsettled: Vec<Entity>,
    restores: Vec<Restore>,
}

type GroupId = u64;

#[derive(Clone, Copy)]
struct Seat {
    group: GroupId,
    /// `None` while it waits in its group.
    id: Option<AgentId>,
}

impl Default for Roster {
    fn default() -> Self {
        let mut tasks = Tasks::<Ecs>::new();
        tasks.logger(|look, values| {
            let word = |value: &Value| match value {
                Value::String(text) => text.to_string(),
                other => other.to_string(),
            };
            log::info!("{}: {}", look.agent, values.iter().map(word).collect::<Vec<_>>().join(" "));
        });
        Self {
            seed: 0,
            #[cfg(feature = "record")]
            recorder: None,
            tasks,
            groups: BTreeMap::new(),
            by_key: HashMap::new(),
            seats: EntityHashMap::new(),
            unsettled: Vec::new(),
            restores: Vec::new(),
        }
    }
}

impl Roster {
    /// Every tree is linked anew before the next tick.
    pub fn edit_tasks(&mut self) -> &mut Tasks<Ecs> {
        self.groups.values_mut().for_each(|group| group.tried = None);
        &mut self.tasks
    }

    pub fn enlist(&mut self, entity: Entity, key: CrowdKey) {
        let next = self.groups.last_key_value().map_or(0, |(last, _)| last + 1);
        let group = *self.by_key.entry(key.clone()).or_insert(next);
        self.groups.entry(group).or_insert_with(|| Group::new(key)).add_waiting(entity);
        self.seats.insert(entity, Seat { group, id: None });
    }

    pub fn dismiss(&mut self, entity: Entity, scene: &mut Scene) {
        let Some(seat) = self.seats.remove(&entity) else { return };
        let group = self.group(seat.group);
        match (&mut group.crowd, seat.id) {
            (Some(crowd), Some(id)) => crowd.attempt(|engine| engine.despawn(id, scene).map(drop)),
            _ => drop(group.waiting.swap_remove(&entity)),
        }
    }

    pub fn unsettle(&mut self, entity: Entity) {
        self.unsettled.extend(self.seats.contains_key(&entity).then_some(entity));
    }

    pub fn find(&self, entity: Entity) -> Result<(&Crowd, AgentId), Error> {
        let seat = self.seat(entity)?;
        self.groups[&seat.group].crowd.as_ref().zip(seat.id).ok_or(Error::NotStarted(entity))
    }

    pub fn order(&mut self, entity: Entity, name: &str, order: Order) -> Result<(), Error> {
        let seat = self.seat(entity)?;
        let group = self.group(seat.group);
        match (&mut group.crowd, seat.id) {
            (Some(crowd), Some(id)) => order.carry_out(name, &mut crowd.engine, id)?,
            _ => group.hold(entity, name, order),
        }
        Ok(())
    }

    pub fn restart(&mut self, entity: Entity, scene: &mut Scene) -> Result<(), Error> {
        let seat = self.seat(entity)?;
        match (&mut self.group(seat.group).crowd, seat.id) {
            (Some(crowd), Some(id)) => Ok(crowd.engine.restart(id, scene)?),
            _ => Ok(()),
        }
    }

    pub fn broadcast(&mut self, event: &str, fields: &[Value]) -> Result<usize, Error> {
        let (mut reached, mut refusal) = (0, None);
        for crowd in self.crowds() {
            match crowd.engine.broadcast(event, fields) {
                Ok(()) => reached += crowd.engine.len(),
                Err(spinney::Error::UnknownEvent { .. }) => {}
                Err(error) => refusal = Some(error),
            }
        }
        refusal.map_or(Ok(reached), |error| Err(error.into()))
    }

    pub fn crowds(&mut self) -> impl Iterator<Item = &mut Crowd> {
        self.groups.values_mut().filter_map(|group| group.crowd.as_mut())
    }

    /// Brings the crowds in line with the world: its trees, restores, new agents and their settings.
    pub fn catch_up(&mut self, scene: &mut Scene) {
        self.follow_files(scene);
        self.restore(scene);
        self.start_waiting();
        self.follow_settings(&scene.borrow().world);
    }

    /// Gives the agents that ended, if the game observes that.
    pub fn tick(&mut self, scene: &mut Scene, dt: Duration) -> Vec<TreeEnded> {
        let (is_observed, mut events) = (ended::is_observed(&scene.borrow().world), Vec::new());
        for crowd in self.crowds() {
            if is_observed {
                ended::tick_and_collect(&mut crowd.engine, scene, dt, &mut events);
            } else {
                crowd.engine.tick(scene, dt);
            }
            crowd.log_faults();
        }
        events
    }

    fn seat(&self, entity: Entity) -> Result<Seat, Error> {
        self.seats.get(&entity).copied().ok_or(Error::NotAnAgent(entity))
    }

    fn group(&mut self, id: GroupId) -> &mut Group {
        self.groups.get_mut(&id).expect("a group outlasts its seats")
    }

    fn follow_files(&mut self, scene: &mut Scene) {
        let mut changed = Vec::new();
        let stage = scene.borrow();
        let files = stage.world.resource::<Assets<BehaviorTree>>();
        self.groups.retain(|&id, group| match files.get(group.key.file) {
            Some(file) => {
                changed.extend((group.tried != Some(file.revision())).then(|| (id, file.clone())));
                true
            }
            None if group.is_empty() => self.by_key.remove(&group.key).is_none(),
            None => true,
        });
        drop(stage);

        for (id, file) in changed {
            let Some(group) = self.groups.get_mut(&id) else { continue };
            let Some(program) = group.link(&file, &self.tasks) else { continue };
            if let Some(crowd) = &mut group.crowd {
                crowd.reload(&program, scene);
                continue;
            }
            let name = group.key.name(program.tree());
            let engine = spinney::Crowd::with_seed(&program, seed_of(self.seed, &name));
            let name = self.free_name(name);
            self.group(id).crowd = Some(Crowd::new(engine, name));
        }
    }

    /// Two files may have trees of one name, but the debugger tells crowds apart by theirs.
    fn free_name(&mut self, wanted: String) -> String {
        let (mut name, mut count) = (wanted.clone(), 1);
        while self.crowds().any(|crowd| crowd.name == name) {
            count += 1;
            name = format!("{wanted} {count}");
        }
        name
    }

    fn start_waiting(&mut self) {
        for (&group, Group { crowd, waiting, .. }) in &mut self.groups {
            let Some(crowd) = crowd.as_mut().filter(|_| !waiting.is_empty()) else { continue };
            for (entity, orders) in std::mem::take(waiting) {
                let id = crowd.engine.spawn(entity);
                crowd.carry_out(orders, id);
                self.seats.insert(entity, Seat { group, id: Some(id) });
                self.unsettled.push(entity);
            }
        }
    }

    fn follow_settings(&mut self, world: &World) {
        for entity in std::mem::take(&mut self.unsettled) {
            let (Ok(Seat { group, id: Some(id) }), Ok(entity)) =
                (self.seat(entity), world.get_entity(entity))
            else {
                continue;
            };
            let Some(crowd) = self.groups.get_mut(&group).and_then(|it| it.crowd.as_mut()) else {
                continue;
            };
            #[cfg(feature = "record")]
            if let Some(recorder) = &self.recorder {
                crate::record::follow(recorder, crowd, id, entity);
            }
            let is_paused = entity.contains::<AgentPaused>() || entity.contains::<Disabled>();
            let interval = entity.get().map_or(1, |&TickInterval(ticks)| ticks);
            crowd.attempt(|engine| {
                engine.set_paused(id, is_paused)?;
                engine.set_interval(id, interval)
            });
        }
    }
}

/// Each crowd has a seed of its own, or two teams would make the same choices. This is FNV-1a,
/// which unlike the standard hasher stays the same across releases.
fn seed_of(seed: u64, name: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.bytes().fold(seed ^ 0xcbf2_9ce4_8422_2325, step)
}
