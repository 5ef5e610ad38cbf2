//! What a game tells its agents between ticks: variables and events.

use super::Crowd;
use crate::state::schema::DirectWrite;
use crate::task::key::sealed::Names;
use crate::{AgentId, Error, Game, Value, VarKey};

impl<G: Game> Crowd<G> {
    /// Reads a file-level variable as an agent sees it.
    #[inline]
    pub fn get<K: VarKey>(&self, id: AgentId, key: K) -> Result<K::Value, Error> {
        let var = key.find(Names(&self.core.plan))?;
        Ok(K::unpack(self.core.value(self.core.block(id)?, id.lane(), var)))
    }

    /// Writes a file-level variable of an agent, or overrides a setting for it. A shared or a group's
    /// variable changes for all, at once.
    #[inline]
    pub fn set<K: VarKey>(&mut self, id: AgentId, key: K, value: K::Value) -> Result<(), Error> {
        // Games write many values each frame. With a typed key to plain data, only the store is left
        // of this once it is compiled.
        if let Some(DirectWrite { slot, stirs }) = key.direct(Names(&self.core.plan))
            && let Some(columns) = self.core.open_for_writing(id, stirs)
        {
            let value = K::pack(value);
            if !K::TYPE.unwrap_or(slot.ty).fits_as_is(&value) {
                return self.set_checked(id, key, value);
            }
            columns.store(slot, id.lane(), value);
            return Ok(());
        }
        self.set_checked(id, key, K::pack(value))
    }

    #[cold]
    fn set_checked(&mut self, id: AgentId, key: impl VarKey, value: Value) -> Result<(), Error> {
        self.core.set(id, key.find(Names(&self.core.plan))?, value)
    }

    /// Each file-level variable as an agent sees it; none if it is gone.
    pub(crate) fn file_values(&self, id: AgentId) -> impl Iterator<Item = Value> {
        let vars = 0..self.core.plan.tree.module().vars.len();
        let block = self.core.block(id).ok();
        vars.map_while(move |var| Some(self.core.value(block?, id.lane(), var)))
    }

    /// Takes back an override, so that the setting follows its tree again.
    pub fn clear_override(&mut self, id: AgentId, key: impl VarKey) -> Result<(), Error> {
        self.core.clear_override(id, key.find(Names(&self.core.plan))?)
    }

    /// Whether a setting is overridden for an agent.
    pub fn is_overridden(&self, id: AgentId, key: impl VarKey) -> Result<bool, Error> {
        let flag = self.core.override_slot(key.find(Names(&self.core.plan))?)?;
        Ok(self.core.block(id)?.lanes.columns.int(flag, id.lane()) != 0)
    }

    /// Reads a `shared var`.
    pub fn get_shared<K: VarKey>(&self, key: K) -> Result<K::Value, Error> {
        let index = self.core.shared_index(key.find(Names(&self.core.plan))?)?;
        Ok(K::unpack(self.core.commons.shared[index].clone()))
    }

    /// Writes a `shared var`.
    pub fn set_shared<K: VarKey>(&mut self, key: K, value: K::Value) -> Result<(), Error> {
        self.core.set_shared(key.find(Names(&self.core.plan))?, K::pack(value))
    }

    /// Sends an agent an event, which is delivered at the start of its next tick.
    pub fn send(&mut self, id: AgentId, event: &str, fields: &[Value]) -> Result<(), Error> {
        self.core.send(Some(id), event, fields)
    }

    /// Sends every agent an event.
    pub fn broadcast(&mut self, event: &str, fields: &[Value]) -> Result<(), Error> {
        self.core.send(None, event, fields)
    }
}
