//! The ways to name a variable: a key, typed or not, or its name.

use std::fmt;
use std::marker::PhantomData;

use crate::state::schema::{DirectWrite, LinkedKey, Schema};
use crate::{Error, FromValue, Type, Value};

/// A typed key to a file-level variable, from [`Tasks::var`](crate::Tasks::var). It works with
/// every program that those tasks link afterwards, so it outlasts a reload. Where a tree lacks the
/// variable, using the key is an error, as using its name would be.
pub struct Var<T> {
    pub(crate) key: UntypedVar,
    pub(crate) holds: PhantomData<fn() -> T>,
}

/// Like a [`Var`], but it reads and writes a [`Value`]. It is from
/// [`Tasks::untyped_var`](crate::Tasks::untyped_var), for a binding that learns types at run time.
#[derive(Clone, Copy, Debug)]
pub struct UntypedVar {
    pub(crate) index: u32,
    /// Unique in the process, so that a key from other tasks is never taken for this one.
    pub(crate) stamp: u32,
}

impl UntypedVar {
    /// The key as one number, which is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.stamp) << 32 | u64::from(self.index)
    }

    /// Undoes [`to_bits`](Self::to_bits). Any other number gives a key that is an error to use.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, stamp: (bits >> 32) as u32 }
    }
}

impl<T> Clone for Var<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Var<T> {}

impl<T> fmt::Debug for Var<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Var").field(&self.key.index).finish()
    }
}

/// Names a file-level variable: a [`Var`], which is fast and typed, or an [`UntypedVar`] or a
/// `&str`, which read and write a [`Value`].
pub trait VarKey: sealed::Key {
    /// What is read and written.
    type Value;

    #[doc(hidden)]
    fn unpack(value: Value) -> Self::Value;
    #[doc(hidden)]
    fn pack(value: Self::Value) -> Value;
}

pub(crate) mod sealed {
    /// Keeps the schema, which is private, out of a trait's signature.
    pub struct Names<'a>(pub(crate) &'a super::Schema);

    pub trait Key {
        /// The variable's type, if linking has checked it.
        const TYPE: Option<crate::Type>;
        fn find(&self, names: Names<'_>) -> Result<usize, crate::Error>;

        fn direct(&self, names: Names<'_>) -> Option<super::DirectWrite> {
            let schema = names.0;
            schema.vars[self.find(names).ok()?].direct()
        }
    }
}

impl<T: FromValue> sealed::Key for Var<T> {
    const TYPE: Option<Type> = Some(T::TYPE);
    #[inline]
    fn find(&self, names: sealed::Names<'_>) -> Result<usize, Error> {
        self.key.find(names)
    }

    #[inline]
    fn direct(&self, names: sealed::Names<'_>) -> Option<DirectWrite> {
        self.key.direct(names)
    }
}

impl sealed::Key for UntypedVar {
    const TYPE: Option<Type> = None;
    #[inline]
    fn find(&self, names: sealed::Names<'_>) -> Result<usize, Error> {
        match names.0.keys.get(self.index as usize) {
            Some(&LinkedKey { stamp, var: Some(var), .. }) if stamp == self.stamp => Ok(var),
            Some(key) if key.stamp == self.stamp => names.0.tree.find_var(&key.name),
            _ => Err(Error::ForeignKey),
        }
    }

    #[inline]
    fn direct(&self, names: sealed::Names<'_>) -> Option<DirectWrite> {
        names.0.keys.get(self.index as usize).filter(|key| key.stamp == self.stamp)?.direct
    }
}

impl<T: FromValue> VarKey for Var<T> {
    type Value = T;

    #[inline]
    fn unpack(value: Value) -> T {
        T::from_value(&value)
    }

    #[inline]
    fn pack(value: T) -> Value {
        value.into_value()
    }
}

impl sealed::Key for &str {
    const TYPE: Option<Type> = None;
    fn find(&self, names: sealed::Names<'_>) -> Result<usize, Error> {
        names.0.tree.find_var(self)
    }
}

macro_rules! untyped {
    ($($key:ty),*) => {$(
        impl VarKey for $key {
            type Value = Value;

            #[inline]
            fn unpack(value: Value) -> Value {
                value
            }

            #[inline]
            fn pack(value: Value) -> Value {
                value
            }
        }
    )*};
}

untyped!(UntypedVar, &str);
