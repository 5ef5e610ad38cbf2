//! The untyped tasks that all others are built on.

use std::ops::{Index, IndexMut};

use super::agents::Agents;
use super::members::{Member, Members};
use crate::declaration::Declaration;
use crate::host::{ActionCall, Answers, Call};
use crate::mask::{LANES, Mask, Outcome, assign, has};
use crate::observe::Writer;
use crate::state::action_state::OnLoad;
use crate::state::frame::Frame;
use crate::{Act, Ending, Entity, Error, Game, Look, Status, Type, Value};

/// A condition or a query, for many agents in one call.
pub trait BatchLook<G: Game>: Send + Sync + 'static {
    /// Looks for each member. It may be asked more often than the tree runs it.
    fn look(&self, batch: &mut LookBatch<'_, '_, G>);

    /// Called when linking. An `Err` says why the task doesn't fit the tree's declaration.
    fn accepts(&self, _declared: &Declaration) -> Result<(), String> {
        Ok(())
    }
}

/// An action, for many agents in one call.
pub trait BatchAction<G: Game>: Send + Sync + 'static {
    /// What the action keeps for each agent that runs it. It is the default at each start.
    type State: Default + Send + 'static;

    /// Updates each member, and starts those that [are starting](ActBatch::is_starting).
    fn update(&self, batch: &mut ActBatch<'_, '_, G>, states: &mut States<Self::State>);

    /// Called once for each start: after the update that finished it, or when it is aborted.
    fn end(
        &self,
        _batch: &mut ActBatch<'_, '_, G>,
        _states: &mut States<Self::State>,
        _ending: Ending,
    ) {
    }

    /// `false` spares the calls of an [`end`](Self::end) that does nothing.
    fn wants_end(&self) -> bool {
        true
    }

    /// Called when linking. An `Err` says why the task doesn't fit the tree's declaration.
    fn accepts(&self, _declared: &Declaration) -> Result<(), String> {
        Ok(())
    }

    /// The name and version that snapshots store its state under.
    fn saved_as(&self) -> Option<(&str, u32)> {
        None
    }

    /// What a load does to a run of it, unless that is [saved](Self::saved_as).
    fn on_load(&self) -> OnLoad {
        match size_of::<Self::State>() {
            0 => OnLoad::GoesOn,
            _ => OnLoad::Undecided(
                "give its `BatchAction` a `saved_as`, `save` and `load`, or an `on_load`",
            ),
        }
    }

    /// Encodes a running agent's state. An `Err` fails the save.
    fn save(&self, _state: &Self::State) -> Result<Vec<u8>, String> {
        Ok(Vec::new())
    }

    /// Decodes state of this `version`, which is no newer than its own, and passes any entity in it
    /// through `remap`. With `Ok(None)` the action starts again; an `Err` fails the load.
    fn load(
        &self,
        _version: u32,
        _bytes: &[u8],
        _remap: &mut dyn FnMut(Entity) -> Option<Entity>,
    ) -> Result<Option<Self::State>, String> {
        Ok(None)
    }
}

/// The agents that are at one condition or query together.
pub struct LookBatch<'a, 'w, G: Game> {
    pub(crate) agents: &'a Agents<G::Agent>,
    pub(crate) world: &'a G::World<'w>,
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) call: &'a Call<'a>,
    pub(crate) answers: &'a mut Answers,
    pub(crate) holds: Mask,
}

/// The agents that are at one action together.
pub struct ActBatch<'a, 'w, G: Game> {
    pub(crate) agents: &'a mut Agents<G::Agent>,
    pub(crate) world: &'a mut G::World<'w>,
    pub(crate) frame: Frame<'a>,
    pub(crate) call: &'a ActionCall<'a>,
    pub(crate) outcome: Outcome,
}

/// A [`BatchAction`]'s state, indexed by [`Member`].
pub struct States<S>(pub(crate) Vec<S>);

const FOREIGN_MEMBER: &str = "this member is from another batch";

impl<'a, 'w, G: Game> LookBatch<'a, 'w, G> {
    /// Its agents; there is at least one.
    #[inline]
    pub fn members(&self) -> Members {
        Members(self.call.lanes)
    }

