//! The web server: the embedded page, and the calls that it makes, on a thread of their own.

mod guard;
mod page;
mod site;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use guard::Guard;
#[cfg(test)]
pub(crate) use site::Hello;
pub use site::{Call, Site};

/// Serves a [`Site`] on the loopback address until it is dropped.
#[derive(Debug)]
pub struct Server {
    url: String,
    /// Dropping the sender stops the thread.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Listens on `port`, or on a free one for 0.
    pub fn start(site: Site, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot listen on port {port}: {cause}"))
        })?;
        listener.set_nonblocking(true)?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        let url = guard.url();
        let router = guard.protect(site.into_router());

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("spinney-studio".to_owned()).spawn(move || {
            runtime.spawn(axum::serve(listener, router).into_future());
            _ = runtime.block_on(stopped);
            runtime.shutdown_background();
        })?;
        Ok(Self { url, running: Some((stop, thread)) })
    }

    /// The page's address, with its token.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Serves until the process is ended.
    pub fn wait(self) -> ! {
        loop {
            thread::park();
        }
    }
}

impl Drop for Server {
    /// Waits for the port to be free, but for no browser.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
