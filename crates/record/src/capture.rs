//! From the engine's observations of one crowd to the format's events.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use spinney::observe::{self, AgentState, Happening, Observation, Observer};
use spinney::{AgentId, PoolOwner, Tree, Value};

use crate::Recorder;
use crate::format::{Cause, Change, Denial, Event, Identity, Owner, State, Stored, Who, Writer};
use crate::model::Model;
use crate::recorder::Store;
use crate::track::Track;

pub fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Gives each slot of each crowd a number: its own index, unless another crowd's slot has that.
#[derive(Default)]
pub struct Numbering {
    of_slot: HashMap<(Arc<str>, usize), usize>,
    /// For each number, its lives so far, and whether one is going on.
    uses: BTreeMap<usize, (usize, bool)>,
}

impl Numbering {
    fn claim(&mut self, crowd: &Arc<str>, id: AgentId) -> Identity {
        let key = (crowd.clone(), id.index());
        // The number is in use if two crowds have one name.
        let known = self.of_slot.get(&key).copied().filter(|number| !self.uses[number].1);
        let agent = known.unwrap_or_else(|| match self.uses.last_key_value() {
            Some((highest, _)) if self.uses.contains_key(&id.index()) => highest + 1,
            _ => id.index(),
        });
        self.of_slot.insert(key, agent);
        let uses = self.uses.entry(agent).or_default();
        *uses = (uses.0 + 1, true);
        Identity { agent, ordinal: uses.0, crowd: crowd.clone(), id: id.to_bits() }
    }

    /// A ring buffer has dropped this life. If it was its number's latest, the number is free.
    pub fn forget(&mut self, life: &Identity) {
        if self.uses.get(&life.agent) == Some(&(life.ordinal, false)) {
            self.uses.remove(&life.agent);
            let key = (life.crowd.clone(), AgentId::from_bits(life.id).index());
            if self.of_slot.get(&key) == Some(&life.agent) {
                self.of_slot.remove(&key);
            }
        }
    }

    pub fn release(&mut self, agent: usize) {
        self.uses.entry(agent).or_default().1 = false;
    }
}

/// The observer of one crowd.
pub struct CrowdObserver {
    recorder: Recorder,
    crowd: RecordedCrowd,
}

struct RecordedCrowd {
    name: Arc<str>,
    /// The crowd's tree, once it is known.
    model: Option<Arc<Model>>,
    /// The memory of earlier trees, which the ring buffer has yet to count.
    retired_bytes: usize,
    lives: indexmap::IndexMap<AgentId, usize>,
}

impl CrowdObserver {
    pub fn new(recorder: Recorder, name: &str) -> Self {
        let crowd = RecordedCrowd {
            name: name.into(),
            model: None,
            retired_bytes: 0,
            lives: Default::default(),
        };
        Self { recorder, crowd }
    }
}

impl Observer for CrowdObserver {
    fn notice(&mut self, observations: &[Observation]) {
        let store = &mut *self.recorder.lock();
        // What happens in a call without a tick counts toward the next one.
        let ticked = observations.iter().any(|it| matches!(it.what, Happening::Tick { .. }));
        for observation in observations {
            let tick = observation.ticks.saturating_add(u64::from(!ticked));
            self.crowd.notice(store, observation, tick);
        }
        for run in observations.chunk_by(|a, b| a.agent == b.agent) {
            self.crowd.lives.get(&run[0].agent).into_iter().for_each(|&life| store.pass_on(life));
        }
        store.charge(std::mem::take(&mut self.crowd.retired_bytes));
        store.settle(ticked);
    }
}

impl Drop for CrowdObserver {
    fn drop(&mut self) {
        let mut store = self.recorder.lock();
        self.crowd.lives.values().for_each(|&life| store.end(life));
        self.crowd.model.iter().for_each(|model| store.charge(model.bytes()));
    }
}

