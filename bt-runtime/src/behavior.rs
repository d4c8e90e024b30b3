use core::time::Duration;

use crate::protocol::facts::{Hidden, Listener};
use crate::protocol::request::Upkeep;
#[cfg(feature = "trace")]
use crate::protocol::trace::TracedCall;
use crate::{Due, Host, Observer, Status, Visit};

/// A tree that runs on the context `C`. Everything that [`bt!`](crate::bt) makes implements it.
///
/// Implement the four required methods to use a state machine of your own as a `subtree`. Its
/// caller waits for it, and halts it again, for as long as it is running after a `halt`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree that runs on `{C}`",
    label = "this needs to implement `Behavior<{C}>`",
    note = "to give a subtree a part of the context, add `on = |ctx| &mut ctx.part`; \
            a `Box` needs the feature `alloc`"
)]
pub trait Behavior<C: ?Sized> {
    /// Makes one pass: starts a run if the tree is idle, and continues it otherwise.
    fn tick(&mut self, ctx: &mut C) -> Status;

    /// Halts each running action once, and leaves the tree idle. An idle tree does nothing.
    ///
    /// Call it before dropping a running tree, which has no context to halt with, and after
    /// catching a panic from a tick.
    ///
    /// While an action with a [slow stop](crate::SlowStop) is stopping, the tree
    /// [`is_running`](Self::is_running) still. Call `halt` again until it is not.
    fn halt(&mut self, ctx: &mut C);

    /// Halts, then forgets what nodes remember between runs, in every subtree and control too.
    /// Values and variables keep their contents.
    fn reset(&mut self, ctx: &mut C);

    /// Whether a run has started and not ended.
    fn is_running(&self) -> bool;

    /// [`tick`](Self::tick), telling `observer` of each run that starts or ends.
    ///
    /// The default reports nothing.
    fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        let _ = observer;
        self.tick(ctx)
    }

    /// [`halt`](Self::halt), telling `observer` of each run that ends.
    ///
    /// The default reports nothing.
    fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        let _ = observer;
        self.halt(ctx);
    }

    /// [`tick`](Self::tick), which also says when the next one is due, and lends the tree what the
    /// host has. A wrapper should forward this.
    ///
    /// The default is `tick_with` or `tick`, and wants the next tick.
    fn tick_hosted(&mut self, ctx: &mut C, host: Host<'_>) -> (Status, Due) {
        let status = match host.observer {
            Some(observer) => self.tick_with(ctx, observer),
            None => self.tick(ctx),
        };
        (status, Due::NextTick)
    }

    /// [`tick_hosted`](Self::tick_hosted), for a host with no waker and no observer.
    fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, Due) {
        self.tick_hosted(ctx, Host::new())
    }

    /// Readies a tree that was loaded from a save, in a process that has begun anew. `then` is what
    /// the clock read at the save, and `now` is what it reads now.
    ///
    /// Every timer moves by the difference, in subtrees too, and each running action is started
    /// again when a tick reaches it. The default does nothing.
    fn after_restart(&mut self, ctx: &mut C, then: Duration, now: Duration) {
        let _ = (ctx, then, now);
    }

    /// Calls `visit` for every node in source order, with a subtree's nodes straight after its
    /// `subtree` node.
    ///
    /// The default has no nodes to show.
    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        let _ = visit;
    }

    /// Whether `reset` and `after_restart` have to be called, or `__upkeep` can do their work.
    #[doc(hidden)]
    fn __needs_context(&mut self) -> bool {
        true
    }

    /// False only for a tree that is always idle once its `halt` has returned.
    #[doc(hidden)]
    #[inline]
    fn __may_stop_slowly(&mut self) -> bool {
        true
    }

    /// Reads the wrapping clocks of a tree that may get no tick, and says when to do so again.
    #[doc(hidden)]
    #[inline]
    fn __keep_up(&mut self, ctx: &mut C, through_pointers: bool) -> Due {
        let _ = (ctx, through_pointers);
        Due::OnChange
    }

    /// Tells what the checks of a caller need to know. It is compiled, and never run.
    #[doc(hidden)]
    fn __tell<L: Listener>(&self)
    where
        Self: Sized,
    {
    }

    /// `is_running`, but false for a tree that can be saved and is only stopping.
    #[doc(hidden)]
    fn __has_a_place(&self) -> bool {
        self.is_running()
    }

    /// A tick or a halt of a `Traced` tree. Only `bt!` has anything to write into the trace.
    #[cfg(feature = "trace")]
    #[doc(hidden)]
    fn __traced(&mut self, ctx: &mut C, call: TracedCall<'_>) -> (Status, Due) {
        if call.is_halt {
            self.halt(ctx);
            return (Status::Success, Due::OnChange);
        }
        let (waker, observer) = (call.waker, None);
        self.tick_hosted(ctx, Host { waker, observer })
    }

    /// Only `bt!` can do without the context, and so only it passes `None`.
    #[doc(hidden)]
    fn __upkeep(&mut self, ctx: Option<&mut C>, upkeep: Upkeep) {
        match (ctx, upkeep) {
            (Some(ctx), Upkeep::Forget) => self.reset(ctx),
            (Some(ctx), Upkeep::Restart { then, now }) => self.after_restart(ctx, then, now),
            (None, _) | (_, Upkeep::VisitTimers(_)) => {}
        }
    }
}

macro_rules! forward_behavior {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<C: ?Sized, B: Behavior<C> + ?Sized> Behavior<C> for $pointer {
            #[inline]
            fn tick(&mut self, ctx: &mut C) -> Status {
                B::tick(self, ctx)
            }

            #[inline]
            fn halt(&mut self, ctx: &mut C) {
                B::halt(self, ctx);
            }

            #[inline]
            fn reset(&mut self, ctx: &mut C) {
                B::reset(self, ctx);
            }

            #[inline]
            fn is_running(&self) -> bool {
                B::is_running(self)
            }

            fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
                B::tick_with(self, ctx, observer)
            }

            fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
                B::halt_with(self, ctx, observer);
            }

            fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
                B::walk(self, visit);
            }

            #[cfg_attr(optimized, inline(always))]
            fn tick_hosted(&mut self, ctx: &mut C, host: Host<'_>) -> (Status, Due) {
                B::tick_hosted(self, ctx, host)
            }

            fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, Due) {
                B::tick_scheduled(self, ctx)
            }

            fn after_restart(&mut self, ctx: &mut C, then: Duration, now: Duration) {
                B::after_restart(self, ctx, then, now);
            }

            #[cfg(feature = "trace")]
            fn __traced(&mut self, ctx: &mut C, call: TracedCall<'_>) -> (Status, Due) {
                B::__traced(self, ctx, call)
            }

            fn __needs_context(&mut self) -> bool {
                B::__needs_context(self)
            }

            #[inline]
            fn __keep_up(&mut self, ctx: &mut C, through_pointers: bool) -> Due {
                if through_pointers {
                    B::__keep_up(self, ctx, true)
                } else {
                    Due::OnChange
                }
            }

            fn __tell<L: Listener>(&self) {
                L::hear::<Hidden>();
            }

            fn __has_a_place(&self) -> bool {
                B::__has_a_place(self)
            }

            fn __upkeep(&mut self, ctx: Option<&mut C>, upkeep: Upkeep) {
                B::__upkeep(self, ctx, upkeep);
            }
        }
    };
}

forward_behavior!(&mut B);
#[cfg(feature = "alloc")]
forward_behavior!(alloc::boxed::Box<B>);
