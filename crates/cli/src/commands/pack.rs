//! `spinney pack`.

use std::path::PathBuf;

use spinney_lang::{FileReader, is_pack};

use crate::Fallible;
use crate::derived::Derived;

/// Put a .bt file and all that it imports into one text file, such as a Unity text asset
///
/// Overwrites only an earlier pack. Exits 0, or 2 if the tree doesn't load or the file cannot be
/// written.
#[derive(clap::Args)]
pub struct Args {
    /// The .bt file
    #[arg(value_name = "FILE")]
    path: PathBuf,
    #[command(flatten)]
    derived: Derived,
}

pub fn run(Args { path, derived }: Args) -> Fallible {
    let module = spinney_lang::load(&path.to_string_lossy(), &mut FileReader)?;
    let is_same = |old: &str, new: &str| old.trim_start_matches('\u{feff}').lines().eq(new.lines());
    derived.write(path.with_extension("txt"), &module.pack(), is_same, is_pack)
}
