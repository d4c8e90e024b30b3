//! What a tree does with a timer, on either sort of clock.

use core::time::Duration;

use crate::support::observe::watch::Watch;
use crate::support::state::fields::State;
use crate::support::state::place::Place;

/// One reading of a clock. Each method works on the timer that begins at `byte`.
pub trait Now: Copy {
    /// Ends the wait `length` from now.
    fn begin<P: Place, const N: usize, T>(
        self,
        state: &mut State<P, N, T>,
        byte: usize,
        length: Duration,
    );

    /// Moves the end of a wait that is over by whole periods, to the first one after now.
    fn advance<P: Place, const N: usize, T>(
        self,
        state: &mut State<P, N, T>,
        byte: usize,
        period: Duration,
    );

    /// Keeps the time that is left in place of the end.
    fn freeze<P: Place, const N: usize, T>(self, state: &mut State<P, N, T>, byte: usize);

    /// Undoes `freeze`.
    fn thaw<P: Place, const N: usize, T>(self, state: &mut State<P, N, T>, byte: usize);

    /// Tells `watch` how much is left of a wait that is not over.
    fn is_over<P: Place, const N: usize, T>(
        self,
        state: &mut State<P, N, T>,
        byte: usize,
        watch: &mut impl Watch,
    ) -> bool;
}
