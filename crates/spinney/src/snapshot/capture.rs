//! From blocks to an image.

use super::image::{
    ActionImage, AgentImage, CrowdImage, Datum, Ended, EventImage, FieldImage, Image, Stored,
};
use super::roster::Roster;
use super::{Snapshot, SnapshotError};
use crate::core::{Core, History};
use crate::plan::layout::Slot;
use crate::plan::{Place, Plan};
use crate::state::block::Block;
use crate::state::mask::{Mask, bit, each, has};
use crate::time::Nanos;
use crate::{AgentId, Ending};

impl Core {
    pub fn save(&self) -> Result<Snapshot, SnapshotError> {
        let History { ticks, seed, spawns } = self.history;
        let shared = self.shared.iter().map(Stored::of).collect();
        let crowd = CrowdImage { ticks, seed, spawns, serial: self.serial, shared };
        let mut image = Image::of(&self.plan, Some(crowd));

        for block in self.blocks.iter().filter(|block| block.lanes.occupied != 0) {
            image.capture(&self.plan, block, block.lanes.occupied, self.now)?;
        }
        Ok(Snapshot(image))
    }

    /// `agent` is in the crowd.
    pub fn save_agent(&self, agent: AgentId) -> Result<Snapshot, SnapshotError> {
        let mut image = Image::of(&self.plan, None);
        image.capture(&self.plan, &self.blocks[agent.block()], bit(agent.lane()), self.now)?;
        Ok(Snapshot(image))
    }
}

impl Image {
    fn of(plan: &Plan, crowd: Option<CrowdImage>) -> Self {
        let source = plan.tree.source().clone();
        Self { source, crowd, field_names: Vec::new(), agents: Roster::default() }
    }

    fn capture(
        &mut self,
        plan: &Plan,
        block: &Block,
        lanes: Mask,
        now: Nanos,
    ) -> Result<(), SnapshotError> {
        let mut agents: Vec<_> =
            each(lanes).map(|lane| capture_agent(plan, block, lane, now)).collect();
        let position = |lane: usize| (lanes & (bit(lane) - 1)).count_ones() as usize;
        let running = |node| lanes & block.mask(plan.node(node).running);

        for fields in plan.layout.fields_by_name() {
            for (nth, field) in (0..).zip(fields) {
                let mut live = field.during.map_or(lanes, running);
                if let Slot::Mask(slot) = field.slot {
                    live &= block.mask(slot);
                }
                if live == 0 {
                    continue;
                }
                let (node, name) = (field.node as u32, self.name(field.name));
                for lane in each(live) {
                    let datum = match field.slot {
                        Slot::Mask(_) => Datum::Flag,
                        Slot::Time(slot) => Datum::Time(block.lanes.columns.time(slot, lane)),
                        Slot::Value(slot) => {
                            Datum::Value(Stored::of(&block.lanes.columns.load(slot, lane)))
                        }
                    };
                    agents[position(lane)].fields.push(FieldImage { node, name, nth, datum });
                }
            }
        }

        for (site, column) in plan.layout.states.iter().zip(&block.states) {
            let Some((name, version)) = site.keeper.saved_as() else { continue };
            for lane in each(running(site.node) & !block.afresh.get(site.node)) {
                let name = name.to_owned();
                let action = match site.keeper.save(column.as_ref(), lane) {
                    Ok(bytes) => ActionImage { node: site.node as u32, name, version, bytes },
                    Err(why) => {
                        let reason = format!("could not be encoded: {why}");
                        return Err(SnapshotError::ActionState { name, reason });
                    }
                };
                agents[position(lane)].actions.push(action);
            }
        }
        agents.iter().for_each(|agent| self.agents.push(agent));
        Ok(())
    }

    /// The engine has far fewer than 256 names of fields.
    fn name(&mut self, name: &str) -> u8 {
        let known = self.field_names.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.field_names.push(name.to_owned());
            self.field_names.len() - 1
        }) as u8
    }
}

/// All but the state of its nodes.
fn capture_agent(plan: &Plan, block: &Block, lane: usize, now: Nanos) -> AgentImage {
    let lanes = &block.lanes;
    let stored = |slot| Stored::of(&lanes.columns.load(slot, lane));
    let vars = plan.vars.iter().filter_map(|var| match var.place {
        Place::Column(slot) => Some(stored(slot)),
        Place::Shared(_) => None,
    });
    let mut events = Vec::new();
    for (event, slots) in (0..).zip(&plan.events) {
        let kept =
            slots.keep.map(|(_, until)| (&slots.pending, Some(lanes.columns.time(until, lane))));
        for (tray, kept_until) in kept.into_iter().chain([(&slots.inbox, None)]) {
            if has(block.mask(tray.lanes), lane) {
                let fields = tray.fields.iter().copied().map(stored).collect();
                events.push(EventImage { event, kept_until, fields });
            }
        }
    }
    let (interval, owed) = lanes.pace(lane);
    AgentImage {
        id: lanes.id(lane),
        ended: lanes.ending(lane).map(|ending| match ending {
            Ending::Success => Ended::Success,
            Ending::Failure => Ended::Failure,
            Ending::Aborted => Ended::Stopped,
        }),
        paused: has(lanes.paused, lane),
        clock: lanes.clock(lane, now),
        random: lanes.random[lane].0,
        interval,
        owed,
        vars: vars.collect(),
        fields: Vec::new(),
        events,
        actions: Vec::new(),
    }
}
