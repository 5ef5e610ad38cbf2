//! The engine's tests, through its public API. `SPINNEY_SEEDS=0..5000` runs the property tests on
//! other seeds than their own few.

mod agents;
mod agreement;
mod allocation;
mod bindings;
mod continuity;
mod costs;
mod crowds;
mod damage;
mod layers;
mod ledger;
mod limits;
mod linking;
mod model;
mod mods;
mod pacing;
mod patches;
mod pinned;
mod quickload;
mod reloading;
mod saves;
mod scene;
mod scores;
mod sharing;
mod squads;
mod tasks;
mod town;
mod village;
