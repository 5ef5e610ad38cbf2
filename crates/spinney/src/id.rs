//! Naming an agent.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::mask::LANES;

/// The most agents that a crowd can hold.
pub(crate) const MOST_SLOTS: usize = 1 << INDEX_BITS;
const INDEX_BITS: u32 = 24;

/// Names one agent of one crowd, also after a save and a restore. In another crowd it is an error,
/// and once the agent is gone it is one for good, even when another agent has its slot.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(from = "Bare", into = "Bare")]
pub struct AgentId {
    /// The index, and above that the *mark* of the crowd that gave this id, or 0.
    ///
    /// Crowds with one tree and one seed give the same serials, as they must give the same snapshots.
    /// Only their marks tell them apart, so a mark is never stored, and is no part of `==`.
    place: u32,
    /// Counts the crowd's spawns from a start that depends on its seed, and is never 0.
    pub(crate) serial: u32,
}

/// An id without its mark.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename = "AgentId")]
struct Bare {
    index: u32,
    serial: u32,
}

impl From<AgentId> for Bare {
    #[inline]
    fn from(id: AgentId) -> Self {
        Self { index: id.index() as u32, serial: id.serial }
    }
}

impl From<Bare> for AgentId {
    #[inline]
    fn from(Bare { index, serial }: Bare) -> Self {
        // No crowd has such a slot, and none has serial 0.
        if index as usize >= MOST_SLOTS {
            Self::new(0, 0, 0)
        } else {
            Self::new(index as usize, serial, 0)
        }
    }
}

impl PartialEq for AgentId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Bare::from(*self) == Bare::from(*other)
    }
}

impl Eq for AgentId {}

impl PartialOrd for AgentId {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for AgentId {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        Bare::from(*self).cmp(&Bare::from(*other))
    }
}

impl Hash for AgentId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Bare::from(*self).hash(state);
    }
}

impl fmt::Debug for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgentId")
            .field("index", &self.index())
            .field("serial", &self.serial)
            .finish()
    }
}

impl AgentId {
    #[inline]
    pub(crate) fn new(index: usize, serial: u32, mark: u8) -> Self {
        Self { place: u32::from(mark) << INDEX_BITS | index as u32, serial }
    }

    /// The agent's slot in its crowd. A new agent takes the lowest free one.
    #[inline]
    pub fn index(self) -> usize {
        self.place as usize % MOST_SLOTS
    }

    /// The id as one number, which is never 0.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | self.index() as u64
    }

    /// Undoes [`to_bits`](Self::to_bits).
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Bare { index: bits as u32, serial: (bits >> 32) as u32 }.into()
    }

    /// Whether it may be an id of the crowd with this mark.
    #[inline]
    pub(crate) fn fits(self, mark: u8) -> bool {
        let own = (self.place >> INDEX_BITS) as u8;
        own == mark || own.min(mark) == 0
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
        write!(f, "agent {}", self.index())
    }
}
