//! A game's live link to Spinney's debugger and editor, which run in the browser.

mod server;
#[cfg(test)]
mod typescript;

/// For the `spinney` command, which pins this crate's exact version. Nothing here is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::server::{Call, Server, Site};
}
