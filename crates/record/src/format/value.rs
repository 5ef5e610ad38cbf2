//! Values as they are written. The encoding has no recursion, so no file can overflow the stack.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use spinney::{Entity, Value};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Encoded")]
pub struct Stored(pub Value);

#[derive(Serialize, Deserialize)]
enum Encoded {
    One(Scalar),
    List(Vec<Scalar>),
}

#[derive(Serialize, Deserialize)]
enum Scalar {
    Bool(bool),
    Int(i32),
    Float(f32),
    String(Arc<str>),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Entity(Option<u64>),
}

impl Stored {
    /// Whether it is this value to the bit, so a NaN that stays is no change, and `-0.0` is one.
    pub fn is(&self, value: &Value) -> bool {
        same(&self.0, value)
    }

    /// Roughly the bytes that it holds on the heap.
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Value::String(text) => text.len(),
            Value::List(items) => size_of_val(&**items),
            _ => 0,
        }
    }
}

fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Vec2(a), Value::Vec2(b)) => a.map(f32::to_bits) == b.map(f32::to_bits),
        (Value::Vec3(a), Value::Vec3(b)) => a.map(f32::to_bits) == b.map(f32::to_bits),
        (Value::List(a), Value::List(b)) => {
            Arc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| same(a, b))
        }
        _ => a == b,
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let encoded = match &self.0 {
            Value::List(items) => Encoded::List(items.iter().map(Scalar::of).collect()),
            value => Encoded::One(Scalar::of(value)),
        };
        encoded.serialize(serializer)
    }
}

impl From<Encoded> for Stored {
    fn from(encoded: Encoded) -> Self {
        Self(match encoded {
            Encoded::One(scalar) => scalar.into_value(),
            Encoded::List(items) => {
                Value::List(items.into_iter().map(Scalar::into_value).collect())
            }
        })
    }
}

impl Scalar {
    fn of(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(value) => Self::Int(*value),
            Value::Float(value) => Self::Float(*value),
            Value::String(text) => Self::String(text.clone()),
            Value::Vec2(vector) => Self::Vec2(*vector),
            Value::Vec3(vector) => Self::Vec3(*vector),
            Value::Entity(entity) => Self::Entity(entity.map(|entity| entity.0)),
            // A type that is newer than this version of the format.
            other => Self::String(other.to_string().into()),
        }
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
        }
    }
}
