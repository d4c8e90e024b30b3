//! Showing the timers of a tree to `bt-test`, which compares them by the time that is left.
//!
//! A timer holds the moment at which its wait ends. Two trees that are one second into the same
//! `sleep` are therefore unequal if they began it at different times, and a search over their
//! states would never end.
//!
//! A tree only hands over its bytes, so that it has little to compile. The work is done in `bt-test`.

use core::time::Duration;

use bt_common::field::{Cell, Field};

/// A timer's node, as a row of the table that has the nodes of inline trees too; its first byte; the
/// row of `CELLS` that says when it is in use; and what is unusual about it.
pub struct Timer(pub u16, pub u32, pub u32, pub &'static [Remark]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// The timer is always in use, and its row of `CELLS` means nothing.
    Lasting,
    Wrapping,
    /// A `pause_while` freezes the timer while this flag is set.
    PausedBy(Field),
    /// The beat of `repeat(.., every = ..)`, for which lateness matters. A period that is not a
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
