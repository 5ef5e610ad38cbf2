//! Closures as tasks. Each is inlined into a loop over a batch.

use std::marker::PhantomData;

use super::batch::{ActBatch, BatchAction, BatchLook, LookBatch, States};
use super::members::{Member, Members};
use super::params::sealed::{Cursor, Param, Shape};
use super::params::{check_params, for_each_arity, specialize, update_all};
use crate::declaration::Declaration;

use crate::state::action_state::OnLoad;
use crate::{Act, Game, IntoValue, Look, Status, Type, Value};

/// A closure that takes a [`&Look`](Look) and [`Param`](crate::Param)s, and returns a [`Verdict`].
/// `P` is inferred.
pub trait ConditionFn<G: Game, P>: sealed::LookFn<G, P, Answer: Verdict> {}

impl<G: Game, P, F: sealed::LookFn<G, P, Answer: Verdict>> ConditionFn<G, P> for F {}

/// A closure that takes a [`&Look`](Look) and [`Param`](crate::Param)s, and returns an
/// [`IntoValue`]. `P` is inferred.
pub trait QueryFn<G: Game, P>: sealed::LookFn<G, P, Answer: IntoValue> {}

impl<G: Game, P, F: sealed::LookFn<G, P, Answer: IntoValue>> QueryFn<G, P> for F {}

/// A closure that takes a [`&mut Act`](Act) and [`Param`](crate::Param)s, and returns a [`Status`].
/// `P` is inferred.
pub trait ActionFn<G: Game, P>: sealed::ActFn<G, P> {}

impl<G: Game, P, F: sealed::ActFn<G, P>> ActionFn<G, P> for F {}

/// What a condition returns: a `bool`, or, if it has `out` parameters, an `Option` of [`Outs`].
pub trait Verdict: sealed::Verdict {}

impl<V: sealed::Verdict> Verdict for V {}

/// A condition's `out` values: one [`IntoValue`], or a tuple of them.
pub trait Outs: sealed::Outs {}

impl<O: sealed::Outs> Outs for O {}

mod sealed {
    use super::{Act, Cursor, Game, Look, Shape, Status, Type, Value};

    pub trait LookFn<G: Game, P>: Send + Sync + 'static {
        type Answer;
        const SHAPES: &'static [Shape];

        fn call(&self, cx: &Look<G>, cursor: &mut Cursor) -> Self::Answer;
    }

    pub trait ActFn<G: Game, P>: Send + Sync + 'static {
        const SHAPES: &'static [Shape];
        const HAS_OUTS: bool;

        fn call(&self, cx: &mut Act<G>, cursor: &mut Cursor) -> Status;
    }

    pub trait Verdict {
        const OUTS: &'static [Type];

        /// Gives whether it holds, and passes any `out` values to `give`.
        fn deliver(self, give: impl FnMut(usize, Value)) -> bool;
    }

    pub trait Outs {
        const TYPES: &'static [Type];

        fn deliver(self, give: impl FnMut(usize, Value));
    }
}

impl sealed::Verdict for bool {
    const OUTS: &'static [Type] = &[];

    #[inline]
    fn deliver(self, _: impl FnMut(usize, Value)) -> bool {
        self
    }
}

impl<O: Outs> sealed::Verdict for Option<O> {
    const OUTS: &'static [Type] = O::TYPES;

    #[inline]
    fn deliver(self, give: impl FnMut(usize, Value)) -> bool {
        self.map(|outs| outs.deliver(give)).is_some()
    }
}

impl<T: IntoValue> sealed::Outs for T {
    const TYPES: &'static [Type] = &[T::TYPE];

    #[inline]
    fn deliver(self, mut give: impl FnMut(usize, Value)) {
        give(0, self.into_value());
    }
}

// Each closure is bound twice. The first bound lets the compiler infer the parameter types from the
// closure's annotations; the second lets it be called with arguments that borrow for just the call.
macro_rules! closures {
    ($($P:ident)*) => {
        impl<G: Game, Closure, R, $($P: Param),*> sealed::LookFn<G, fn($($P),*) -> R> for Closure
        where
            Closure: Fn(&Look<G>, $($P),*) -> R + Send + Sync + 'static,
            Closure: for<'a> Fn(&Look<G>, $($P::At<'a>),*) -> R,
        {
            type Answer = R;
            const SHAPES: &'static [Shape] = &[$($P::SHAPE),*];

            #[inline(always)]
            fn call(&self, cx: &Look<G>, _cursor: &mut Cursor) -> R {
                fn pick<G: Game, R, $($P),*>(
                    closure: &impl Fn(&Look<G>, $($P),*) -> R,
                ) -> &impl Fn(&Look<G>, $($P),*) -> R {
                    closure
                }
                pick::<G, R, $($P::At<'_>),*>(self)(cx, $($P::take(_cursor)),*)
            }
        }

        impl<G: Game, Closure, $($P: Param),*> sealed::ActFn<G, fn($($P),*)> for Closure
        where
            Closure: Fn(&mut Act<G>, $($P),*) -> Status + Send + Sync + 'static,
            Closure: for<'a> Fn(&mut Act<G>, $($P::At<'a>),*) -> Status,
        {
            const SHAPES: &'static [Shape] = &[$($P::SHAPE),*];
            const HAS_OUTS: bool = false $(|| $P::SHAPE.out)*;

            #[inline(always)]
            fn call(&self, cx: &mut Act<G>, _cursor: &mut Cursor) -> Status {
                fn pick<G: Game, $($P),*>(
                    closure: &impl Fn(&mut Act<G>, $($P),*) -> Status,
                ) -> &impl Fn(&mut Act<G>, $($P),*) -> Status {
                    closure
                }
                pick::<G, $($P::At<'_>),*>(self)(cx, $($P::take(_cursor)),*)
            }
        }

        impl<$($P: IntoValue),*> sealed::Outs for ($($P,)*) {
            const TYPES: &'static [Type] = &[$($P::TYPE),*];

            #[inline]
            #[allow(non_snake_case, reason = "the types name their values")]
            fn deliver(self, mut give: impl FnMut(usize, Value)) {
                let ($($P,)*) = self;
                for (index, value) in [$($P.into_value()),*].into_iter().enumerate() {
                    give(index, value);
                }
            }
        }
    };
}
for_each_arity!(closures);

