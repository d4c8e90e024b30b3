//! What `after_restart` does to a state.

use core::time::Duration;

use super::state::{Fields, Wait};
use super::table::{Entry, Table};
use super::term::Term;

impl Table<'_> {
    /// Moves each timer from a clock that read `then` to one that reads `now`, and has each running
    /// action start again. `rates` has the `HZ` of each wrapping clock.
    pub fn restart(self, state: &mut dyn Fields, then: Duration, now: Duration, rates: &[u32]) {
        for (node, &entry) in self.entries() {
            let view = self.view(&*state);
            // A frozen timer holds the time that is left, which no clock changes.
            match entry {
                Entry::Place(Term::ToStartAgain, number) if view.is_in_a_run(node) => {
                    state.set(self.row(node).places.0, number);
                }
                Entry::Timer(byte, life) if view.is_alive(life) && !view.is_frozen(life) => {
                    if let Wait::EndsAt(end) = state.wait(byte, false) {
                        state.set_wait(byte, moved(end, then, now));
                    }
                }
                Entry::Wrapping(timer, life)
                    if view.is_set(timer, life) && !view.is_frozen(life) =>
                {
                    let [then, now] = [then, now].map(|time| count_at(time, rates[timer.clock]));
                    let left = state.get(timer.end).wrapping_sub(then);
                    state.set(timer.end, now.wrapping_add(left));
                }
                _ => {}
            }
        }
    }
}

/// An end that would come before the new clock began is over.
fn moved(end: Duration, then: Duration, now: Duration) -> Wait {
    match end.checked_sub(then) {
        Some(left) => now.checked_add(left).map_or(Wait::Never, Wait::EndsAt),
        None => (now.checked_sub(then.saturating_sub(end))).map_or(Wait::Over, Wait::EndsAt),
    }
}

/// The nearest count, since the caller has rounded one way or the other to make a `Duration` of it.
#[expect(clippy::cast_possible_truncation, reason = "the clock wraps")]
fn count_at(time: Duration, hz: u32) -> u32 {
    let fraction = (u64::from(time.subsec_nanos()) * u64::from(hz) + 500_000_000) / 1_000_000_000;
    ((time.as_secs() as u32).wrapping_mul(hz)).wrapping_add(fraction as u32)
}
