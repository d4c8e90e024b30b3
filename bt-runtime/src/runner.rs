use core::future::poll_fn;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};
use core::time::Duration;

use crate::protocol::request::running_if;
use crate::{Behavior, Due, Host, Status};

/// Runs a tree on any executor, given a function that sleeps.
///
/// The runner ticks once in each period, and also when the tree is due and when anything wakes the
/// executor's task, as a `task` in the tree does.
///
/// ```
/// use bt_runtime::Runner;
/// use bt_runtime::prelude::*;
/// use core::time::Duration;
///
/// # async fn sleep(_: Duration) {}
/// async fn work<C>(tree: &mut impl Behavior<C>, ctx: &mut C) -> Status {
///     Runner::new(Duration::from_millis(20), sleep).run(tree, ctx).await
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Runner<S> {
    period: Duration,
    sleep: S,
    sleeps_until_due: bool,
}

impl<S: FnMut(Duration) -> T, T: Future> Runner<S> {
    /// `sleep` gives a future that is ready after so long, by the clock that the tree reads.
    ///
    /// # Panics
    ///
    /// If `period` is zero.
    #[track_caller]
    pub const fn new(period: Duration, sleep: S) -> Self {
        assert!(!period.is_zero(), "a runner's period must be above zero");
        Self {
            period,
            sleep,
            sleeps_until_due: false,
        }
    }

    /// Leaves out the periods in which the tree is not due. It then sees a change only if that
    /// wakes the executor's task.
    pub const fn sleep_until_due(mut self) -> Self {
        self.sleeps_until_due = true;
        self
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
    {
        // Made outside the future, so that it also halts if the future is never polled.
        let run = HaltOnDrop {
            tree,
            ctx,
            owes_halt: true,
        };
        async move {
            let mut run = run;
            let tick = |waker: &Waker| run.tree.tick_hosted(run.ctx, Host::new().waker(waker));
            let status = self.repeat(tick).await;
            run.owes_halt = false;
            status
        }
    }

    /// Halts the tree until it has stopped, asking once in each period.
    pub async fn stop<B, C>(&mut self, tree: &mut B, ctx: &mut C)
    where
        B: Behavior<C> + ?Sized,
        C: ?Sized,
    {
        let halt = |_: &Waker| {
            tree.halt(ctx);
            (running_if(tree.is_running()), Due::NextTick)
        };
        self.repeat(halt).await;
    }

    /// Makes a step on each poll, and sets the timers that lead to the next poll.
    async fn repeat(&mut self, mut step: impl FnMut(&Waker) -> (Status, Due)) -> Status {
        let (mut beat, mut alarm) = (pin!(None), pin!(None));
        poll_fn(|context| {
            // A period begins before its step, so that the step's own time does not lengthen it.
            if beat.is_none() || rings(beat.as_mut(), context) {
                beat.set(Some((self.sleep)(self.period)));
            }
            let wait = match step(context.waker()) {
                (Status::Running, Due::NextTick) => None,
                (Status::Running, due) => {
                    if self.sleeps_until_due {
                        beat.set(None);
                    }
                    if let Due::After(wait) = due {
                        Some(wait)
                    } else {
                        None
                    }
                }
                (result, _) => return Poll::Ready(result),
            };
            let wait = wait.filter(|&wait| self.sleeps_until_due || wait < self.period);
            alarm.set(wait.map(&mut self.sleep));
            if rings(beat.as_mut(), context) || rings(alarm.as_mut(), context) {
                // Going round at once would keep the executor from its other tasks.
                context.waker().wake_by_ref();
            }
            Poll::Pending
        })
        .await
    }
}

/// Polls a timer that is set, and unsets one that is over.
fn rings(mut timer: Pin<&mut Option<impl Future>>, context: &mut Context<'_>) -> bool {
    let is_over = (timer.as_mut().as_pin_mut()).is_some_and(|it| it.poll(context).is_ready());
    if is_over {
        timer.set(None);
    }
    is_over
}

struct HaltOnDrop<'a, B: Behavior<C> + ?Sized, C: ?Sized> {
    tree: &'a mut B,
    ctx: &'a mut C,
    owes_halt: bool,
}

impl<B: Behavior<C> + ?Sized, C: ?Sized> Drop for HaltOnDrop<'_, B, C> {
    fn drop(&mut self) {
        if self.owes_halt {
            self.tree.halt(self.ctx);
        }
    }
}
