//! What a task may ask of the engine while it runs.

use spinney::internal::tree_of;
use spinney::{Act, AgentId, Look, Value};
use wasm_bindgen::prelude::*;

use crate::host::Js;
use crate::wire::{Reader, Writer, encode};
use crate::{Fallible, names};

/// Each comes with an agent's id, a name and values, of which it uses those that it mentions.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Request {
    /// A variable's name.
    Get,
    Time,
    Entity,
    Group,
    /// A variable's name, and its value.
    Set,
    /// The receiver, or 0 for the agent itself; the event's name; and its fields.
    Send,
    /// The event's name, and its fields.
    Broadcast,
    /// The event's name; an entity, and then the fields.
    SendTo,
    /// An agent, or 0 for itself.
    Despawn,
}

pub fn look(cx: &Look<Js>, request: Request, name: &str) -> Fallible<Vec<u8>> {
    let number = |number| std::mem::take(&mut Writer::default().number(number).0);
    Ok(match request {
        Request::Get => encode(&cx.try_get(name)?),
        Request::Time => number(cx.time().as_secs_f64()),
        Request::Entity => encode(&Value::Entity(cx.entity())),
        Request::Group => number(cx.group().into()),
        _ => return Err(JsError::new("a condition or a query can only look")),
    })
}

pub fn act(
    cx: &mut Act<Js>,
    request: Request,
    agent: u64,
    name: &str,
    values: &[u8],
) -> Fallible<Vec<u8>> {
    let agent = if agent == 0 { cx.id() } else { AgentId::from_bits(agent) };
    let fields = |cx: &Act<Js>, values| names::fields(tree_of(&cx.look()), name, values);
    match request {
        Request::Set => {
            // An unknown name is an error of this call, where `set` would make it one of the tick.
            cx.try_get(name)?;
            let value = names::variable(tree_of(&cx.look()), name, values)?;
            cx.set(name, value);
        }
        Request::Send => cx.send(agent, name, &fields(cx, Reader(values))?),
        Request::Broadcast => cx.broadcast(name, &fields(cx, Reader(values))?),
        Request::SendTo => {
            let mut values = Reader(values);
            if let Some(receiver) = values.given().to_entity("the receiver")? {
                cx.send_to(receiver, name, &fields(cx, values)?);
            }
        }
        Request::Despawn => cx.despawn(agent),
        _ => return look(&cx.look(), request, name),
    }
    Ok(Vec::new())
}