    /// What the tree declares about this task.
    #[inline]
    pub fn declaration(&self) -> &'a Declaration {
        &self.frame.schema.tasks[self.call.task]
    }

    /// What the game lent to this tick.
    #[inline]
    pub fn world(&self) -> &'a G::World<'w> {
        self.world
    }

    /// One member's agent, variables and clock.
    #[inline]
    pub fn context(&self, member: Member) -> Look<'a, 'w, G> {
        let agent = self.agents.get(member.0).expect(FOREIGN_MEMBER);
        Look { agent, world: self.world, frame: self.frame, lane: member.0 }
    }

    /// Each member with its [context](Self::context), in order. This is the faster way to all.
    #[inline]
    pub fn contexts(&self) -> impl Iterator<Item = (Member, Look<'a, 'w, G>)> + use<'a, 'w, G> {
        let Self { agents, world, frame, .. } = *self;
        let look = move |(lane, agent)| (Member(lane), Look { agent, world, frame, lane });
        agents.among(self.call.lanes).map(look)
    }

    /// An argument, counting only the parameters that are not `out`. Panics if there are fewer.
    #[inline]
    pub fn arg(&self, member: Member, index: usize) -> &'a Value {
        self.call.args.get(index, member.0)
    }

    /// Has a condition succeed for these members. It fails for all others.
    #[inline]
    pub fn succeed(&mut self, members: impl Into<Members>) {
        self.holds |= members.into().0 & self.call.lanes;
    }

    /// Gives the value at `index` of [`Declaration::answers`]. Without one, a query gives its type's
    /// default, and a condition leaves the variable alone. A wrong index or type is a fault.
    #[inline]
    pub fn answer(&mut self, member: Member, index: usize, value: Value) {
        match self.declaration().answers.get(index) {
            Some(ty) if ty.fits_as_is(&value) => self.answers.give(index, member.0, value),
            _ => self.answer_any(member, index, value),
        }
    }

    /// Answers a query for every member, in a loop with nothing in it but the game's code. `ty` is the
    /// query's, and is one word.
    #[inline(always)]
    pub(crate) fn answer_words(&mut self, ty: Type, ask: impl Fn(&Look<'a, 'w, G>) -> Value) {
        let Self { agents, world, frame, call, .. } = *self;
        let (result, mut misfit) = (self.answers.result(), None);
        agents.filter(
            call.lanes,
            #[inline(always)]
            |lane, agent| {
                let value = ask(&Look { agent, world, frame, lane });
                let word = value.word().filter(|_| ty.fits_as_is(&value));
                result.words[lane % LANES] = word.unwrap_or_else(|| {
                    // The game's `IntoValue` gave another type than it said.
                    misfit.get_or_insert_with(Vec::new).push((Member(lane), value));
                    0
                });
                true
            },
        );
        result.given = call.lanes;
        misfit.into_iter().flatten().for_each(|(member, value)| self.answer_any(member, 0, value));
    }

    fn answer_any(&mut self, member: Member, index: usize, value: Value) {
        let declared = self.declaration();
        let admitted = match declared.answers.get(index) {
            Some(ty) => ty.admit(value, || format!("what `{}` gives", declared.name)),
            None => Err(Error::NoSuchOut { task: declared.name.clone(), index }),
        };
        match admitted {
            Ok(value) => self.answers.give(index, member.0, value),
            Err(error) => self.frame.effects.outbox.fault(error),
        }
    }
}

impl<'a, 'w, G: Game> ActBatch<'a, 'w, G> {
    /// Its agents; there is at least one.
    #[inline]
    pub fn members(&self) -> Members {
        Members(self.call.call.lanes)
    }

