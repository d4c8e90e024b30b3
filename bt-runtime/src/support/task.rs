//! What a `task` keeps between ticks: its future, and the last waker that it was given.
//!
//! Without the feature `std` the types are still here, so that a `task` gets one clear error.

use core::fmt;
use core::future::{Future, IntoFuture};
use core::marker::PhantomData;
use core::task::{Context, Poll, Waker};

use self::boxed::{Boxed, LocalBoxed, Stored};
use super::{Caller, EffectResult, Offer, Request};
use crate::{Due, Status};

/// The state of a `task` that hands on a `T`.
pub type Task<T = ()> = Polled<Boxed<T>>;
/// The same, with the option `local`.
pub type LocalTask<T = ()> = Polled<LocalBoxed<T>>;

pub struct Polled<B> {
    future: Option<B>,
    waker: Option<Waker>,
}

#[diagnostic::on_unimplemented(
    message = "`task` needs the feature `std` of `bt-runtime`",
    label = "this future has to be boxed",
    note = "add `features = [\"std\"]` to the dependency, or keep the work in an `action(..)`"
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
        self.future = Some(Boxed::new(
            async move { read(Offer(future.await, PhantomData)) },
        ));
    }
}

impl<T: 'static> LocalTask<T> {
    pub fn start<F, R>(&mut self, future: F, read: R)
    where
        F: IntoFuture<IntoFuture: 'static> + WithStd,
        R: FnOnce(Offer<T, F::Output>) -> Option<T> + 'static,
    {
        let future = future.into_future();
        self.future = Some(LocalBoxed::new(async move {
            read(Offer(future.await, PhantomData))
        }));
    }
}

impl<B> Polled<B> {
    pub const IDLE: Self = Self {
        future: None,
        waker: None,
    };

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
                self.future = None;
                true
            }
            // A clone, or a tree that was loaded, is in a run and has no future.
            Request::Tick => self.future.is_none(),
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
        given: &mut Option<B::Value>,
    ) -> Status
    where
        B: Stored,
    {
        // Out of its place, a future that panics is dropped, and so is never polled again.
        let is_tick = matches!(request, Request::Start | Request::Tick);
        let Some(mut future) = self.future.take_if(|_| is_tick) else {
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
            return super::succeeded_if(given.is_some());
        }
        self.future = Some(future);
        if let (None, Some(wish)) = (caller.host.waker, caller.listens_after(Status::Running)) {
            wish.wants(Due::NextTick);
        }
        Status::Running
    }
}

/// A future cannot be cloned, and a clone has a host of its own.
impl<B> Clone for Polled<B> {
    fn clone(&self) -> Self {
        Self::IDLE
    }
}

impl<B> fmt::Debug for Polled<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task")
            .field("has_future", &self.future.is_some())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
pub mod boxed {
    use alloc::boxed::Box;
    use core::pin::Pin;
    use std::sync::{Mutex, PoisonError};

    use super::{Context, Future, Poll};

    pub trait Stored {
        type Value;

        fn poll(&mut self, context: &mut Context<'_>) -> Poll<Option<Self::Value>>;
    }

    /// The mutex is never locked. It makes a future that is only `Send` into one that is `Sync`.
    pub struct Boxed<T>(Mutex<Pin<Box<dyn Future<Output = Option<T>> + Send>>>);

    impl<T> Boxed<T> {
        pub fn new(future: impl Future<Output = Option<T>> + Send + 'static) -> Self {
            Self(Mutex::new(Box::pin(future)))
        }
    }

    impl<T> Stored for Boxed<T> {
        type Value = T;

        fn poll(&mut self, context: &mut Context<'_>) -> Poll<Option<T>> {
            let future = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
            future.as_mut().poll(context)
        }
    }

    pub struct LocalBoxed<T>(Pin<Box<dyn Future<Output = Option<T>>>>);

    impl<T> LocalBoxed<T> {
        pub fn new(future: impl Future<Output = Option<T>> + 'static) -> Self {
            Self(Box::pin(future))
        }
    }

    impl<T> Stored for LocalBoxed<T> {
        type Value = T;

        fn poll(&mut self, context: &mut Context<'_>) -> Poll<Option<T>> {
            self.0.as_mut().poll(context)
        }
    }
}

/// Nothing can call `start`, so nothing makes one of these.
#[cfg(not(feature = "std"))]
pub mod boxed {
    use core::marker::PhantomData;

    use super::{Context, Future, Poll};

    pub trait Stored {
        type Value;

        fn poll(&mut self, _: &mut Context<'_>) -> Poll<Option<Self::Value>> {
            Poll::Ready(None)
        }
    }

    pub struct Boxed<T, const LOCAL: bool = false>(PhantomData<fn() -> T>);
    pub type LocalBoxed<T> = Boxed<T, true>;

    impl<T, const LOCAL: bool> Boxed<T, LOCAL> {
        pub fn new(_: impl Future<Output = Option<T>>) -> Self {
            Self(PhantomData)
        }
    }

    impl<T, const LOCAL: bool> Stored for Boxed<T, LOCAL> {
        type Value = T;
    }
}
