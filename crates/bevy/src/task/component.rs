//! Components as actions.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy_ecs::entity::EntityMapper;
use bevy_ecs::prelude::*;
use bevy_ecs::query::SingleEntityQueryData;
use bevy_ecs::system::SystemParamFunction;
use bevy_ecs::world::DeferredWorld;
use serde::{Deserialize, Serialize};
use spinney::batch::{ActBatch, BatchAction, Declaration, Member, OnLoad, States};
use spinney::internal::{Stored, check_params};
use spinney::{Ending, Status, Value};

use super::action::{Actor, call};
use super::loading::{Chores, ComponentCodec, EntityRemap, RestartFlag};
use super::stage::Ecs;
use crate::{Act, Args, Values};

/// One run of a [component action](crate::AddTasks::add_component_action). It is on the entity for
/// as long as `C` is, and a system finishes the action through it.
///
/// A clone may be kept, such as beside a path that is being searched for. Once its run has ended it
/// does nothing, even if the action has started again.
#[derive(Component)]
#[component(immutable, clone_behavior = Ignore)]
pub struct Running<C: Component> {
    entity: Entity,
    /// Shared with the engine, so that no command has to be applied before the tree can know.
    shared: Arc<SharedRun>,
    of: PhantomData<fn() -> C>,
}

#[derive(Default)]
struct SharedRun {
    outcome: OnceLock<Outcome>,
    /// The component's bytes, on their way into a save.
    encoded: Mutex<Option<postcard::Result<Vec<u8>>>>,
}

/// The engine's hold on a run. Only a restore drops this before the run's end.
pub struct HeldRun<C: Component> {
    run: Running<C>,
    /// `None` once the run has had its end.
    chores: Option<Chores>,
}

/// A released variant never changes.
#[derive(Serialize, Deserialize)]
enum SavedRun {
    Going {
        entity: u64,
        component: Vec<u8>,
    },
    /// A system has finished it, and the tree has not heard yet.
    Finished {
        succeeded: bool,
        outs: Vec<Stored>,
    },
}

struct Outcome {
    ending: Ending,
    outs: Vec<Value>,
}

impl<C: Component> Running<C> {
    /// Removes `C`, and has the action succeed on the agent's next tick.
    pub fn succeed(&self, commands: &mut Commands) {
        self.succeed_with(commands, ());
    }

    /// Succeeds, with values for the action's `out` parameters in their order. A value of the wrong
    /// type, or one too many, is logged.
    pub fn succeed_with(&self, commands: &mut Commands, outs: impl Values) {
        self.end(commands, Ending::Success, outs.into_vec());
    }

    /// Removes `C`, and has the action fail on the agent's next tick.
    pub fn fail(&self, commands: &mut Commands) {
        self.end(commands, Ending::Failure, Vec::new());
    }

    /// How the run ended, if it has. An observer of `On<Remove<C>>` can tell an abort by this.
    pub fn ending(&self) -> Option<Ending> {
        self.shared.outcome.get().map(|outcome| outcome.ending)
    }

    fn new(entity: Entity) -> Self {
        Self { entity, shared: Arc::default(), of: PhantomData }
    }

    pub(super) fn lend_to_save(&self, component: postcard::Result<Vec<u8>>) {
        *self.shared.encoded.lock().unwrap_or_else(PoisonError::into_inner) = Some(component);
    }

    fn saved(&self) -> Result<SavedRun, String> {
        let encoded = self.shared.encoded.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(match self.shared.outcome.get() {
            Some(Outcome { ending, outs }) => SavedRun::Finished {
                succeeded: *ending == Ending::Success,
                outs: outs.iter().cloned().map(Stored).collect(),
            },
            None => SavedRun::Going {
                entity: self.entity.to_bits(),
                component: encoded
                    .ok_or("its component is not on its entity")?
                    .map_err(|error| error.to_string())?,
            },
        })
    }

