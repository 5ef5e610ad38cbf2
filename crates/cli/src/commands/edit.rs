//! `spinney edit`.

use std::path::PathBuf;

use spinney_studio::internal::{Site, mount_editor};

use crate::{Fallible, serve};

/// Edit trees in the browser
#[derive(clap::Args)]
pub struct Args {
    /// A .bt file, which may be new, or a folder of them
    path: PathBuf,
    #[command(flatten)]
    serve: serve::Args,
}

pub fn run(args: Args) -> Fallible {
    args.serve.run(mount_editor(Site::new(args.path.to_string_lossy()), &args.path)?)
}
