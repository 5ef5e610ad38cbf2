//! Variables and events, between ticks.

use std::ffi::c_char;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use spinney::{
    Act, AgentId, Crowd, Entity, Error, FromValue, IntoValue, Look, Tasks, Type, Value, Var,
};

use crate::agents::spinney_agent;
use crate::crowd::{C, spinney_crowd, with_crowd};
use crate::declaration::variable;
use crate::error::{Failure, Fallible, spinney_result};
use crate::pointer::{Out, text};
use crate::value::spinney_value;

/// A key to a file-level variable, from `spinney_tasks_var`. It is never 0, and outlasts a reload.
pub type spinney_var = u64;

/// In place of an agent: the whole crowd. It is not 0, so that an id that was never set is an error.
pub const SPINNEY_ALL: spinney_agent = 0xFFFF_FFFF;

/// `None` for [`SPINNEY_ALL`].
pub fn one_or_all(agent: spinney_agent) -> Option<AgentId> {
    (agent != SPINNEY_ALL).then(|| AgentId::from_bits(agent))
}

/// A key's low half is its index here, and its high half is unique in the process.
#[derive(Clone, Default)]
pub struct Keys(Vec<(spinney_var, Arc<dyn Key>)>);

impl Keys {
    pub fn add(&mut self, tasks: &mut Tasks<C>, line: &str) -> Fallible<spinney_var> {
        static STAMPS: AtomicU32 = AtomicU32::new(1);
        let (name, ty) = variable(line)?;
        let (item, is_list) = if let Type::List(item) = ty { (*item, true) } else { (ty, false) };
        let make = match item {
            Type::Bool => key::<bool>,
            Type::Int => key::<i32>,
            Type::Float => key::<f32>,
            Type::String => key::<String>,
            Type::Vec2 => key::<[f32; 2]>,
            Type::Vec3 => key::<[f32; 3]>,
            Type::Entity => key::<Option<Entity>>,
            _ => return Err(Failure::argument(format_args!("C has no values of type {ty}"))),
        };
        let var = u64::from(STAMPS.fetch_add(1, Ordering::Relaxed)) << 32 | self.0.len() as u64;
        self.0.push((var, make(tasks, &name, is_list)));
        Ok(var)
    }

    pub fn find(&self, var: spinney_var) -> Result<&dyn Key, Error> {
        let found = self.0.get(var as u32 as usize).filter(|found| found.0 == var);
        found.map(|found| &*found.1).ok_or(Error::ForeignKey)
    }
}

fn key<T: FromValue>(tasks: &mut Tasks<C>, name: &str, is_list: bool) -> Arc<dyn Key> {
    if is_list {
        Arc::new(tasks.var::<Unchecked<Vec<T>>>(name))
    } else {
        Arc::new(tasks.var::<Unchecked<T>>(name))
    }
}

/// A value that should have the type of `T`. The engine refuses to store one that doesn't.
struct Unchecked<T>(Value, PhantomData<fn() -> T>);

impl<T: FromValue> IntoValue for Unchecked<T> {
    const TYPE: Type = T::TYPE;

    fn into_value(self) -> Value {
        self.0
    }
}

impl<T: FromValue> FromValue for Unchecked<T> {
    fn from_value(value: &Value) -> Self {
        Self(value.clone(), PhantomData)
    }
}

/// A [`Var`] of any type. With no agent, it must be shared.
pub trait Key: Send + Sync {
    fn get(&self, crowd: &Crowd<C>, id: Option<AgentId>) -> Result<Value, Error>;
    fn set(&self, crowd: &mut Crowd<C>, id: Option<AgentId>, value: Value) -> Result<(), Error>;
    fn get_in_task(&self, cx: &Look<C>) -> Value;
    fn set_in_task(&self, cx: &mut Act<C>, value: Value);
}

impl<T: FromValue> Key for Var<Unchecked<T>> {
    fn get(&self, crowd: &Crowd<C>, id: Option<AgentId>) -> Result<Value, Error> {
        Ok(id.map_or_else(|| crowd.get_shared(*self), |id| crowd.get(id, *self))?.0)
    }

    fn set(&self, crowd: &mut Crowd<C>, id: Option<AgentId>, value: Value) -> Result<(), Error> {
        match id {
            Some(id) => crowd.set(id, *self, Unchecked(value, PhantomData)),
            None => crowd.set_shared(*self, Unchecked(value, PhantomData)),
        }
    }

    fn get_in_task(&self, cx: &Look<C>) -> Value {
        cx.get(*self).0
    }

    fn set_in_task(&self, cx: &mut Act<C>, value: Value) {
        cx.set(*self, Unchecked(value, PhantomData));
    }
}

/// Reads an agent's variable, or with `SPINNEY_ALL` a `shared var`. A string or list is lent until
/// this function is next called on the crowd, or the crowd is freed.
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
            let value = held.desk.keys.find(var)?.get(&held.crowd, one_or_all(agent))?;
            held.lent.reset();
            Out::new(out, "out")?.put(spinney_value::lend(&value, &held.lent))
        })
    }
}

/// Writes an agent's variable, or with `SPINNEY_ALL` a `shared var`.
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
            Ok(held.desk.keys.find(var)?.set(&mut held.crowd, one_or_all(agent), value.copy()?)?)
        })
    }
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
            let (name, copies) = (text(name, "name")?, held.desk.fields.get_mut());
            spinney_value::copy_fields(fields, count, copies)?;
            Ok(match one_or_all(agent) {
                Some(id) => held.crowd.send(id, name, copies),
                None => held.crowd.broadcast(name, copies),
            }?)
        })
    }
}
