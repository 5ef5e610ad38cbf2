//! Writing a file that is made from a .bt file, and made anew when that changes.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use spinney_lang::printable;
use spinney_studio::internal::replace_file;

use crate::{Exit, Fallible, output};

#[derive(clap::Args)]
pub struct Derived {
    /// The file to write, or `-` to print the text [default: beside the .bt file]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Change nothing, and exit 1 if the file is out of date
    #[arg(long)]
    check: bool,
}

impl Derived {
    /// `is_same` compares a file's text with `text`. `is_replaceable` says that it holds nobody's work.
    pub fn write(
        self,
        default: PathBuf,
        text: &str,
        is_same: impl Fn(&str, &str) -> bool,
        is_replaceable: impl Fn(&str) -> bool,
    ) -> Fallible {
        let path = self.out.unwrap_or(default);
        if path == Path::new("-") {
            output::line(text.trim_end());
            return Ok(Exit::Success);
        }
        let shown = printable(&path.to_string_lossy());
        let update = || {
            let old = match fs::read(&path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
                read => String::from_utf8_lossy(&read?).into_owned(),
            };
            if is_same(&old, text) {
                output::line(format_args!("{shown} is up to date"));
            } else if self.check {
                output::line(format_args!("out of date: {shown}"));
                return Ok(Exit::Failure);
            } else if old.is_empty() || is_replaceable(&old) {
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                replace_file(&path, text.as_bytes())?;
                output::line(format_args!("wrote {shown}"));
            } else {
                return Err(io::Error::other(
                    "it holds text that was not generated; move that to another file and delete this one, or give another `--out`",
                ));
            }
            Ok(Exit::Success)
        };
        Ok(update().map_err(|cause| format!("cannot write `{}`: {cause}", path.display()))?)
    }
}
