//! From terms to a state, one term at a time, since there is nowhere to keep the list.

use core::time::Duration;

use super::check::{Fault, can_conflict};
use super::state::{Fields, HALF_RANGE, Wait};
use super::table::{Entry, Life, Table, WrappingTimer};
use super::term::{Term, Time};
use super::view::View;
use super::walk::Walk;
use crate::field::Field;

pub struct Loader<'a> {
    table: Table<'a>,
    state: &'a mut dyn Fields,
    last: Option<(u16, Term)>,
    /// Whether the places have all been read, which decide which other bits mean anything.
    is_placed: bool,
    /// How many wrapping timers have yet to be given an end. Such a clock has no moment that is
    /// always past, which could stand in.
    timers_wanted: usize,
    /// Whether some bit follows from the other terms too, and so has to wait for the last of those.
    has_late_bits: bool,
    /// Whether some term [`can_conflict`] with the others.
    needs_a_check: bool,
}

impl<'a> Loader<'a> {
    /// `state` must be that of a new tree.
    pub fn new(table: Table<'a>, state: &'a mut dyn Fields) -> Self {
        Self {
            table,
            state,
            last: None,
            is_placed: false,
            timers_wanted: 0,
            has_late_bits: false,
            needs_a_check: false,
        }
    }

    /// # Errors
    ///
    /// If the term is out of order, or does not fit the tree or the terms before it.
    pub fn take(&mut self, node: u16, term: Term) -> Result<(), Fault> {
        self.needs_a_check |= can_conflict(term);
        let rank = |(node, term): (u16, Term)| (!term.is_place(), node, term);
        let follows = |last: (u16, Term)| {
            rank(last) < rank((node, term)) && !(last.0 == node && last.1.is_like(term))
        };
        let taken = if usize::from(node) >= self.table.0.len() {
            Err("does not exist")
        } else if !self.last.replace((node, term)).is_none_or(follows) {
            Err("has a term that is repeated or out of order")
        } else if term.is_place() {
            self.take_place(node, term)
        } else {
            self.end_places();
            self.take_other(node, term)
        };
        taken.map_err(|problem| Fault::Node(node, problem))
    }

    /// # Errors
    ///
    /// If the terms together are not a state that the tree can be in.
    pub fn finish(mut self) -> Result<(), Fault> {
        self.end_places();
        if self.timers_wanted > 0 {
            return Err(Fault::Tree("the end of a wait is missing"));
        }
        if self.has_late_bits {
            self.set_late_bits();
        }
        if self.needs_a_check {
            return self.view().check();
        }
        debug_assert_eq!(self.view().check(), Ok(()));
        Ok(())
    }

    fn set_late_bits(&mut self) {
        self.for_each_entry(|loader, node, entry| match entry {
            Entry::Open(bit) if cfg!(panic = "unwind") && loader.view().is_in_use(node) => {
                loader.state.set(bit, 1);
            }
            Entry::FrozenByAPause(flag)
                if loader.view().is_running(node) && loader.view().is_below_a_pause(node) =>
            {
                loader.state.set(flag, 1);
            }
            _ => {}
        });
    }

