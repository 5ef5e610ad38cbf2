//! Internal to Spinney, with no promise of compatibility: `.bt` text to a checked tree.
//!
//! [`load`] reads a file and its imports, parses them ([`syntax`]) and checks them against the
//! [`catalogue`] and the [`limits`]. The result is an [`ir::Module`], whose trees
//! [`expand`](ir::Module::expand) to what the engine links, with its [`analysis`]. Nothing is
//! evaluated here.
//!
//! Tools use [`check()`] instead, which goes on in broken files and makes an [`index`] of names.

pub mod analysis;
mod body;
mod bundle;
pub mod catalogue;
mod check;
mod diagnostic;
#[cfg(feature = "tools")]
pub mod edit;
mod enums;
mod expand;
#[cfg(feature = "tools")]
mod format;
pub mod functions;
pub mod index;
pub mod ir;
pub mod limits;
#[cfg(feature = "tools")]
mod lints;
mod load;
mod pack;
#[cfg(feature = "tools")]
pub mod project;
mod render;
#[cfg(feature = "tools")]
mod replace;
mod rules;
mod source;
mod steps;
mod suggest;
pub mod syntax;
mod types;

pub use bundle::{BundledFile, load_bundle};
pub use check::Checked;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
#[cfg(feature = "tools")]
pub use format::format;
#[cfg(feature = "tools")]
pub use lints::{LINTS, lint};
pub use load::{FileReader, FolderReader, Reader, check, load, load_text, read_source};
pub use pack::{is_pack, load_pack};
pub use render::printable;
#[cfg(feature = "tools")]
pub use replace::move_over;
pub use source::{SourceFile, Span};
pub use suggest::nearest;
