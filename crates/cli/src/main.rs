//! The `spinney` command. It reads arguments and prints; the work is done in the other crates.

// They panic on a closed pipe. `output` doesn't.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod derived;
mod files;
mod output;
mod record;
mod serve;

use std::process::ExitCode;

use clap::Parser;

/// Behavior trees for game AI.
#[derive(Parser)]
#[command(name = "spinney", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command ended, as its exit code. A worse outcome is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// The command ran, and its answer is no: a test failed, or a file is not formatted.
    Failure = 1,
    /// A file could not be loaded or written.
    Error = 2,
}

/// An error ends the command, and [`output::failure`] prints it.
type Fallible<T = Exit> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let exit = Cli::parse().command.run().unwrap_or_else(output::failure);
    ExitCode::from(exit.max(output::outcome()) as u8)
}
