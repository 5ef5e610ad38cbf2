//! Nodes with one child.

pub mod cooldown;
pub mod for_each;
pub mod limit;
mod passes;
pub mod recast;
pub mod repeat;
pub mod subtree;
pub mod timeout;
