//! The subcommands. Each is a file with its `Args` and its `run`, and has three lines here.

mod check;
mod completions;
mod demo;
mod edit;
mod explore;
mod fmt;
mod generate;
mod import;
mod lsp;
mod new;
mod pack;
mod picture;
mod run;
mod test;
mod view;
mod why;

use crate::Fallible;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Args),
    New(new::Args),
    Edit(edit::Args),
    Run(run::Args),
    Test(test::Args),
    Explore(explore::Args),
    Why(why::Args),
    View(view::Args),
    Check(check::Args),
    Fmt(fmt::Args),
    Generate(generate::Args),
    Pack(pack::Args),
    Lsp(lsp::Args),
    Picture(picture::Args),
    Import(import::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Fallible {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::New(args) => new::run(args),
            Self::Edit(args) => edit::run(args),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Why(args) => why::run(args),
            Self::View(args) => view::run(args),
            Self::Check(args) => check::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Lsp(args) => lsp::run(args),
            Self::Picture(args) => picture::run(args),
            Self::Import(args) => import::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
