//! Internal to Spinney, with no promise of compatibility: Behavior Designer trees to `.bt` text.
//!
//! ```text
//! Unity file ─read→ tasks ─map→ nodes and declarations ─write→ text ─format, check→ .bt file
//! ```
//!
//! [`convert`] is pure, and safe on any bytes. [`import_files`] adds the disk.

mod convert;
mod declarations;
mod disk;
mod guess;
mod limits;
mod links;
mod literal;
mod map;
mod model;
mod names;
mod node;
mod outputs;
mod overrides;
mod read;
mod report;
mod variables;
mod write;

pub use convert::{Input, convert, convert_bytes};
pub use disk::import_files;
pub use overrides::Overrides;
pub use report::{Conversion, Note, Problem, Tree};
