//! Variables and events, between ticks.

use spinney::{AgentId, UntypedVar};
use std::ffi::c_char;

use crate::agents::spinney_agent;
use crate::crowd::{spinney_crowd, with_crowd};
use crate::error::spinney_result;
use crate::pointer::Out;
use crate::value::spinney_value;

/// A key to a file-level variable, from `spinney_tasks_var`. It is never 0, and outlasts a reload.
pub type spinney_var = u64;

/// In place of an agent: the whole crowd. It is not 0, so that an id that was never set is an error.
pub const SPINNEY_ALL: spinney_agent = 0xFFFF_FFFF;

/// `None` for [`SPINNEY_ALL`].
pub fn one_or_all(agent: spinney_agent) -> Option<AgentId> {
    (agent != SPINNEY_ALL).then(|| AgentId::from_bits(agent))
}

/// Reads an agent's variable, or with `SPINNEY_ALL` a `shared var`. A string, name or list is lent
/// until the crowd is next asked for a variable, or is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_get(
    crowd: *const spinney_crowd,
    agent: spinney_agent,
    var: spinney_var,
    out: *mut spinney_value,
) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        with_crowd(crowd, |held| {
            let (key, crowd) = (UntypedVar::from_bits(var), &held.crowd);
            let value =
                one_or_all(agent).map_or_else(|| crowd.get_shared(key), |id| crowd.get(id, key))?;
            Out::new(out, "out")?.put(held.lend(&value))
        })
    }
}

/// Writes an agent's variable or overrides a setting for it, or with `SPINNEY_ALL` writes a
/// `shared var`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_set(
    crowd: *mut spinney_crowd,
    agent: spinney_agent,
    var: spinney_var,
    value: spinney_value,
) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        with_crowd(crowd, |held| {
            let (key, value) = (UntypedVar::from_bits(var), value.copy(&held.scratch.enums)?);
            Ok(match one_or_all(agent) {
                Some(id) => held.crowd.set(id, key, value),
                None => held.crowd.set_shared(key, value),
            }?)
        })
    }
}

/// Takes back an agent's override, so that the setting follows its tree again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_clear_override(
    crowd: *mut spinney_crowd,
    agent: spinney_agent,
    setting: spinney_var,
) -> spinney_result {
    let (id, key) = (AgentId::from_bits(agent), UntypedVar::from_bits(setting));
    // SAFETY: the contract.
    unsafe { with_crowd(crowd, |held| Ok(held.crowd.clear_override(id, key)?)) }
}

/// Whether a setting is overridden for an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_is_overridden(
    crowd: *const spinney_crowd,
    agent: spinney_agent,
    setting: spinney_var,
    out: *mut bool,
) -> spinney_result {
    let (id, key) = (AgentId::from_bits(agent), UntypedVar::from_bits(setting));
    // SAFETY: the contract.
    unsafe { with_crowd(crowd, |it| Out::new(out, "out")?.put(it.crowd.is_overridden(id, key)?)) }
}

/// Sends an event to an agent or to `SPINNEY_ALL`, for the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_crowd_send(
    crowd: *mut spinney_crowd,
    agent: spinney_agent,
    name: *const c_char,
    fields: *const spinney_value,
    count: usize,
) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        with_crowd(crowd, |held| {
            let (name, fields) = held.scratch.event(name, fields, count)?;
            Ok(match one_or_all(agent) {
                Some(id) => held.crowd.send(id, name, &fields),
                None => held.crowd.broadcast(name, &fields),
            }?)
        })
    }
}
