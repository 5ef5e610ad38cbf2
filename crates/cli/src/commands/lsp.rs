//! `spinney lsp`.

use crate::{Exit, Fallible, output};

/// Serve a text editor over standard input and output, by the Language Server Protocol
#[derive(clap::Args)]
pub struct Args {
    /// Some clients add this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: Args) -> Fallible {
    // 1 is the protocol's code for a server that ends badly.
    let served = spinney_lsp::serve_stdio().map_err(|cause| output::failure(cause.to_string()));
    Ok(if served.is_ok() { Exit::Success } else { Exit::Failure })
}
