//! From blocks to an image.

use super::image::{
    ActionImage, AgentImage, CrowdImage, Datum, Ended, EventImage, FieldImage, Image, SavedState,
    Stored,
};
use super::pool::Packer;
use super::records::AgentRecords;
use super::{Snapshot, SnapshotError, extras};
use crate::core::{Core, History};
use crate::mask::{Mask, bit, each, has};
use crate::run::Plan;
use crate::state::action_state::OnLoad;
use crate::state::block::Block;
use crate::state::layout::FieldSlot;
use crate::state::schema::Place;
use crate::{AgentId, Ending};

impl Plan {
    /// Refuses whether or not such an action is running, so that a game finds out at its first save.
    pub fn check_savable(&self) -> Result<(), SnapshotError> {
        let undecided = self.actions.iter().filter_map(|action| {
            match action.kind.as_ref().filter(|it| it.saved_as().is_none())?.on_load() {
                OnLoad::Undecided(remedy) => Some((self.tasks[action.task].name.clone(), remedy)),
                OnLoad::GoesOn | OnLoad::StartsAgain => None,
            }
        });
        let mut actions: Vec<_> = undecided.collect();
        actions.sort_unstable();
        actions.dedup();
        if actions.is_empty() { Ok(()) } else { Err(SnapshotError::UnsavedState { actions }) }
    }
}

impl Core {
    pub fn save(&self) -> Result<Snapshot, SnapshotError> {
        let mut capture = Capture::of(self, true);
        let History { ticks, seed, spawns } = self.history;
        let shared = self.commons.shared.iter().map(|value| capture.packer.value(value)).collect();
        for block in self.blocks.iter().filter(|block| block.lanes.occupied != 0) {
            capture.block(block, block.lanes.occupied)?;
        }
        let extras = extras::of_crowd(self, &mut capture.packer);
        Ok(capture.finish(Some(CrowdImage {
            ticks,
            seed,
            spawns,
            serial: self.serial,
            shared,
            extras,
        })))
    }

    /// `agent` is in the crowd.
    pub fn save_agent(&self, agent: AgentId) -> Result<Snapshot, SnapshotError> {
        let mut capture = Capture::of(self, false);
        capture.block(&self.blocks[agent.block()], bit(agent.lane()))?;
        Ok(capture.finish(None))
    }
}

/// An image while it is made.
struct Capture<'a> {
    core: &'a Core,
    is_of_crowd: bool,
    packer: Packer,
    field_names: Vec<String>,
    agents: AgentRecords,
    /// The most fields that an agent of the latest block had, as the next are likely to be alike.
    usual_fields: usize,
}

/// The images of some lanes of one block.
struct Images {
    lanes: Mask,
    agents: Vec<AgentImage>,
}

impl Images {
    fn of(&mut self, lane: usize) -> &mut AgentImage {
        &mut self.agents[(self.lanes & (bit(lane) - 1)).count_ones() as usize]
    }
}

impl<'a> Capture<'a> {
    fn of(core: &'a Core, is_of_crowd: bool) -> Self {
        let (packer, field_names, agents) = Default::default();
        Self { core, is_of_crowd, packer, field_names, agents, usual_fields: 0 }
    }

    fn finish(self, crowd: Option<CrowdImage>) -> Snapshot {
        let Self { core, packer, field_names, agents, .. } = self;
        let source = core.plan.tree.source().clone();
        Snapshot(Image { source, crowd, field_names, pool: packer.pool, agents })
    }

    fn block(&mut self, block: &Block, lanes: Mask) -> Result<(), SnapshotError> {
        let agents = each(lanes).map(|lane| self.agent(block, lane)).collect();
        let mut images = Images { lanes, agents };
        self.fields(block, &mut images);
        self.events(block, &mut images);
        self.actions(block, &mut images)?;
        images.agents.iter().for_each(|agent| self.agents.push(agent));
        self.usual_fields = images.agents.iter().map(|it| it.fields.len()).max().unwrap_or(0);
        Ok(())
    }

