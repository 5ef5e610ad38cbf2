//! `spinney completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, Exit, Fallible, output};

/// Print a script that completes spinney's commands in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args) -> Fallible {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "spinney", &mut script);
    output::line(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Success)
}
