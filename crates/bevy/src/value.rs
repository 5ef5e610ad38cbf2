//! Bevy's types to the tree language's values, and back.
//!
//! The engine has traits of the same names, which this crate can't implement for `Entity` or `Vec3`.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use glam::{Vec2, Vec3};
use spinney::{EnumType, Type, Value, Variant};
use spinney_hosting::HostGame;

use crate::Error;
use crate::task::stage::Ecs;

/// A Rust type that stands for one type of the tree language. A game may implement it for its own.
pub trait IntoValue {
    /// The type of every value that [`into_value`](Self::into_value) gives.
    const TYPE: Type;

    /// Converts it.
    fn into_value(self) -> Value;
}

/// A Rust type that can hold every value of its [`IntoValue::TYPE`]. That is `Option<Entity>` for
/// an `entity`, which may be `none`.
pub trait FromValue: IntoValue + Sized + 'static {
    /// Converts a value of [`IntoValue::TYPE`].
    fn from_value(value: &Value) -> Self;
}

/// A Rust enum that stands for a tree's. Values go by name, so the two may differ in order, and linking
/// checks that the names agree.
pub trait Enum: Copy + PartialEq + 'static {
    /// What messages call it.
    const NAME: &'static str;
    /// Each value as a tree writes it.
    const NAMES: &'static [&'static str];
    /// Each value, in the order of [`NAMES`](Self::NAMES).
    const ALL: &'static [Self];
}

const fn enum_type<T: Enum>() -> &'static EnumType {
    const {
        assert!(T::NAMES.len() == T::ALL.len(), "an enum needs one name for each value");
        &EnumType::new(T::NAME, T::NAMES)
    }
}

impl<T: Enum> IntoValue for T {
    const TYPE: Type = Type::Enum(enum_type::<T>());

    /// A value that `ALL` lacks has no name, and gives what no variable of the enum admits.
    fn into_value(self) -> Value {
        let index = T::ALL.iter().position(|value| *value == self);
        let unnamed = || format!("a value that is not in `{}::ALL`", T::NAME).into();
        index.and_then(|it| Variant::at(enum_type::<T>(), it)).map_or_else(unnamed, Value::Enum)
    }
}

impl<T: Enum> FromValue for T {
    #[inline]
    fn from_value(value: &Value) -> Self {
        let own = if let Value::Enum(it) = value { it.within(enum_type::<T>()) } else { None };
        T::ALL[own.map_or(0, Variant::index)]
    }
}

/// An event's fields, or a task's `out` values: `()`, one [`IntoValue`], or a tuple of up to 12.
pub trait Values: sealed::Values {}

impl<V: sealed::Values> Values for V {}

pub(crate) mod sealed {
    use super::{Type, Value};

    pub trait Values: Sized {
        const TYPES: &'static [Type];

        fn for_each(self, give: impl FnMut(usize, Value));

        fn into_vec(self) -> Vec<Value> {
            let mut values = Vec::with_capacity(Self::TYPES.len());
            self.for_each(|_, value| values.push(value));
            values
        }
    }
}

macro_rules! through_the_engine {
    ($($bevy:ty => $engine:ty),*) => {$(
        impl IntoValue for $bevy {
            const TYPE: Type = <$engine as spinney::IntoValue>::TYPE;

            #[inline]
            fn into_value(self) -> Value {
                <$engine>::from(self).into()
            }
        }

        impl FromValue for $bevy {
            #[inline]
            fn from_value(value: &Value) -> Self {
                <$engine as spinney::FromValue>::from_value(value).into()
            }
        }
    )*};
}

through_the_engine!(
    bool => bool,
    i32 => i32,
    f32 => f32,
    String => String,
    Arc<str> => Arc<str>,
    Vec2 => [f32; 2],
    Vec3 => [f32; 3]
);

impl IntoValue for &str {
    const TYPE: Type = Type::String;

    fn into_value(self) -> Value {
        self.into()
    }
}

impl IntoValue for Entity {
    const TYPE: Type = Type::Entity;

    #[inline]
    fn into_value(self) -> Value {
        Some(self).into_value()
    }
}

impl IntoValue for Option<Entity> {
    const TYPE: Type = Type::Entity;

    #[inline]
    fn into_value(self) -> Value {
        Value::Entity(self.map(Ecs::to_entity))
    }
}

impl FromValue for Option<Entity> {
    #[inline]
    fn from_value(value: &Value) -> Self {
        if let Value::Entity(Some(entity)) = value { Ecs::from_entity(*entity) } else { None }
    }
}

impl<T: IntoValue> IntoValue for Vec<T> {
    const TYPE: Type = Type::List(&T::TYPE);

    fn into_value(self) -> Value {
        Value::List(self.into_iter().map(T::into_value).collect())
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Self {
        let Value::List(items) = value else { return Vec::new() };
        items.iter().map(T::from_value).collect()
    }
}

impl<T: IntoValue> sealed::Values for T {
    const TYPES: &'static [Type] = &[T::TYPE];

    #[inline]
    fn for_each(self, mut give: impl FnMut(usize, Value)) {
        give(0, self.into_value());
    }
}

macro_rules! tuple_values {
    ($($T:ident),*) => {
        impl<$($T: IntoValue),*> sealed::Values for ($($T,)*) {
            const TYPES: &'static [Type] = &[$($T::TYPE),*];

            #[inline]
            #[allow(non_snake_case, reason = "the types name their values")]
            fn for_each(self, mut give: impl FnMut(usize, Value)) {
                let ($($T,)*) = self;
                for (index, value) in [$($T.into_value()),*].into_iter().enumerate() {
                    give(index, value);
                }
            }
        }
    };
}
variadics_please::all_tuples!(tuple_values, 0, 12, T);

/// Converts the value of a variable that was looked up by name, and so may have any type.
pub(crate) fn checked<T: FromValue>(name: &str, value: Value) -> Result<T, Error> {
    match has_type(&value, T::TYPE) {
        true => Ok(T::from_value(&value)),
        false => Err(Error::WrongType { name: name.to_owned(), expected: T::TYPE, found: value }),
    }
}

pub(crate) fn has_type(value: &Value, ty: Type) -> bool {
    match (ty, value) {
        (Type::Enum(ty), Value::Enum(value)) => value.within(ty).is_some(),
        (Type::List(ty), Value::List(items)) => items.iter().all(|item| has_type(item, *ty)),
        _ => std::mem::discriminant(value) == std::mem::discriminant(&ty.default_value()),
    }
}
