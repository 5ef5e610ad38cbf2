//! A task's arguments, and whether they fit what the tree declares.

use std::marker::PhantomData;

use spinney::Value;
use spinney::internal::Shape;

use crate::FromValue;

/// What a task takes from the tree: `()`, one [`FromValue`] type or [`Out`], or a tuple of up to 12.
pub trait Args: sealed::Args {}

impl<A: sealed::Args> Args for A {}

/// An action's `out` parameter, for [`Act::read`](crate::Act::read) and
/// [`Act::write`](crate::Act::write).
pub struct Out<T> {
    pub(super) index: usize,
    holds: PhantomData<fn(T) -> T>,
}

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<T> {}

pub(super) mod sealed {
    use super::{Shape, Value};

    pub trait Arg: 'static {
        const SHAPE: Shape;

        fn take(index: usize, value: &Value) -> Self;
    }

    pub trait Args: 'static {
        const SHAPES: &'static [Shape];

        fn take<'a>(arg: impl Fn(usize) -> &'a Value) -> Self;
    }
}

use sealed::Arg;

impl<T: FromValue> Arg for T {
    const SHAPE: Shape = Shape { ty: Some(T::TYPE), out: false };

    #[inline]
    fn take(_: usize, value: &Value) -> Self {
        T::from_value(value)
    }
}

impl<T: FromValue> Arg for Out<T> {
    const SHAPE: Shape = Shape { ty: Some(T::TYPE), out: true };

    #[inline]
    fn take(index: usize, _: &Value) -> Self {
        Self { index, holds: PhantomData }
    }
}

impl<A: Arg> sealed::Args for A {
    const SHAPES: &'static [Shape] = &[A::SHAPE];

    #[inline]
    fn take<'a>(arg: impl Fn(usize) -> &'a Value) -> Self {
        <A as Arg>::take(0, arg(0))
    }
}

macro_rules! tuple_args {
    ($(($index:tt, $A:ident)),*) => {
        impl<$($A: Arg),*> sealed::Args for ($($A,)*) {
            const SHAPES: &'static [Shape] = &[$($A::SHAPE),*];

            #[inline]
            #[allow(clippy::unused_unit, reason = "the empty tuple")]
            fn take<'a>(_arg: impl Fn(usize) -> &'a Value) -> Self {
                ($(<$A as Arg>::take($index, _arg($index)),)*)
            }
        }
    };
}
variadics_please::all_tuples_enumerated!(tuple_args, 0, 12, A);
