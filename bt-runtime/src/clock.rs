use core::time::Duration;

/// The time, as a tree's context tells it. Only trees with a timed node need it.
///
/// A tree reads the clock during ticks and has no timers of its own, so a test or a simulation
/// can run it at any speed.
#[diagnostic::on_unimplemented(
    message = "this tree measures time, but its context `{Self}` has no clock",
    label = "this node needs to know the time",
    note = "implement `Clock` for `{Self}`; for a context written `impl Trait`, add `+ Clock`",
    note = "for a context that is a `WrappingClock`, mark the item `#[wrapping_clock]`"
)]
pub trait Clock {
    /// The time since any fixed moment.
    ///
    /// The clock should not go back. While it reads less than when a wait began, no time has passed.
    fn now(&self) -> Duration;
}

/// A 32-bit counter that wraps, as a microcontroller has. An item marked `#[wrapping_clock]` reads
/// this in place of [`Clock`], and its timers take 4 bytes each in place of 12.
///
/// A wait is rounded up to whole counts, and is at most half of the counter's range. Tick the tree
/// at least once in every half range.
#[diagnostic::on_unimplemented(
    message = "this tree is marked `#[wrapping_clock]`, but its context `{Self}` has no such clock",
    label = "this node needs to know the time",
    note = "implement `WrappingClock` for `{Self}`; for a context written `impl Trait`, add `+ WrappingClock`"
)]
pub trait WrappingClock {
    /// Counts per second.
    const HZ: u32;

    /// The counter, which goes up and wraps at 2³². Shift a narrower one left, and multiply
    /// [`HZ`](Self::HZ) to match.
    fn count(&self) -> u32;
}
