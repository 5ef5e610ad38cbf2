//! Writes a game's side of a tree: its enums, keys to its variables, and a typed task for each
//! declaration. Internal to Spinney.
//!
//! A generated file holds none of the game's code, so it is always written whole. Each language is one
//! module with a [`Language`], which [`LANGUAGES`] lists.

mod c;
mod code;
mod csharp;
mod gdscript;
mod names;
mod rust;
mod seal;
mod typescript;

use spinney_lang::ir::Module;
use spinney_lang::{Diagnostic, Diagnostics};

use crate::code::Code;

/// What `--lang` can name.
pub const LANGUAGES: &[Language] =
    &[rust::RUST, csharp::CSHARP, c::C, gdscript::GDSCRIPT, typescript::TYPESCRIPT];

/// A language that code can be written in.
pub struct Language {
    /// As `--lang` names it.
    pub name: &'static str,
    /// What follows a tree file's stem in the name of its generated file.
    pub suffix: &'static str,
    /// What begins a comment.
    comment: &'static str,
    /// One level of indentation.
    indent: &'static str,
    write: fn(&mut Code, &Module, name: &str) -> Result<(), Diagnostic>,
}

impl Language {
    /// The code for all that a file and its imports declare. `name`, which may be any text, gives its
    /// namespace or prefix.
    pub fn generate(&self, module: &Module, name: &str) -> Result<String, Diagnostics> {
        let mut code = Code::new(self.indent);
        (self.write)(&mut code, module, name)
            .map_err(|error| Diagnostics::new(&module.files, vec![error]))?;
        Ok(seal::seal(self.comment, &code.finish()))
    }
}

pub use seal::{is_same, is_untouched};
