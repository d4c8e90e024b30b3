//! How the code for terms reads and writes the state of any tree.

use core::time::Duration;

use crate::field::Field;

/// The longest stretch of a wait on a wrapping clock.
pub const HALF_RANGE: u32 = 1 << 31;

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
