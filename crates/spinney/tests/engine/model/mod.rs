//! Random trees, random games on them, and a reference interpreter that says what must happen.
//!
//! Other crates' tests include this folder by `#[path]`. It needs `spinney`, `spinney-lang`,
//! `serde`, `libm` and `rand_pcg`.

pub mod case;
pub mod dice;
pub mod edits;
mod expressions;
pub mod game;
pub mod player;
pub mod reference;
pub mod script;
pub mod trace;
pub mod trees;
