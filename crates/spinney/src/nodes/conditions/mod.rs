//! Leaves that end at once, and only look.

pub mod chance;
pub mod constant;
pub mod expression;
pub mod game_condition;
pub mod received;