    /// Gives whether this was the first ending, which is the one that counts.
    fn settle(&self, ending: Ending, outs: Vec<Value>) -> bool {
        self.shared.outcome.set(Outcome { ending, outs }).is_ok()
    }

    fn end(&self, commands: &mut Commands, ending: Ending, outs: Vec<Value>) {
        if self.settle(ending, outs) {
            let run = self.clone();
            commands.queue(move |world: &mut World| run.remove(world));
        }
    }

    fn insert(self, component: C, world: &mut World) {
        // It may have been aborted in the tick in which it started.
        if let (None, Ok(mut entity)) = (self.ending(), world.get_entity_mut(self.entity)) {
            entity.insert((component, self));
        }
    }

    /// Inserts `C` while there is no `Running`, so that observers can tell this from a start.
    fn insert_loaded(self, component: C, world: &mut World) {
        if let (None, Ok(mut entity)) = (self.ending(), world.get_entity_mut(self.entity)) {
            entity.remove::<Self>().insert(component).insert(self);
        }
    }

    /// A later run's components must be left alone.
    fn is_on_its_entity(&self, world: &World) -> bool {
        world.get(self.entity).is_some_and(|run: &Self| Arc::ptr_eq(&run.shared, &self.shared))
    }

    fn remove(&self, world: &mut World) {
        if self.is_on_its_entity(world) {
            world.entity_mut(self.entity).remove::<(C, Self)>();
        }
    }

    /// Removes `C` while there is no `Running`, so that observers can tell this from an end.
    fn remove_dropped(&self, world: &mut World) {
        if self.is_on_its_entity(world) {
            world.entity_mut(self.entity).remove::<Self>().remove::<C>();
        }
    }

    /// Has a run fail if the game removes `C`, or another run takes its place.
    pub(super) fn fail_when_displaced(world: &mut World) {
        // `Discard` comes before the game's observers of `Remove`, which may ask for the ending.
        let id = world.register_component::<C>();
        world.add_observer(move |gone: On<Discard<C>>, world: DeferredWorld| {
            if !gone.trigger().new_archetype.is_some_and(|after| after.contains(id)) {
                Self::give_up(gone.entity, world);
            }
        });
        world.add_observer(|gone: On<Discard<Self>>, world: DeferredWorld| {
            Self::give_up(gone.entity, world);
        });
    }

    fn give_up(entity: Entity, mut world: DeferredWorld) {
        if let Some(run) = world.get::<Self>(entity).cloned() {
            run.fail(&mut world.commands());
        }
    }
}

impl<C: Component> Clone for Running<C> {
    fn clone(&self) -> Self {
        Self { entity: self.entity, shared: self.shared.clone(), of: PhantomData }
    }
}

impl<C: Component> Drop for HeldRun<C> {
    fn drop(&mut self) {
        if let Some(chores) = &self.chores {
            let run = self.run.clone();
            run.settle(Ending::Aborted, Vec::new());
            chores.push(move |world| run.remove_dropped(world));
        }
    }
}

pub struct ComponentAction<S, C> {
    /// The system that makes the component.
    pub start: S,
    pub codec: Option<ComponentCodec<C>>,
    pub restarts: RestartFlag,
    pub chores: Chores,
}

impl<F, M: 'static, D, A: Args, C: Component> ComponentAction<Actor<F, M, D>, C>
where
    F: SystemParamFunction<M, In = Act<'static, D, A>, Out = C>,
    D: SingleEntityQueryData + 'static,
{
    fn start(&self, batch: &mut ActBatch<Ecs>, member: Member) -> Option<HeldRun<C>> {
        let (Actor(system, _), scene) = (&self.start, *batch.world());
        let args = A::take(|nth| batch.arg(member, position(batch.declaration(), false, nth)));
        let component = system.run(scene, |runner| call(runner, batch, member, args, None))?;
        let run = Running::new(*batch.context(member).agent);
        let inserted = run.clone();
        scene.with_commands(|mut it| {
            it.queue(|world: &mut World| inserted.insert(component, world))
        });
        Some(self.hold(run))
    }

    fn hold(&self, run: Running<C>) -> HeldRun<C> {
        HeldRun { run, chores: Some(self.chores.clone()) }
    }
}

