//! Version 2 of the file format. `docs/why.md` describes it. Version 1 is the same, without the
//! later variants of each enum, without what follows an entry's key frame or tree, and with a wider
//! [`NodeState::took_over`].
//!
//! The types in this folder are written with `postcard`, so the order of their fields and variants
//! is the format. They are apart from the engine's types, which are free to change.

mod bounds;
mod event;
mod ledger;
mod read;
mod state;
mod write;

use serde::{Deserialize, Serialize};
pub use spinney::internal::Stored;

pub use self::event::{Cause, Change, Event, Writer};
pub use self::ledger::{
    ByIndex, Denial, Due, Ledger, Letter, Owner, PutOff, Timer, Wait, WaitEnd, Who,
};
pub use self::read::{MOST_BYTES, read};
pub use self::state::{Input, NodeState, Refusal, Shift, State, Status, VarState, Write};
pub use self::write::{FileSink, append, to_bytes};

/// As in PNG, these bytes show up a transfer that changed line ends or dropped the high bit.
const MAGIC: &[u8; 12] = b"\x89SPINREC\r\n\x1a\n";
const VERSION: u32 = 2;

/// One item of a frame.
#[derive(Serialize, Deserialize)]
enum FrameEntry {
    /// The next tree. Trees are numbered from 0. Its [`StoredTree::test`] follows the entry.
    Tree(StoredTree),
    /// The next life, which is numbered likewise, and how it stands. The [`Ledger`] follows the entry.
    Life { identity: Identity, tree: usize, state: Box<State> },
    /// How a life stands after a reload, likewise.
    Rebase { life: usize, tree: usize, state: Box<State> },
    /// This many bytes of a life's [`Event`]s follow the entry.
    Events { life: usize, bytes: usize },
}

#[derive(Serialize, Deserialize)]
pub struct StoredTree {
    pub tree: String,
    pub files: Vec<StoredFile>,
    /// The test that gave the tree its arguments.
    #[serde(skip)]
    pub test: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    pub path: String,
    pub text: String,
    pub imports: Vec<u32>,
}

/// Whose life it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub agent: usize,
    pub ordinal: usize,
    pub crowd: std::sync::Arc<str>,
    /// The bits of its `AgentId`.
    pub id: u64,
}
