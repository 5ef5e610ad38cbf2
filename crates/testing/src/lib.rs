//! Runs the `test` and `rule` blocks of Spinney's `.bt` files from a game's own `cargo test`.
//!
//! A test runs one agent on the real engine, with mocks in place of the game's tasks. A failure
//! shows the step, what was expected beside what happened, and the state of the tree. A rule is
//! searched for a counterexample, on a budget that gives the same result on every machine.
//!
//! ```
//! let report = spinney_testing::run_text(
//!     r#"condition hurt
//!        action flee
//!        tree guard { selector { sequence(abort: lower) { hurt; flee }; idle } }
//!
//!        test "a wound makes the guard flee" {
//!            tick
//!            mock hurt = true
//!            tick
//!            expect trace abort idle, start flee
//!        }"#,
//! )?;
//! report.assert_passed();
//! # Ok::<(), spinney::LoadError>(())
//! ```

mod coverage;
mod expect;
mod mocks;
mod outline;
mod playback;
mod report;
mod running;
mod search;
mod session;
mod story;
mod style;
mod told;

use std::path::Path;
use std::sync::Arc;

pub use report::{Failure, Report};
use spinney::LoadError;
use spinney_lang::ir::Module;
use spinney_lang::{Diagnostics, FileReader};

#[doc(hidden)]
pub mod internal {
    //! For Spinney's own tools, which pin this crate's exact version. Nothing here is promised.
    //! Text for people has ANSI colors, for the caller to strip where they are not shown.

    pub use crate::coverage::Coverage;
    pub use crate::mocks::{Mock, MockGame, Mocks};
    pub use crate::playback::{Playback, Played};
    pub use crate::report::{colored, headed, run_module, run_rules};
    pub use crate::search::{BUDGET, Outcome, Search, Spot};
    pub use crate::session::{DEFAULT_DT, Session};
    pub use crate::story::Story;
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/cli.md")]
struct Manual;

/// Runs the tests and rules of a file. Those of its imports are not run.
pub fn run_file(path: impl AsRef<Path>) -> Result<Report, LoadError> {
    run(spinney_lang::load(&path.as_ref().to_string_lossy(), &mut FileReader))
}

/// Runs the tests and rules of a text that imports nothing.
pub fn run_text(text: &str) -> Result<Report, LoadError> {
    run(spinney_lang::load_text("<text>", text, "tests that import need `run_file`"))
}

fn run(loaded: Result<Module, Diagnostics>) -> Result<Report, LoadError> {
    let module = Arc::new(loaded.map_err(spinney::internal::load_error)?);
    report::run_rules(&module, search::BUDGET, report::run_module(&module, None)?)
}
