//! Values as recordings and hosts' saves write them. The encoding has no recursion, so no file can
//! overflow the stack. A released variant never changes.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Entity, Value, Variant};

/// A value that can be written and read.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Encoded")]
pub struct Stored(pub Value);

#[derive(Serialize, Deserialize)]
enum Encoded {
    One(StoredScalar),
    List(Vec<StoredScalar>),
}

#[derive(Serialize, Deserialize)]
enum StoredScalar {
    Bool(bool),
    Int(i32),
    Float(f32),
    String(Arc<str>),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Entity(Option<u64>),
    /// The names of the enum and of the value.
    Enum(Arc<str>, Arc<str>),
}

impl Stored {
    /// Whether it is this value to the bit, so a NaN that stays is no change, and `-0.0` is one.
    pub fn is(&self, value: &Value) -> bool {
        self.0.identical(value)
    }

    /// Roughly the bytes that it holds on the heap.
    pub fn heap_bytes(&self) -> usize {
        self.0.weight()
    }

    /// The value, with each entity's new handle.
    pub fn remapped(&self, remap: &mut dyn FnMut(Entity) -> Option<Entity>) -> Value {
        let mut one = |value: &Value| match value {
            Value::Entity(entity) => Value::Entity(entity.and_then(&mut *remap)),
            other => other.clone(),
        };
        if let Value::List(items) = &self.0 {
            Value::List(items.iter().map(one).collect())
        } else {
            one(&self.0)
        }
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let encoded = match &self.0 {
            Value::List(items) => {
                Some(Encoded::List(items.iter().filter_map(StoredScalar::of).collect()))
            }
            value => StoredScalar::of(value).map(Encoded::One),
        };
        encoded.expect("a value is a list or a scalar").serialize(serializer)
    }
}

impl From<Encoded> for Stored {
    fn from(encoded: Encoded) -> Self {
        Self(match encoded {
            Encoded::One(scalar) => scalar.into_value(),
            Encoded::List(items) => {
                Value::List(items.into_iter().map(StoredScalar::into_value).collect())
            }
        })
    }
}

impl StoredScalar {
    fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(value) => Self::Int(*value),
            Value::Float(value) => Self::Float(*value),
            Value::String(text) => Self::String(text.clone()),
            Value::Vec2(vector) => Self::Vec2(*vector),
            Value::Vec3(vector) => Self::Vec3(*vector),
            Value::Entity(entity) => Self::Entity(entity.map(|entity| entity.0)),
            Value::Enum(variant) => Self::Enum(variant.ty().name().into(), variant.name().into()),
            Value::List(_) => return None,
        })
    }

    fn into_value(self) -> Value {
        match self {
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value),
            Self::String(text) => Value::String(text),
            Self::Vec2(vector) => Value::Vec2(vector),
            Self::Vec3(vector) => Value::Vec3(vector),
            Self::Entity(handle) => Value::Entity(handle.map(Entity)),
            Self::Enum(ty, name) => match Variant::from_names(&ty, &name) {
                Some(variant) => Value::Enum(variant),
                None => Value::String(format!("{ty}.{name}").into()),
            },
        }
    }
}
