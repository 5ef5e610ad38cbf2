//! Saving agents, and matching saved ones with today's entities.

use std::collections::BTreeMap;

use bevy_ecs::entity::{Entity, EntityHashSet};
use spinney::{AgentId, Load, Snapshot};

use super::{GroupId, Roster, Seat};
use crate::save::Part;
use crate::task::stage::Scene;
use crate::value::{from_engine, to_engine};
use crate::{Error, Save};

/// Gives today's entity for a saved one.
type Map = dyn Fn(Entity) -> Option<Entity> + Send;

pub struct Restore {
    /// Those whose trees have not been loaded so far.
    parts: Vec<Part>,
    map: Box<Map>,
}

impl Roster {
    pub fn save(&self) -> Result<Save, Error> {
        self.check_not_restoring()?;
        let crowds = self.groups.values().filter_map(|group| Some(&group.crowd.as_ref()?.engine));
        let parts = crowds.filter(|crowd| !crowd.is_empty()).map(|crowd| {
            let entities = crowd.iter().map(|(_, &entity)| to_engine(entity));
            Ok(Part::Crowd(crowd.save()?, entities.collect()))
        });
        parts.collect::<Result<_, Error>>().map(Save)
    }

    pub fn save_agent(&self, entity: Entity) -> Result<Save, Error> {
        let (crowd, id) = self.find(entity)?;
        let is_restored = |Restore { parts, map }: &Restore| {
            let mut saved = parts.iter().flat_map(Part::entities);
            saved.any(|&saved| today(map, saved) == Some(entity))
        };
        if self.restores.iter().any(is_restored) {
            return Err(Error::Restoring);
        }
        Ok(Save(vec![Part::Agent(crowd.engine.save_agent(id)?, to_engine(entity))]))
    }

    pub fn queue_restore(&mut self, save: Save, map: Box<Map>) {
        self.restores.push(Restore { parts: save.0, map });
    }

    /// A save made now would lack what is yet to be restored.
    fn check_not_restoring(&self) -> Result<(), Error> {
        if self.restores.is_empty() { Ok(()) } else { Err(Error::Restoring) }
    }

    pub(super) fn restore(&mut self, scene: &mut Scene) {
        let mut restores = std::mem::take(&mut self.restores);
        restores.retain_mut(|Restore { parts, map }| {
            parts.retain(|part| match self.restore_part(part, map, scene) {
                Ok(()) => false,
                Err(Error::NotStarted(_)) => true,
                Err(error) => {
                    log::error!("saved agents could not be restored: {error}");
                    false
                }
            });
            !parts.is_empty()
        });
        self.restores = restores;
    }

    /// [`Error::NotStarted`] means that the tree is not there yet.
    fn restore_part(&mut self, part: &Part, map: &Map, scene: &mut Scene) -> Result<(), Error> {
        let mut entities = part.entities().iter().filter_map(|&saved| today(map, saved)).peekable();
        let Some(&first) = entities.peek() else { return Ok(()) };
        let seat = entities.find_map(|entity| self.seat(entity).ok());
        let group = seat.ok_or(Error::NotAnAgent(first))?.group;
        let (Part::Crowd(snapshot, _) | Part::Agent(snapshot, _)) = part;
        let load = snapshot.remap(|saved| today(map, saved).map(to_engine));
        let not_started = Error::NotStarted(first);
        let restored = match part {
            Part::Crowd(_, saved) => {
                self.group(group).crowd.as_ref().ok_or(not_started)?;
                let cast = self.cast(group, snapshot, saved, map);
                self.replace_crowd(group, load, &cast, scene)?;
                cast
            }
            Part::Agent(..) => {
                let old = self.seat(first)?.id;
                let crowd = self.group(group).crowd.as_mut().ok_or(not_started)?;
                let (id, _) = crowd.engine.spawn_saved(load, scene, first)?;
                old.map(|old| crowd.engine.despawn(old, scene)).transpose()?;
                BTreeMap::from([(id, first)])
            }
        };
        for (id, entity) in restored {
            self.seats.insert(entity, Seat { group, id: Some(id) });
            self.unsettled.push(entity);
            let group = self.group(group);
            if let (Some(crowd), Some(held)) =
                (&mut group.crowd, group.waiting.swap_remove(&entity))
            {
                crowd.carry_out(held, id);
            }
        }
        Ok(())
    }

    /// The entity for each saved agent that has one in this group.
    fn cast(
        &self,
        group: GroupId,
        snapshot: &Snapshot,
        saved: &[spinney::Entity],
        map: &Map,
    ) -> BTreeMap<AgentId, Entity> {
        let (mut cast, mut taken) = (BTreeMap::new(), EntityHashSet::new());
        for (id, &saved) in snapshot.agents().zip(saved) {
            let Some(entity) = today(map, saved) else { continue };
            if self.seat(entity).is_ok_and(|seat| seat.group == group) && taken.insert(entity) {
                cast.insert(id, entity);
            } else {
                log::warn!(
                    "a saved agent is left out: entity {entity} has no `Agent` with the tree and \
                     crowd of those that it was saved with, or stands for two of them"
                );
            }
        }
        cast
    }

    /// Leaves every agent that was in the crowd waiting.
    fn replace_crowd(
        &mut self,
        group: GroupId,
        load: Load,
        cast: &BTreeMap<AgentId, Entity>,
        scene: &mut Scene,
    ) -> Result<(), Error> {
        let Some(crowd) = &mut self.group(group).crowd else { return Ok(()) };
        let engine = &mut crowd.engine;
        let replaced: Vec<_> = engine.iter().map(|(_, &entity)| entity).collect();
        let entity = |id| Some(cast.get(&id).copied().unwrap_or(Entity::PLACEHOLDER));
        engine.restore(load, scene, entity)?;
        let left_out = engine.iter().map(|(id, _)| id).filter(|id| !cast.contains_key(id));
        for id in left_out.collect::<Vec<_>>() {
            // Unlike a despawn, this runs no defers, which could write shared variables.
            crowd.attempt(|engine| engine.extract(id, scene).map(drop));
        }
        for entity in replaced {
            self.seats.insert(entity, Seat { group, id: None });
            self.group(group).add_waiting(entity);
        }
        Ok(())
    }
}

fn today(map: &Map, saved: spinney::Entity) -> Option<Entity> {
    map(from_engine(saved)?)
}
