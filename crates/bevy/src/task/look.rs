//! Systems as conditions and queries.

use std::marker::PhantomData;

use bevy_ecs::query::SingleEntityQueryData;
use bevy_ecs::system::SystemParamFunction;
use spinney::batch::{BatchLook, Declaration, LookBatch, Members};
use spinney::internal::{check_answers, check_params};
use spinney::{Type, Value};

use super::stage::Ecs;
use super::system::{Call, SystemIndex};
use crate::{Args, IntoValue, Look, Values};

/// What a condition returns: a `bool`, or, if it has `out` parameters, an `Option` of their
/// [`Values`].
pub trait Verdict: sealed::Answer {}

impl Verdict for bool {}
impl<V: Values> Verdict for Option<V> {}

mod sealed {
    use super::{Type, Value};

    pub trait Answer {
        const TYPES: &'static [Type];

        /// Gives whether a condition holds, and passes any values to `give`.
        fn deliver(self, give: impl FnMut(usize, Value)) -> bool;
    }
}

use sealed::Answer;

impl Answer for bool {
    const TYPES: &'static [Type] = &[];

    #[inline]
    fn deliver(self, _: impl FnMut(usize, Value)) -> bool {
        self
    }
}

impl<V: Values> Answer for Option<V> {
    const TYPES: &'static [Type] = V::TYPES;

    #[inline]
    fn deliver(self, give: impl FnMut(usize, Value)) -> bool {
        self.map(|values| values.for_each(give)).is_some()
    }
}

/// What a query returned.
pub struct Returned<T>(T);

impl<T> From<T> for Returned<T> {
    #[inline]
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: IntoValue> Answer for Returned<T> {
    const TYPES: &'static [Type] = &[T::TYPE];

    #[inline]
    fn deliver(self, mut give: impl FnMut(usize, Value)) -> bool {
        give(0, self.0.into_value());
        false
    }
}

/// A condition or a query, whose function's result is read as the answer `R`.
pub struct LookSystem<F: SystemParamFunction<M>, M, D, R>(
    pub SystemIndex<F, D, F::Param>,
    pub PhantomData<fn(M) -> R>,
);

impl<F, M: 'static, D, A: Args, R> BatchLook<Ecs> for LookSystem<F, M, D, R>
where
    F: SystemParamFunction<M, In = Look<'static, D, A>>,
    D: SingleEntityQueryData + 'static,
    R: Answer + From<F::Out> + 'static,
{
    fn look(&self, batch: &mut LookBatch<Ecs>) {
        let holds = self.0.run(*batch.world(), |runner| {
            let holding = batch.contexts().map(|(member, cx)| {
                let entity = *cx.agent;
                let Some(Call { function, agent, params }) = runner.prepare(member, entity) else {
                    return (member, false);
                };
                let answer = R::from(function.run(Look::new(agent, entity, batch, member), params));
                (member, answer.deliver(|index, value| batch.answer(member, index, value)))
            });
            Members::those_marked(holding)
        });
        batch.succeed(holds);
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        check_params(A::SHAPES, declared.params.iter().filter(|param| !param.out))?;
        check_answers(R::TYPES, declared, Type::is_within)
    }
}
