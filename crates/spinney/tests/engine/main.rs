//! The engine's tests, through its public API.

mod agreement;
mod continuity;
mod ledger;
mod model;
