//! Making, ticking and reloading crowds.

use std::cell::{RefCell, RefMut};
use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::Mutex;

use bumpalo::Bump;
use spinney::observe::ObserverId;
use spinney::{AgentId, Crowd, Game, ReloadReport, Value};

use crate::agents::spinney_agent;
use crate::buffer::spinney_buffer;
use crate::enums::Enums;
use crate::error::{Failure, Fallible, SPINNEY_ERROR_FAULT, entry, spinney_result};
use crate::pointer::{array, borrow, claim, create, destroy, is_claimed_else, text};
use crate::tasks::spinney_program;
use crate::tree::spinney_tree;
use crate::value::spinney_value;

/// Agents that run one program and tick together. One call at a time may use it, on any thread.
pub struct spinney_crowd(Mutex<ManuallyDrop<Held>>);

/// Hears that an agent has left its crowd, for whatever reason, so that `data` can be freed.
/// `world` is null if the crowd is being freed.
pub type spinney_left_fn =
    Option<unsafe extern "C" fn(world: *mut c_void, agent: spinney_agent, data: *mut c_void)>;

/// Any game that is written in C.
pub struct C;

/// What an agent was spawned with.
#[derive(Clone, Copy)]
pub struct Data(pub *mut c_void);

// SAFETY: it is only handed back to the game, whose manual says on which threads.
unsafe impl Send for Data {}

impl Game for C {
    type Agent = Data;
    type World<'w> = World<'w>;

    fn despawned(id: AgentId, Data(data): Data, world: &mut World) {
        if let Some(left) = world.scratch.left {
            // SAFETY: the contract.
            unsafe { left(world.game, id.to_bits(), data) };
        }
    }
}

#[derive(Clone, Copy)]
pub struct World<'w> {
    /// What the game passed to the call.
    pub game: *mut c_void,
    pub scratch: &'w CallbackScratch,
}

// SAFETY: only a parallel tick sends one. That gives each a scratch of its own, which nothing else uses
// until the tick is over. `game` is only handed back to the game.
unsafe impl Send for World<'_> {}

/// What a crowd's calls and callbacks work with. None of its cells is borrowed during a callback.
#[derive(Default)]
pub struct CallbackScratch {
    left: spinney_left_fn,
    pub enums: Enums,
    /// The strings, lists and arguments that are on loan to a callback.
    pub arena: RefCell<Bump>,
    /// An event's fields, on their way in.
    fields: RefCell<Vec<Value>>,
    /// The first that we found ourselves since the last tick.
    fault: RefCell<Option<String>>,
}

impl CallbackScratch {
    pub fn another(&self) -> Self {
        Self { left: self.left, enums: self.enums.clone(), ..Self::default() }
    }

    /// An event's name, and a copy of its fields in memory that is used again.
    ///
    /// # Safety
    /// `name` is null or a string. `fields` is null or has `count` values, each as it is documented.
    pub unsafe fn event<'a>(
        &self,
        name: *const c_char,
        fields: *const spinney_value,
        count: usize,
    ) -> Fallible<(&'a str, RefMut<'_, Vec<Value>>)> {
        let mut copies = self.fields.borrow_mut();
        copies.clear();
        // SAFETY: as required.
        unsafe {
            for field in array(fields, count, "fields")? {
                copies.push(field.copy(&self.enums)?);
            }
            Ok((text(name, "name")?, copies))
        }
    }

    #[cold]
    pub fn fault(&self, message: String) {
        self.fault.borrow_mut().get_or_insert(message);
    }
}

pub struct Held {
    pub crowd: Crowd<C>,
    pub scratch: CallbackScratch,
    /// For the worlds of a parallel tick, after the first.
    pub spare: Vec<CallbackScratch>,
    /// The contents of the variable that was last read.
    lent: Bump,
    /// The events that were last taken.
    pub mail: Bump,
    pub recorder: Option<ObserverId>,
}

impl Held {
    /// Makes a call that may run tasks.
    pub fn run<R>(
        &mut self,
        game: *mut c_void,
        call: impl FnOnce(&mut Crowd<C>, &mut World) -> R,
    ) -> R {
        call(&mut self.crowd, &mut World { game, scratch: &self.scratch })
    }

    /// Ends the loan of the value that was lent before.
    pub fn lend(&mut self, value: &Value) -> spinney_value {
        self.lent.reset();
        spinney_value::lend(value, &self.lent, &self.scratch.enums)
    }

