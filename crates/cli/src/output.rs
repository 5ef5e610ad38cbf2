//! Printing. Colors are dropped unless a terminal shows them. Once a pipe is closed, output is
//! dropped quietly and the command goes on, so that its exit code is still true.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use spinney_lang::Diagnostics;

use crate::Exit;

/// Whether output was lost to something other than a closed pipe, such as a full disk.
static LOST: AtomicBool = AtomicBool::new(false);

/// Prints a line to standard output, and says whether anyone still reads it. Pass users' text
/// through [`spinney_lang::printable`] first.
pub fn line(text: impl Display) -> bool {
    let written = writeln!(anstream::stdout().lock(), "{text}");
    if let Err(cause) = &written
        && cause.kind() != io::ErrorKind::BrokenPipe
        && !LOST.swap(true, Ordering::Relaxed)
    {
        failure(format!("cannot write the output: {cause}"));
    }
    written.is_ok()
}

/// Prints a line to standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

/// Prints an error to standard error; those in a tree with their excerpts.
pub fn failure(error: impl Into<Box<dyn Error>>) -> Exit {
    let error = error.into();
    let of_tree = error.downcast_ref().map(spinney::internal::diagnostics);
    match of_tree.or(error.downcast_ref()) {
        Some(all) => all.each_colored().for_each(|text| note(format_args!("{text}\n"))),
        None => note(Diagnostics::of(error.to_string()).colored()),
    }
    Exit::Error
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// An error if output was lost.
pub fn outcome() -> Exit {
    if LOST.load(Ordering::Relaxed) { Exit::Error } else { Exit::Success }
}
