//! Leaves that may act.

pub mod game_action;
pub mod idle;
pub mod log;
pub mod randomize;
pub mod send;
pub mod set;
pub mod wait;
