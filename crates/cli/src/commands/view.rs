//! `spinney view`.

use std::path::PathBuf;

use crate::{Fallible, record, serve};

/// Open a recording in the debugger, in the browser
///
/// Prints the page's address and serves it until stopped. Exits 2 if the recording cannot be read
/// or the port is taken.
#[derive(clap::Args)]
pub struct Args {
    /// A file written by `--record`, or by a game
    recording: PathBuf,
    #[command(flatten)]
    serve: serve::Args,
}

pub fn run(args: Args) -> Fallible {
    let recording = record::open(&args.recording)?;
    args.serve.run(spinney_studio::internal::viewer(&args.recording.to_string_lossy(), recording))
}
