//! `--record FILE`, for the commands that run agents.

use std::io;
use std::path::PathBuf;

use spinney_record::Recorder;

use crate::{Exit, output};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write what the agents do to FILE, for `spinney why`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Args {
    /// Runs a command with the recorder that was asked for, if any, and reports a failed write.
    pub fn around(&self, command: impl FnOnce(Option<&Recorder>) -> Exit) -> Exit {
        let Some(path) = &self.record else { return command(None) };
        let refuse = |cause: io::Error| {
            output::error(format!("cannot record to `{}`: {cause}", path.display()));
            Exit::Error
        };
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt")) {
            return refuse(io::Error::other(
                "that is a name for a tree; try one that ends in .rec",
            ));
        }
        match Recorder::create(path) {
            Ok(recorder) => {
                let exit = command(Some(&recorder));
                recorder.flush().map_or_else(refuse, |()| exit)
            }
            Err(cause) => refuse(cause),
        }
    }
}