impl RecordedCrowd {
    fn notice(&mut self, store: &mut Store, observation: &Observation, tick: u64) {
        let Observation { agent, what, .. } = observation;
        if let Happening::Joined(state) = what {
            return self.join(store, *agent, state, tick);
        }
        let Some(&life) = self.lives.get(agent) else { return };
        let Some(track) = store.track(life) else { return };
        let ticks = tick.saturating_sub(track.state.tick);
        let Some(event) = self.event(store, track, what, ticks) else { return };
        if ticks > 0 && !matches!(event, Event::Tick { .. }) {
            store.push(life, &Event::Before { ticks });
        }
        if let Happening::Reloaded { state, moved, .. } = what {
            self.reload(store, life, state, moved);
        }
        store.push(life, &event);
        if matches!(event, Event::Left) {
            self.lives.swap_remove(agent);
            store.end(life);
        }
    }

    fn join(&mut self, store: &mut Store, id: AgentId, agent: &AgentState, tick: u64) {
        let model = self.model(&agent.tree);
        // Joining again means that the agent was loaded from a snapshot.
        if let Some(&life) = self.lives.get(&id) {
            let is_unchanged = |track: &Track| {
                Arc::ptr_eq(track.model(), &model)
                    && track.state.tick <= tick
                    && track.state.agrees_with(agent)
            };
            if store.track(life).is_some_and(is_unchanged) {
                return;
            }
            store.push(life, &Event::Left);
            store.end(life);
        }
        let (identity, state) =
            (store.numbering.claim(&self.name, id), State::joined(&model, agent, tick));
        self.lives.insert(id, store.begin(identity, model, state));
    }

    fn reload(
        &mut self,
        store: &mut Store,
        life: usize,
        agent: &AgentState,
        moved: &[Option<usize>],
    ) {
        let Some(track) = store.track(life) else { return };
        let (old, new) = (track.model(), self.model(&agent.tree));
        let state = track.state.reloaded(old, &new, agent, moved);
        store.rebase(life, new, state);
    }

    fn model(&mut self, tree: &Tree) -> Arc<Model> {
        let old = self.model.take_if(|model| !model.is_of(tree));
        self.retired_bytes += old.map_or(0, |old| old.bytes());
        self.model.get_or_insert_with(|| Arc::new(Model::new(tree.clone()))).clone()
    }