    /// The result of a tick.
    pub fn take_faults(&mut self) -> Fallible {
        let own =
            std::iter::once(&self.scratch).chain(&self.spare).filter_map(|it| it.fault.take());
        let engines = self.crowd.take_faults().into_iter().map(|fault| fault.to_string());
        let mut faults: Vec<_> = own.chain(engines).collect();
        faults.dedup();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(Failure::new(SPINNEY_ERROR_FAULT, faults.join("\n")))
        }
    }

    pub fn tell_left(&self, game: *mut c_void, id: AgentId, data: Data) {
        C::despawned(id, data, &mut World { game, scratch: &self.scratch });
    }
}

/// The body of a function on a crowd.
///
/// # Safety
/// `crowd` is null or a live handle.
pub unsafe fn with_crowd(
    crowd: *const spinney_crowd,
    body: impl FnOnce(&mut Held) -> Fallible,
) -> spinney_result {
    // SAFETY: as required.
    entry(|| body(&mut **claim(&unsafe { borrow(crowd, "crowd") }?.0, "crowd")?))
}

/// # Safety
/// `buffer` is null or a live handle.
pub unsafe fn tell(report: &ReloadReport, buffer: *mut spinney_buffer) -> Fallible {
    // SAFETY: as required.
    unsafe { buffer.as_ref() }.map_or(Ok(()), |buffer| buffer.fill(report.to_string()))
}

/// Makes a crowd with no agents. `left` may be null.
///
/// A `seed` of 0 leaves the choice to the library: crowds that are alive together then roll other
/// dice and give other ids, and the same in each run of a program. Any other seed is used as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_new(
    program: *const spinney_program,
    seed: u64,
    left: spinney_left_fn,
    out: *mut *mut spinney_crowd,
) -> spinney_result {
    let make = || {
        // SAFETY: the contract.
        let spinney_program(program, enums) = unsafe { borrow(program, "program") }?;
        let scratch = CallbackScratch { left, enums: enums.clone(), ..CallbackScratch::default() };
        let crowd = if seed == 0 { Crowd::new(program) } else { Crowd::with_seed(program, seed) };
        let (lent, mail) = Default::default();
        let held = Held { crowd, scratch, spare: Vec::new(), lent, mail, recorder: None };
        Ok(spinney_crowd(Mutex::new(ManuallyDrop::new(held))))
    };
    // SAFETY: the contract.
    unsafe { create(out, make) }
}

/// Keeps a crowd's seed from ever being chosen for another. Call it before a garbage collector frees
/// the crowd, as when that happens must not change the dice of later ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_retire_seed(crowd: *mut spinney_crowd) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        with_crowd(crowd, |held| {
            spinney::internal::keep_seed_taken(&held.crowd);
            Ok(())
        })
    }
}

/// Frees a crowd. No action is ended and no `defer` runs; call `spinney_crowd_despawn_all` first for
/// that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_free(crowd: *mut spinney_crowd) -> spinney_result {
    // SAFETY: the contract, by which nothing uses the crowd after this.
    unsafe { destroy(crowd, |crowd| is_claimed_else(&crowd.0, |held| ManuallyDrop::drop(held))) }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.crowd.iter().for_each(|(id, data)| self.tell_left(ptr::null_mut(), id, *data));
    }
}

/// Ticks every agent whose turn it is, `dt` seconds on. Here and elsewhere, `world` is only handed
/// to your callbacks, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_tick(
    crowd: *mut spinney_crowd,
    world: *mut c_void,
    dt: f64,
) -> spinney_result {
    let tick = |held: &mut Held| {
        held.run(world, |crowd, world| crowd.tick(world, dt));
        held.take_faults()
    };
    // SAFETY: the contract.
    unsafe { with_crowd(crowd, tick) }
}

/// Links an edited tree to the crowd's own tasks, and moves the agents to it. If it doesn't link,
/// the crowd is as it was. `report`, unless null, is filled with a line on what was kept and lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_reload(
    crowd: *mut spinney_crowd,
    tree: *const spinney_tree,
    world: *mut c_void,
    report: *mut spinney_buffer,
) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        with_crowd(crowd, |held| {
            // With other tasks, one action could be handed the state of another.
            let program = held.crowd.program().tasks().link(&borrow(tree, "tree")?.0)?;
            tell(&held.run(world, |crowd, world| crowd.reload(&program, world))?, report)
        })
    }
}
