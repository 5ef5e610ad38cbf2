//! The part of a key frame that version 1 lacks: delays, events' fates, timers, settings and squads.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Status, Stored, VarState};

/// For what is only looked up. Each further type of `BTreeMap` adds 3 KB to the JavaScript package's
/// download, and a `HashMap` would be written in another order on each run.
pub type ByIndex<T> = indexmap::IndexMap<usize, T>;

/// Keys are nodes, unless a field says otherwise. A *time* is in nanoseconds on the agent's clock.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The agent's last tick but one, and its last. With a tick interval, they are not in a row.
    pub turns: [u64; 2],
    pub holding: BTreeSet<usize>,
    /// By the node that was held and the child that it would have retried, within that node's run.
    pub put_off: BTreeMap<(usize, Option<usize>), PutOff>,
    /// The latest tick on which a commit could not start its child.
    pub barred: ByIndex<u64>,
    pub due: BTreeMap<usize, Due>,
    /// The wait that a node's latest run began with.
    pub waits: ByIndex<Wait>,
    /// For a utility selector's child: the time until which it is out, or `None` if it is back.
    pub out: ByIndex<Option<u64>>,
    /// The tick on which a `switch` last chose, and by which value.
    pub choices: ByIndex<(u64, Stored)>,

    /// The latest take of a `received`.
    pub takes: ByIndex<Letter>,
    /// Its latest take that was turned down, and by which sequence.
    pub turned_down: ByIndex<(Letter, usize)>,
    /// By event: who sent the latest delivery, if an agent did.
    pub senders: ByIndex<Who>,
    /// By event: the latest that expired.
    pub expired: ByIndex<Letter>,

    /// By timer.
    pub timers: ByIndex<Timer>,
    /// Variables.
    pub overridden: BTreeSet<usize>,
    pub entity: Option<u64>,
    pub group: u32,
    /// Whose pool a `claim` last got a slot from.
    pub claims: ByIndex<Owner>,
    pub denials: ByIndex<Denial>,

    /// By variable: how it stood before a defer's own value took its place, within one call.
    #[serde(skip)]
    pub set_aside: ByIndex<VarState>,
}

/// An unbroken stretch of ticks on which a commit put one interruption off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PutOff {
    pub commit: usize,
    pub first: u64,
    pub last: u64,
    /// That of the first.
    pub time: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Due {
    pub tick: u64,
    /// Defers take their turns by this, lowest first.
    pub order: u64,
}

/// To the nodes above it, one that waits is running, so its [`NodeState`](super::NodeState) says so too.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Wait {
    /// The first that it waited for, if that is known.
    pub defer: Option<usize>,
    pub tick: u64,
    pub time: u64,
    /// The status that it shows until it starts.
    pub before: Status,
    pub end: Option<WaitEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WaitEnd {
    /// At this time.
    Started(u64),
    Dropped,
}

/// An event, and the tick on which something became of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Letter {
    pub tick: u64,
    pub fields: Vec<Stored>,
    pub sender: Option<Who>,
}

/// An agent of the same crowd.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Who {
    /// The one with this number in the recording.
    Agent(usize),
    /// One that is not recorded, in this slot.
    Slot(usize),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timer {
    /// On which it was set.
    pub tick: u64,
    pub until: u64,
}

/// Whose pool it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Owner {
    Group(u32),
    Entity(u64),
}

/// How a pool stood when it refused a `claim`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Denial {
    pub owner: Owner,
    /// At most [`Self::MOST_HOLDERS`] of them.
    pub holders: Vec<Who>,
    /// How many had waited longer.
    pub ahead: usize,
}

impl Denial {
    pub const MOST_HOLDERS: usize = 16;
}
