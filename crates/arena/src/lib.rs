//! Internal to Spinney, with no promise of compatibility: the deathmatch behind `spinney demo`.
//!
//! It uses only the engine's public API, and is meant to be copied from. The decisions are in
//! `trees/`. `tasks/` is all that they can ask and do, `world/` is the game, which knows nothing of
//! trees, and [`Arena`] joins the two.
//!
//! ```
//! use spinney_arena::{Arena, Settings};
//!
//! let settings = Settings::default();
//! let mut arena = Arena::new(settings, &settings.built_in_tree())?;
//! arena.play(30.0)?;
//! assert!(arena.report().kills > 0);
//! # Ok::<(), spinney_arena::Error>(())
//! ```

mod arena;
pub mod live;
mod referee;
mod report;
mod save;
mod settings;
mod tasks;
mod world;

pub use arena::{Arena, Error, Side};
pub use report::{Report, Score};
pub use settings::Settings;
pub use tasks::Deathmatch;
pub use world::{SoldierId, TICK, World, ticks_in};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Tutorial;
