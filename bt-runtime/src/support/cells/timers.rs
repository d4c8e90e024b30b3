//! Showing the timers of a tree to `bt-test`, which compares them by the time that is left.
//!
//! A timer holds the moment at which its wait ends. Two trees that are one second into the same
//! `sleep` are therefore unequal if they began it at different times, and a search over their
//! states would never end.

use core::time::Duration;

use super::Cells;
use crate::support::terms::{Fields, Wait};
use crate::support::{Field, Place, State};

/// Where a tree keeps one timer, and when that is in use.
pub struct Timer {
    /// Its node's row in the table that has the nodes of inline trees too.
    pub node: usize,
    pub byte: usize,
    pub is_wrapping: bool,
    /// The row of `CELLS` that says when it is needed. Without one it always is.
    pub cell: Option<usize>,
    /// The flag of each `pause_while` that can freeze it.
    pub pauses: &'static [Field],
    pub lateness: Lateness,
}

/// Whether it matters how long ago a wait ended. It does for the beat of `repeat(.., every = ..)`.
#[derive(Clone, Copy)]
pub enum Lateness {
    Ignored,
    /// Only what is left over after whole periods of this length matters.
    Modulo(Duration),
    /// The period is computed, so any lateness may matter.
    Kept,
}

/// What a timer holds.
#[derive(Clone, Copy)]
pub enum End {
    Exact(Wait),
    /// The count of a wrapping clock at which the wait ends.
    AtCount(u32),
    /// The counts that were left when a pause began. It has wrapped below zero if the wait was over.
    CountsLeft(u32),
}

/// Is shown a timer, and gives what it should hold from now on.
pub type Visitor = fn(&Timer, End) -> End;

impl<P: Place, const BYTES: usize, T: Cells> State<P, BYTES, T> {
    /// Clears the bits that the tree is done with. It must not be called during a tick.
    pub fn clear_stale_bits(&mut self) {
        self.bytes = self.essence().1;
    }

    /// Visits those of `timers` that are in use. The others are cleared, so that `Debug` shows no
    /// moment that is past.
    pub fn visit_timers(&mut self, timers: &[Timer], visit: Visitor) {
        self.clear_stale_bits();
        for timer in timers {
            if timer.cell.is_some_and(|row| !self.needs(&T::CELLS[row])) {
                continue;
            }
            let is_frozen = timer.pauses.iter().any(|&flag| self.get(flag) != 0);
            let end = match (timer.is_wrapping, is_frozen) {
                (false, _) => End::Exact(self.wait(timer.byte, is_frozen)),
                (true, false) => End::AtCount(self.word(timer.byte)),
                (true, true) => End::CountsLeft(self.word(timer.byte)),
            };
            match visit(timer, end) {
                End::Exact(wait) => self.set_wait(timer.byte, wait),
                End::AtCount(count) | End::CountsLeft(count) => self.set_word(timer.byte, count),
            }
        }
    }
}
