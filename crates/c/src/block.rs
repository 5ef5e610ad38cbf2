//! What a task's callback is given, and what it may ask for.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr;

use spinney::batch::{ActBatch, Declaration, LookBatch, Member};
use spinney::{Act, AgentId, Entity, Look, UntypedVar, Value};

use crate::agents::spinney_agent;
use crate::crowd::{C, CallbackScratch};
use crate::error::{Failure, Fallible, SPINNEY_ERROR_STALE, entry, spinney_result};
use crate::pointer::{Out, null};
use crate::state::spinney_state;
use crate::value::spinney_value;
use crate::variables::{one_or_all, spinney_var};

/// How an action or an agent stands.
pub type spinney_status = u8;

/// It wants another update.
pub const SPINNEY_RUNNING: spinney_status = 0;
/// It has succeeded.
pub const SPINNEY_SUCCESS: spinney_status = 1;
/// It has failed.
pub const SPINNEY_FAILURE: spinney_status = 2;
/// It was cut short. An update can't give this.
pub const SPINNEY_ABORTED: spinney_status = 3;
/// An agent that has not ticked since it was spawned or restarted.
pub const SPINNEY_IDLE: spinney_status = 4;

/// The agents that are at one task together. Each array has an item for each of them, and is null
/// where it doesn't apply. All is lent until the callback returns. Later releases may add fields.
#[repr(C)]
pub struct spinney_block {
    /// How many agents there are: at least one, with no promised limit.
    pub count: usize,
    /// What each was spawned with.
    pub data: *const *mut c_void,
    /// What the game passed to the tick.
    pub world: *mut c_void,
    /// The task's `user`.
    pub user: *mut c_void,
    /// Agent `i` has parameter `k` at `args[i * arg_count + k]`. An `out` parameter holds its
    /// variable's value in an action, and its type's default in a condition.
    pub args: *const spinney_value,
    /// How many parameters the task has.
    pub arg_count: usize,
    /// A condition writes here. All are false at first.
    pub holds: *mut bool,
    /// A query that gives a `float` writes here. All are 0 at first.
    pub scores: *mut f32,
    /// An update writes here. All are `SPINNEY_RUNNING` at first.
    pub statuses: *mut spinney_status,
    /// For an update: whether it is the run's first.
    pub starting: *const bool,
    /// What an action keeps for each run. It is zero at the start.
    pub states: *mut spinney_state,
    /// For an end: `SPINNEY_SUCCESS`, `SPINNEY_FAILURE` or `SPINNEY_ABORTED`.
    pub ending: spinney_status,
}

/// The id and clock of one agent of a block.
#[repr(C)]
pub struct spinney_member {
    /// Its id.
    pub agent: spinney_agent,
    /// Its clock, in seconds.
    pub time: f64,
    /// The seconds since its last tick; 0 in clean-up between ticks.
    pub dt: f32,
}

pub enum Batch<'v, 'a, 'w: 'a> {
    Look(&'v mut LookBatch<'a, 'w, C>),
    Act(&'v mut ActBatch<'a, 'w, C>),
}

/// What stands behind a block while its callback runs.
pub struct Visit<'v, 'a, 'w: 'a> {
    pub block: &'v spinney_block,
    pub batch: Batch<'v, 'a, 'w>,
    pub members: &'v [Member],
    pub scratch: &'w CallbackScratch,
}

thread_local! {
    /// The innermost visit. Finding it here, and not through the block, makes a stale block an error.
    static CURRENT: Cell<*mut ()> = const { Cell::new(ptr::null_mut()) };
}

impl<'a, 'w> Visit<'_, 'a, 'w> {
    /// Lets `callback` use the block's functions.
    #[inline]
    pub fn during(mut self, callback: impl FnOnce(&spinney_block)) {
        struct Restore<'c>(&'c Cell<*mut ()>, *mut ());

        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let block = self.block;
        CURRENT.with(|current| {
            let _outer = Restore(current, current.replace((&raw mut self).cast()));
            callback(block);
        });
    }

