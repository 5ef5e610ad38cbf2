//! What can go wrong in opening a recording, or in finding something in it.

/// Why a recording could not be opened, or lacks what was asked for.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes don't begin as a recording does.
    #[error("this is not a Spinney recording")]
    NotARecording,
    /// The format has this version, which a later release wrote.
    #[error("this recording has format version {0}, and needs a newer Spinney")]
    Version(u32),
    /// It holds something impossible, or a tree that is over a limit.
    #[error("this recording cannot be used: {0}")]
    Invalid(String),
    /// It has no such agent, tick or node. The text says what it does have.
    #[error("{0}")]
    NotFound(String),
}
