use std::time::Duration;

use bt_runtime::Clock;

/// The timer of the hand-written machines.
///
/// A `Duration` would take 16 bytes to a tree's 12, and lose time in a crowd for that alone.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(crate) struct Deadline {
    seconds: u64,
    nanos: u32,
}

impl Deadline {
    #[inline]
    pub(crate) fn after(length: Duration, clock: &impl Clock) -> Self {
        let end = clock.now().saturating_add(length);
        Self {
            seconds: end.as_secs(),
            nanos: end.subsec_nanos(),
        }
    }

    #[inline]
    pub(crate) fn has_passed(&self, clock: &impl Clock) -> bool {
        let now = clock.now();
        join(now.as_secs(), now.subsec_nanos()) >= join(self.seconds, self.nanos)
    }

    /// The time until it passes, unless it has.
    #[inline]
    pub(crate) fn left(&self, clock: &impl Clock) -> Option<Duration> {
        if self.has_passed(clock) {
            return None;
        }
        let now = clock.now();
        let (nanos, borrows) = self.nanos.overflowing_sub(now.subsec_nanos());
        let nanos = nanos.wrapping_add(if borrows { 1_000_000_000 } else { 0 });
        // SAFETY: both numbers of nanoseconds came from a `Duration`.
        unsafe { std::hint::assert_unchecked(nanos < 1_000_000_000) };
        let seconds = self.seconds - now.as_secs() - u64::from(borrows);
        Some(Duration::new(seconds, nanos))
    }
}

/// Comparing one wide number takes half the instructions of comparing a pair.
#[inline]
fn join(seconds: u64, nanos: u32) -> u128 {
    u128::from(seconds) << 64 | u128::from(nanos)
}
