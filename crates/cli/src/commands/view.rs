//! `spinney view`.

use std::path::PathBuf;

use spinney_lang::printable;
use spinney_record::Recording;

use crate::{Exit, output, serve};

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

pub fn run(args: Args) -> Exit {
    let path = args.recording.display().to_string();
    let recording = match Recording::open(&args.recording) {
        Ok(recording) => recording,
        Err(cause) => {
            output::error(format!("cannot read `{path}`: {cause}"));
            return Exit::Error;
        }
    };
    if let Some(damage) = recording.damage() {
        output::note(printable(&format!("warning: `{path}`: {damage}")));
    }
    args.serve.run(spinney_studio::internal::viewer(&path, recording))
}