pub(crate) struct Condition<F, P>(pub F, pub PhantomData<fn(P)>);
pub(crate) struct Query<F, P>(pub F, pub PhantomData<fn(P)>);
pub(crate) struct Stateless<F, P>(pub F, pub OnLoad, pub PhantomData<fn(P)>);

fn check_look(shapes: &[Shape], answers: &[Type], declared: &Declaration) -> Result<(), String> {
    check_params(shapes, declared.params.iter().filter(|param| !param.out))?;
    check_answers(answers, declared, Type::is_alike)
}

/// Compares what a typed condition or query gives with what the tree declares.
pub fn check_answers(
    answers: &[Type],
    declared: &Declaration,
    fits: fn(Type, Type) -> bool,
) -> Result<(), String> {
    let mut pairs = answers.iter().zip(&declared.answers);
    if answers.len() == declared.answers.len() && pairs.all(|(own, ty)| fits(*own, *ty)) {
        return Ok(());
    }
    let types = answers.iter().map(|ty| ty.in_full()).collect::<Vec<_>>().join(", ");
    Err(match declared.result {
        Some(_) => format!("the game's returns {types}"),
        None if answers.is_empty() => {
            "the game's returns a bool, not an `Option` of `out` values".into()
        }
        None => format!("the game's returns the `out` values ({types})"),
    })
}

impl<G: Game, P: 'static, F: ConditionFn<G, P>> BatchLook<G> for Condition<F, P> {
    #[inline(always)]
    fn look(&self, batch: &mut LookBatch<G>) {
        let holds = specialize(
            batch.call.args,
            F::SHAPES,
            #[inline(always)]
            |args| {
                let LookBatch { agents, world, frame, call, .. } = *batch;
                Members(agents.filter(
                    call.lanes,
                    #[inline(always)]
                    |lane, agent| {
                        let cx = Look { agent, world, frame, lane };
                        let verdict = self.0.call(&cx, &mut Cursor::new(args, lane, &mut []));
                        sealed::Verdict::deliver(verdict, |index, value| {
                            batch.answer(Member(lane), index, value)
                        })
                    },
                ))
            },
        );
        batch.succeed(holds);
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        check_look(F::SHAPES, <F::Answer as sealed::Verdict>::OUTS, declared)
    }
}

impl<G: Game, P: 'static, F: QueryFn<G, P>> BatchLook<G> for Query<F, P> {
    #[inline(always)]
    fn look(&self, batch: &mut LookBatch<G>) {
        let args = batch.call.args;
        if const { F::Answer::TYPE.is_word() } {
            return specialize(
                args,
                F::SHAPES,
                #[inline(always)]
                |args| {
                    batch.answer_words(
                        F::Answer::TYPE,
                        #[inline(always)]
                        |cx| self.0.call(cx, &mut Cursor::new(args, cx.lane, &mut [])).into_value(),
                    )
                },
            );
        }
        for (member, cx) in batch.contexts() {
            let answer = self.0.call(&cx, &mut Cursor::new(args, member.0, &mut []));
            batch.answer(member, 0, answer.into_value());
        }
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        check_look(F::SHAPES, &[F::Answer::TYPE], declared)
    }
}

impl<G: Game, P: 'static, F: ActionFn<G, P>> BatchAction<G> for Stateless<F, P> {
    type State = ();

    #[inline]
    fn update(&self, batch: &mut ActBatch<G>, _: &mut States<()>) {
        update_all(
            batch,
            F::SHAPES,
            F::HAS_OUTS,
            #[inline(always)]
            |_, cx, cursor| self.0.call(cx, cursor),
        );
    }

    fn on_load(&self) -> OnLoad {
        self.1
    }

    fn wants_end(&self) -> bool {
        false
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        check_params(F::SHAPES, declared.params.iter())
    }
}
