//! What the commands that open a page have in common.

use std::io::{self, IsTerminal};

use spinney_studio::internal::{Server, Site};

use crate::{Fallible, output};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// The local port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    pub port: u16,
    /// Only print the address; don't open a browser
    #[arg(long)]
    no_open: bool,
}

impl Args {
    /// Serves until the process is ended.
    pub fn run(&self, site: Site) -> Fallible {
        let server = Server::start(site, self.port)?;
        self.announce(server.url());
        server.wait()
    }

    /// Prints the address, and opens it.
    pub fn announce(&self, url: &str) {
        output::line(url);
        if !self.no_open && open::that_detached(url).is_err() {
            output::note("No browser could be opened; open the address above in one.");
        }
        if io::stderr().is_terminal() {
            output::note("Press Ctrl+C to stop.");
        }
    }
}
