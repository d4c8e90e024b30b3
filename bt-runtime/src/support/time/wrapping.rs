//! Timers on a [`WrappingClock`]. A timer is the count at which its wait ends.
//!
//! Counts are compared by their difference, which wraps as they do. A wait is at most half of the
//! range, so a difference in the other half means that its end is past.

use core::time::Duration;

use bt_common::terms::HALF_RANGE;

use super::now::Now;
use crate::support::observe::watch::Watch;
use crate::support::state::fields::StateBytes;
use crate::support::type_of::TypeOf;
use crate::{Due, WrappingClock};

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// `hz` is a constant, so once these functions are inlined a literal duration is one too.
#[derive(Clone, Copy)]
pub struct Count {
    pub(super) count: u32,
    pub(super) hz: u32,
}

/// Reads the clock, for a tree whose longest literal duration is given.
///
/// The check here is made only once the type of the context is known. Where the tree names that
/// type it makes the same check itself, so that `cargo check` reports it too.
#[inline(always)]
pub fn count<C: WrappingClock + ?Sized, const SECONDS: u64, const NANOS: u32>(clock: &C) -> Count {
    const {
        if let Some(problem) = misfit(Duration::new(SECONDS, NANOS), C::HZ) {
            panic!("{}", problem);
        }
    }
    Count {
        count: clock.count(),
        hz: C::HZ,
    }
}

/// What is wrong with a literal wait, if anything. The caller panics with it while compiling.
pub const fn misfit(literal: Duration, hz: u32) -> Option<&'static str> {
    if hz == 0 {
        Some("`WrappingClock::HZ` must be at least 1")
    } else if uncut_counts(literal, hz) > HALF_RANGE as u64 {
        Some(
            "this duration is more than half the range of the wrapping clock; \
             lower `HZ`, or `repeat` a shorter wait",
        )
    } else {
        None
    }
}

/// A length in counts, rounded up.
#[inline(always)]
pub(super) const fn uncut_counts(length: Duration, hz: u32) -> u64 {
    let fraction = (length.subsec_nanos() as u64 * hz as u64).div_ceil(NANOS_PER_SECOND);
    (length.as_secs().saturating_mul(hz as u64)).saturating_add(fraction)
}

/// A length in counts, rounded up, and cut if it is too long for a wait.
#[inline(always)]
fn counts(length: Duration, hz: u32) -> u32 {
    u32::try_from(uncut_counts(length, hz)).map_or(HALF_RANGE, |counts| counts.min(HALF_RANGE))
}

/// Some counts as a length, rounded up so that a host that sleeps this long finds the clock that far on.
#[inline]
fn duration(counts: u32, hz: u32) -> Duration {
    Duration::from_nanos((u64::from(counts) * NANOS_PER_SECOND).div_ceil(hz.max(1).into()))
}

/// Rounds what an action wants up to whole counts, and leaves alone what has been rounded already.
#[inline]
pub fn in_whole_counts(due: Due, now: impl FnOnce() -> Count) -> Due {
    match due {
        Due::After(left) if !left.is_zero() => {
            let hz = now().hz;
            let below = counts(left.saturating_sub(Duration::from_nanos(1)), hz);
            let is_enough = duration(below, hz) >= left || below == HALF_RANGE;
            Due::After(duration(below + u32::from(!is_enough), hz))
        }
        due => due,
    }
}

/// `Rate::<C>::__HZ` is that of a wrapping clock. A context without one has been reported where it
/// is read, so it gets the trait's constant in place of a second error.
pub struct Rate<C: ?Sized>(TypeOf<C>);

impl<C: WrappingClock + ?Sized> Rate<C> {
    pub const __HZ: u32 = C::HZ;
}

pub trait UnknownRate {
    const __HZ: u32 = 1;
}

impl<C: ?Sized> UnknownRate for Rate<C> {}

impl Count {
    pub(crate) const UNREAD: Self = Self { count: 0, hz: 1 };

    #[inline(always)]
    pub(super) fn is_over_unless_within(
        self,
        longest: u32,
        end: u32,
        watch: &mut impl Watch,
    ) -> bool {
        let left = end.wrapping_sub(self.count);
        let is_over = left.wrapping_sub(1) >= longest;
        if !is_over {
            watch.wants(|| Due::After(duration(left, self.hz)));
        }
        is_over
    }

    /// Tests a `cooldown`. In a tree that is ticked too seldom the old end comes round again, but then
    /// holds the tree up only for as long as the wait itself did.
    #[inline(always)]
    pub fn is_over_within(
        self,
        state: &impl StateBytes,
        byte: usize,
        longest: Duration,
        watch: &mut impl Watch,
    ) -> bool {
        self.is_over_unless_within(counts(longest, self.hz), state.word(byte), watch)
    }

    /// Has a host tick again in good time for a timer that no node is waiting on.
    #[inline(always)]
    pub fn ask_to_be_read(self, watch: &mut impl Watch) {
        watch.wants(|| Due::After(duration(HALF_RANGE / 2, self.hz)));
    }

    /// Keeps a timer from wrapping round, in a tick that may not test it.
    #[inline(always)]
    pub fn keep_up(
        self,
        state: &mut impl StateBytes,
        byte: usize,
        period: Duration,
        watch: &mut impl Watch,
    ) {
        self.catch_up(state, byte, period);
        self.ask_to_be_read(watch);
    }

    /// If the wait is over, moves its end by whole periods to the last one that is not after now.
    #[inline(always)]
    pub(super) fn catch_up(self, state: &mut impl StateBytes, byte: usize, period: Duration) {
        let (period, late) = (
            counts(period, self.hz),
            self.count.wrapping_sub(state.word(byte)),
        );
        // No more than a period is ever left, which tells a beat that is very late from one to come.
        let longest = if period == 0 { HALF_RANGE } else { period };
        if late.wrapping_neg().wrapping_sub(1) >= longest {
            state.set_word(
                byte,
                self.count
                    .wrapping_sub(late.checked_rem(period).unwrap_or(0)),
            );
        }
    }
}

impl Now for Count {
    #[inline(always)]
    fn begin(self, state: &mut impl StateBytes, byte: usize, length: Duration) {
        state.set_word(byte, self.count.wrapping_add(counts(length, self.hz)));
    }

    #[inline(always)]
    fn advance(self, state: &mut impl StateBytes, byte: usize, period: Duration) {
        self.catch_up(state, byte, period);
        state.set_word(byte, state.word(byte).wrapping_add(counts(period, self.hz)));
    }

    #[inline(always)]
    fn freeze(self, state: &mut impl StateBytes, byte: usize) {
        state.set_word(byte, state.word(byte).wrapping_sub(self.count));
    }

    #[inline(always)]
    fn thaw(self, state: &mut impl StateBytes, byte: usize) {
        state.set_word(byte, state.word(byte).wrapping_add(self.count));
    }

    #[inline(always)]
    fn is_over(self, state: &mut impl StateBytes, byte: usize, watch: &mut impl Watch) -> bool {
        self.is_over_unless_within(HALF_RANGE, state.word(byte), watch)
    }
}
