//! The names of types and of the language's other words.

use std::fmt;

use crate::ir::{Abort, Scalar, Status, Type};

impl Scalar {
    /// Every scalar type.
    pub const ALL: [Scalar; 7] =
        [Self::Bool, Self::Int, Self::Float, Self::String, Self::Vec2, Self::Vec3, Self::Entity];

    /// As it is written.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::String => "string",
            Self::Vec2 => "vec2",
            Self::Vec3 => "vec3",
            Self::Entity => "entity",
        }
    }
}

#[allow(missing_docs)]
impl Type {
    pub const BOOL: Type = Type::One(Scalar::Bool);
    pub const INT: Type = Type::One(Scalar::Int);
    pub const FLOAT: Type = Type::One(Scalar::Float);
    pub const STRING: Type = Type::One(Scalar::String);
    pub const VEC2: Type = Type::One(Scalar::Vec2);
    pub const VEC3: Type = Type::One(Scalar::Vec3);
    pub const ENTITY: Type = Type::One(Scalar::Entity);

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Type::INT | Type::FLOAT)
    }

    pub(crate) fn is_vector(self) -> bool {
        matches!(self, Type::VEC2 | Type::VEC3)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::One(scalar) => scalar.fmt(f),
            Type::List(item) => write!(f, "list<{item}>"),
        }
    }
}

impl Abort {
    /// Every mode.
    pub const ALL: [Abort; 4] = [Self::None, Self::Own, Self::Lower, Self::Both];

    /// The word after `abort:`.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Own => "self",
            Self::Lower => "lower",
            Self::Both => "both",
        }
    }
}

impl Status {
    /// Every status.
    pub const ALL: [Status; 5] =
        [Self::Idle, Self::Running, Self::Success, Self::Failure, Self::Aborted];

    /// The word in `expect status`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Aborted => "aborted",
        }
    }

    /// The word in `expect trace`, which is never [`Status::Idle`].
    pub fn trace_name(self) -> &'static str {
        match self {
            Self::Running => "start",
            Self::Aborted => "abort",
            other => other.name(),
        }
    }
}
