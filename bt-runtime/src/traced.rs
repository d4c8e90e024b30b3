use core::task::Waker;
use core::time::Duration;

use crate::protocol::facts::Listener;
use crate::protocol::trace::format::MAX_QUIET;
use crate::protocol::trace::ring::{RingWriter, TraceRing};
use crate::protocol::trace::{Frame, TracedCall};
use crate::{Behavior, Due, Host, Status, Visit};

/// A tree that writes its events into a [`TraceRing`], and brings none of its source into the program.
///
/// The wrapper is a [`Behavior`] too, and tells no [`Observer`](crate::Observer) anything. On a PC,
/// `bt_inspect::TraceReader` turns the bytes into a replay.
///
/// ```
/// use bt_runtime::prelude::*;
/// use bt_runtime::{TraceRing, Traced};
/// use core::time::Duration;
///
/// static TRACE: TraceRing<64> = TraceRing::new();
///
/// let tree = bt! { for bool { cond(|is_open| *is_open) } };
/// let mut tree = Traced::new(tree, &TRACE, |_: &bool| Duration::ZERO);
/// tree.tick(&mut true);
/// assert!(!TRACE.read(&mut [0; 16]).is_empty());
/// ```
#[derive(Debug)]
pub struct Traced<B, F> {
    tree: B,
    now: F,
    ring: RingWriter,
    frames: u32,
    /// The ticks since the last frame, which had no events.
    quiet: u8,
    is_overflowing: bool,
}

impl<B, F> Traced<B, F> {
    /// `now` reads the time from the context, as [`Clock::now`](crate::Clock::now) does. Each tree
    /// needs a ring of its own.
    pub const fn new<const BYTES: usize>(tree: B, ring: &'static TraceRing<BYTES>, now: F) -> Self {
        Self {
            tree,
            now,
            ring: ring.writer(),
            frames: 0,
            quiet: 0,
            is_overflowing: false,
        }
    }

    /// The tree.
    pub const fn tree(&self) -> &B {
        &self.tree
    }

    fn call<C: ?Sized>(
        &mut self,
        ctx: &mut C,
        is_halt: bool,
        waker: Option<&Waker>,
    ) -> (Status, Due)
    where
        B: Behavior<C>,
        F: FnMut(&C) -> Duration,
    {
        let (number, time) = (self.frames, (self.now)(ctx));
        let empty = Frame::begin(self.ring.rewound(), number, self.quiet, is_halt, time);
        // The frame is counted first, so that a call which panics leaves a gap in the numbers.
        self.frames = number.wrapping_add(1);
        let mut frame = empty;
        let answer = self.tree.__traced(
            ctx,
            TracedCall {
                is_halt,
                waker,
                frame: &mut frame,
            },
        );
        if !frame.has_events {
            if is_halt || self.quiet < MAX_QUIET {
                (self.frames, self.quiet) = (number, self.quiet + u8::from(!is_halt));
                return answer;
            }
            frame = empty;
        }
        let fits = frame.end().publish();
        if !fits && !self.is_overflowing {
            self.ring.mark_overflow();
        }
        (self.quiet, self.is_overflowing) = (0, !fits);
        answer
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, B: Behavior<C>, F: FnMut(&C) -> Duration> Behavior<C> for Traced<B, F> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.call(ctx, false, None).0
    }

    fn halt(&mut self, ctx: &mut C) {
        self.call(ctx, true, None);
    }

    fn reset(&mut self, ctx: &mut C) {
        self.halt(ctx);
        self.tree.reset(ctx);
    }

    fn is_running(&self) -> bool {
        self.tree.is_running()
    }

    fn tick_hosted(&mut self, ctx: &mut C, host: Host<'_>) -> (Status, Due) {
        self.call(ctx, false, host.waker)
    }

    fn after_restart(&mut self, ctx: &mut C, then: Duration, now: Duration) {
        self.tree.after_restart(ctx, then, now);
    }

    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        self.tree.walk(visit);
    }

    fn __keep_up(&mut self, ctx: &mut C, through_pointers: bool) -> Due {
        self.tree.__keep_up(ctx, through_pointers)
    }

    fn __tell<L: Listener>(&self) {
        self.tree.__tell::<L>();
    }
}
