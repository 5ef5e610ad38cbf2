//! One agent's stay in a recording.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use spinney::AgentId;

use crate::explain::words::shortened;
use crate::format::{Event, Identity, State};
use crate::model::Model;
use crate::track::Chunk;
use crate::{Abort, Moment};

/// An unbroken stretch of one agent's ticks. It is cheap to clone, and prints as the agent's name.
///
/// A slot has another life when a new agent takes it, when recording it stops and begins again,
/// and when its crowd is restored from a snapshot, which may turn the ticks back.
#[derive(Clone)]
pub struct Life {
    identity: Identity,
    /// At least one.
    chunks: Arc<[Arc<Chunk>]>,
    pub(crate) last: u64,
    pub(crate) left: bool,
}

impl Life {
    pub(crate) fn new(identity: Identity, chunks: Vec<Arc<Chunk>>, last: u64, left: bool) -> Self {
        Self { identity, last: last.max(chunks[0].first), chunks: chunks.into(), left }
    }

    /// The agent's number in the recording. That is its slot in its crowd, unless a slot of another
    /// crowd had that number first; then it is one more than the highest so far.
    pub fn agent(&self) -> usize {
        self.identity.agent
    }

    /// Which of that number's lives this is, from 1.
    pub fn ordinal(&self) -> usize {
        self.identity.ordinal
    }

    /// The name that its crowd was [given](crate::Recorder::observer).
    pub fn crowd(&self) -> &str {
        &self.identity.crowd
    }

    /// Its id in its crowd.
    pub fn id(&self) -> AgentId {
        AgentId::from_bits(self.identity.id)
    }

    /// The ticks that it holds, as its crowd counts them, from 1. What the game does between two
    /// ticks counts toward the later one.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.chunks[0].first..=self.last
    }

    /// All its aborts, in order.
    pub fn aborts(&self) -> impl Iterator<Item = &Abort> {
        self.chunks.iter().flat_map(|chunk| &chunk.aborts)
    }

    /// How the agent stood at the end of a tick, if that is one of its [`ticks`](Self::ticks).
    pub fn at(&self, tick: u64) -> Option<Moment> {
        self.ticks().contains(&tick).then(|| {
            let mut aborts = Vec::new();
            let (model, mut state) = self.replay(tick, |_, _, _, abort| aborts.extend(abort));
            state.tick = tick;
            Moment { life: self.clone(), model, state, aborts }
        })
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    pub(crate) fn chunks(&self) -> &[Arc<Chunk>] {
        &self.chunks
    }

    /// Calls `visit` just after each event of `tick`, and gives the state at the tick's end.
    pub(crate) fn replay(
        &self,
        tick: u64,
        mut visit: impl FnMut(&Model, &State, &Event, Option<Abort>),
    ) -> (Arc<Model>, State) {
        // A reload splits a tick between chunks.
        let last = self.chunks.partition_point(|chunk| chunk.first <= tick).saturating_sub(1);
        let first = self.chunks[..last].partition_point(|chunk| chunk.last < tick);
        let mut state = State::default();
        for chunk in &self.chunks[first..=last] {
            state = State::clone(&chunk.key);
            for event in chunk.events() {
                if let Event::Tick { ticks, .. } | Event::Before { ticks } = event
                    && state.tick.saturating_add(ticks) > tick
                {
                    break;
                }
                let abort = state.apply(&chunk.model, &event);
                if state.tick == tick {
                    visit(&chunk.model, &state, &event, abort);
                }
            }
        }
        (self.chunks[last].model.clone(), state)
    }
}

impl fmt::Display for Life {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} ({}", self.agent(), shortened(self.crowd()))?;
        if self.id().index() != self.agent() {
            write!(f, ", slot {}", self.id().index())?;
        }
        if self.ordinal() > 1 {
            write!(f, ", life {}", self.ordinal())?;
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Life {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Life({self}, {:?})", self.ticks())
    }
}
