//! Attaching observers, and looking into an agent.

use super::Crowd;
use crate::observe::{AgentState, Observer, ObserverId};
use crate::{AgentId, Error, Game};

impl<G: Game> Crowd<G> {
    /// Adds an observer, which has no agents yet.
    pub fn attach(&mut self, observer: impl Observer) -> ObserverId {
        self.core.observers.attach(Box::new(observer))
    }

    /// Drops an observer.
    pub fn detach(&mut self, observer: ObserverId) -> Result<(), Error> {
        self.core.detach(observer)
    }

    /// Whether an observer is attached to this crowd.
    pub fn is_attached(&self, observer: ObserverId) -> bool {
        self.core.observers.position(observer).is_ok()
    }

    /// Has an observer told what an agent does, beginning at once with how it stands.
    pub fn observe(&mut self, observer: ObserverId, id: AgentId) -> Result<(), Error> {
        self.core.observe(observer, id)
    }

    /// Has an observer told what every agent does, those to come included.
    pub fn observe_all(&mut self, observer: ObserverId) -> Result<(), Error> {
        self.core.observe_all(observer)
    }

    /// Takes an agent from an observer. One that observed all keeps those that are here now.
    pub fn unobserve(&mut self, observer: ObserverId, id: AgentId) -> Result<(), Error> {
        self.core.unobserve(observer, id)
    }

    /// How an agent stands. This takes time in proportion to the tree's size.
    pub fn inspect(&self, id: AgentId) -> Result<AgentState, Error> {
        self.core.inspect(id)
    }
}
