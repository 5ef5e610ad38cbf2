//! Which of the host's objects is which agent of which crowd.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use spinney::internal::log_line;
use spinney::{AgentId, Crowd, Ending, Snapshot, Tasks, Tree, Value};

use crate::entry::Entry;
use crate::saves::{Label, PendingRestore};
use crate::{Answer, CrowdKey, CrowdReport, HostGame, Mail, NamedCrowd, Order, RosterError};

pub struct Roster<G: HostGame> {
    /// With a crowd's name, this gives its seed.
    pub seed: u64,
    #[cfg(feature = "record")]
    pub recorder: Option<spinney_record::Recorder>,
    tasks: Tasks<G>,
    /// They tick in the order in which they were first asked for, however fast their files load.
    pub(crate) entries: BTreeMap<EntryId, Entry<G>>,
    by_key: HashMap<CrowdKey<G::File>, EntryId>,
    pub(crate) seats: HashMap<G::Agent, Seat, G::Hasher>,
    /// The agents whose settings may differ from the host's.
    unsettled: Vec<G::Agent>,
    pub(crate) restores: Vec<PendingRestore<G>>,
    /// Restored crowds that the game has not asked for since, whose shared variables wait for that.
    pub(crate) dormant: Vec<(Label, Snapshot)>,
    pub(crate) outgoing: Vec<Mail<G::Agent>>,
}

pub type EntryId = u64;

#[derive(Clone, Copy)]
pub struct Seat {
    pub entry: EntryId,
    /// `None` while it waits in its entry.
    pub id: Option<AgentId>,
    /// What the host says, which outranks what a save says.
    pub group: u32,
}

/// What the host's object says of its agent. It outranks what a save says.
pub struct AgentSettings {
    pub is_paused: bool,
    pub interval: u32,
    pub is_recorded: bool,
}

impl<G: HostGame> Default for Roster<G> {
    fn default() -> Self {
        let mut tasks = Tasks::<G>::new();
        tasks.logger(|look, values| log::info!("{}: {}", look.agent, log_line(values)));
        Self {
            seed: 0,
            #[cfg(feature = "record")]
            recorder: None,
            tasks,
            entries: BTreeMap::new(),
            by_key: HashMap::new(),
            seats: HashMap::default(),
            unsettled: Vec::new(),
            restores: Vec::new(),
            dormant: Vec::new(),
            outgoing: Vec::new(),
        }
    }
}

impl<G: HostGame> Roster<G> {
    /// Every tree is linked anew before the next tick.
    pub fn edit_tasks(&mut self) -> &mut Tasks<G> {
        self.entries.values_mut().for_each(|entry| entry.tried = None);
        &mut self.tasks
    }

    /// It starts once its file is loaded, in group 0. It must not be enlisted already.
    pub fn enlist(&mut self, agent: G::Agent, key: CrowdKey<G::File>) {
        let next = self.entries.last_key_value().map_or(0, |(last, _)| last + 1);
        let entry = *self.by_key.entry(key.clone()).or_insert(next);
        self.entries.entry(entry).or_insert_with(|| Entry::new(key)).add_waiting(agent);
        self.seats.insert(agent, Seat { entry, id: None, group: 0 });
    }

    pub fn dismiss(&mut self, agent: G::Agent, world: &mut G::World<'_>) {
        let Some(seat) = self.seats.remove(&agent) else { return };
        if self.seats.len() < self.seats.capacity() / 8 {
            self.seats.shrink_to(2 * self.seats.len());
        }
        let is_replaced = seat.id.is_some() && self.is_being_replaced(agent);
        let entry = self.entry(seat.entry);
        match (&mut entry.crowd, seat.id) {
            (Some(crowd), Some(id)) if is_replaced => crowd.attempt(|it| it.discard(id).map(drop)),
            (Some(crowd), Some(id)) => crowd.attempt(|engine| engine.despawn(id, world).map(drop)),
            _ => drop(entry.waiting.swap_remove(&agent)),
        }
        self.pass_mail_of(seat.entry);
    }

