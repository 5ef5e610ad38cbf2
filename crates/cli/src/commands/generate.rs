//! `spinney generate`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spinney_generate::{LANGUAGES, Language, is_same, is_untouched};
use spinney_lang::FileReader;

use crate::Fallible;
use crate::derived::Derived;

/// Write a game's side of a tree: its enums, typed keys, events, and a task for each declaration
///
/// Your own code goes in other files, so run it again after each change to the declarations. It
/// never overwrites a file that someone has written or edited. Exits 0, or 2 if the tree doesn't
/// load or the file cannot be written.
#[derive(clap::Args)]
pub struct Args {
    /// A .bt file, which needs no tree; what it imports is included
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// The game's language
    #[arg(long, value_parser = language())]
    lang: &'static Language,
    /// What the namespace or prefix is made from [default: the .bt file's name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    derived: Derived,
}

fn language() -> impl TypedValueParser<Value = &'static Language> {
    PossibleValuesParser::new(LANGUAGES.iter().map(|it| it.name))
        .try_map(|name| LANGUAGES.iter().find(|it| it.name == name).ok_or("no such language"))
}

pub fn run(Args { path, lang, name, derived }: Args) -> Fallible {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let module = spinney_lang::load(&path.to_string_lossy(), &mut FileReader)?;
    let code = lang.generate(&module, name.as_deref().unwrap_or(&stem))?;
    let beside = path.with_file_name(format!("{stem}{}", lang.suffix));
    derived.write(beside, &code, is_same, is_untouched)
}
