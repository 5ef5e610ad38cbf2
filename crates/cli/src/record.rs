//! Recordings: `--record FILE`, for the commands that run agents, and opening one.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use spinney_lang::printable;
use spinney_record::{Recorder, Recording};

use crate::{Fallible, output};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write what the agents do to FILE, for `spinney why`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Args {
    /// Runs a command with the recorder that was asked for, if any, and reports a failed write.
    pub fn around(&self, command: impl FnOnce(Option<&Recorder>) -> Fallible) -> Fallible {
        let Some(path) = &self.record else { return command(None) };
        let refuse = |why: &dyn Display| format!("cannot record to `{}`: {why}", path.display());
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt")) {
            return Err(refuse(&"that is a name for a tree; try one that ends in .rec").into());
        }
        let recorder = Recorder::create(path).map_err(|cause| refuse(&cause))?;
        let exit = command(Some(&recorder)).unwrap_or_else(output::failure);
        recorder.flush().map_err(|cause| refuse(&cause))?;
        Ok(exit)
    }
}

/// Opens a recording, and warns if part of it is lost.
pub fn open(file: &Path) -> Fallible<Recording> {
    let path = file.display();
    let recording =
        Recording::open(file).map_err(|cause| format!("cannot read `{path}`: {cause}"))?;
    if let Some(damage) = recording.damage() {
        output::note(printable(&format!("warning: `{path}`: {damage}")));
    }
    Ok(recording)
}