    fn member(&self, index: usize) -> Fallible<Member> {
        self.members.get(index).copied().ok_or_else(|| {
            let count = self.members.len();
            Failure::argument(format_args!("`index` is {index}, but the block's count is {count}"))
        })
    }

    fn declaration(&self) -> &'a Declaration {
        match &self.batch {
            Batch::Look(batch) => batch.declaration(),
            Batch::Act(batch) => batch.declaration(),
        }
    }

    fn look<R>(&mut self, member: Member, read: impl FnOnce(&Look<C>) -> R) -> R {
        match &mut self.batch {
            Batch::Look(batch) => read(&batch.context(member)),
            Batch::Act(batch) => read(&batch.context(member).look()),
        }
    }

    fn act(&mut self, index: usize) -> Fallible<Act<'_, 'w, C>> {
        let (member, Declaration { kind, name, .. }) = (self.member(index)?, self.declaration());
        match &mut self.batch {
            Batch::Act(batch) => Ok(batch.context(member)),
            Batch::Look(_) => Err(Failure::argument(format_args!("{kind} `{name}` can only look"))),
        }
    }
}

/// The body of a function on a block. It must not call the game.
fn with_visit(
    block: *const spinney_block,
    body: impl FnOnce(&mut Visit) -> Fallible,
) -> spinney_result {
    entry(|| {
        // SAFETY: a visit is current only while `during` is on this thread's stack and leaves it
        // alone. No other reference to it lives, as no `body` calls anything that could come here.
        match unsafe { CURRENT.get().cast::<Visit>().as_mut() } {
            _ if block.is_null() => Err(null("block")),
            Some(visit) if ptr::eq(visit.block, block) => body(visit),
            _ => Err(Failure::new(
                SPINNEY_ERROR_STALE,
                "a block can be used only in its own callback, and on that thread",
            )),
        }
    })
}

/// Lends an array of the agents' ids and clocks, which is made on each call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_members(
    block: *const spinney_block,
    out: *mut *const spinney_member,
) -> spinney_result {
    with_visit(block, |visit| {
        let arena = visit.scratch.arena.borrow();
        let members = arena.alloc_slice_fill_iter(visit.members.iter().map(|&member| {
            visit.look(member, |cx| spinney_member {
                agent: cx.id().to_bits(),
                time: cx.time().as_secs_f64(),
                dt: cx.dt(),
            })
        }));
        // SAFETY: the contract.
        unsafe { Out::new(out, "out") }?.put(members.as_ptr())
    })
}

/// The entity and the group of the agent at `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_identity(
    block: *const spinney_block,
    index: usize,
    entity: *mut spinney_value,
    group: *mut u32,
) -> spinney_result {
    with_visit(block, |visit| {
        let own = visit.look(visit.member(index)?, |cx| (cx.entity(), cx.group()));
        // SAFETY: the contract.
        let (entity, group) = unsafe { (Out::new(entity, "entity")?, Out::new(group, "group")?) };
        entity.put(spinney_value::of_entity(own.0))?;
        group.put(own.1)
    })
}

/// Reads a variable of the agent at `index`. A string or list is lent until the callback returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_get(
    block: *const spinney_block,
    index: usize,
    var: spinney_var,
    out: *mut spinney_value,
) -> spinney_result {
    with_visit(block, |visit| {
        let value =
            visit.look(visit.member(index)?, |cx| cx.try_get(UntypedVar::from_bits(var)))?;
        // SAFETY: the contract.
        unsafe { Out::new(out, "out") }?.put(spinney_value::lend(
            &value,
            &visit.scratch.arena.borrow(),
            &visit.scratch.enums,
        ))
    })
}

