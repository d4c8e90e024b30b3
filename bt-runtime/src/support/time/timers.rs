//! Showing the timers of a tree to `bt-test`, which compares them by the time that is left.
//!
//! A timer holds the moment at which its wait ends. Two trees that are one second into the same
//! `sleep` are therefore unequal if they began it at different times, and a search over their
//! states would never end.
//!
//! A tree only hands over its bytes, so that it has little to compile. The work is done in `bt-test`.

use core::time::Duration;

use bt_common::field::{Cell, Field};

use crate::Node;
use crate::support::leaves::request::Upkeep;
use crate::support::state::cells::Cells;
use crate::support::state::fields::State;
use crate::support::state::place::Place;

/// A timer's node, as a row of the table that has the nodes of inline trees too; its first byte; the
/// row of `CELLS` that says when it is in use; and what is unusual about it.
pub struct Timer(pub u16, pub u32, pub u32, pub &'static [Remark]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// It is always in use, and its row of `CELLS` means nothing.
    Lasting,
    Wrapping,
    /// A `pause_while` freezes it while this flag is set.
    PausedBy(Field),
    /// It is the beat of `repeat(.., every = ..)`, so it matters how late it is. A period that is not a
    /// literal is not known.
    Beat(Option<Duration>),
}

/// The state of any tree, with no type of its own.
pub struct Timers<'a> {
    pub place: u32,
    pub bytes: &'a mut [u8],
    pub cells: &'static [Cell],
    pub timers: &'a [Timer],
}

pub type Visitor = fn(Timers<'_>);

impl<P: Place, const BYTES: usize, T: Cells> State<P, BYTES, T> {
    /// `bt-test` needs `std`, so firmware is left without the tables even behind a `dyn Behavior`.
    #[inline(always)]
    pub fn show_timers(&mut self, upkeep: Upkeep, timers: &[Timer]) {
        if cfg!(feature = "std")
            && let Upkeep::VisitTimers(visit) = upkeep
        {
            visit(Timers {
                place: self.place.number(),
                bytes: &mut self.bytes,
                cells: T::CELLS,
                timers,
            });
        }
    }
}

#[doc(hidden)]
impl Node {
    /// Whether it has a timer, in a tree that derives neither `Hash` nor `Debug` and so shows none.
    pub const fn __hides_a_timer(&self) -> bool {
        self.changes >> 7 != 0
    }
}
