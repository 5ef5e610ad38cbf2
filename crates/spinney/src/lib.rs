//! A behavior-tree engine for game AI. Its goals, in rank order: exact behavior, explainable
//! behavior, speed, and a small surface.
//!
//! A [`Tree`] is loaded from `.bt` text and linked to the game's [`Tasks`], which gives a
//! [`Program`]. A [`Crowd`] of agents runs one program, and ticks its agents many at a time.
//!
//! ```
//! use spinney::{Act, Crowd, Game, Look, Status, Tasks, Tree};
//!
//! struct Shooter;
//! impl Game for Shooter {
//!     type Agent = f32; // a position
//!     type World<'w> = &'w [f32]; // where the grenades are
//! }
//!
//! let tree = Tree::from_text(
//!     "condition near_grenade(radius: float)
//!      action evade
//!      tree soldier {
//!          repeat { selector { sequence(abort: both) { near_grenade(5); evade }; idle } }
//!      }",
//! )?;
//!
//! let mut tasks = Tasks::<Shooter>::new();
//! tasks.condition("near_grenade", |cx: &Look<Shooter>, radius: f32| {
//!     cx.world.iter().any(|at| (at - cx.agent).abs() < radius)
//! });
//! tasks.action("evade", |cx: &mut Act<Shooter>| {
//!     *cx.agent += 4.0 * cx.dt();
//!     Status::Running
//! });
//!
//! let mut crowd = Crowd::new(&tasks.link(&tree)?);
//! let soldier = crowd.spawn(0.0);
//! crowd.tick(&mut &[-1.0][..], 0.5);
//! assert_eq!(*crowd.agent(soldier)?, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each group uses only those before it, which `tests/engine/layers.rs` checks.
mod convert;
mod declaration;
mod error;
mod id;
mod list;
mod load_error;
mod mask;
pub mod observe;
mod origin;
mod pool_owner;
mod prefetch;
mod snapshot_error;
mod status;
mod stored;
mod time;
mod tree;
mod value;
mod variant;

mod state;

mod host;

mod expr;

mod plan;

mod run;

mod nodes;

mod core;

mod reload;
mod snapshot;

mod task;

mod crowd;
#[doc(hidden)]
pub mod internal;

pub use convert::{Enum, FromValue, IntoValue};
pub use crowd::Crowd;
pub use crowd::squads::{OutgoingEvent, PoolInfo};
pub use error::Error;
pub use id::AgentId;
pub use list::List;
pub use load_error::{LoadError, Problem};
pub use pool_owner::PoolOwner;
pub use reload::ReloadReport;
pub use snapshot::{Load, Snapshot};
pub use snapshot_error::SnapshotError;
pub use spinney_lang::ir::EnumType;
#[doc(inline)]
pub use spinney_lang::ir::Status as AgentStatus;
pub use status::{Ending, Status};
pub use task::Game;
pub use task::closures::{ActionFn, ConditionFn, Outs, QueryFn, Verdict};
pub use task::context::{Act, Look};
pub use task::key::{UntypedVar, Var, VarKey};
pub use task::link::Program;
pub use task::params::{Out, Param, Params};
pub use task::registry::Tasks;
pub use task::stateful::{Action, Saved};
pub use time::Seconds;
pub use tree::{NodeInfo, Tree, VarInfo};
pub use value::{Entity, Type, Value};
pub use variant::Variant;

pub mod batch {
    //! Untyped tasks over many agents at once: the primitive under typed closures, mocks and
    //! bindings to other languages. How many agents a batch holds is not promised.

    pub use crate::declaration::{Declaration, Parameter, TaskKind};
    pub use crate::state::action_state::OnLoad;
    pub use crate::task::batch::{ActBatch, BatchAction, BatchLook, LookBatch, States};
    pub use crate::task::members::{Member, Members};
}

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[doc = include_str!("../README.md")]
    struct CrateReadme;
    #[doc = include_str!("../../../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../../../docs/saves.md")]
    struct Saves;
    #[doc = include_str!("../../../docs/hot-reload.md")]
    struct HotReload;
    #[doc = include_str!("../../../docs/recipes.md")]
    struct Recipes;
}
