//! Nodes that choose among their children.

pub mod ordered;
pub mod parallel;
pub mod ranking;
pub mod reactive_sequence;
pub mod utility;
