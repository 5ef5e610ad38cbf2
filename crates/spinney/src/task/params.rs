//! The parameters of typed tasks.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use super::batch::ActBatch;
use super::members::Member;
use crate::declaration::Parameter;
use crate::host::Args;
use crate::{Act, FromValue, Game, IntoValue, Status, Type, Value};

/// The most parameters that a typed task can take. An untyped one can take more.
const MOST_PARAMS: usize = 12;

/// An action's `out` argument: a variable that it may read and write.
pub struct Out<'a, T> {
    before: &'a Value,
    written: &'a mut Option<Value>,
    holds: PhantomData<fn(T) -> T>,
}

impl<T: FromValue> Out<'_, T> {
    /// Its value.
    #[inline]
    pub fn get(&self) -> T {
        T::from_value(self.written.as_ref().unwrap_or(self.before))
    }

    /// Writes it. The variable has the value once this call of the action returns.
    #[inline]
    pub fn set(&mut self, value: T) {
        *self.written = Some(value.into_value());
    }
}

/// What a typed task can take for a parameter: any [`FromValue`] type; a `&str`, or a `&[Value]`
/// for any list, which don't allocate; or, in an action, an [`Out`].
pub trait Param: sealed::Param {}

impl<P: sealed::Param> Param for P {}

/// A tuple of up to 12 [`Param`]s, which borrow for `'a`.
pub trait Params<'a>: sealed::Params<'a> {}

impl<'a, P: sealed::Params<'a>> Params<'a> for P {}

pub(crate) mod sealed {
    use super::{Type, Value};
    use crate::host::Args;

    /// What a Rust parameter expects of the tree's.
    #[derive(Clone, Copy)]
    pub struct Shape {
        /// `None` for any list.
        pub ty: Option<Type>,
        /// Whether it is written.
        pub out: bool,
    }

    /// Hands out one lane's arguments, in order.
    pub struct Cursor<'a> {
        pub(super) args: Args<'a>,
        pub(super) lane: usize,
        pub(super) index: usize,
        /// What the `out` parameters write.
        pub(super) written: &'a mut [Option<Value>],
    }

    impl<'a> Cursor<'a> {
        #[inline]
        pub(crate) fn new(args: Args<'a>, lane: usize, written: &'a mut [Option<Value>]) -> Self {
            Self { args, lane, index: 0, written }
        }

        /// A second cursor, whose `out` values this one will see.
        #[inline]
        pub(crate) fn fork(&mut self) -> Cursor<'_> {
            Cursor { written: self.written, ..*self }
        }

        #[inline]
        pub(super) fn next(&mut self) -> &'a Value {
            self.index += 1;
            self.args.get(self.index - 1, self.lane)
        }
    }

    pub trait Param {
        /// The same type, borrowing for `'a`.
        type At<'a>;
        const SHAPE: Shape;

        fn take<'a>(cursor: &mut Cursor<'a>) -> Self::At<'a>;
    }

    pub trait Params<'a> {
        const SHAPES: &'static [Shape];
        const HAS_OUTS: bool;

        fn take(cursor: &mut Cursor<'a>) -> Self;
    }
}

use sealed::{Cursor, Shape};

impl<T: FromValue> sealed::Param for T {
    type At<'a> = T;
    const SHAPE: Shape = Shape { ty: Some(T::TYPE), out: false };

    #[inline]
    fn take(cursor: &mut Cursor) -> T {
        T::from_value(cursor.next())
    }
}

impl sealed::Param for &str {
    type At<'a> = &'a str;
    const SHAPE: Shape = Shape { ty: Some(<&str>::TYPE), out: false };

    #[inline]
    fn take<'a>(cursor: &mut Cursor<'a>) -> &'a str {
        if let Value::String(text) = cursor.next() { text } else { "" }
    }
}

impl sealed::Param for &[Value] {
    type At<'a> = &'a [Value];
    const SHAPE: Shape = Shape { ty: None, out: false };

    #[inline]
    fn take<'a>(cursor: &mut Cursor<'a>) -> &'a [Value] {
        cursor.next().items()
    }
}

impl<T: FromValue> sealed::Param for Out<'_, T> {
    type At<'a> = Out<'a, T>;
    const SHAPE: Shape = Shape { ty: Some(T::TYPE), out: true };

    #[inline]
    fn take<'a>(cursor: &mut Cursor<'a>) -> Out<'a, T> {
        let written =
            cursor.written.split_off_first_mut().expect("linking allows `Out` only in an action");
        Out { before: cursor.next(), written, holds: PhantomData }
    }
}

/// Expands a macro once for each number of parameters.
macro_rules! for_each_arity {
    ($apply:ident) => { for_each_arity!($apply: A B C D E F H I J K L M); };
    ($apply:ident:) => { $apply!(); };
    ($apply:ident: $first:ident $($rest:ident)*) => {
        $apply!($first $($rest)*);
        for_each_arity!($apply: $($rest)*);
    };
}
pub(crate) use for_each_arity;

