//! The bytes in which values cross the boundary, many in one call. `src/wire.ts` is the other side.
//!
//! Numbers are little-endian. A value is its [`Tag`], and then what that says.

use std::fmt;

use spinney::internal::{AnyType, AnyValue};
use spinney::{Ending, Entity, Type, Value, Variant};
use wasm_bindgen::prelude::*;

/// Up to here, a JavaScript number holds every integer.
const MOST_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Tag {
    /// An `out` parameter that was not written, or the answer of a query that threw.
    Nothing,
    Null,
    False,
    True,
    /// An `f64`.
    Number,
    /// A `u64`.
    BigInt,
    /// A `u32`, and that many bytes of UTF-8.
    String,
    /// Two `f64`s.
    Vec2,
    /// Three `f64`s.
    Vec3,
    /// A `u32`, and that many values.
    List,
    /// The value of an `out` parameter follows.
    Out,
    /// Like a string, which describes something that no tree can hold.
    Other,
}

/// How an action or an agent stands.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Standing {
    Running,
    Success,
    Failure,
    Aborted,
    Idle,
}

impl From<Ending> for Standing {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Success => Self::Success,
            Ending::Failure => Self::Failure,
            Ending::Aborted => Self::Aborted,
        }
    }
}

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    fn raw<const N: usize>(&mut self, bytes: [u8; N]) -> &mut Self {
        self.0.extend_from_slice(&bytes);
        self
    }

    pub fn tag(&mut self, tag: Tag) -> &mut Self {
        self.raw([tag as u8])
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.raw((count as u32).to_le_bytes())
    }

    pub fn number(&mut self, number: f64) -> &mut Self {
        self.tag(Tag::Number).raw(number.to_le_bytes())
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.tag(Tag::String).count(text.len()).0.extend_from_slice(text.as_bytes());
        self
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) -> &mut Self {
        self.tag(Tag::List).count(items.len());
        items.iter().for_each(|item| write(self, item));
        self
    }

    fn axes(&mut self, axes: &[f32]) -> &mut Self {
        self.0.extend(axes.iter().flat_map(|&axis| f64::from(axis).to_le_bytes()));
        self
    }

    pub fn value(&mut self, value: &Value) -> &mut Self {
        match value.into() {
            AnyValue::Bool(flag) => self.tag(if flag { Tag::True } else { Tag::False }),
            AnyValue::Int(integer) => self.number(integer.into()),
            AnyValue::Float(number) => self.number(number.into()),
            AnyValue::String(text) => self.text(text),
            AnyValue::Enum(variant) => self.text(variant.name()),
            AnyValue::Vec2(axes) => self.tag(Tag::Vec2).axes(&axes),
            AnyValue::Vec3(axes) => self.tag(Tag::Vec3).axes(&axes),
            AnyValue::Entity(None) => self.tag(Tag::Null),
            AnyValue::Entity(Some(Entity(handle))) if handle <= MOST_SAFE_INTEGER => {
                self.number(handle as f64)
            }
            AnyValue::Entity(Some(Entity(handle))) => {
                self.tag(Tag::BigInt).raw(handle.to_le_bytes())
            }
            AnyValue::List(items) => self.list(items, |out, item| _ = out.value(item)),
        }
    }
}

/// One value, as bytes of its own.
pub fn encode(value: &Value) -> Vec<u8> {
    std::mem::take(&mut Writer::default().value(value).0)
}

/// Reads what the package's own code wrote, so it panics on anything else.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn raw<const N: usize>(&mut self) -> [u8; N] {
        let (bytes, rest) = self.0.split_first_chunk().expect("a whole message");
        self.0 = rest;
        *bytes
    }

    pub fn count(&mut self) -> u32 {
        u32::from_le_bytes(self.raw())
    }

    fn number(&mut self) -> f64 {
        f64::from_le_bytes(self.raw())
    }

    fn text(&mut self) -> &'a str {
        let length = self.count() as usize;
        let bytes = self.0.split_off(..length).expect("a whole message");
        str::from_utf8(bytes).expect("UTF-8")
    }

    pub fn given(&mut self) -> Given<'a> {
        let [tag] = self.raw();
        let is = |wanted: Tag| tag == wanted as u8;
        match () {
            _ if is(Tag::Number) => Given::Number(self.number()),
            _ if is(Tag::Nothing) => Given::Nothing,
            _ if is(Tag::Null) => Given::Null,
            _ if is(Tag::False) || is(Tag::True) => Given::Bool(is(Tag::True)),
            _ if is(Tag::BigInt) => Given::BigInt(u64::from_le_bytes(self.raw())),
            _ if is(Tag::String) => Given::Text(self.text()),
            _ if is(Tag::Vec2) => Given::Vec2([(); 2].map(|()| self.number() as f32)),
            _ if is(Tag::Vec3) => Given::Vec3([(); 3].map(|()| self.number() as f32)),
            _ if is(Tag::List) => Given::List((0..self.count()).map(|_| self.given()).collect()),
            _ => Given::Other(self.text()),
        }
    }
}

