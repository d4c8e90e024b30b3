//! What a tree does with a timer, on either sort of clock.

use core::time::Duration;

use crate::support::observe::watch::Watch;
use crate::support::state::fields::StateBytes;

/// One reading of a clock. Each method works on the timer that begins at `byte`.
pub trait Now: Copy {
    /// Ends the wait `length` from now.
    fn begin(self, state: &mut impl StateBytes, byte: usize, length: Duration);

    /// Moves the end of a wait that is over by whole periods, to the first one after now.
    fn advance(self, state: &mut impl StateBytes, byte: usize, period: Duration);

    /// Keeps the time that is left in place of the end.
    fn freeze(self, state: &mut impl StateBytes, byte: usize);

    /// Undoes `freeze`.
    fn thaw(self, state: &mut impl StateBytes, byte: usize);

    /// Tells `watch` how much is left of a wait that is not over.
    fn is_over(self, state: &mut impl StateBytes, byte: usize, watch: &mut impl Watch) -> bool;
}