    /// Aborts and removes every agent, crowd by crowd, and gives their handles. Restores that wait are
    /// dropped.
    pub fn dismiss_all(&mut self, world: &mut G::World<'_>) -> Vec<G::Agent> {
        let mut all = Vec::new();
        if self.restores.iter().any(PendingRestore::is_whole) {
            self.discard_all();
        }
        for Entry { crowd, waiting, .. } in self.entries.values_mut() {
            if let Some(crowd) = crowd {
                all.extend(crowd.engine.iter().map(|(_, &agent)| agent));
                crowd.attempt(|engine| engine.despawn_all(world).map(drop));
            }
            all.extend(std::mem::take(waiting).into_keys());
        }
        (self.seats, self.restores) = Default::default();
        self.pass_mail_on();
        all
    }

    /// Those that have started or wait, in no order.
    pub fn agents(&self) -> impl Iterator<Item = G::Agent> {
        self.seats.keys().copied()
    }

    /// Has [`follow_settings`](Self::follow_settings) ask about it.
    pub fn unsettle(&mut self, agent: G::Agent) {
        self.unsettled.extend(self.seats.contains_key(&agent).then_some(agent));
    }

    /// Moves it to a group of its crowd: at once, or when it starts.
    pub fn set_group(&mut self, agent: G::Agent, group: u32) -> Answer<G> {
        let seat = Seat { group, ..self.seat(agent)? };
        self.seats.insert(agent, seat);
        match (&mut self.entry(seat.entry).crowd, seat.id) {
            (Some(crowd), Some(id)) => Ok(crowd.engine.set_group(id, group)?),
            _ => Ok(()),
        }
    }

    pub fn find(&self, agent: G::Agent) -> Answer<G, (&NamedCrowd<G>, AgentId)> {
        let seat = self.seat(agent)?;
        self.entries[&seat.entry].crowd.as_ref().zip(seat.id).ok_or(RosterError::NotStarted(agent))
    }

    pub fn order(&mut self, agent: G::Agent, name: &str, order: Order) -> Answer<G> {
        let seat = self.seat(agent)?;
        let entry = self.entry(seat.entry);
        match (&mut entry.crowd, seat.id) {
            (Some(crowd), Some(id)) => order.carry_out(name, &mut crowd.engine, id)?,
            _ => entry.waiting.entry(agent).or_default().hold(name, order),
        }
        Ok(())
    }

    pub fn restart(&mut self, agent: G::Agent, world: &mut G::World<'_>) -> Answer<G> {
        self.abort(agent, |engine, id| engine.restart(id, world))
    }

    /// It does nothing to an agent that has not started.
    pub fn stop(&mut self, agent: G::Agent, world: &mut G::World<'_>) -> Answer<G> {
        self.abort(agent, |engine, id| engine.stop(id, world))
    }

    fn abort(
        &mut self,
        agent: G::Agent,
        call: impl FnOnce(&mut Crowd<G>, AgentId) -> Result<(), spinney::Error>,
    ) -> Answer<G> {
        let seat = self.seat(agent)?;
        if let (Some(crowd), Some(id)) = (&mut self.entry(seat.entry).crowd, seat.id) {
            call(&mut crowd.engine, id)?;
            self.pass_mail_of(seat.entry);
        }
        Ok(())
    }

    pub fn broadcast(&mut self, event: &str, fields: &[Value]) -> Answer<G, usize> {
        let (mut reached, mut refusal) = (0, None);
        for crowd in self.crowds() {
            match crowd.engine.broadcast(event, fields) {
                Ok(()) => reached += crowd.engine.len(),
                Err(spinney::Error::UnknownEvent { .. }) => {}
                Err(error) => refusal = Some(error),
            }
        }
        refusal.map_or(Ok(reached), |error| Err(error.into()))
    }

    pub fn crowds(&mut self) -> impl Iterator<Item = &mut NamedCrowd<G>> {
        self.entries.values_mut().filter_map(|entry| entry.crowd.as_mut())
    }

    /// Reloads edited trees, then carries out restores, then starts new agents. `loaded` gives a
    /// file's main tree, with a number that changes whenever that does.
    pub fn catch_up(
        &mut self,
        loaded: impl Fn(&G::File) -> Option<(Tree, u64)>,
        world: &mut G::World<'_>,
    ) -> Vec<CrowdReport> {
        let new = self.follow_files(loaded, world);
        let reports = self.restore(&new, world);
        self.start_waiting();
        self.pass_mail_on();
        reports
    }

