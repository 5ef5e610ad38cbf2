//! What a saved game holds of its agents.

use serde::{Deserialize, Serialize};
use spinney::Snapshot;

/// Agents as they stood between two ticks, from [`Agents::save`](crate::Agents::save) or
/// [`Agents::save_agent`](crate::Agents::save_agent). Store it with any serde format. Components
/// are not in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Save(pub(crate) Vec<Part>);

/// A released variant never changes; a new format gets a new variant, at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Part {
    /// With the entity of each of the snapshot's agents, in their order.
    Crowd(Snapshot, Vec<spinney::Entity>),
    Agent(Snapshot, spinney::Entity),
}

impl Part {
    pub fn entities(&self) -> &[spinney::Entity] {
        match self {
            Self::Crowd(_, entities) => entities,
            Self::Agent(_, entity) => std::slice::from_ref(entity),
        }
    }
}
