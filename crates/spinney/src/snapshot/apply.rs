//! From an image to blocks. Nothing in the image is trusted.

use std::sync::Arc;

use spinney_lang::ir::{NodeId, NodeKind};

use super::image::{ActionImage, AgentImage, Datum, Ended, EventImage, FieldImage, Stored};
use super::{Load, SnapshotError, damaged, running};
use crate::core::{Core, History};
use crate::plan::layout::{Slot, ValueSlot};
use crate::plan::{Place, Plan};
use crate::state::block::Block;
use crate::state::mask::{LANES, bit, has};
use crate::state::random::Random;
use crate::task::erased::Remap;
use crate::time::Nanos;
use crate::{AgentId, Ending, Type, Value};

/// The most slots that a snapshot may claim. Free ones cost memory too, if little.
const MOST_SLOTS: usize = 1 << 24;

/// An older tree in a snapshot may need this much memory for its agents, or `GROWTH` times what the
/// game's own tree would need for them, whichever is more.
const BYTES_ALLOWED: u64 = 1 << 30;
const GROWTH: u64 = 16;

impl Load<'_> {
    /// A crowd that runs `plan`, the snapshot's own tree. `current` is the game's.
    pub(crate) fn crowd(
        &mut self,
        plan: &Arc<Plan>,
        current: &Plan,
    ) -> Result<Core, SnapshotError> {
        let image = &self.snapshot.0;
        let crowd = image.crowd.as_ref().ok_or(SnapshotError::WrongKind { of_crowd: false })?;
        check_slots(image.agents.ids(), plan, current)?;
        let mut core = Core::new(plan, 0);
        core.history = History { ticks: crowd.ticks, seed: crowd.seed, spawns: crowd.spawns };
        core.serial = crowd.serial;
        if crowd.shared.len() != plan.shared.len() {
            return Err(damaged("its shared variables are not those of its tree"));
        }
        let shared = plan.shared.iter().zip(&crowd.shared);
        let shared =
            shared.map(|(&var, stored)| checked(plan.vars[var].ty, stored, &mut self.remap));
        core.shared = shared.collect::<Result<_, _>>()?;
        for agent in image.agents.iter() {
            core.serial = core.serial.max(agent.id.serial);
            self.put(&agent, agent.id, &mut core)?;
        }
        Ok(core)
    }

    /// Puts a snapshot's one agent in a free slot of `core`, which runs the snapshot's own tree.
    pub(crate) fn agent(&mut self, id: AgentId, core: &mut Core) -> Result<(), SnapshotError> {
        let image = &self.snapshot.0;
        match (&image.crowd, image.agents.iter().next()) {
            (None, Some(agent)) if image.agents.ids().len() == 1 => self.put(&agent, id, core),
            (None, _) => Err(damaged("it should hold just one agent")),
            (Some(_), _) => Err(SnapshotError::WrongKind { of_crowd: true }),
        }
    }

    fn put(
        &mut self,
        agent: &AgentImage,
        id: AgentId,
        core: &mut Core,
    ) -> Result<(), SnapshotError> {
        core.reserve(id);
        let (plan, block) = (&*core.plan, &mut core.blocks[id.block()]);
        let (names, remap) = (&self.snapshot.0.field_names[..], &mut *self.remap);
        let filled =
            Filling { plan, block, lane: id.lane(), names, remap }.fill(agent, id, core.now);
        filled.inspect_err(|_| core.remove(id))
    }
}

fn check_slots(agents: &[AgentId], plan: &Plan, current: &Plan) -> Result<(), SnapshotError> {
    let is_rising = agents.is_sorted_by(|a, b| a.index < b.index);
    if !is_rising || agents.iter().any(|agent| agent.serial == 0) {
        return Err(damaged("its agents' ids are impossible"));
    }
    if let Some(last) = agents.last().filter(|last| last.index() >= MOST_SLOTS) {
        let why = format!("it has an {last}, and the limit is {MOST_SLOTS} slots");
        return Err(SnapshotError::TooLarge(why));
    }
    let blocks = agents.chunk_by(|a, b| a.block() == b.block()).count() as u64;
    let bytes = |plan: &Plan| blocks.saturating_mul(plan.layout.block_bytes(LANES));
    let allowed = BYTES_ALLOWED.max(bytes(current).saturating_mul(GROWTH));
    if bytes(plan) > allowed {
        let why =
            format!("its agents would need {} bytes, and the limit is {allowed}", bytes(plan));
        return Err(SnapshotError::TooLarge(why));
    }
    Ok(())
}

fn checked(ty: Type, stored: &Stored, remap: &mut Remap) -> Result<Value, SnapshotError> {
    let admitted = ty.admit(stored.value(remap), String::new);
    admitted.map_err(|_| damaged(format!("it holds something else where a {ty} belongs")))
}

/// One lane, while an agent is put in it.
struct Filling<'a, 'r> {
    plan: &'a Plan,
    block: &'a mut Block,
    lane: usize,
    names: &'a [String],
    remap: &'a mut Remap<'r>,
}

