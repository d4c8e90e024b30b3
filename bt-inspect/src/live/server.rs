//! The server's thread and its connections. The limits here bound the memory that viewers can take.

use std::convert::Infallible;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, net};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::{runtime, time};

use super::site::{End, Site};

/// Any more wait in the system's queue.
const MAX_CONNECTIONS: usize = 64;
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// A connection carries one request, and is closed after this long, answered or not.
const PATIENCE: Duration = Duration::from_secs(10);

/// Serves until it is dropped, and the pages that are open have had their last ticks.
pub(crate) struct Server(Option<(oneshot::Sender<End>, JoinHandle<()>)>);

// It is touched only when it is dropped. Without these, the feature would take the two traits away
// from `Inspector`.
impl UnwindSafe for Server {}
impl RefUnwindSafe for Server {}

impl Server {
    pub(super) fn start(listener: net::TcpListener, site: Site) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let listener = {
            let _inside = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let site = Arc::new(site);
        runtime.spawn(accept(listener, Arc::clone(&site)));

        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("bt-inspect".to_owned());
        let thread = thread.spawn(move || {
            runtime.block_on(async { site.close(stopped.await.unwrap_or(End::Dropped)).await });
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            let _ = stop.send(if thread::panicking() {
                End::Panicked
            } else {
                End::Dropped
            });
            // The process may end next, and take the thread with it. After this the port is free.
            let _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, site: Arc<Site>) {
    let mut connections = JoinSet::new();
    loop {
        if connections.len() == MAX_CONNECTIONS {
            connections.join_next().await;
        }
        match listener.accept().await {
            Ok((stream, _)) => {
                connections.spawn(time::timeout(PATIENCE, answer(stream, Arc::clone(&site))));
            }
            // Trying again at once would spin while the process is out of file descriptors.
            Err(_) => time::sleep(Duration::from_millis(100)).await,
        }
    }
}

/// A browser that breaks off is no concern of the program's, so errors go unreported.
async fn answer(stream: TcpStream, site: Arc<Site>) {
    let Ok(local) = stream.local_addr() else {
        return;
    };
    let site = &*site;
    let respond =
        |request| async move { Ok::<_, Infallible>(site.respond(&request, local.ip()).await) };
    let _ = http1::Builder::new()
        .keep_alive(false)
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(TokioIo::new(stream), service_fn(respond))
        .await;
}