macro_rules! tuple_params {
    ($($P:ident)*) => {
        impl<'a, $($P: sealed::Param<At<'a> = $P>),*> sealed::Params<'a> for ($($P,)*) {
            const SHAPES: &'static [Shape] = &[$($P::SHAPE),*];
            const HAS_OUTS: bool = false $(|| $P::SHAPE.out)*;

            #[inline]
            #[allow(clippy::unused_unit, reason = "the empty tuple")]
            fn take(_cursor: &mut Cursor<'a>) -> Self {
                ($($P::take(_cursor),)*)
            }
        }
    };
}
for_each_arity!(tuple_params);

/// Calls `read` with the arguments for parameters of these shapes. Constant ones get a copy of `read` to
/// themselves. A few plain ones are also copied, or else the compiler, which can't tell that the game
/// doesn't write them, would unpack them again for each lane.
#[inline(always)]
pub(crate) fn specialize<R>(args: Args, shapes: &[Shape], mut read: impl FnMut(Args) -> R) -> R {
    const FEW: usize = 4;
    let ty = |index: usize| shapes.get(index).map_or(Some(Type::Bool), |shape| shape.ty);
    let is_word = |index| ty(index).is_some_and(Type::is_word);
    let are_words = shapes.len() <= FEW && is_word(0) && is_word(1) && is_word(2) && is_word(3);
    match args.constants() {
        _ if shapes.is_empty() => read(Args::constant(&[])),
        Some(values) if are_words => {
            let values = &values[..shapes.len()];
            let copy = |index| match (ty(index), values.get(index)) {
                (Some(Type::Int), Some(value)) => Value::Int(Value::int(value)),
                (Some(Type::Float), Some(value)) => Value::Float(Value::float(value)),
                (_, value) => Value::Bool(value.is_some_and(Value::bool)),
            };
            read(Args::constant(&ManuallyDrop::new([copy(0), copy(1), copy(2), copy(3)])[..]))
        }
        Some(values) => read(Args::constant(&values[..shapes.len()])),
        None => read(args),
    }
}

/// Updates each member with a typed action that has such parameters.
#[inline(always)]
pub(crate) fn update_all<G: Game>(
    batch: &mut ActBatch<G>,
    shapes: &[Shape],
    has_outs: bool,
    mut update: impl FnMut(Member, &mut Act<G>, &mut Cursor) -> Status,
) {
    if has_outs {
        return batch.update_each(|batch, member| {
            call_action(batch, member, true, |cx, cursor| update(member, cx, cursor))
        });
    }
    specialize(
        batch.call.call.args,
        shapes,
        #[inline(always)]
        |args| {
            batch.update_contexts(|member, cx| {
                update(member, cx, &mut Cursor::new(args, member.0, &mut []))
            });
        },
    );
}

/// Calls a typed action for one member, then stores what it wrote to its `out` arguments.
#[inline(always)]
pub(crate) fn call_action<G: Game, R>(
    batch: &mut ActBatch<G>,
    member: Member,
    has_outs: bool,
    action: impl FnOnce(&mut Act<G>, &mut Cursor) -> R,
) -> R {
    let args = batch.call.call.args;
    if !has_outs {
        return action(&mut batch.context(member), &mut Cursor::new(args, member.0, &mut []));
    }
    let mut written = [const { None }; MOST_PARAMS];
    let result = action(&mut batch.context(member), &mut Cursor::new(args, member.0, &mut written));
    let outs = batch.declaration().params.iter().enumerate().filter(|(_, param)| param.out);
    for ((index, _), value) in outs.zip(written) {
        if let Some(value) = value {
            batch.set_out(member, index, value);
        }
    }
    result
}

/// Compares what a typed task takes with the parameters that it will be given.
pub fn check_params<'a>(
    shapes: &[Shape],
    declared: impl Iterator<Item = &'a Parameter>,
) -> Result<(), String> {
    let declared: Vec<_> = declared.collect();
    let fits = |(shape, param): (&Shape, &&Parameter)| {
        // A game's enum may have more values than it is given, but must give none that the tree lacks.
        let takes = |ty| if param.out { param.ty.is_alike(ty) } else { param.ty.is_within(ty) };
        shape.out == param.out && shape.ty.map_or(matches!(param.ty, Type::List(_)), takes)
    };
    if shapes.len() == declared.len() && shapes.iter().zip(&declared).all(fits) {
        return Ok(());
    }
    let names = shapes.iter().map(|shape| {
        let ty = shape.ty.map_or("any list".to_owned(), Type::in_full);
        format!("{}{ty}", if shape.out { "out " } else { "" })
    });
    Err(format!("the game's takes ({})", names.collect::<Vec<_>>().join(", ")))
}
