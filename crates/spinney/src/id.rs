//! Naming an agent, and how it stands.

use std::fmt;

use crate::state::mask::LANES;

/// Names one agent of one crowd. Once the agent is gone its id is an error for good, even when
/// another agent has its slot.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct AgentId {
    pub(crate) index: u32,
    /// Counts the crowd's spawns, and is never 0.
    pub(crate) serial: u32,
}

impl AgentId {
    /// The agent's slot in its crowd. A new agent takes the lowest free one.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The id as one number, which is never 0.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.index)
    }

    /// Undoes [`to_bits`](Self::to_bits).
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, serial: (bits >> 32) as u32 }
    }

    #[inline]
    pub(crate) fn block(self) -> usize {
        self.index() / LANES
    }

    #[inline]
    pub(crate) fn lane(self) -> usize {
        self.index() % LANES
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}", self.index)
    }
}

/// How an agent's root stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AgentStatus {
    /// Not ticked since it was spawned or restarted.
    Idle,
    /// Its root is running.
    Running,
    /// Its root succeeded.
    Success,
    /// Its root failed.
    Failure,
    /// It was stopped before it ended.
    Aborted,
}
