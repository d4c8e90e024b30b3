//! One call of a driver: the loop that ticks, the loop that halts, and the halt on the way out.

use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Waker;
use std::time::Duration;

use bt_runtime::{Behavior, Due, Host, Observer, Status};
use tokio::task::yield_now;
use tokio::time::{Instant, sleep_until};

use crate::{AfterTick, Driver};

/// A tree in a driver's care. Dropped before one of its loops has seen the tree out, it halts it.
pub(crate) struct Session<'a, B: Behavior<C> + ?Sized, C: ?Sized, O: Observer, H> {
    driver: &'a mut Driver<O, H>,
    tree: &'a mut B,
    ctx: &'a mut C,
    owes_halt: bool,
}

impl<'a, B: Behavior<C> + ?Sized, C: ?Sized, O: Observer, H> Session<'a, B, C, O, H> {
    pub(crate) fn new(driver: &'a mut Driver<O, H>, tree: &'a mut B, ctx: &'a mut C) -> Self {
        Self {
            driver,
            tree,
            ctx,
            owes_halt: true,
        }
    }

    /// The tree's result, or `None` if `shutdown` completes first.
    pub(crate) async fn tick_until(&mut self, shutdown: impl Future) -> Option<Status>
    where
        H: AfterTick<B, C>,
    {
        tokio::select! {
            biased;
            _ = shutdown => None,
            status = self.tick_to_result() => Some(status),
        }
    }

    async fn tick_to_result(&mut self) -> Status
    where
        H: AfterTick<B, C>,
    {
        let beats = Beats::from_now(self.driver.period);
        let waker = Waker::from(self.driver.handle());
        loop {
            let began = Instant::now();
            let (status, due) = self.tick(&waker);
            let due_at = match due {
                // The tree read its clock during the tick. Counting from before that would wake
                // it a little early, for nothing.
                Due::After(wait) => Instant::now().checked_add(wait),
                Due::NextTick | Due::OnChange => None,
            };
            self.owes_halt = status == Status::Running;
            self.driver.hook.after_tick(self.tree, self.ctx);
            if status != Status::Running {
                return status;
            }
            let wants_beat = due == Due::NextTick || !self.driver.sleeps_until_due;
            let beat = beats.first_after(began).filter(|_| wants_beat);
            self.rest(beat.into_iter().chain(due_at).min()).await;
        }
    }

    /// Halts until the tree is idle, and says whether that was within `deadline`.
    pub(crate) async fn stop(&mut self, deadline: Duration) -> bool {
        let beats = Beats::from_now(self.driver.period);
        let deadline = beats.origin.checked_add(deadline);
        loop {
            let began = Instant::now();
            self.halt();
            let stopped = !self.tree.is_running();
            if stopped || deadline.is_some_and(|deadline| began >= deadline) {
                self.owes_halt = false;
                return stopped;
            }
            let alarm = beats.first_after(began).into_iter().chain(deadline).min();
            self.rest(alarm).await;
        }
    }

    fn tick(&mut self, waker: &Waker) -> (Status, Due) {
        self.driver.handle.clear();
        let host = Host::new().waker(waker);
        match &mut self.driver.observer {
            Some(observer) => self.tree.tick_hosted(self.ctx, host.observer(observer)),
            None => self.tree.tick_hosted(self.ctx, host),
        }
    }

    fn halt(&mut self) {
        self.driver.handle.clear();
        match &mut self.driver.observer {
            Some(observer) => self.tree.halt_with(self.ctx, observer),
            None => self.tree.halt(self.ctx),
        }
    }

    /// Waits for the alarm, if there is one, or for a wake-up.
    async fn rest(&mut self, alarm: Option<Instant>) {
        // A tree that is always due would never wait below, and would keep the thread to itself.
        yield_now().await;
        let alarm = async {
            match alarm {
                Some(alarm) => sleep_until(alarm).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            () = self.driver.handle.notified() => {}
            () = alarm => {}
        }
    }
}

impl<B: Behavior<C> + ?Sized, C: ?Sized, O: Observer, H> Drop for Session<'_, B, C, O, H> {
    fn drop(&mut self) {
        if !self.owes_halt {
            return;
        }
        if std::thread::panicking() {
            // A second panic that left `drop` would abort the process. The first one goes on.
            let _ = catch_unwind(AssertUnwindSafe(|| self.halt()));
        } else {
            self.halt();
        }
    }
}

/// The moments that are a whole number of periods after an origin.
struct Beats {
    origin: Instant,
    period: Duration,
}

impl Beats {
    fn from_now(period: Duration) -> Self {
        Self {
            origin: Instant::now(),
            period,
        }
    }

    /// `None` if that beat is too far off for an `Instant`.
    fn first_after(&self, moment: Instant) -> Option<Instant> {
        let into_beat = (moment - self.origin).as_nanos() % self.period.as_nanos();
        let last_beat = moment - Duration::from_nanos(into_beat.try_into().ok()?);
        last_beat.checked_add(self.period)
    }
}