    /// `None` for a write that changes nothing, and for what this version of the format lacks.
    fn event(&self, store: &Store, track: &Track, what: &Happening, ticks: u64) -> Option<Event> {
        let stored = |values: &[Value]| values.iter().cloned().map(Stored).collect();
        let numbered =
            |name: &str| track.model().module().events.iter().position(|it| it.name == name);
        let who = |id| self.who(store, id);
        Some(match *what {
            Happening::Tick { time, .. } => {
                Event::Tick { ticks, nanos: nanos(time).saturating_sub(track.state.time) }
            }
            Happening::Started(node) => Event::Started(node),
            Happening::Succeeded(node) => Event::Succeeded(node),
            Happening::Failed(node) => Event::Failed(node),
            Happening::Aborted { node, cause, .. } => Event::Aborted(node, cause_of(cause)?),
            Happening::Scored { node, score, .. } => Event::Scored(node, score),
            Happening::WatchChanged { child, node, change, .. } => {
                Event::WatchChanged { child, node, change: change_of(change)? }
            }
            Happening::Retrying { child, .. } => Event::Retrying(child),
            Happening::Refused { node, left, .. } => Event::Refused(node, left.map(nanos)),
            Happening::CleaningUp(node) => Event::CleaningUp(node),
            Happening::Written { var, ref value, writer, .. } => {
                track.state.vars.get(var).filter(|known| !known.value.is(value))?;
                Event::Written(var, Stored(value.clone()), self.writer(store, writer)?)
            }
            Happening::Appended { var, ref item, node, .. } => {
                Event::Appended { var, item: Stored(item.clone()), node }
            }
            Happening::Delivered { ref event, ref fields, sender, .. } => match sender {
                Some(sender) => Event::Mailed(numbered(event)?, stored(fields), who(sender)),
                None => Event::Delivered(numbered(event)?, stored(fields)),
            },
            Happening::Took { node, ref fields, sender, .. } => {
                Event::Took { node, fields: stored(fields), sender: sender.map(who) }
            }
            Happening::TurnedDown { node, sequence, .. } => Event::TurnedDown { node, sequence },
            Happening::Expired { ref event, ref fields, .. } => {
                Event::Expired(numbered(event)?, stored(fields))
            }
            Happening::Holds { node, holds, .. } => Event::Holds(node, holds),
            Happening::PutOff { node, retried, commit, .. } => {
                Event::PutOff { node, retried, commit }
            }
            Happening::Barred(node) => Event::Barred(node),
            Happening::Due(node) => Event::Due(node),
            Happening::TimeUp(node) => Event::TimeUp(node),
            Happening::CleanedUp(node) => Event::CleanedUp(node),
            Happening::Waiting { node, defer, .. } => Event::Waiting { node, defer },
            Happening::WaitDropped(node) => Event::WaitDropped(node),
            Happening::PutOut { node, wait, .. } => Event::PutOut(node, nanos(wait)),
            Happening::CameBack(node) => Event::CameBack(node),
            Happening::BackedOff { node, left, .. } => Event::BackedOff(node, nanos(left)),
            Happening::Chose { node, ref value, .. } => Event::Chose(node, Stored(value.clone())),
            Happening::TimerSet { timer, until, .. } => Event::TimerSet(timer, nanos(until)),
            Happening::Overridden { var, is_overridden, .. } => {
                Event::Overridden(var, is_overridden)
            }
            Happening::Identified { entity, group, .. } => {
                Event::Identified { entity: entity.map(|entity| entity.0), group }
            }
            Happening::Claimed { node, owner, .. } => Event::Claimed(node, owner_of(owner)),
            Happening::Denied { node, owner, ref holders, ahead, .. } => {
                let holders = holders.iter().take(Denial::MOST_HOLDERS).copied().map(who).collect();
                Event::Denied(node, Denial { owner: owner_of(owner), holders, ahead })
            }
            Happening::Logged { node, ref values, .. } => Event::Logged(node, stored(values)),
            Happening::Stopped => Event::Stopped,
            Happening::Restarted => Event::Restarted,
            Happening::Paused(paused) => Event::Paused(paused),
            Happening::Reloaded { .. } => Event::Reloaded,
            Happening::Left => Event::Left,
            _ => return None,
        })
    }

    fn writer(&self, store: &Store, writer: observe::Writer) -> Option<Writer> {
        Some(match writer {
            observe::Writer::Game => Writer::Game,
            observe::Writer::Node(node) => Writer::Node(node),
            observe::Writer::PutBack(node) => Writer::PutBack(node),
            observe::Writer::Aside(node) => Writer::Aside(node),
            observe::Writer::Agent(id) => match self.who(store, id) {
                Who::Agent(agent) => Writer::Agent(agent),
                Who::Slot(slot) => Writer::Slot(slot),
            },
            _ => return None,
        })
    }

    fn who(&self, store: &Store, id: AgentId) -> Who {
        let track = self.lives.get(&id).and_then(|&life| store.track(life));
        track.map_or(Who::Slot(id.index()), |track| Who::Agent(track.identity.agent))
    }
}

pub fn owner_of(owner: PoolOwner) -> Owner {
    match owner {
        PoolOwner::Group(group) => Owner::Group(group),
        PoolOwner::Entity(entity) => Owner::Entity(entity.0),
    }
}

fn cause_of(cause: observe::Cause) -> Option<Cause> {
    Some(match cause {
        observe::Cause::Displaced { composite, winner, .. } => {
            Cause::Displaced { composite, winner }
        }
        observe::Cause::Node(node) => Cause::Node(node),
        observe::Cause::Stop => Cause::Stop,
        observe::Cause::Restart => Cause::Restart,
        observe::Cause::Despawn => Cause::Despawn,
        observe::Cause::Reload => Cause::Reload,
        _ => return None,
    })
}

fn change_of(change: observe::Change) -> Option<Change> {
    Some(match change {
        observe::Change::ToSuccess => Change::ToSuccess,
        observe::Change::ToFailure => Change::ToFailure,
        observe::Change::OtherEntity => Change::OtherEntity,
        observe::Change::Edited => Change::Edited,
        observe::Change::PutBack => Change::PutBack,
        _ => return None,
    })
}
