use std::future::pending;
use std::time::Duration;

use bt_runtime::{Behavior, Event, Observer, Status};

use crate::session::Session;
use crate::{AfterTick, Handle, NoHook};

/// Ticks a tree in each period, and also when it is due, when one of its tasks wakes it, and when a
/// [`Handle`] says so.
///
/// The driver borrows the tree and the context. Its futures are `Send` when those two, the
/// observer and the hook are.
#[derive(Debug)]
pub struct Driver<O = Unobserved, H = NoHook> {
    pub(crate) period: Duration,
    pub(crate) sleeps_until_due: bool,
    pub(crate) handle: Handle,
    pub(crate) observer: Option<O>,
    pub(crate) hook: H,
}

/// How [`Driver::run_until`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "something may still be stopping"]
pub enum Outcome {
    /// The tree gave this result, which is never [`Status::Running`].
    Finished(Status),
    /// The signal came, and the tree was halted and has stopped.
    Stopped,
    /// The signal came, and something was still stopping at the deadline. The hooks above it have
    /// not run: call [`Driver::stop`] to go on.
    StillStopping,
}

/// The observer's type in a [`Driver`] that has none.
#[derive(Debug)]
pub enum Unobserved {}

impl Observer for Unobserved {
    fn observe(&mut self, _: Event<'_>) {
        match *self {}
    }
}

impl Driver {
    /// A driver that ticks on each beat of `period`.
    ///
    /// Beats are counted from the start of each call. They do not drift, and those that a slow
    /// tick has missed are not made up for.
    ///
    /// # Panics
    ///
    /// If `period` is zero.
    #[must_use]
    #[track_caller]
    pub fn new(period: Duration) -> Self {
        assert!(!period.is_zero(), "a driver's period must be above zero");
        Self {
            period,
            sleeps_until_due: false,
            handle: Handle::new(),
            observer: None,
            hook: NoHook,
        }
    }
}

impl<H> Driver<Unobserved, H> {
    /// Tells `observer` of every tick and halt. Pass a `&mut` to keep the observer.
    #[must_use]
    pub fn observer<O: Observer>(self, observer: O) -> Driver<O, H> {
        Driver {
            period: self.period,
            sleeps_until_due: self.sleeps_until_due,
            handle: self.handle,
            observer: Some(observer),
            hook: self.hook,
        }
    }
}

impl<O> Driver<O, NoHook> {
    /// Calls `hook` with the tree and the context after each tick, the last one included. This is
    /// where a host saves. A halt is not a tick.
    #[must_use]
    pub fn after_tick<B, C, H>(self, hook: H) -> Driver<O, H>
    where
        B: ?Sized,
        C: ?Sized,
        H: FnMut(&B, &mut C),
    {
        Driver {
            period: self.period,
            sleeps_until_due: self.sleeps_until_due,
            handle: self.handle,
            observer: self.observer,
            hook,
        }
    }
}

impl<O: Observer, H> Driver<O, H> {
    /// Leaves out the beats on which the tree is not due.
    ///
    /// The tree then sees a change only if [`Handle::notify`] follows it.
    #[must_use]
    pub fn sleep_until_due(mut self) -> Self {
        self.sleeps_until_due = true;
        self
    }

    /// A handle that wakes this driver, in this run and every later one.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Ticks the tree until it has a result.
    ///
    /// If the future is dropped, or a tick panics, the tree is halted once. That does not wait
    /// for a slow stop, so follow it with [`stop`](Self::stop).
    pub fn run<'a, B, C>(
        &'a mut self,
        tree: &'a mut B,
        ctx: &'a mut C,
    ) -> impl Future<Output = Status>
    where
        B: Behavior<C> + ?Sized,
        C: ?Sized,
        H: AfterTick<B, C>,
    {
        // Made outside the future, so that it also halts if the future is never polled.
        let mut session = Session::new(self, tree, ctx);
        async move {
            let Some(status) = session.tick_until(pending::<()>()).await else {
                unreachable!("`pending` never completes");
            };
            status
        }
    }

    /// As [`run`](Self::run), but when `shutdown` completes, [`stop`](Self::stop)s the tree and
    /// waits at most `deadline` for that. No tick follows the signal.
    pub fn run_until<'a, B, C>(
        &'a mut self,
        tree: &'a mut B,
        ctx: &'a mut C,
        shutdown: impl Future,
        deadline: Duration,
    ) -> impl Future<Output = Outcome>
    where
        B: Behavior<C> + ?Sized,
        C: ?Sized,
        H: AfterTick<B, C>,
    {
        let mut session = Session::new(self, tree, ctx);
        async move {
            if let Some(status) = session.tick_until(shutdown).await {
                Outcome::Finished(status)
            } else if session.stop(deadline).await {
                Outcome::Stopped
            } else {
                Outcome::StillStopping
            }
        }
    }

    /// Halts the tree, and says whether it has stopped within `deadline`.
    ///
    /// What is stopping is asked on each beat, on each wake-up, and a last time at the deadline.
    /// `Duration::MAX` waits for ever.
    pub fn stop<'a, B, C>(
        &'a mut self,
        tree: &'a mut B,
        ctx: &'a mut C,
        deadline: Duration,
    ) -> impl Future<Output = bool>
    where
        B: Behavior<C> + ?Sized,
        C: ?Sized,
    {
        let mut session = Session::new(self, tree, ctx);
        async move { session.stop(deadline).await }
    }
}
