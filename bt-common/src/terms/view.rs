//! The questions about a state that its table answers.

use super::state::Fields;
use super::table::{Entry, Life, Row, Table, WrappingTimer};
use super::term::Term;
use crate::field::is_live;

/// A state, read by its table.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) table: Table<'a>,
    pub(super) state: &'a dyn Fields,
}

impl<'a> Table<'a> {
    pub fn view(self, state: &'a dyn Fields) -> View<'a> {
        View { table: self, state }
    }
}

impl View<'_> {
    /// What the field of a node's place holds.
    pub(super) fn number(self, node: u16) -> u32 {
        self.state.get(self.table.row(node).places.0)
    }

    /// Whether a node's parent takes it to be running.
    pub(crate) fn is_running(self, node: u16) -> bool {
        let read = |row: &Row<'_>| (row.places, row.fork.map(usize::from));
        is_live(self.table.0, self.table.row(node), read, |field| {
            self.state.get(field)
        })
    }

    /// Which of its own places a node is at, given that it is running.
    pub(super) fn place(self, node: u16) -> Option<Term> {
        let number = self.number(node);
        self.table.find(node, |entry| match entry {
            Entry::Place(term, own) if own == number => Some(term),
            _ => None,
        })
    }

    pub(super) fn is_in_a_run(self, node: u16) -> bool {
        self.is_running(node) && self.place(node) != Some(Term::ToStart)
    }

    pub(crate) fn is_alive(self, life: Life) -> bool {
        match life {
            Life::Always => true,
            Life::While(node, first, last) => {
                (first..=last).contains(&self.number(node)) && self.is_running(node)
            }
        }
    }

    /// `None` if the node does not keep that flag.
    pub(super) fn flag(self, node: u16, flag: Term) -> Option<bool> {
        self.table.find(node, |entry| match entry {
            Entry::Flag(term, field, value, life) if term == flag => {
                Some(self.state.get(field) == value && self.is_alive(life))
            }
            _ => None,
        })
    }

    pub(super) fn is_below_a_pause(self, node: u16) -> bool {
        let mut above = self.table.ancestors(node);
        above.any(|node| self.flag(node, Term::Paused) == Some(true))
    }

    /// Whether a timer holds the time that is left, in place of its end.
    pub(super) fn is_frozen(self, life: Life) -> bool {
        matches!(life, Life::While(owner, ..) if self.is_below_a_pause(owner))
    }

    pub(super) fn is_set(self, timer: WrappingTimer, life: Life) -> bool {
        self.is_alive(life) && timer.armed.is_none_or(|armed| self.state.get(armed) == 1)
    }
}
