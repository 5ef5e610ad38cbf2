//! A key frame: how an agent stands, and as much of its past as explanations need. With this, the
//! oldest tick of a ring buffer is explained as well as the newest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ByIndex, Cause, Change, Ledger, Stored, Writer};

/// Tick 0 stands for "before the recording began".
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub tick: u64,
    /// The agent's clock, in nanoseconds.
    pub time: u64,
    /// Counts the starts of nodes.
    pub starts: u64,
    /// The agent's own status, and the tick on which it got it.
    pub status: Status,
    pub status_tick: u64,
    /// Since which tick it is paused.
    pub paused: Option<u64>,
    pub left: bool,
    /// Sparse, so that a few bytes of a file never claim memory for each node of a huge tree.
    pub nodes: BTreeMap<usize, NodeState>,
    pub vars: Vec<VarState>,
    /// The latest delivery of each event: its tick and its fields.
    pub deliveries: ByIndex<(u64, Vec<Stored>)>,
    #[serde(skip)]
    pub ledger: Ledger,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Idle,
    Running,
    Success,
    Failure,
    Aborted,
    /// It ended before the recording began, leaving a watch beneath it.
    Ended,
}

/// A node's latest run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NodeState {
    pub status: Status,
    /// [`State::starts`] when it started. A child's run belongs to its parent's unless it is less.
    /// A child in a random order keeps it for the whole of its parent's run, which tells that order.
    pub order: u64,
    pub started: u64,
    pub ended: u64,
    /// Whether the run is a retry that displaced another child.
    pub took_over: bool,
    /// Why it was aborted. While it runs: why a child was.
    pub cause: Option<Cause>,
    pub refusal: Option<Refusal>,
    /// The score of a `priority`, and the tick on which it was read.
    pub score: Option<(f32, u64)>,
    /// The watch at or beneath it that its parent last found changed, and the tick.
    pub trigger: Option<(usize, u64)>,
    /// Whether a condition succeeded when it last ended.
    pub held: Option<bool>,
    /// The variables that an `if` or a `best` read then, or a `switch` when it last chose.
    pub inputs: Vec<(usize, Stored)>,
    /// The latest change of a condition's result.
    pub shift: Option<Box<Shift>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// Until this time on the agent's clock, if that is known.
    Cooldown(Option<u64>),
    Limit,
    /// A cooldown whose child ran and failed. It refuses from now until this time.
    BackedOff(u64),
    Slots,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shift {
    pub tick: u64,
    pub change: Change,
    pub inputs: Vec<Input>,
}

/// A variable that an `if` reads: as it was at the last run, and as it is now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub var: usize,
    pub old: Stored,
    pub new: VarState,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VarState {
    pub value: Stored,
    pub write: Option<Write>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Write {
    pub tick: u64,
    pub writer: Writer,
}
