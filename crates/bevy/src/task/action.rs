//! Systems as actions.

use std::marker::PhantomData;

use bevy_ecs::query::SingleEntityQueryData;
use bevy_ecs::system::SystemParamFunction;
use spinney::batch::{ActBatch, BatchAction, Declaration, Member, OnLoad, States};
use spinney::internal::check_params;
use spinney::{Ending, Status};

use super::loading::RestartFlag;
use super::stage::Ecs;
use super::system::{Call, Runner, SystemIndex};
use crate::{Act, Args};

/// A system that takes an [`Act`].
pub struct Actor<F: SystemParamFunction<M>, M, D>(
    pub SystemIndex<F, D, F::Param>,
    pub PhantomData<fn(M)>,
);

/// An [`Actor`] that is told how an action ended.
pub trait End: Send + Sync + 'static {
    fn tell(&self, batch: &mut ActBatch<Ecs>, ending: Ending);
    fn accepts(&self, declared: &Declaration) -> Result<(), String>;
}

pub struct FunctionAction<U> {
    pub update: U,
    pub end: Option<Box<dyn End>>,
    pub restarts: RestartFlag,
}

/// Calls a system for one member, unless it can't be called.
#[inline(always)]
pub fn call<F, M, D, A>(
    runner: &mut Runner<F, D, F::Param>,
    batch: &mut ActBatch<Ecs>,
    member: Member,
    args: A,
    ending: Option<Ending>,
) -> Option<F::Out>
where
    F: SystemParamFunction<M, In = Act<'static, D, A>>,
    D: SingleEntityQueryData + 'static,
{
    let Call { function, agent, params } = runner.prepare(member, *batch.context(member).agent)?;
    Some(function.run(Act::new(agent, args, batch, member, ending), params))
}

impl<F, M: 'static, D, A: Args> BatchAction<Ecs> for FunctionAction<Actor<F, M, D>>
where
    F: SystemParamFunction<M, In = Act<'static, D, A>, Out = Status>,
    D: SingleEntityQueryData + 'static,
{
    type State = ();

    fn update(&self, batch: &mut ActBatch<Ecs>, _: &mut States<()>) {
        let scene = *batch.world();
        self.update.0.run(scene, |runner| {
            batch.update_each(|batch, member| {
                let args = A::take(|index| batch.arg(member, index));
                call(runner, batch, member, args, None).unwrap_or(Status::Failure)
            });
        });
    }

    fn end(&self, batch: &mut ActBatch<Ecs>, _: &mut States<()>, ending: Ending) {
        if let Some(end) = &self.end {
            end.tell(batch, ending);
        }
    }

    fn on_load(&self) -> OnLoad {
        self.restarts.or(OnLoad::GoesOn)
    }

    fn wants_end(&self) -> bool {
        self.end.is_some()
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        check_params(A::SHAPES, declared.params.iter())?;
        self.end.as_ref().map_or(Ok(()), |end| end.accepts(declared))
    }
}

impl<F, M: 'static, D, A: Args> End for Actor<F, M, D>
where
    F: SystemParamFunction<M, In = Act<'static, D, A>, Out = ()>,
    D: SingleEntityQueryData + 'static,
{
    fn tell(&self, batch: &mut ActBatch<Ecs>, ending: Ending) {
        let scene = *batch.world();
        self.0.run(scene, |runner| {
            for member in batch.members() {
                let args = A::take(|index| batch.arg(member, index));
                call(runner, batch, member, args, Some(ending));
            }
        });
    }

    fn accepts(&self, declared: &Declaration) -> Result<(), String> {
        match A::SHAPES {
            [] => Ok(()),
            _ => check_params(A::SHAPES, declared.params.iter()).map_err(|why| why + " at its end"),
        }
    }
}
