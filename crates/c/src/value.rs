//! The language's values, as C sees them.

use std::ffi::c_char;

use bumpalo::Bump;
use spinney::internal::AnyValue;
use spinney::{Entity, Value};

use crate::enums::Enums;
use crate::error::{Failure, Fallible, SPINNEY_ERROR_VALUE};
use crate::pointer::{array, lend_text, text, utf8};

/// Which member of a `spinney_value` is set. Later releases may add types.
pub type spinney_type = u32;

/// The `entity` that is `none`. It differs from `entity(0)`.
pub const SPINNEY_NONE: spinney_type = 0;
/// `as.boolean`
pub const SPINNEY_BOOL: spinney_type = 1;
/// `as.integer`
pub const SPINNEY_INT: spinney_type = 2;
/// `as.number`
pub const SPINNEY_FLOAT: spinney_type = 3;
/// `count` bytes at `as.text`
pub const SPINNEY_STRING: spinney_type = 4;
/// Two of `as.vector`
pub const SPINNEY_VEC2: spinney_type = 5;
/// Three of `as.vector`
pub const SPINNEY_VEC3: spinney_type = 6;
/// `as.entity`
pub const SPINNEY_ENTITY: spinney_type = 7;
/// `count` values at `as.items`
pub const SPINNEY_LIST: spinney_type = 8;
/// `as.variant`
pub const SPINNEY_ENUM: spinney_type = 9;

/// A value of the tree language. It owns nothing: the library copies a string or list that you
/// give, and lends you its own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spinney_value {
    /// Which member of `as` is set.
    pub r#type: spinney_type,
    /// The bytes of a string, or the items of a list.
    pub count: u32,
    /// The value itself.
    pub r#as: spinney_payload,
}

/// A value of an enum.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spinney_variant {
    /// Its place, from 0, in what `spinney_tasks_enum` was given, whatever the tree's order is. It is
    /// -1 in a value from the library that is not there.
    pub number: i32,
    /// From the library, as a tree writes it: `Alert.calm`. You may give that, and `number` is then
    /// ignored, or only the enum's name: `Alert`.
    pub name: *const c_char,
}

/// What a `spinney_value` holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub union spinney_payload {
    /// 0 is false.
    pub boolean: u8,
    /// An `int`.
    pub integer: i32,
    /// A `float`.
    pub number: f32,
    /// UTF-8. In a value from the library, a NUL follows it.
    pub text: *const c_char,
    /// x, y and z.
    pub vector: [f32; 3],
    /// A handle that the game gives meaning to.
    pub entity: u64,
    /// They have one type, and are not lists.
    pub items: *const spinney_value,
    /// A value of an enum.
    pub variant: spinney_variant,
    /// Fixes the size for good.
    pub reserved: [u64; 2],
}

impl spinney_value {
    pub fn of_entity(entity: Option<Entity>) -> Self {
        let mut payload = spinney_payload { reserved: [0; 2] };
        payload.entity = entity.map_or(0, |entity| entity.0);
        Self { r#type: entity.map_or(SPINNEY_NONE, |_| SPINNEY_ENTITY), count: 0, r#as: payload }
    }

    /// Strings, names and lists are put in `arena`.
    pub fn lend(value: &Value, arena: &Bump, enums: &Enums) -> Self {
        let (mut payload, mut count) = (spinney_payload { reserved: [0; 2] }, 0);
        let ty;
        match value.into() {
            AnyValue::Bool(flag) => (ty, payload.boolean) = (SPINNEY_BOOL, u8::from(flag)),
            AnyValue::Int(integer) => (ty, payload.integer) = (SPINNEY_INT, integer),
            AnyValue::Float(number) => (ty, payload.number) = (SPINNEY_FLOAT, number),
            AnyValue::Vec2([x, y]) => (ty, payload.vector) = (SPINNEY_VEC2, [x, y, 0.0]),
            AnyValue::Vec3(vector) => (ty, payload.vector) = (SPINNEY_VEC3, vector),
            AnyValue::Entity(entity) => return Self::of_entity(entity),
            AnyValue::Enum(it) => {
                let name = lend_text(&[it.ty().name(), ".", it.name()], arena);
                ty = SPINNEY_ENUM;
                (payload.variant.number, payload.variant.name) = (enums.number(it), name);
            }
            AnyValue::String(text) => {
                (ty, count, payload.text) = (SPINNEY_STRING, text.len(), lend_text(&[text], arena));
            }
            AnyValue::List(items) => {
                let lend = |item| Self::lend(item, arena, enums);
                let copy = arena.alloc_slice_fill_iter(items.iter().map(lend));
                (ty, count, payload.items) = (SPINNEY_LIST, items.len(), copy.as_ptr());
            }
        }
        // The language's limits are far below 2^32.
        Self { r#type: ty, count: count as u32, r#as: payload }
    }

    /// # Safety
    /// The member that its type names is set, and is as documented.
    pub unsafe fn copy(&self, enums: &Enums) -> Fallible<Value> {
        let (payload, count) = (&self.r#as, self.count as usize);
        let wrong = |message: &str| Err(Failure::new(SPINNEY_ERROR_VALUE, message));
        // SAFETY: as required. Of a `vec2`, only two numbers are read.
        Ok(unsafe {
            match self.r#type {
                SPINNEY_NONE => Value::Entity(None),
                SPINNEY_BOOL => Value::Bool(payload.boolean != 0),
                SPINNEY_INT => Value::Int(payload.integer),
                SPINNEY_FLOAT => Value::Float(payload.number),
                SPINNEY_VEC2 => Value::Vec2([payload.vector[0], payload.vector[1]]),
                SPINNEY_VEC3 => Value::Vec3(payload.vector),
                SPINNEY_ENTITY => Value::Entity(Some(Entity(payload.entity))),
                SPINNEY_STRING => {
                    let bytes = array(payload.text.cast(), count, "as.text")?;
                    Value::String(utf8(bytes, "as.text")?.into())
                }
                SPINNEY_ENUM => {
                    let name = text(payload.variant.name, "as.variant.name")?;
                    Value::Enum(enums.variant(name, payload.variant.number)?)
                }
                SPINNEY_LIST => {
                    let items = array(payload.items, count, "as.items")?;
                    if items.iter().any(|item| item.r#type == SPINNEY_LIST) {
                        return wrong("a list can't hold a list");
                    }
                    Value::List(items.iter().map(|item| item.copy(enums)).collect::<Fallible<_>>()?)
                }
                other => return wrong(&format!("{other} is not a `spinney_type`")),
            }
        })
    }
}