/// Where the `nth` parameter that is `out`, or is not, stands among all. Past the last one it gives
/// an index that the engine refuses.
fn position(declared: &Declaration, out: bool, nth: usize) -> usize {
    let mut found = declared.params.iter().enumerate().filter(|(_, param)| param.out == out);
    found.nth(nth).map_or(declared.params.len(), |(index, _)| index)
}

impl<F, M: 'static, D, A: Args, C: Component> BatchAction<Ecs>
    for ComponentAction<Actor<F, M, D>, C>
where
    F: SystemParamFunction<M, In = Act<'static, D, A>, Out = C>,
    D: SingleEntityQueryData + 'static,
{
    type State = Option<HeldRun<C>>;

    fn update(&self, batch: &mut ActBatch<Ecs>, runs: &mut States<Self::State>) {
        batch.update_each(|batch, member| {
            if batch.is_starting(member) {
                runs[member] = self.start(batch, member);
            }
            let Some(held) = &runs[member] else { return Status::Failure };
            let Some(outcome) = held.run.shared.outcome.get() else { return Status::Running };
            for (nth, value) in outcome.outs.iter().enumerate() {
                batch.set_out(member, position(batch.declaration(), true, nth), value.clone());
            }
            Status::from(outcome.ending == Ending::Success)
        });
    }

    fn end(&self, batch: &mut ActBatch<Ecs>, runs: &mut States<Self::State>, ending: Ending) {
        let scene = *batch.world();
        for mut held in batch.members().filter_map(|member| runs[member].take()) {
            held.chores = None;
            let run = held.run.clone();
            run.settle(ending, Vec::new());
            // Even if a system has finished it: that system's commands may not be applied yet.
            scene.with_commands(|mut it| it.queue(move |world: &mut World| run.remove(world)));
        }
    }

    fn saved_as(&self) -> Option<(&str, u32)> {
        self.codec.as_ref().map(|codec| (&*codec.name, codec.version))
    }

    fn on_load(&self) -> OnLoad {
        self.restarts.or(OnLoad::Undecided(
        "add it with `add_saved_component_action`, or follow it with `restart_on_load` if it is safe to start again",
    ))
    }

    fn save(&self, held: &Self::State) -> Result<Vec<u8>, String> {
        let run = held.as_ref().ok_or("it has not started")?.run.saved()?;
        postcard::to_stdvec(&run).map_err(|error| error.to_string())
    }

    fn load(
        &self,
        version: u32,
        bytes: &[u8],
        remap: &mut dyn FnMut(spinney::Entity) -> Option<spinney::Entity>,
    ) -> Result<Option<Self::State>, String> {
        let (Some(codec), mut remap) = (&self.codec, EntityRemap(remap)) else { return Ok(None) };
        let held = match postcard::from_bytes(bytes).map_err(|error| error.to_string())? {
            SavedRun::Going { entity, component } => {
                let Some(component) = (codec.decode)(version, &component, &mut remap)? else {
                    return Ok(None);
                };
                let entity = Entity::try_from_bits(entity).ok_or("its entity is impossible")?;
                let run = Running::new(remap.get_mapped(entity));
                let inserted = run.clone();
                // If the load fails or leaves the agent out, the run is settled before this.
                self.chores.push(|world| inserted.insert_loaded(component, world));
                self.hold(run)
            }
            SavedRun::Finished { succeeded, outs } => {
                let run = Running::new(Entity::PLACEHOLDER);
                let outs = outs.into_iter().map(|out| out.remapped(remap.0)).collect();
                run.settle(if succeeded { Ending::Success } else { Ending::Failure }, outs);
                self.hold(run)
            }
        };
        Ok(Some(Some(held)))
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        check_params(A::SHAPES, declared.params.iter().filter(|param| !param.out))
    }
}
