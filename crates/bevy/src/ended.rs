//! Telling the game that an agent's tree has ended.

use std::time::Duration;

use bevy_ecs::prelude::*;
use spinney::{AgentId, AgentStatus, Crowd, Ending};

use crate::task::stage::{Ecs, Scene};

/// Triggered on an agent whose root has succeeded or failed, after that tick's commands. The agent
/// then does nothing until it is [restarted](crate::AgentCommands::restart_tree) or replaced.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeEnded {
    /// The agent.
    pub entity: Entity,
    /// Success or failure. An abort is the game's own doing, and triggers nothing.
    pub ending: Ending,
}

/// Finding the ends costs two looks at every agent, which a game that doesn't ask is spared.
pub(crate) fn is_observed(world: &World) -> bool {
    let observers =
        world.event_key::<TreeEnded>().and_then(|key| world.observers().try_get_observers(key));
    observers
        .is_some_and(|it| !it.global_observers().is_empty() || !it.entity_observers().is_empty())
}

/// Ticks a crowd, and adds the agents that end in that tick to `events`.
pub(crate) fn tick_and_collect(
    crowd: &mut Crowd<Ecs>,
    scene: &mut Scene,
    dt: Duration,
    events: &mut Vec<TreeEnded>,
) {
    let before: Vec<_> = ended(crowd).map(|(id, _)| id).collect();
    crowd.tick(scene, dt);
    // No agent leaves or restarts within a tick, so the earlier ones come up again in their order.
    let mut before = before.iter().peekable();
    events.extend(
        ended(crowd).filter_map(|(id, it)| before.next_if_eq(&&id).is_none().then_some(it)),
    );
}

fn ended(crowd: &Crowd<Ecs>) -> impl Iterator<Item = (AgentId, TreeEnded)> {
    crowd.iter().filter_map(|(id, &entity)| {
        let ending = match crowd.status(id) {
            Ok(AgentStatus::Success) => Ending::Success,
            Ok(AgentStatus::Failure) => Ending::Failure,
            _ => return None,
        };
        Some((id, TreeEnded { entity, ending }))
    })
}

pub(crate) fn announce(events: Vec<TreeEnded>, world: &mut World) {
    for event in events {
        // The tree's last action, or an earlier observer, may have despawned it.
        if world.entities().contains_spawned(event.entity) {
            world.trigger(event);
            world.flush();
        }
    }
}
