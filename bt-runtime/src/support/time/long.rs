//! Timers on a wrapping clock whose length is computed, and so may be more than half of its range.
//!
//! Such a wait is a first stretch of at most half the range, and then some *laps* of exactly half.
//! The timer's first word is the count at which the current stretch ends. The second is `HALF_RANGE`
//! plus the laps that are still to come, or with none the most that can be left of the wait.

use core::time::Duration;

use bt_common::terms::HALF_RANGE;

use super::now::Now;
use super::wrapping::{Count, uncut_counts};
use crate::support::observe::watch::Watch;
use crate::support::state::fields::StateBytes;

/// A reading of the clock, for a long timer. `IS_STANDING` is set for a `cooldown`, which keeps its
/// length, for the reason that `Count::is_over_within` gives.
#[derive(Clone, Copy)]
pub struct Long<const IS_STANDING: bool>(pub Count);

impl<const IS_STANDING: bool> Long<IS_STANDING> {
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "both parts are at most half the range"
    )]
    fn set(self, state: &mut impl StateBytes, byte: usize, from: u32, length: Duration) {
        let half = u64::from(HALF_RANGE);
        let counts = uncut_counts(length, self.0.hz).min(half * half);
        let laps = counts.saturating_sub(1) / half;
        let first = (counts - laps * half) as u32;
        state.set_word(byte, from.wrapping_add(first));
        let second = if IS_STANDING && laps == 0 {
            first
        } else {
            HALF_RANGE + laps as u32
        };
        state.set_word(byte + 4, second);
    }

    /// Beginning one lap is enough, since the clock is read at least once in each.
    #[inline]
    fn begin_a_lap_if_due(self, state: &mut impl StateBytes, byte: usize) {
        let (end, second) = (state.word(byte), state.word(byte + 4));
        if second > HALF_RANGE && self.0.count.wrapping_sub(end) < HALF_RANGE {
            state.set_word(byte, end.wrapping_add(HALF_RANGE));
            state.set_word(byte + 4, second - 1);
        }
    }

    fn fits(self, period: Duration) -> bool {
        uncut_counts(period, self.0.hz) <= u64::from(HALF_RANGE)
    }

    #[inline(always)]
    pub fn ask_to_be_read(self, watch: &mut impl Watch) {
        self.0.ask_to_be_read(watch);
    }

    /// A word cannot say how late a longer beat is, so a round that overruns one sets a new beat.
    #[inline]
    pub fn keep_up(
        self,
        state: &mut impl StateBytes,
        byte: usize,
        period: Duration,
        watch: &mut impl Watch,
    ) {
        self.begin_a_lap_if_due(state, byte);
        let period = if self.fits(period) {
            period
        } else {
            Duration::ZERO
        };
        self.0.keep_up(state, byte, period, watch);
    }
}

impl<const IS_STANDING: bool> Now for Long<IS_STANDING> {
    #[inline]
    fn begin(self, state: &mut impl StateBytes, byte: usize, length: Duration) {
        self.set(state, byte, self.0.count, length);
    }

    #[inline]
    fn advance(self, state: &mut impl StateBytes, byte: usize, period: Duration) {
        if self.fits(period) {
            self.0.catch_up(state, byte, period);
        }
        self.set(state, byte, state.word(byte), period);
        self.begin_a_lap_if_due(state, byte);
    }

    #[inline]
    fn freeze(self, state: &mut impl StateBytes, byte: usize) {
        self.begin_a_lap_if_due(state, byte);
        self.0.freeze(state, byte);
    }

    #[inline]
    fn thaw(self, state: &mut impl StateBytes, byte: usize) {
        self.0.thaw(state, byte);
    }

    #[inline]
    fn is_over(self, state: &mut impl StateBytes, byte: usize, watch: &mut impl Watch) -> bool {
        self.begin_a_lap_if_due(state, byte);
        let longest = state.word(byte + 4).min(HALF_RANGE);
        self.0
            .is_over_unless_within(longest, state.word(byte), watch)
    }
}