/// For an action: writes a variable of the agent at `index`. A wrong type is a fault of the tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_set(
    block: *const spinney_block,
    index: usize,
    var: spinney_var,
    value: spinney_value,
) -> spinney_result {
    with_visit(block, |visit| {
        // SAFETY: the contract.
        let (key, value) =
            (UntypedVar::from_bits(var), unsafe { value.copy(&visit.scratch.enums) }?);
        let mut cx = visit.act(index)?;
        // A wrong key is an error of this call, where `set` would make it a fault of the tick.
        cx.try_get(key)?;
        cx.set(key, value);
        Ok(())
    })
}

/// Writes an `out` parameter, by its place among all the parameters. A condition's is stored only
/// if it holds. A wrong type is a fault of the tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_set_out(
    block: *const spinney_block,
    index: usize,
    parameter: usize,
    value: spinney_value,
) -> spinney_result {
    with_visit(block, |visit| {
        // SAFETY: the contract.
        let (member, value) = (visit.member(index)?, unsafe { value.copy(&visit.scratch.enums) }?);
        let declared = visit.declaration();
        if !declared.params.get(parameter).is_some_and(|param| param.out) {
            let message = format_args!("`{declared}` has no `out` parameter at index {parameter}");
            return Err(Failure::argument(message));
        }
        match &mut visit.batch {
            Batch::Act(batch) => batch.set_out(member, parameter, value),
            Batch::Look(batch) => {
                let earlier = declared.params[..parameter].iter().filter(|param| param.out);
                batch.answer(member, earlier.count(), value);
            }
        }
        Ok(())
    })
}

/// Gives a query's value, which is otherwise its type's default. A wrong type is a fault of the tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_answer(
    block: *const spinney_block,
    index: usize,
    value: spinney_value,
) -> spinney_result {
    with_visit(block, |visit| {
        // SAFETY: the contract.
        let (member, value) = (visit.member(index)?, unsafe { value.copy(&visit.scratch.enums) }?);
        let (declared, scores) = (visit.declaration(), visit.block.scores);
        // SAFETY: it is called only if there are scores, and `member` has checked the index.
        let score = |score| unsafe { scores.add(index).write(score) };
        match (&mut visit.batch, value) {
            (_, Value::Float(number)) if !scores.is_null() => score(number),
            (_, Value::Int(integer)) if !scores.is_null() => score(integer as f32),
            (Batch::Look(batch), value) if declared.result.is_some() => {
                batch.answer(member, 0, value);
            }
            _ => return Err(Failure::argument(format_args!("`{declared}` is not a query"))),
        }
        Ok(())
    })
}

/// For an action: has the agent at `index` send an event to `to`, or with `SPINNEY_ALL` to all the
/// others. An event that doesn't fit the tree is a fault of the tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_send(
    block: *const spinney_block,
    index: usize,
    to: spinney_agent,
    name: *const c_char,
    fields: *const spinney_value,
    count: usize,
) -> spinney_result {
    with_visit(block, |visit| {
        // SAFETY: the contract.
        let (name, fields) = unsafe { visit.scratch.event(name, fields, count) }?;
        match one_or_all(to) {
            Some(id) => visit.act(index)?.send(id, name, &fields),
            None => visit.act(index)?.broadcast(name, &fields),
        }
        Ok(())
    })
}

/// For an action: has the agent at `index` send an event to an entity, as the node `send_to` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_block_send_to(
    block: *const spinney_block,
    index: usize,
    entity: u64,
    name: *const c_char,
    fields: *const spinney_value,
    count: usize,
) -> spinney_result {
    with_visit(block, |visit| {
        // SAFETY: the contract.
        let (name, fields) = unsafe { visit.scratch.event(name, fields, count) }?;
        visit.act(index)?.send_to(Entity(entity), name, &fields);
        Ok(())
    })
}

/// For an action: despawns any agent of the crowd once the tick is over, if it is still there.
#[unsafe(no_mangle)]
pub extern "C" fn spinney_block_despawn(
    block: *const spinney_block,
    agent: spinney_agent,
) -> spinney_result {
    with_visit(block, |visit| {
        visit.act(0)?.despawn(AgentId::from_bits(agent));
        Ok(())
    })
}