    fn view(&self) -> View<'_> {
        self.table.view(&*self.state)
    }

    fn take_place(&mut self, node: u16, place: Term) -> Result<(), &'static str> {
        let table = self.table;
        let number = table.number_of(node, place).ok_or("has no such place")?;
        let forks = core::iter::successors(table.row(node).fork, |&fork| table.row(fork).fork);
        let forks = forks.filter_map(|fork| Some((fork, table.number_of(fork, Term::Running)?)));
        for (node, number) in [(node, number)].into_iter().chain(forks) {
            let field = table.row(node).places.0;
            if ![0, number].contains(&self.state.get(field)) {
                return Err("cannot be at that place while another node is at its own");
            }
            self.state.set(field, number);
        }
        Ok(())
    }

    /// Gives the bits that are now in use the values that stand for a missing term.
    fn end_places(&mut self) {
        if core::mem::replace(&mut self.is_placed, true) {
            return;
        }
        self.for_each_entry(|loader, node, entry| match entry {
            Entry::Countdown(_, field, greatest, life) if loader.view().is_alive(life) => {
                loader.state.set(field, greatest);
            }
            Entry::Implied(field, value) if loader.view().is_running(node) => {
                loader.state.set(field, value);
            }
            Entry::Wrapping(timer, life) if loader.view().is_set(timer, life) => {
                loader.timers_wanted += 1;
            }
            Entry::Open(_) | Entry::FrozenByAPause(_) => loader.has_late_bits = true,
            _ => {}
        });
    }

    fn for_each_entry(&mut self, take: impl Fn(&mut Self, u16, Entry)) {
        let mut walk = Walk::new(self.view());
        while let Some((node, _)) = walk.step(self.view()) {
            let row = self.table.row(node);
            if !row.has_only_places() {
                (row.entries.iter()).for_each(|&entry| take(self, node, entry));
            }
        }
    }

    fn take_other(&mut self, node: u16, mut term: Term) -> Result<(), &'static str> {
        let count = term.count_mut().map_or(0, |count| *count);
        for &entry in self.table.row(node).entries {
            return match entry {
                Entry::Flag(own, field, value, life) if own == term => self.put(field, value, life),
                Entry::Count(own, _, greatest, _) | Entry::Countdown(own, _, greatest, _)
                    if own.is_like(term) && count > greatest =>
                {
                    Err("has a count that is too high")
                }
                Entry::Count(own, field, _, life) if own.is_like(term) => {
                    self.put(field, count, life)
                }
                Entry::Countdown(own, field, greatest, life) if own.is_like(term) => {
                    self.put(field, greatest - count, life)
                }
                Entry::Timer(byte, life) if term.is_of_an_exact_timer() => {
                    self.take_wait(term, byte, life)
                }
                Entry::Wrapping(timer, life) if term.is_of_a_wrapping_timer() => {
                    self.take_counts(term, timer, life)
                }
                _ => continue,
            };
        }
        // The compiler keeps nothing that cannot change what happens, and a later release may find
        // more that cannot. So a term with nowhere to go is no fault, unless an action depends on it.
        match term {
            Term::Stopping => Err("cannot be stopping"),
            _ => Ok(()),
        }
    }

    fn put(&mut self, field: Field, value: u32, life: Life) -> Result<(), &'static str> {
        self.demand_alive(life)?;
        self.state.set(field, value);
        Ok(())
    }

    fn take_wait(&mut self, term: Term, byte: usize, life: Life) -> Result<(), &'static str> {
        self.demand_alive(life)?;
        let wait = match (term, self.view().is_frozen(life)) {
            (Term::NeverEnds, _) => Some(Wait::Never),
            (Term::EndsAt(end), false) => duration(end).map(Wait::EndsAt),
            (Term::TimeLeft(left), true) => duration(left).map(Wait::Left),
            (Term::Overdue(late), true) => duration(late).map(Wait::Overdue),
            _ => return Err(DISAGREES_WITH_PAUSE),
        };
        let wait = wait.ok_or("has a time with too many nanoseconds")?;
        self.state.set_wait(byte, wait);
        Ok(())
    }

    fn take_counts(
        &mut self,
        term: Term,
        timer: WrappingTimer,
        life: Life,
    ) -> Result<(), &'static str> {
        self.demand_alive(life)?;
        let length = match (term, self.view().is_frozen(life)) {
            (Term::EndsAtCount(word), false) | (Term::CountsLeft(word), true) => {
                self.state.set(timer.end, word);
                match timer.armed {
                    Some(armed) => self.state.set(armed, 1),
                    None => self.timers_wanted -= 1,
                }
                HALF_RANGE
            }
            (Term::Length(length), _) => length,
            _ => return Err(DISAGREES_WITH_PAUSE),
        };
        if let Some(field) = timer.length {
            self.state.set(field, length);
        }
        Ok(())
    }

    fn demand_alive(&self, life: Life) -> Result<(), &'static str> {
        let is_alive = self.view().is_alive(life);
        (is_alive.then_some(())).ok_or("has a count or a timer of a run that is not going on")
    }
}

const DISAGREES_WITH_PAUSE: &str = "has a timer that disagrees about whether it is paused";

fn duration((high, low, nanos): Time) -> Option<Duration> {
    (nanos < 1_000_000_000).then(|| Duration::new(u64::from(high) << 32 | u64::from(low), nanos))
}
