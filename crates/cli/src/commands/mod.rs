//! The subcommands. Each is a file with its `Args` and its `run`, and has three lines here.

mod check;
mod fmt;
mod import;
mod run;
mod test;

use crate::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Args),
    Test(test::Args),
    Check(check::Args),
    Fmt(fmt::Args),
    Import(import::Args),
}

impl Command {
    pub fn run(self) -> Exit {
        match self {
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Check(args) => check::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Import(args) => import::run(args),
        }
    }
}
