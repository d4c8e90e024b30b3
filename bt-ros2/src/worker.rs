//! The thread that talks to the network, so that a tick never has to wait for it.
//!
//! Each client is in two halves that share some state behind a mutex. The half in the context
//! changes that state and rings the worker. The other half, an [`Endpoint`], belongs to the worker,
//! which serves it whenever a message arrives, a deadline passes or it is rung. Nothing that can
//! block is done under such a mutex.

use std::any::type_name;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::Waker;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::interface::TypeName;
use crate::timeouts::Moment;
use crate::transport::Transport;
use crate::wire::Shape;
use crate::{Error, Message};

/// How long a drop waits for cancels to be answered.
const FAREWELL: Duration = Duration::from_secs(1);

/// The worker's half of a client.
pub(crate) trait Endpoint: Send {
    /// Reads what has arrived and sends all that is owed. Says whether anything that a leaf can see
    /// has changed. It is called again on a ring, or at the moment's alarm.
    fn serve(&mut self, moment: &mut Moment) -> bool;

    /// Whether the other half still exists, or has left something to finish.
    fn is_needed(&self) -> bool;
}

/// The clients' handle on the worker, which ends when this is dropped.
pub(crate) struct Worker {
    shared: Arc<Shared>,
    /// On the stand-in network the worker is a task, which must never be waited for.
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    transport: Arc<dyn Transport>,
    newcomers: Mutex<Vec<Box<dyn Endpoint>>>,
    host: Mutex<Option<Waker>>,
    dropped_at: OnceLock<Instant>,
}

/// The worker's own state.
pub(crate) struct Rounds {
    shared: Arc<Shared>,
    endpoints: Vec<Box<dyn Endpoint>>,
    /// How long the rounds go on after the drop, for cancels that nobody could wait for.
    lingers: Duration,
}

impl Rounds {
    /// Serves each endpoint. Gives the time of the next round, if there is one without a ring.
    pub(crate) fn serve(&mut self) -> ControlFlow<(), Option<Instant>> {
        // Read before serving, so that a cancel that was asked for before the drop is sent.
        let dropped_at = self.shared.dropped_at.get().copied();
        self.endpoints.append(&mut lock(&self.shared.newcomers));
        let mut moment = Moment::at(self.shared.transport.now());
        let mut changed = false;
        self.endpoints.retain_mut(|endpoint| {
            changed |= endpoint.serve(&mut moment);
            endpoint.is_needed()
        });
        if changed {
            self.shared.wake_host();
        }
        match dropped_at {
            Some(at) if self.endpoints.is_empty() || moment.is_past(at, self.lingers) => Break(()),
            _ => Continue(moment.alarm),
        }
    }
}

impl Shared {
    fn wake_host(&self) {
        let host = lock(&self.host).clone();
        if let Some(host) = host {
            host.wake();
        }
    }
}

impl Worker {
    /// A worker whose rounds are the caller's to run.
    pub(crate) fn new(transport: Arc<dyn Transport>) -> (Self, Rounds) {
        let shared = Arc::new(Shared {
            transport,
            newcomers: Mutex::default(),
            host: Mutex::default(),
            dropped_at: OnceLock::new(),
        });
        let rounds = Rounds {
            shared: Arc::clone(&shared),
            endpoints: Vec::new(),
            lingers: FAREWELL,
        };
        (
            Self {
                shared,
                thread: None,
            },
            rounds,
        )
    }

    /// A worker with a thread, which calls `sleep` with the time of its next round.
    pub(crate) fn on_thread(
        transport: Arc<dyn Transport>,
        sleep: impl Fn(Option<Instant>) + Send + 'static,
    ) -> Result<Self, Error> {
        let (mut worker, mut rounds) = Self::new(transport);
        rounds.lingers = Duration::ZERO;
        let thread = thread::Builder::new()
            .name("bt-ros2".into())
            .spawn(move || {
                while let Continue(alarm) = rounds.serve() {
                    sleep(alarm);
                }
            });
        worker.thread = Some(thread.map_err(|error| Error::Middleware(error.to_string()))?);
        Ok(worker)
    }

    pub(crate) fn transport(&self) -> &Arc<dyn Transport> {
        &self.shared.transport
    }

    pub(crate) fn now(&self) -> Instant {
        self.transport().now()
    }

    /// The shape of `M`, if that fits the network's definition of `ty`.
    pub(crate) fn check<M: Message>(&self, ty: &TypeName) -> Result<Shape, Error> {
        let mismatch = |problem| Error::TypeMismatch {
            declared: type_name::<M>(),
            name: ty.to_string(),
            problem,
        };
        let shape = Shape::of::<M>().map_err(|error| mismatch(error.to_string()))?;
        match shape.difference_from(&self.transport().definition(ty, &shape)?) {
            Some(problem) => Err(mismatch(problem)),
            None => Ok(shape),
        }
    }

    pub(crate) fn adopt(&self, endpoint: impl Endpoint + 'static) {
        lock(&self.shared.newcomers).push(Box::new(endpoint));
        self.ring();
    }

    /// Has the worker serve its endpoints soon.
    pub(crate) fn ring(&self) {
        self.transport().ring();
    }

    pub(crate) fn set_host(&self, waker: Waker) {
        *lock(&self.shared.host) = Some(waker);
    }

    pub(crate) fn wakes_host(&self) -> bool {
        lock(&self.shared.host).is_some()
    }

    pub(crate) fn wake_host(&self) {
        self.shared.wake_host();
    }

    /// Rings, and gives the worker a moment to make `is_done` true before the process may exit.
    pub(crate) fn wait_briefly(&self, is_done: impl Fn() -> bool) {
        self.ring();
        let began = Instant::now();
        while self.can_be_waited_for() && !is_done() && began.elapsed() < FAREWELL {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Waking a task can drop it, and the last client with it, on the worker's own thread.
    fn can_be_waited_for(&self) -> bool {
        let is_another = |thread: &JoinHandle<()>| thread.thread().id() != thread::current().id();
        self.thread.as_ref().is_some_and(is_another)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.shared.dropped_at.get_or_init(|| self.now());
        self.ring();
        if self.can_be_waited_for() {
            // A panic of the thread has been printed already.
            let _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

/// Locks even after a panic elsewhere, since a tree is halted after one and must still cancel.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The value, or `None` after logging why there is none.
pub(crate) fn logged<T>(name: &str, result: Result<T, impl Into<Error>>) -> Option<T> {
    result
        .map_err(|error| log::error!("{name}: {}", error.into()))
        .ok()
}
