//! What costs more to work out and may lag a little: the list of agents, and the timeline.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use spinney::{AgentStatus, Value, internal};
use spinney_record::internal::{held_slots, is_routine};
use spinney_record::{Abort, Moment, Recording};

use super::account::StatusView;
use super::{CrowdSlot, PoolView, Tenants, last_tick, slot_of};
use crate::server::Call;

const AGENTS_LISTED: usize = 256;
/// With more aborts than this, each stretch of the timeline has a mark for one of its own.
const ABORTS_MARKED: usize = 1000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Survey {
    /// Whose timeline.
    slot: Option<CrowdSlot>,
    /// Without one, the latest.
    tick: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Overview {
    agents: Vec<AgentView>,
    /// How many more were recorded.
    unlisted: usize,
    /// Those of the slot's crowd, as far as the listed agents hold their slots.
    pools: Vec<PoolView<CrowdSlot>>,
    aborts: Vec<AbortMark>,
    /// How long the slot's latest tick lasted.
    tick_seconds: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AgentView {
    slot: CrowdSlot,
    /// Nothing while the slot is empty.
    status: Option<StatusView>,
    branch: Option<String>,
    /// What the recording's answers call it.
    number: usize,
    group: u32,
    /// As a tree would write it.
    entity: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AbortMark {
    tick: u64,
    text: String,
    routine: bool,
}

impl Call for Survey {
    const NAME: &'static str = "debug/survey";
    type Reply = Overview;
}

/// Asks for the tick of a slot's nearest abort after a tick, or before it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NextAbort {
    slot: CrowdSlot,
    from: u64,
    backward: bool,
}

impl Call for NextAbort {
    const NAME: &'static str = "debug/abort";
    type Reply = Option<u64>;
}

impl NextAbort {
    pub(super) fn answer(self, recordings: &[Recording]) -> Option<u64> {
        let tenants = Tenants::of(recordings, &self.slot);
        let ticks = tenants.aborts().map(|abort| abort.tick);
        match self.backward {
            true => ticks.filter(|&tick| tick < self.from).max(),
            false => ticks.filter(|&tick| tick > self.from).min(),
        }
    }
}

impl Survey {
    pub(super) fn answer(self, recordings: &[Recording]) -> Overview {
        let mut slots = BTreeMap::<CrowdSlot, Tenants<'_>>::new();
        for life in recordings.iter().flat_map(Recording::lives) {
            slots.entry(slot_of(life)).or_default().0.push(life);
        }
        let chosen = self.slot.as_ref().and_then(|slot| slots.get(slot));
        let lives = chosen.map_or(&[][..], |tenants| &tenants.0);

        let listed = slots.iter().enumerate();
        let listed = listed
            .filter(|&(at, (slot, _))| at < AGENTS_LISTED || Some(slot) == self.slot.as_ref());
        let (agents, moments): (Vec<_>, Vec<_>) = listed
            .map(|(_, (slot, tenants))| {
                let tick = self.tick.unwrap_or_else(|| last_tick(recordings, &slot.crowd));
                let now = tenants.at(tick).and_then(|life| life.at(tick));
                (agent(slot, tenants, now.as_ref()), (slot, now))
            })
            .unzip();
        let comrades = moments
            .iter()
            .filter(|(slot, _)| self.slot.as_ref().is_some_and(|it| it.crowd == slot.crowd));
        Overview {
            pools: pools(comrades.filter_map(|(slot, now)| Some((*slot, now.as_ref()?)))),
            unlisted: slots.len() - agents.len(),
            agents,
            aborts: chosen.map(marks).unwrap_or_default(),
            tick_seconds: lives.last().and_then(|life| {
                let time = |back| Some(life.at(life.ticks().end().checked_sub(back)?)?.time());
                // The last tick may hold only what the game did after the one before.
                Some(time(1)?.checked_sub(time(2)?)?.as_secs_f64())
            }),
        }
    }
}

fn agent(slot: &CrowdSlot, tenants: &Tenants<'_>, now: Option<&Moment>) -> AgentView {
    AgentView {
        slot: slot.clone(),
        status: now.map(|moment| StatusView(moment.status(0).name())),
        branch: now.and_then(branch).map(str::to_owned),
        number: tenants.0.first().map_or(slot.index, |life| life.agent()),
        group: now.map_or(0, Moment::group),
        entity: now.and_then(Moment::entity).map(|it| Value::Entity(Some(it)).to_string()),
    }
}

fn pools<'a>(
    agents: impl Iterator<Item = (&'a CrowdSlot, &'a Moment)>,
) -> Vec<PoolView<CrowdSlot>> {
    let mut holders = BTreeMap::<_, Vec<_>>::new();
    for (slot, moment) in agents {
        for (pool, owner) in held_slots(moment) {
            let declared = &internal::module(moment.tree()).pools[pool];
            holders.entry((&declared.name, owner, declared.size)).or_default().push(slot.clone());
        }
    }
    let view = |((name, owner, size), holders): ((&String, _, _), _)| {
        PoolView::new(name.clone(), owner, size, holders)
    };
    holders.into_iter().map(view).collect()
}

/// The outermost running node with a label, or else the first running leaf.
pub fn branch(moment: &Moment) -> Option<&str> {
    let running = || {
        let nodes = moment.tree().nodes().zip(0..);
        nodes.filter(|&(_, index)| moment.status(index) == AgentStatus::Running).map(|it| it.0)
    };
    let leaf = || running().find(|node| node.children().len() == 0).map(|node| node.name());
    running().find_map(|node| node.label()).or_else(leaf)
}

fn marks(tenants: &Tenants<'_>) -> Vec<AbortMark> {
    let mut aborts = Vec::from_iter(tenants.aborts());
    let ticks = || aborts.iter().map(|abort| abort.tick);
    let span = ticks().max().unwrap_or(0) - ticks().min().unwrap_or(0);
    // A power of two, so that the marks hold still as the timeline grows.
    let stretch = match aborts.len() > ABORTS_MARKED {
        true => span.div_ceil(ABORTS_MARKED as u64).next_power_of_two(),
        false => 1,
    };
    aborts.sort_by_key(|abort| (abort.tick / stretch, is_routine(abort), abort.tick));
    aborts.dedup_by_key(|abort| abort.tick / stretch);
    aborts.into_iter().map(mark).collect()
}

fn mark(abort: &Abort) -> AbortMark {
    let title = |node| abort.tree.node(node).map_or("", |node| node.title());
    let by = abort.by.map_or("The game", title);
    AbortMark {
        tick: abort.tick,
        text: format!("{by} aborted {}", title(abort.node)),
        routine: is_routine(abort),
    }
}
