//! Internal to Spinney, with no promise of compatibility: `.bt` text to a checked tree.

pub mod ir;
