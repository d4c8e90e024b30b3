//! A tree's state as a save holds it: a list of *terms*, each one thing that one node knows.
//!
//! ```text
//! retry(3) { sequence { action(A), sleep(1s) } }       in its second round, asleep
//!
//! node 3: Sleeping      node 0: RoundsLeft(1)      node 3: EndsAt(12.5 s)
//! ```
//!
//! Terms say nothing of bits. The compiler writes a [`Table`] of where this build of the tree keeps
//! each one, and the code here goes by that table in both directions. `bt-runtime/SAVE-FORMAT.md` defines
//! the terms, which are a stored format.
//!
//! The compiler's tests run this module on interpreted trees, so it uses only `core` and `Field`.

mod check;
mod list;
mod load;
mod restart;
mod table;
mod term;
mod walk;

use core::time::Duration;

pub use self::check::{Fault, Finding};
pub use self::load::Loader;
pub use self::table::{Entry, Life, MayStop, Row, Table, View, WrappingTimer};
pub use self::term::{Term, Time};
use super::Field;

/// The bits of a tree's state.
pub trait Fields {
    fn get(&self, field: Field) -> u32;

    fn set(&mut self, field: Field, value: u32);

    /// The exact timer that begins at `byte`.
    fn wait(&self, byte: usize, is_frozen: bool) -> Wait;

    fn set_wait(&mut self, byte: usize, wait: Wait);
}

/// What an exact timer holds. The last two are for one that a pause has frozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// Whatever the clock says.
    Over,
    Never,
    EndsAt(Duration),
    Left(Duration),
    Overdue(Duration),
}
