//! Timers on a [`Clock`](crate::Clock): when a wait ends, exactly, over the whole range of a
//! `Duration`. An end takes half the room of a start and a length.
//!
//! A program that is built for size has one copy of each function, rather than one for each node.

use core::time::Duration;

use bt_common::field::Field;
use bt_common::terms::{Fields, Wait};

use super::now::Now;
use crate::Due;
use crate::protocol::request::keep_order;
use crate::support::observe::watch::Watch;
use crate::support::state::fields::{State, StateBytes};
use crate::support::state::place::Place;

/// Eight bytes of seconds and four of nanoseconds, with no alignment to pad a tree for.
type Timer = [u8; 12];

const SECOND_IN_NANOS: u32 = 1_000_000_000;

/// The end of a wait that is over even if the clock goes back.
const PASSED: (u64, u32) = (0, 0);
/// No `Duration` has this many nanoseconds, nor a second's more or fewer, so the wait never ends.
const NEVER: (u64, u32) = (u64::MAX, 1 << 31);
/// Marks the nanoseconds of a frozen timer that holds how late it is, and not the time left.
const LATE: u32 = 1 << 30;

impl Now for Duration {
    #[cfg_attr(optimized_for_size, inline(never))]
    #[cfg_attr(all(optimized, not(optimized_for_size)), inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn begin(self, state: &mut impl StateBytes, byte: usize, length: Duration) {
        change(state, byte, |_| end_of(length, self));
    }

    fn advance(self, state: &mut impl StateBytes, byte: usize, period: Duration) {
        change(state, byte, |end| next_beat(end, period, self));
    }

    fn freeze(self, state: &mut impl StateBytes, byte: usize) {
        change(state, byte, |end| frozen(end, self));
    }

    fn thaw(self, state: &mut impl StateBytes, byte: usize) {
        change(state, byte, |left| thawed(left, self));
    }

    #[cfg_attr(optimized_for_size, inline(never))]
    #[cfg_attr(all(optimized, not(optimized_for_size)), inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn is_over(self, state: &mut impl StateBytes, byte: usize, watch: &mut impl Watch) -> bool {
        let end = state.chunk(byte).map_or(PASSED, read);
        let is_over = has_passed(end, self);
        if !is_over {
            watch.wants(|| due_at(end, self));
        }
        is_over
    }
}

impl<P: Place, const N: usize, T> State<P, N, T> {
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn end_wait(&mut self, byte: usize) {
        change(self, byte, |_| PASSED);
    }
}

impl<P: Place, const N: usize, T> Fields for State<P, N, T> {
    fn get(&self, field: Field) -> u32 {
        Self::get(self, field)
    }

    fn set(&mut self, field: Field, value: u32) {
        Self::set(self, field, value);
    }

    fn wait(&self, byte: usize, is_frozen: bool) -> Wait {
        let (seconds, nanos) = self.chunk(byte).map_or(PASSED, read);
        match duration((seconds, nanos & !LATE)) {
            _ if (seconds, nanos) == PASSED => Wait::Over,
            Some(late) if nanos & LATE != 0 => Wait::Overdue(late),
            Some(left) if is_frozen => Wait::Left(left),
            Some(end) => Wait::EndsAt(end),
            None => Wait::Never,
        }
    }

    fn set_wait(&mut self, byte: usize, wait: Wait) {
        change(self, byte, |_| match wait {
            Wait::Over => PASSED,
            Wait::Never => NEVER,
            Wait::EndsAt(time) | Wait::Left(time) => parts(time),
            Wait::Overdue(late) => (late.as_secs(), late.subsec_nanos() | LATE),
        });
    }
}

#[cfg_attr(optimized, inline(always))]
#[cfg_attr(not(optimized), inline)]
fn change(state: &mut impl StateBytes, byte: usize, to: impl FnOnce((u64, u32)) -> (u64, u32)) {
    if let Some(timer) = state.chunk_mut::<12>(byte) {
        let (seconds, nanos) = to(read(timer));
        if let Some(bytes) = timer.first_chunk_mut() {
            *bytes = seconds.to_ne_bytes();
        }
        if let Some(bytes) = timer.last_chunk_mut() {
            *bytes = nanos.to_ne_bytes();
        }
    }
}

#[inline]
fn read(timer: &Timer) -> (u64, u32) {
    (
        timer.first_chunk().copied().map_or(0, u64::from_ne_bytes),
        timer.last_chunk().copied().map_or(0, u32::from_ne_bytes),
    )
}

#[inline]
fn duration((seconds, nanos): (u64, u32)) -> Option<Duration> {
    (nanos < SECOND_IN_NANOS).then(|| Duration::new(seconds, nanos))
}

#[inline]
fn parts(moment: Duration) -> (u64, u32) {
    (moment.as_secs(), moment.subsec_nanos())
}

/// `Duration::checked_add` gives the same, but its result takes five more instructions to unwrap.
#[inline]
fn end_of(length: Duration, now: Duration) -> (u64, u32) {
    let nanos = now.subsec_nanos() + length.subsec_nanos();
    let seconds = now.as_secs().checked_add(length.as_secs());
    let end = match nanos.checked_sub(SECOND_IN_NANOS) {
        _ if length.is_zero() => return PASSED,
        None => seconds.zip(Some(nanos)),
        Some(nanos) => seconds.and_then(|it| it.checked_add(1)).zip(Some(nanos)),
    };
    end.unwrap_or(NEVER)
}