    /// What the tree declares about this task.
    #[inline]
    pub fn declaration(&self) -> &'a Declaration {
        &self.frame.schema.tasks[self.call.call.task]
    }

    /// What the game lent to this tick.
    #[inline]
    pub fn world(&mut self) -> &mut G::World<'w> {
        self.world
    }

    /// See [`Act::is_starting`].
    #[inline]
    pub fn is_starting(&self, member: Member) -> bool {
        has(self.call.starting, member.0)
    }

    /// One member's agent, variables and clock.
    #[inline]
    pub fn context(&mut self, member: Member) -> Act<'_, 'w, G> {
        Act {
            is_starting: self.is_starting(member),
            agent: self.agents.get_mut(member.0).expect(FOREIGN_MEMBER),
            world: self.world,
            frame: self.frame.reborrow(),
            lane: member.0,
            node: self.call.node,
        }
    }

    /// Like [`context`](Self::context), for only looking.
    #[inline]
    pub fn look(&self, member: Member) -> Look<'_, 'w, G> {
        let agent = self.agents.get(member.0).expect(FOREIGN_MEMBER);
        Look { agent, world: self.world, frame: &self.frame, lane: member.0 }
    }

    /// The argument for the parameter at `index`; for an `out` parameter, its variable's value when
    /// this call began. Panics if there are fewer parameters.
    #[inline]
    pub fn arg(&self, member: Member, index: usize) -> &'a Value {
        self.call.call.args.get(index, member.0)
    }

    /// Writes the `out` parameter at `index` of all the parameters. A wrong index or type is a
    /// fault.
    pub fn set_out(&mut self, member: Member, index: usize, value: Value) {
        let declared = self.declaration();
        let admitted = match declared.params.get(index).filter(|param| param.out) {
            Some(param) => {
                param.ty.admit(value, || format!("`{}` of `{}`", param.name, declared.name))
            }
            None => Err(Error::NoSuchOut { task: declared.name.clone(), index }),
        };
        match admitted.map(|value| (self.call.outs.get(index).copied().flatten(), value)) {
            Ok((Some(var), value)) => {
                self.frame.write(var, member.0, value, Writer::Node(self.call.node))
            }
            Ok((None, _)) => {}
            Err(error) => self.frame.effects.outbox.fault(error),
        }
    }

    /// Sets what an update returns for these members. It is [`Status::Running`] until then.
    #[inline]
    pub fn set_status(&mut self, members: impl Into<Members>, status: Status) {
        let lanes = members.into().0 & self.call.call.lanes;
        let all_if = |wanted| Mask::from(status == wanted).wrapping_neg();
        assign(&mut self.outcome.succeeded, lanes, all_if(Status::Success));
        assign(&mut self.outcome.failed, lanes, all_if(Status::Failure));
    }

    /// Like [`update_each`](Self::update_each), and faster, for an update that needs only a member's
    /// [context](Self::context).
    #[inline(always)]
    pub fn update_contexts(
        &mut self,
        mut update: impl FnMut(Member, &mut Act<'_, 'w, G>) -> Status,
    ) {
        let ActionCall { node, starting, ref call, .. } = *self.call;
        let mut outcome = Outcome::RUNNING;
        for (lane, agent) in self.agents.among_mut(call.lanes) {
            let (frame, is_starting) = (self.frame.reborrow(), has(starting, lane));
            let mut cx = Act { agent, world: self.world, frame, lane, node, is_starting };
            outcome |= update(Member(lane), &mut cx).on(lane);
        }
        self.outcome = outcome;
    }

    /// Sets each member's status to what `update` gives, which is called once for each, in order.
    #[inline]
    pub fn update_each(&mut self, mut update: impl FnMut(&mut Self, Member) -> Status) {
        let mut outcome = Outcome::RUNNING;
        for member in self.members() {
            outcome |= update(self, member).on(member.0);
        }
        self.outcome = outcome;
    }
}

impl Status {
    #[inline]
    fn on(self, lane: usize) -> Outcome {
        let if_it_is = |status| Mask::from(self == status) << lane;
        Outcome { succeeded: if_it_is(Self::Success), failed: if_it_is(Self::Failure) }
    }
}

impl<S> Index<Member> for States<S> {
    type Output = S;

    #[inline]
    fn index(&self, member: Member) -> &S {
        &self.0[member.0]
    }
}

impl<S> IndexMut<Member> for States<S> {
    #[inline]
    fn index_mut(&mut self, member: Member) -> &mut S {
        &mut self.0[member.0]
    }
}
