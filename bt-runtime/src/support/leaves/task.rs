//! What a `task` keeps between ticks: its future, and the last waker that it was given.
//!
//! Without the feature `std` the types are still here, so that a `task` gets one clear error.

use core::fmt;
use core::future::{Future, IntoFuture};
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use self::boxed::{Boxed, LocalBoxed};
use super::values::Offer;
use crate::protocol::request::{Caller, Request, succeeded_if};
use crate::protocol::results::EffectResult;
use crate::{Due, Status};

/// The state of a `task` that hands on a `T`.
pub type Task<T = ()> = Polled<Boxed<T>>;
/// The state of a `task` with the option `local`.
pub type LocalTask<T = ()> = Polled<LocalBoxed<T>>;

pub struct Polled<S> {
    pub(super) slot: S,
    waker: Option<Waker>,
}

/// The user's future, with its output read: `None` is failure.
pub type TaskFuture<T> = dyn Future<Output = Option<T>>;

/// Holds the future of one task, while that runs.
pub trait FutureSlot {
    type Value;

    fn future(&mut self) -> Option<Pin<&mut TaskFuture<Self::Value>>>;

    fn is_empty(&self) -> bool;

    fn clear(&mut self);
}

/// Empties a slot as it is dropped, so that a future which has panicked is never polled again.
struct ClearOnDrop<'a, S: FutureSlot>(&'a mut S);

impl<S: FutureSlot> Drop for ClearOnDrop<'_, S> {
    fn drop(&mut self) {
        self.0.clear();
    }
}

#[diagnostic::on_unimplemented(
    message = "this `task` has nowhere to keep its future",
    label = "this needs a box, or `storage = ..`",
    note = "to box it, add the feature `std` to the dependency on `bt-runtime`",
    note = "without a heap, add the feature `task-storage` and write `task(.., storage = ..)` with a `TaskStorage`"
)]
pub trait WithStd {}

#[cfg(feature = "std")]
impl<F> WithStd for F {}

#[diagnostic::on_unimplemented(
    message = "the future of a `task` cannot give `{Self}`",
    label = "this future gives `{Self}`",
    note = "give `()`, `bool` or a `Result` of those; to hand anything else on, write `let name: Type = task(..)`"
)]
pub trait TaskOutput {
    fn went_well(self) -> bool;
}

#[diagnostic::do_not_recommend]
impl<R: EffectResult> TaskOutput for R {
    fn went_well(self) -> bool {
        self.succeeded()
    }
}

/// Reads the output of a future that hands nothing on.
pub fn finished(Offer(result, _): Offer<(), impl TaskOutput>) -> Option<()> {
    result.went_well().then_some(())
}

impl<T: 'static> Task<T> {
    /// `read` gives `None` for an output that means failure.
    pub fn start<F, R>(&mut self, future: F, read: R)
    where
        // rustc quotes the line of a bound that is not met, so its comment is the user's help.
        F: IntoFuture<IntoFuture: Send>, // If the future cannot be `Send`, write `task(.., local)`.
        F: IntoFuture<IntoFuture: 'static> + WithStd,
        R: FnOnce(Offer<T, F::Output>) -> Option<T> + Send + 'static,
    {
        let future = future.into_future();
        self.slot = Boxed::new(async move { read(Offer(future.await, PhantomData)) });
    }
}

impl<T: 'static> LocalTask<T> {
    pub fn start<F, R>(&mut self, future: F, read: R)
    where
        F: IntoFuture<IntoFuture: 'static> + WithStd,
        R: FnOnce(Offer<T, F::Output>) -> Option<T> + 'static,
    {
        let future = future.into_future();
        self.slot = LocalBoxed::new(async move { read(Offer(future.await, PhantomData)) });
    }
}

impl<T> Task<T> {
    pub const IDLE: Self = Self::with_slot(Boxed::EMPTY);
}

impl<T> LocalTask<T> {
    pub const IDLE: Self = Self::with_slot(LocalBoxed::EMPTY);
}

impl<S> Polled<S> {
    pub(super) const fn with_slot(slot: S) -> Self {
        Self { slot, waker: None }
    }
}

impl<S: FutureSlot> Polled<S> {
    /// Does what comes before the user's closures, and says whether one of those is to be called.
    #[inline]
    pub fn prepare(&mut self, request: Request, caller: &Caller<'_>) -> bool {
        match (&mut self.waker, caller.host.waker) {
            (Some(kept), Some(given)) => kept.clone_from(given),
            (kept, Some(given)) => *kept = Some(given.clone()),
            (_, None) => {}
        }
        match request {
            Request::Start | Request::Halt => {
                self.slot.clear();
                true
            }
            // A clone, or a tree that was loaded, is in a run and has no future.
            Request::Tick => self.slot.is_empty(),
            Request::HasStopped => true,
            _ => false,
        }
    }