/// A value from JavaScript. What it means depends on the type that the tree declares for its place.
pub enum Given<'a> {
    Nothing,
    Null,
    Bool(bool),
    Number(f64),
    BigInt(u64),
    Text(&'a str),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    List(Vec<Given<'a>>),
    Other(&'a str),
}

/// A value that doesn't fit its place.
#[derive(Debug)]
pub struct Misfit(pub String);

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Misfit {}

impl Given<'_> {
    /// `place` names the value in an error.
    pub fn to(&self, ty: Type, place: &dyn Fn() -> String) -> Result<Value, Misfit> {
        let is_whole =
            |number: f64, least, most| number.fract() == 0.0 && (least..=most).contains(&number);
        Ok(match (ty.into(), self) {
            (AnyType::Float, &Self::Number(number)) => Value::Float(number as f32),
            (AnyType::Bool, &Self::Bool(flag)) => Value::Bool(flag),
            (AnyType::Int, &Self::Number(it)) if is_whole(it, i32::MIN.into(), i32::MAX.into()) => {
                Value::Int(it as i32)
            }
            (AnyType::String, &Self::Text(text)) => Value::String(text.into()),
            (AnyType::Vec2, &Self::Vec2(axes)) => Value::Vec2(axes),
            (AnyType::Vec3, &Self::Vec3(axes)) => Value::Vec3(axes),
            (AnyType::Entity, Self::Null) => Value::Entity(None),
            (AnyType::Entity, &Self::BigInt(handle)) => Value::Entity(Some(Entity(handle))),
            (AnyType::Entity, &Self::Number(it)) if is_whole(it, 0.0, MOST_SAFE_INTEGER as f64) => {
                Value::Entity(Some(Entity(it as u64)))
            }
            (AnyType::Enum(declared), Self::Text(name))
                if let Some(variant) = Variant::named(declared, name) =>
            {
                Value::Enum(variant)
            }
            (AnyType::List(ty), Self::List(items)) => {
                let place = || format!("an item of {}", place());
                Value::List(items.iter().map(|it| it.to(ty, &place)).collect::<Result<_, _>>()?)
            }
            _ => return Err(self.misfit(ty, &place())),
        })
    }

    pub fn to_entity(&self, place: &str) -> Result<Option<Entity>, Misfit> {
        let value = self.to(Type::Entity, &|| place.to_owned())?;
        Ok(if let Value::Entity(entity) = value { entity } else { None })
    }

    #[cold]
    fn misfit(&self, ty: Type, place: &str) -> Misfit {
        let wanted = match ty.into() {
            AnyType::Bool => "true or false".to_owned(),
            AnyType::Int => "a whole number of 32 bits".to_owned(),
            AnyType::Float => "a number".to_owned(),
            AnyType::String => "a string".to_owned(),
            AnyType::Vec2 => "{ x, y }".to_owned(),
            AnyType::Vec3 => "{ x, y, z }".to_owned(),
            AnyType::Entity => "null or a whole number from 0".to_owned(),
            AnyType::Enum(declared) => format!("one of \"{}\"", declared.values().join("\", \"")),
            AnyType::List(_) => "an array".to_owned(),
        };
        Misfit(format!("{place} has type {ty}, so it takes {wanted}, but was given {self}"))
    }
}

impl fmt::Display for Given<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::BigInt(number) => write!(f, "{number}n"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Vec2(_) => f.write_str("{ x, y }"),
            Self::Vec3(_) => f.write_str("{ x, y, z }"),
            Self::List(_) => f.write_str("an array"),
            Self::Other(what) => f.write_str(what),
        }
    }
}