    /// All but its events and the state of its nodes.
    fn agent(&mut self, block: &Block, lane: usize) -> AgentImage {
        let lanes = &block.lanes;
        let vars = self.core.plan.vars.iter().filter_map(|var| match var.place {
            _ if var.overridden.is_some_and(|flag| lanes.columns.int(flag, lane) == 0) => {
                Some(Stored::Unset)
            }
            Place::Column(slot) => Some(self.packer.value(&lanes.columns.load(slot, lane))),
            Place::Shared(_) | Place::Group(_) => None,
        });
        let (interval, owed) = lanes.pace(lane);
        AgentImage {
            id: lanes.id(lane),
            ended: lanes.ending(lane).map(|ending| match ending {
                Ending::Success => Ended::Success,
                Ending::Failure => Ended::Failure,
                Ending::Aborted => Ended::Stopped,
            }),
            paused: has(lanes.paused, lane),
            clock: lanes.clock(lane, self.core.now),
            random: lanes.random[lane].0,
            interval,
            owed,
            vars: vars.collect(),
            fields: Vec::with_capacity(self.usual_fields),
            events: Vec::new(),
            actions: Vec::new(),
            extras: extras::of_agent(self.core, lanes, lane, self.is_of_crowd, &mut self.packer),
        }
    }

    fn fields(&mut self, block: &Block, images: &mut Images) {
        let (plan, lanes, columns) = (&self.core.plan, images.lanes, &block.lanes.columns);
        for fields in plan.layout.fields_by_name() {
            for (nth, field) in (0..).zip(fields) {
                let mut live = field.during.map_or(lanes, |running| lanes & block.mask(running));
                if let FieldSlot::Mask(slot) = field.slot {
                    live &= block.mask(slot);
                }
                if live == 0 {
                    continue;
                }
                let (node, name) = (field.node as u32, self.name(field.name));
                for lane in each(live) {
                    let datum = match field.slot {
                        FieldSlot::Mask(_) => Datum::Flag,
                        FieldSlot::Time(slot) => Datum::Time(columns.time(slot, lane)),
                        FieldSlot::Value(slot) => {
                            Datum::Value(self.packer.value(&columns.load(slot, lane)))
                        }
                    };
                    images.of(lane).fields.push(FieldImage { node, name, nth, datum });
                }
            }
        }
    }

    /// The engine has far fewer than 256 names of fields.
    fn name(&mut self, name: &str) -> u8 {
        let known = self.field_names.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.field_names.push(name.to_owned());
            self.field_names.len() - 1
        }) as u8
    }

    /// Lane by lane, as how entries are shared must not show in the order of the pool.
    fn events(&mut self, block: &Block, images: &mut Images) {
        let mut queues = block.queues.clone();
        self.core.post.iter().for_each(|post| post.catch_up_copy(block, &mut queues));
        queues.iter_mut().for_each(|queue| queue.trim());
        for (event, queue) in (0..).zip(&queues).filter(|(_, queue)| !queue.entries.is_empty()) {
            let mut rows = vec![None; queue.entries.len()];
            for lane in each(images.lanes) {
                for (entry, row) in queue.entries.iter().zip(&mut rows) {
                    if has(entry.lanes, lane) {
                        let fields =
                            *row.get_or_insert_with(|| self.packer.values(&entry.message.fields));
                        let ignoring = entry.ignored.iter().filter(|it| has(it.1, lane));
                        let mut ignored_by = Vec::from_iter(ignoring.map(|it| it.0 as u32));
                        ignored_by.sort_unstable();
                        let (left, is_spared) = (entry.left, has(entry.spared, lane));
                        images.of(lane).events.push(EventImage {
                            event,
                            left,
                            fields,
                            is_spared,
                            ignored_by,
                        });
                    }
                }
            }
        }
    }

    fn actions(&self, block: &Block, images: &mut Images) -> Result<(), SnapshotError> {
        let plan = &self.core.plan;
        for action in &plan.actions {
            let running = images.lanes & plan.node(action.node).started(&block.masks);
            let Some(kind) =
                action.kind.as_ref().filter(|_| running != 0 && action.outlasts_a_load())
            else {
                continue;
            };
            let saved = kind.saved_as().zip(plan.layout.state_site(action.node));
            for lane in each(running & !block.afresh.get(action.node)) {
                let state = saved.map(|((name, version), site)| {
                    let name = name.to_owned();
                    match kind.save(block.states[site].as_ref(), lane) {
                        Ok(bytes) => Ok(SavedState { name, version, bytes }),
                        Err(why) => {
                            let reason = format!("could not be encoded: {why}");
                            Err(SnapshotError::ActionState { name, reason })
                        }
                    }
                });
                let image = ActionImage { node: action.node as u32, state: state.transpose()? };
                images.of(lane).actions.push(image);
            }
        }
        Ok(())
    }
}