    /// Polls the future if the request is a tick. What it hands on is left in `given`.
    #[inline]
    pub fn answer(
        &mut self,
        request: Request,
        mut caller: Caller<'_>,
        given: &mut Option<S::Value>,
    ) -> Status {
        if !matches!(request, Request::Start | Request::Tick) {
            return Status::Success;
        }
        let slot = ClearOnDrop(&mut self.slot);
        let Some(future) = slot.0.future() else {
            return Status::Success;
        };
        let waker = self.waker.as_ref().unwrap_or(Waker::noop());
        // tokio lets one of its tasks do only so much before it yields, and a whole tree is one
        // task to it. Dropping this guard gives back what the future has spent, so that a busy
        // future does not starve those that are polled after it.
        #[cfg(feature = "tokio")]
        let _budget = tokio::task::coop::poll_proceed(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(output) = future.poll(&mut Context::from_waker(waker)) {
            *given = output;
            return succeeded_if(given.is_some());
        }
        core::mem::forget(slot);
        if let (None, Some(wish)) = (caller.host.waker, caller.listens_after(Status::Running)) {
            wish.wants(Due::NextTick);
        }
        Status::Running
    }
}

/// A future cannot be cloned, and a clone has a host of its own.
impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self::IDLE
    }
}

impl<T> Clone for LocalTask<T> {
    fn clone(&self) -> Self {
        Self::IDLE
    }
}

impl<S: FutureSlot> fmt::Debug for Polled<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task")
            .field("has_future", &!self.slot.is_empty())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
pub mod boxed {
    use alloc::boxed::Box;
    use std::sync::{Mutex, PoisonError};

    use super::{Future, FutureSlot, Pin, TaskFuture};

    type SendFuture<T> = dyn Future<Output = Option<T>> + Send;

    /// The mutex is never locked. It makes a future that is only `Send` into one that is `Sync`.
    pub struct Boxed<T>(Option<Mutex<Pin<Box<SendFuture<T>>>>>);

    impl<T> Boxed<T> {
        pub const EMPTY: Self = Self(None);

        pub fn new(future: impl Future<Output = Option<T>> + Send + 'static) -> Self {
            Self(Some(Mutex::new(Box::pin(future))))
        }
    }

    impl<T> FutureSlot for Boxed<T> {
        type Value = T;

        fn future(&mut self) -> Option<Pin<&mut TaskFuture<T>>> {
            let future = self.0.as_mut()?.get_mut();
            Some(future.unwrap_or_else(PoisonError::into_inner).as_mut())
        }

        fn is_empty(&self) -> bool {
            self.0.is_none()
        }

        fn clear(&mut self) {
            self.0 = None;
        }
    }

    pub struct LocalBoxed<T>(Option<Pin<Box<TaskFuture<T>>>>);

    impl<T> LocalBoxed<T> {
        pub const EMPTY: Self = Self(None);

        pub fn new(future: impl Future<Output = Option<T>> + 'static) -> Self {
            Self(Some(Box::pin(future)))
        }
    }

    impl<T> FutureSlot for LocalBoxed<T> {
        type Value = T;

        fn future(&mut self) -> Option<Pin<&mut TaskFuture<T>>> {
            self.0.as_mut().map(Pin::as_mut)
        }

        fn is_empty(&self) -> bool {
            self.0.is_none()
        }

        fn clear(&mut self) {
            self.0 = None;
        }
    }
}

/// Nothing can call `start`, so these are always empty.
#[cfg(not(feature = "std"))]
pub mod boxed {
    use super::{Future, FutureSlot, PhantomData, Pin, TaskFuture};

    pub struct Boxed<T, const LOCAL: bool = false>(PhantomData<fn() -> T>);
    pub type LocalBoxed<T> = Boxed<T, true>;

    impl<T, const LOCAL: bool> Boxed<T, LOCAL> {
        pub const EMPTY: Self = Self(PhantomData);

        pub fn new(_: impl Future<Output = Option<T>>) -> Self {
            Self::EMPTY
        }
    }

    impl<T, const LOCAL: bool> FutureSlot for Boxed<T, LOCAL> {
        type Value = T;

        fn future(&mut self) -> Option<Pin<&mut TaskFuture<T>>> {
            None
        }

        fn is_empty(&self) -> bool {
            true
        }

        fn clear(&mut self) {}
    }
}