#[inline]
fn has_passed(end: (u64, u32), now: Duration) -> bool {
    // As one wide number, the comparison is a subtraction with a borrow and has no branch.
    let wide = |(seconds, nanos): (u64, u32)| u128::from(seconds) << 64 | u128::from(nanos);
    wide(parts(now)) >= wide(end)
}

/// For an end that has not passed. One that never comes has too many nanoseconds even after a borrow.
#[inline]
fn due_at((seconds, nanos): (u64, u32), now: Duration) -> Due {
    let seconds = seconds.wrapping_sub(now.as_secs());
    let nanos = nanos.wrapping_sub(now.subsec_nanos());
    if let Some(left) = duration((seconds, nanos)) {
        return Due::After(left);
    }
    keep_order();
    let borrowed = (seconds.wrapping_sub(1), nanos.wrapping_add(SECOND_IN_NANOS));
    duration(borrowed).map_or(Due::OnChange, Due::After)
}

#[inline]
fn next_beat(end: (u64, u32), period: Duration, now: Duration) -> (u64, u32) {
    let last = match duration(end) {
        Some(last) if end != PASSED && has_passed(end, now) => last,
        _ => return end_of(period, now),
    };
    let next = end_of(period, last);
    // Only a loop that has missed a beat pays for a division.
    if !has_passed(next, now) {
        return next;
    }
    let late = now.saturating_sub(last).as_nanos();
    let nanos = late.checked_rem(period.as_nanos()).unwrap_or(0);
    let seconds = u64::try_from(nanos / 1_000_000_000).unwrap_or(u64::MAX);
    let late = duration((seconds, (nanos % 1_000_000_000) as u32)).unwrap_or_default();
    end_of(period, now.saturating_sub(late))
}

fn frozen(end: (u64, u32), now: Duration) -> (u64, u32) {
    match duration(end) {
        Some(_) if end == PASSED => end,
        Some(end) if end > now => parts(end.saturating_sub(now)),
        Some(end) => {
            let (seconds, nanos) = parts(now.saturating_sub(end));
            (seconds, nanos | LATE)
        }
        None => NEVER,
    }
}

fn thawed((seconds, nanos): (u64, u32), now: Duration) -> (u64, u32) {
    match duration((seconds, nanos & !LATE)) {
        Some(late) if nanos & LATE != 0 => parts(now.saturating_sub(late)),
        Some(left) => end_of(left, now),
        None => NEVER,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const NANO: Duration = Duration::from_nanos(1);

    fn is_over(began: Duration, length: Duration, now: Duration) -> bool {
        has_passed(end_of(length, began), now)
    }

    #[test]
    fn a_wait_is_exact_over_the_whole_range_of_a_clock() {
        for began in [
            Duration::ZERO,
            SECOND / 3,
            Duration::MAX.saturating_sub(SECOND),
        ] {
            assert!(!is_over(
                began,
                SECOND,
                (began + SECOND).saturating_sub(NANO)
            ));
            assert!(is_over(began, SECOND, began + SECOND));
        }
        assert!(is_over(Duration::ZERO, Duration::MAX, Duration::MAX));
        assert!(!is_over(Duration::MAX, NANO, Duration::MAX));
    }

    #[test]
    fn what_is_left_of_a_wait_is_exact() {
        let now = SECOND * 5 / 2;
        for left in [NANO, SECOND / 2, SECOND * 3 / 4, SECOND * 9] {
            assert_eq!(due_at(end_of(left, now), now), Due::After(left));
        }
        for now in [Duration::ZERO, NANO, now, Duration::MAX] {
            assert_eq!(due_at(NEVER, now), Due::OnChange);
        }
    }

    #[test]
    fn no_time_passes_on_a_clock_that_goes_back() {
        assert!(!is_over(SECOND * 9, NANO, SECOND));
        assert!(is_over(SECOND * 9, Duration::ZERO, SECOND));
    }

    #[test]
    fn a_beat_stays_on_its_grid_however_late_it_is() {
        for (now, next) in [(10, 13), (12, 13), (13, 16), (3_000_001, 3_000_004)] {
            assert_eq!(next_beat((10, 0), SECOND * 3, SECOND * now), (next, 0));
        }
        assert_eq!(next_beat((10, 0), Duration::ZERO, SECOND * 11), PASSED);
        assert_eq!(next_beat((10, 0), Duration::MAX, SECOND * 11), NEVER);
    }

    #[test]
    fn a_pause_moves_the_end_of_any_wait_by_its_own_length() {
        let paused = |end| thawed(frozen(end, SECOND * 10), SECOND * 15);
        for end in [(3, 7), (10, 0), (10, 1), (99, 999_999_999)] {
            assert_eq!(paused(end), (end.0 + 5, end.1));
        }
        assert_eq!(
            [PASSED, NEVER, (u64::MAX, 0)].map(paused),
            [PASSED, NEVER, NEVER]
        );
    }
}
