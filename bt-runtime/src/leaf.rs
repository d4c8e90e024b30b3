use crate::protocol::request::{Caller, Request};
use crate::protocol::results::{ActionResult, EffectResult};
use crate::{Due, Status};

/// A question about the context: the leaf of `cond`, `guard` and the gates.
///
/// Closures and functions from `&C` to `bool` are conditions too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a condition on `{C}`",
    label = "this needs to implement `Condition<{C}>`",
    note = "a condition only reads the context; work belongs in `effect(..)` or `action(..)`"
)]
pub trait Condition<C: ?Sized> {
    /// Whether the condition holds.
    fn check(&mut self, ctx: &C) -> bool;
}

/// Work that is done within one tick: the leaf of `effect` and of the hooks.
///
/// Closures and functions on `&mut C` are effects too. They return `()` or `bool`, or either in a
/// `Result` whose `Err` is failure.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an effect on `{C}`",
    label = "this needs to implement `Effect<{C}>`",
    note = "an effect is done within the tick, and returns `()`, `bool` or a `Result` of those; \
            work that returns a `Status` belongs in `action(..)`"
)]
pub trait Effect<C: ?Sized> {
    /// Does the work, and says whether it succeeded.
    fn run(&mut self, ctx: &mut C) -> bool;
}

/// Work that may take many ticks, and may be interrupted: the leaf of `action`.
///
/// A run begins with [`start`](Self::start) and ends in exactly one way: a result other than
/// [`Status::Running`], or one call of [`halt`](Self::halt).
///
/// Closures and functions on `&mut C` are actions too. They return `()`, `bool` or [`Status`], or
/// one of those in a `Result` whose `Err` is failure, or an `Option<Status>` whose `None` is.
///
/// An action that takes time to stop implements `Action<C, StopsSlowly>` and [`SlowStop`](crate::SlowStop).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an action on `{C}`",
    label = "this needs to implement `Action<{C}, {Stop}>`",
    note = "a condition belongs in `cond(..)`, an effect in `effect(..)` and a tree in `subtree(..)`",
    note = "an action has `, slow_stop` after it if, and only if, it implements `Action<{C}, StopsSlowly>`"
)]
pub trait Action<C: ?Sized, Stop = StopsAtOnce> {
    /// The first tick of a run. The value outlives its runs, so set up here what each one needs.
    #[inline]
    fn start(&mut self, ctx: &mut C) -> Status {
        self.tick(ctx)
    }

    /// Every later tick of a run. It should return quickly rather than wait.
    fn tick(&mut self, ctx: &mut C) -> Status;

    /// Ends a run that was interrupted. It never follows a result.
    #[inline]
    fn halt(&mut self, ctx: &mut C) {
        let _ = ctx;
    }

    /// When a running action next needs a tick, for a host that
    /// [sleeps in between](crate::Behavior::tick_scheduled).
    ///
    /// Anything later than the default is a promise: ticks before then would do nothing, and the
    /// tick that has just ended wrote nothing that another leaf reads.
    #[inline]
    fn next_tick_due(&self, ctx: &C) -> Due {
        let _ = ctx;
        Due::NextTick
    }

    /// Whether the work of a [slow stop](crate::SlowStop) that a `pause_while` has halted has come
    /// to a result all the same. The tree then gives that result when the pause is over, in place of
    /// starting the action again. `Running` means that there is none.
    ///
    /// The tree asks before each `has_stopped`, except the one straight after `halt`.
    #[inline]
    fn result_in_pause(&mut self, ctx: &mut C) -> Status {
        let _ = ctx;
        Status::Running
    }

    /// How a tree calls an action where it matters who called the tree.
    #[doc(hidden)]
    #[expect(clippy::inline_always, reason = "the request is a constant")]
    #[inline(always)]
    fn __answer(&mut self, ctx: &mut C, request: Request, mut caller: Caller<'_>) -> Status {
        match request {
            Request::Start => return self.start(ctx),
            Request::Tick => {
                let status = self.tick(ctx);
                if let Some(wish) = caller.listens_after(status) {
                    wish.wants(self.next_tick_due(ctx));
                }
                return status;
            }
            Request::Halt => self.halt(ctx),
            Request::ResultInPause => return self.result_in_pause(ctx),
            _ => {}
        }
        Status::Success
    }
}

/// The default for the second parameter of [`Action`]: its `halt` is over when it returns.
#[derive(Clone, Copy, Debug)]
pub enum StopsAtOnce {}

/// The second parameter of [`Action`], for one that is a [`SlowStop`](crate::SlowStop).
#[derive(Clone, Copy, Debug)]
pub enum StopsSlowly {}

// Without `do_not_recommend`, a struct that lacks the trait is told that it is not a closure.
#[diagnostic::do_not_recommend]
impl<C: ?Sized, F: FnMut(&C) -> bool> Condition<C> for F {
    #[inline]
    fn check(&mut self, ctx: &C) -> bool {
        self(ctx)
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, R: EffectResult, F: FnMut(&mut C) -> R> Effect<C> for F {
    #[inline]
    fn run(&mut self, ctx: &mut C) -> bool {
        self(ctx).succeeded()
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, R: ActionResult, F: FnMut(&mut C) -> R> Action<C> for F {
    #[inline]
    fn tick(&mut self, ctx: &mut C) -> Status {
        self(ctx).status()
    }
}
