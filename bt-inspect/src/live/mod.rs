//! Serving the page from a running program.
//!
//! The page asks, ten times a second, for the ticks after those that it has. So the server queues
//! nothing for a viewer, and a tick does the same work however many there are.

mod audience;
mod pulse;
mod server;
mod site;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

pub(crate) use self::pulse::Pulse;
pub(crate) use self::server::Server;
use self::site::Site;
use crate::replay::{DEFAULT_TITLE, SharedHistory};

/// Where and how [`Inspector::serve`](crate::Inspector::serve) shows a running tree.
///
/// ```no_run
/// use bt_inspect::{Inspector, Live};
/// use bt_runtime::prelude::*;
///
/// let mut tree = Inspector::new(bt! { for u32 { repeat(600) { effect(|n| *n += 1) } } });
/// println!("http://{}", tree.serve(Live::new())?);
/// while tree.tick(&mut 0) == Status::Running {
///     std::thread::sleep(std::time::Duration::from_millis(100));
/// }
/// # std::io::Result::Ok(())
/// ```
///
/// A browser can change nothing. There is no password and no encryption: whoever can reach the
/// address can read the tree's source text, its ticks and its notes.
#[derive(Clone, Debug)]
#[must_use = "pass it to `serve`"]
pub struct Live {
    address: SocketAddr,
    title: String,
    host_names: Vec<String>,
    linger: Duration,
}

impl Live {
    /// Listens at `127.0.0.1:7317`, which only this machine can reach.
    pub fn new() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 7317).into(),
            title: DEFAULT_TITLE.to_owned(),
            host_names: Vec::new(),
            linger: Duration::from_secs(5),
        }
    }

    /// Listens at another port. With 0, the system chooses one that is free.
    pub fn port(mut self, port: u16) -> Self {
        self.address.set_port(port);
        self
    }

    /// Listens at another address, such as `([0, 0, 0, 0], 7317)` for all of the machine's networks.
    pub fn address(mut self, address: impl Into<SocketAddr>) -> Self {
        self.address = address.into();
        self
    }

    /// Lets browsers call this machine by `name`, such as `"robot.local"`, with any port.
    ///
    /// Otherwise the `Host` of a request must be `localhost`, a loopback address, or the address
    /// that the request came to. That stops a web site from reading the page by pointing a name of
    /// its own at this machine.
    pub fn allow_host(mut self, name: impl Into<String>) -> Self {
        self.host_names.push(name.into());
        self
    }

    /// Sets the longest that dropping the inspector waits for open pages to get the last ticks.
    ///
    /// The default is 5 s. A very slow link needs more, and a program that must end at once needs 0.
    pub fn linger(mut self, limit: Duration) -> Self {
        self.linger = limit;
        self
    }

    /// Sets the page's heading.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    pub(crate) fn start(self, history: SharedHistory) -> io::Result<(Server, SocketAddr)> {
        let site = Site::new(history, self.title, &self.host_names, self.linger)?;
        let listener = TcpListener::bind(self.address).map_err(|error| {
            let message = format!("cannot listen at {}: {error}", self.address);
            io::Error::new(error.kind(), message)
        })?;
        let address = listener.local_addr()?;
        Ok((Server::start(listener, site)?, address))
    }
}

impl Default for Live {
    fn default() -> Self {
        Self::new()
    }
}
