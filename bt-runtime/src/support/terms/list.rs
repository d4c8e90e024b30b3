//! From a state to its terms.

use super::load::HALF_RANGE;
use super::term::time;
use super::{Entry, Life, Term, View, Wait, WrappingTimer};

impl View<'_> {
    /// Calls `take` with each term and its node: first the places and then the others, each by node.
    pub fn for_each_term(self, take: &mut dyn FnMut(u16, Term)) {
        // Only the lowest places are listed, since each implies that all above it are running.
        let (mut lowest, mut idle) = (None, u16::MAX);
        for (node, row) in (0..).zip(self.rows) {
            // The nodes below an idle one follow it, and need not be looked at.
            if row.parent >= idle {
                continue;
            }
            if !(row.places.1..=row.places.2).contains(&self.number(node)) {
                idle = node;
                continue;
            }
            let elsewhere = lowest.filter(|&(last, _)| row.parent != last);
            if let Some((last, Some(place))) = elsewhere {
                take(last, place);
            }
            (lowest, idle) = (Some((node, self.place(node))), u16::MAX);
        }
        if let Some((last, Some(place))) = lowest {
            take(last, place);
        }

        for (node, &entry) in self.table().entries() {
            self.terms_of(entry, &mut |term| take(node, term));
        }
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
            Entry::WrappingTimer(timer, life) if self.is_set(timer, life) => {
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

    pub(super) fn is_set(self, timer: WrappingTimer, life: Life) -> bool {
        self.is_alive(life) && timer.armed.is_none_or(|armed| self.state.get(armed) == 1)
    }
}
