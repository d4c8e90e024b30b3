//! From a state to its terms.

use core::convert::Infallible;
use core::time::Duration;

use super::state::{HALF_RANGE, Wait};
use super::table::Entry;
use super::term::{Term, Time};
use super::view::View;
use super::walk::Walk;

impl View<'_> {
    /// Calls `take` with each term and its node: first the places and then the others, each by node.
    pub fn for_each_term(self, take: &mut dyn FnMut(u16, Term)) {
        // Only the lowest places are listed, since each implies that all above it are running.
        let (mut lowest, mut walk) = (None, Walk::new(self));
        while let Some((node, is_running)) = walk.step(self) {
            if !is_running {
                continue;
            }
            let elsewhere = lowest.filter(|&(last, _)| self.table.row(node).parent != last);
            if let Some((last, Some(place))) = elsewhere {
                take(last, place);
            }
            lowest = Some((node, self.place(node)));
        }
        if let Some((last, Some(place))) = lowest {
            take(last, place);
        }

        let Ok(()) = self.try_each_entry::<Infallible>(|node, entry| {
            self.terms_of(entry, &mut |term| take(node, term));
            Ok(())
        });
    }

    fn terms_of(self, entry: Entry, take: &mut impl FnMut(Term)) {
        let mut count = |mut term: Term, count| {
            if let (Some(slot), 1..) = (term.count_mut(), count) {
                *slot = count;
                take(term);
            }
        };
        match entry {
            Entry::Count(term, field, _, life) if self.is_alive(life) => {
                count(term, self.state.get(field));
            }
            Entry::Countdown(term, field, greatest, life) if self.is_alive(life) => {
                count(term, greatest.saturating_sub(self.state.get(field)));
            }
            Entry::Flag(term, field, value, life)
                if self.state.get(field) == value && self.is_alive(life) =>
            {
                take(term);
            }
            Entry::Timer(byte, life) if self.is_alive(life) => {
                match self.state.wait(byte, self.is_frozen(life)) {
                    Wait::Over => {}
                    Wait::Never => take(Term::NeverEnds),
                    Wait::EndsAt(end) => take(Term::EndsAt(time(end))),
                    Wait::Left(left) => take(Term::TimeLeft(time(left))),
                    Wait::Overdue(late) => take(Term::Overdue(time(late))),
                }
            }
            Entry::Wrapping(timer, life) if self.is_set(timer, life) => {
                let word = self.state.get(timer.end);
                take(if self.is_frozen(life) {
                    Term::CountsLeft(word)
                } else {
                    Term::EndsAtCount(word)
                });
                let length = timer.length.map(|length| self.state.get(length));
                if let Some(length) = length.filter(|&length| length != HALF_RANGE) {
                    take(Term::Length(length));
                }
            }
            _ => {}
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it takes the low half")]
fn time(duration: Duration) -> Time {
    let seconds = duration.as_secs();
    (
        (seconds >> 32) as u32,
        seconds as u32,
        duration.subsec_nanos(),
    )
}