    /// Gives the agents whose roots ended.
    pub fn tick(&mut self, world: &mut G::World<'_>, dt: Duration) -> Vec<(G::Agent, Ending)> {
        self.tick_with(|crowd| crowd.tick(world, dt))
    }

    /// Like [`tick`](Self::tick), for a host that has its own way to tick one crowd.
    pub fn tick_with(&mut self, mut tick: impl FnMut(&mut Crowd<G>)) -> Vec<(G::Agent, Ending)> {
        let mut ended = Vec::new();
        for crowd in self.crowds() {
            tick(&mut crowd.engine);
            crowd.log_faults();
            for (id, ending) in crowd.engine.take_ended() {
                ended.extend(crowd.engine.agent(id).map(|&agent| (agent, ending)));
            }
        }
        self.pass_mail_on();
        ended
    }

    pub(crate) fn seat(&self, agent: G::Agent) -> Answer<G, Seat> {
        self.seats.get(&agent).copied().ok_or(RosterError::NotAnAgent(agent))
    }

    pub(crate) fn entry(&mut self, id: EntryId) -> &mut Entry<G> {
        self.entries.get_mut(&id).expect("an entry outlasts its seats")
    }

    /// Gives the entries whose crowds it has made.
    fn follow_files(
        &mut self,
        loaded: impl Fn(&G::File) -> Option<(Tree, u64)>,
        world: &mut G::World<'_>,
    ) -> Vec<EntryId> {
        let (mut changed, mut new) = (Vec::new(), Vec::new());
        self.entries.retain(|&id, entry| match loaded(&entry.key.file) {
            Some((file, revision)) => {
                changed.extend(
                    (entry.tried.replace(revision) != Some(revision)).then_some((id, file)),
                );
                true
            }
            None if entry.is_empty() => self.by_key.remove(&entry.key).is_none(),
            None => true,
        });

        for (id, file) in changed {
            let Some(entry) = self.entries.get_mut(&id) else { continue };
            let Some(program) = entry.link(&file, &self.tasks) else { continue };
            if let Some(crowd) = &mut entry.crowd {
                crowd.reload(&program, world);
                continue;
            }
            let name = entry.key.name(program.tree());
            let name = self.free_name(name);
            self.entry(id).crowd = Some(NamedCrowd::new(&program, self.seed, name));
            new.push(id);
        }
        new
    }

    /// Two files may have trees of one name, but a crowd's name gives its seed, and tells it apart in the
    /// debugger.
    fn free_name(&mut self, wanted: String) -> String {
        let (mut name, mut count) = (wanted.clone(), 1);
        while self.crowds().any(|crowd| crowd.name == name) {
            count += 1;
            name = format!("{wanted} {count}");
        }
        name
    }

    fn start_waiting(&mut self) {
        for Entry { crowd, waiting, .. } in self.entries.values_mut() {
            let Some(crowd) = crowd.as_mut().filter(|_| !waiting.is_empty()) else { continue };
            for (agent, orders) in std::mem::take(waiting) {
                let Some(seat) = self.seats.get_mut(&agent) else { continue };
                let id = *seat.id.insert(crowd.engine.spawn(agent));
                crowd.settle_in(id, agent, seat.group, orders);
                self.unsettled.push(agent);
            }
        }
    }

    /// Asks about each agent that is new, restored or [unsettled](Self::unsettle).
    pub fn follow_settings(&mut self, settings: impl Fn(G::Agent) -> AgentSettings) {
        for agent in std::mem::take(&mut self.unsettled) {
            let Ok(Seat { entry, id: Some(id), .. }) = self.seat(agent) else { continue };
            let Some(crowd) = self.entries.get_mut(&entry).and_then(|it| it.crowd.as_mut()) else {
                continue;
            };
            let settings = settings(agent);
            #[cfg(feature = "record")]
            if let Some(recorder) = self.recorder.as_ref().filter(|_| settings.is_recorded) {
                let attach = || crowd.engine.attach(recorder.observer(&crowd.name));
                let observer = *crowd.recorder.get_or_insert_with(attach);
                crowd.attempt(|engine| engine.observe(observer, id));
            } else if let Some(observer) = crowd.recorder {
                crowd.attempt(|engine| engine.unobserve(observer, id));
            }
            crowd.attempt(|engine| {
                engine.set_paused(id, settings.is_paused)?;
                engine.set_interval(id, settings.interval)
            });
        }
    }
}
