//! The game's tasks as the engine sees them, without the game's types.

use spinney_lang::ir::{NodeId, TaskId, VarId};

use crate::mask::{LANES, Mask, Outcome, Words, bit, has};
use crate::state::action_state::StateColumn;
use crate::state::frame::Frame;
use crate::{AgentId, Ending, Type, Value};

/// A game's tasks, agents and world, for the length of one call into the engine.
pub trait Host {
    /// Asks a condition or a query, and gives the lanes where a condition holds.
    fn look(&self, frame: &Frame, call: &Call, answers: &mut Answers) -> Mask;

    /// Updates or ends an action.
    fn act(
        &mut self,
        frame: &mut Frame,
        call: &ActionCall,
        state: Option<&mut Box<dyn StateColumn>>,
    ) -> Outcome;

    /// Hints that these lanes of a block are about to be ticked.
    fn prefetch(&self, block: usize, lanes: Mask);

    fn log(&self, frame: &Frame, lane: usize, values: &[Value]);

    /// Gives the game back its data for an agent that a task despawned.
    fn release(&mut self, agent: AgentId);
}

pub struct Call<'a> {
    pub task: TaskId,
    pub lanes: Mask,
    pub args: Args<'a>,
}

pub struct ActionCall<'a> {
    pub call: Call<'a>,
    pub node: NodeId,
    /// For each parameter, the variable that it writes. It may be empty if none does.
    pub outs: &'a [Option<VarId>],
    pub starting: Mask,
    /// `None` for an update.
    pub ending: Option<Ending>,
}

/// The values that the latest condition or query gave: a column for each of its answers.
#[derive(Default)]
pub struct Answers(Vec<Answer>);

pub struct Answer {
    /// The lanes that have a value.
    pub given: Mask,
    /// Those that are [one word](Value::word).
    pub words: Words,
    /// The others. It grows as far as the last lane that has had one.
    values: Vec<Value>,
}

impl Answers {
    pub fn fit(&mut self, count: usize) {
        let blank = || Answer { given: 0, words: [0; LANES], values: Vec::new() };
        self.0.reserve_exact(count.saturating_sub(self.0.len()));
        self.0.resize_with(self.0.len().max(count), blank);
    }

    /// Must come before a call whose answers will be read.
    #[inline]
    pub fn clear(&mut self, index: usize) {
        self.0[index].given = 0;
    }

    /// What a query gives.
    #[inline]
    pub fn result(&mut self) -> &mut Answer {
        &mut self.0[0]
    }

    #[inline]
    pub fn give(&mut self, index: usize, lane: usize, value: Value) {
        let Answer { given, words, values } = &mut self.0[index];
        *given |= bit(lane);
        match value.word() {
            Some(word) => words[lane % LANES] = word,
            None => {
                if lane >= values.len() {
                    values.resize((lane + 1).next_power_of_two(), Value::Bool(false));
                }
                values[lane] = value;
            }
        }
    }

    #[inline]
    pub fn get(&self, index: usize, lane: usize, ty: Type) -> Option<Value> {
        let Answer { given, words, values } = &self.0[index];
        has(*given, lane)
            .then(|| if ty.is_word() { ty.value_of(words[lane]) } else { values[lane].clone() })
    }
}

/// The values of a call's arguments for each lane that was asked for.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    values: &'a [Value],
    /// The distance from one argument's values to the next's.
    stride: usize,
    /// 0 if all lanes share one value, else all ones.
    lane_bits: usize,
}

impl<'a> Args<'a> {
    #[inline]
    pub fn constant(values: &'a [Value]) -> Self {
        Self { values, stride: 1, lane_bits: 0 }
    }

    #[inline]
    pub fn columns(values: &'a [Value], width: usize) -> Self {
        Self { values, stride: width, lane_bits: usize::MAX }
    }

    #[inline]
    pub fn get(self, index: usize, lane: usize) -> &'a Value {
        &self.values[index * self.stride + (lane & self.lane_bits)]
    }

    /// The values, if all lanes share them.
    #[inline]
    pub fn constants(self) -> Option<&'a [Value]> {
        (self.lane_bits == 0).then_some(self.values)
    }

    /// That of one lane's strings and lists.
    pub fn weight(self, lane: usize) -> usize {
        self.row(lane).map(Value::weight).fold(0, usize::saturating_add)
    }

    pub fn row(self, lane: usize) -> impl Iterator<Item = &'a Value> {
        self.values.iter().skip(lane & self.lane_bits).step_by(self.stride)
    }
}