impl Filling<'_, '_> {
    fn fill(mut self, agent: &AgentImage, id: AgentId, now: Nanos) -> Result<(), SnapshotError> {
        let (lanes, only) = (&mut self.block.lanes, bit(self.lane));
        lanes.occupy(id, now, agent.clock, Random(agent.random));
        lanes.set_paused(only, agent.paused, now);
        lanes.set_pace(self.lane, agent.interval.max(1), agent.owed);
        let ending = agent.ended.map(|ended| match ended {
            Ended::Success => Ending::Success,
            Ended::Failure => Ending::Failure,
            Ended::Stopped => Ending::Aborted,
        });
        lanes.set_ending(only, ending, now);

        let vars = self.plan.vars.iter().filter_map(|var| match var.place {
            Place::Column(slot) => Some(slot),
            Place::Shared(_) => None,
        });
        self.store_all(vars, &agent.vars)?;
        agent.events.iter().try_for_each(|event| self.event(event))?;
        agent.fields.iter().try_for_each(|field| self.field(field))?;
        self.check_running(&agent.fields, ending.is_some())?;
        agent.actions.iter().try_for_each(|action| self.action(action))
    }

    fn store(&mut self, slot: ValueSlot, stored: &Stored) -> Result<(), SnapshotError> {
        let value = checked(slot.ty, stored, self.remap)?;
        self.block.lanes.columns.store(slot, self.lane, value);
        Ok(())
    }

    fn store_all(
        &mut self,
        mut slots: impl Iterator<Item = ValueSlot>,
        values: &[Stored],
    ) -> Result<(), SnapshotError> {
        let mismatch = || damaged("an agent has other variables or event fields than its tree");
        for stored in values {
            self.store(slots.next().ok_or_else(mismatch)?, stored)?;
        }
        slots.next().map_or(Ok(()), |_| Err(mismatch()))
    }

    fn event(&mut self, image: &EventImage) -> Result<(), SnapshotError> {
        let unknown = || damaged("an agent has an event that its tree lacks");
        let event = self.plan.events.get(image.event as usize).ok_or_else(unknown)?;
        let tray = match image.kept_until {
            Some(time) => {
                let (_, until) = event.keep.ok_or_else(unknown)?;
                self.block.lanes.columns.set_time(until, self.lane, time);
                &event.pending
            }
            None => &event.inbox,
        };
        self.block.masks[tray.lanes.index()] |= bit(self.lane);
        self.store_all(tray.fields.iter().copied(), &image.fields)
    }

    fn field(&mut self, image: &FieldImage) -> Result<(), SnapshotError> {
        let unknown = || damaged("an agent has state that no node of its tree has");
        let name = self.names.get(usize::from(image.name)).ok_or_else(unknown)?;
        let fields = self.plan.layout.find(image.node as usize, name);
        match (fields.get(usize::from(image.nth)).ok_or_else(unknown)?.slot, &image.datum) {
            (Slot::Mask(slot), Datum::Flag) => self.block.masks[slot.index()] |= bit(self.lane),
            (Slot::Time(slot), Datum::Time(time)) => {
                self.block.lanes.columns.set_time(slot, self.lane, *time);
            }
            (Slot::Value(slot), Datum::Value(stored)) => self.store(slot, stored)?,
            _ => return Err(unknown()),
        }
        Ok(())
    }

    fn is_running(&self, node: NodeId) -> bool {
        has(self.block.mask(self.plan.node(node).running), self.lane)
    }

    /// Also has each running action of the game start afresh, unless its state is loaded later.
    fn check_running(
        &mut self,
        fields: &[FieldImage],
        has_ended: bool,
    ) -> Result<(), SnapshotError> {
        let nodes = fields.iter().map(|field| field.node as usize);
        let mut nodes: Vec<_> = nodes.filter(|&node| self.is_running(node)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        running::check(self.plan, &nodes, has_ended, |slot| has(self.block.mask(slot), self.lane))?;
        for node in nodes {
            if matches!(self.plan.tree.expanded().nodes[node].kind, NodeKind::Task(_)) {
                self.block.afresh.mark(node, bit(self.lane));
            }
        }
        Ok(())
    }

    fn action(&mut self, image: &ActionImage) -> Result<(), SnapshotError> {
        let node = image.node as usize;
        // The game may have stopped saving this action's state, or have another action by its name.
        let Some(site) = self.plan.layout.state_site(node).filter(|_| self.is_running(node)) else {
            return Ok(());
        };
        let keeper = &self.plan.layout.states[site].keeper;
        let Some((_, version)) = keeper.saved_as().filter(|&(name, _)| name == image.name) else {
            return Ok(());
        };
        let refuse = |reason| SnapshotError::ActionState { name: image.name.clone(), reason };
        if image.version > version {
            let newer = image.version;
            return Err(refuse(format!("has version {newer}, and the game knows only {version}")));
        }
        let column = self.block.states[site].as_mut();
        let loaded = keeper.load(column, self.lane, image.version, &image.bytes, self.remap);
        if loaded.map_err(|why| refuse(format!("could not be decoded: {why}")))? {
            self.block.afresh.take(node, bit(self.lane));
        }
        Ok(())
    }
}
