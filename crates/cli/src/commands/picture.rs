//! `spinney picture`.

use std::path::PathBuf;

use spinney_lang::{Diagnostics, FileReader};
use spinney_studio::internal::{picture, replace_file};

use crate::{Exit, Fallible, output};

/// Draw a tree as an SVG picture
#[derive(clap::Args)]
pub struct Args {
    /// A .bt file
    file: String,
    /// One of its trees or its imports'; by default its main tree
    #[arg(long, value_name = "NAME")]
    tree: Option<String>,
    /// A .svg file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Fallible {
    let checked = spinney_lang::check(&args.file, &mut FileReader);
    if checked.sound().is_none() {
        return Err(Diagnostics::new(&checked.module.files, checked.diagnostics).into());
    }
    let svg = picture(&checked, args.tree.as_deref())?;
    match &args.output {
        None => _ = output::line(svg),
        Some(path) if path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("svg")) => {
            return Err(
                format!("the picture is SVG, so `{}` must end in `.svg`", path.display()).into()
            );
        }
        Some(path) => replace_file(path, svg.as_bytes())
            .map_err(|cause| format!("cannot write `{}`: {cause}", path.display()))?,
    }
    Ok(Exit::Success)
}
