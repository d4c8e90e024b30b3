//! Comparing and hashing a state by what its tree still needs of it.
//!
//! A tick does not clear a counter or a timer that it is done with. So two trees that would behave
//! alike can differ in such bits, and these are cleared in a copy before it is compared.

use bt_common::field::{Cell, Field};

use super::comparing::compare_by_essence;
use super::fields::State;
use super::place::Place;
use crate::protocol::request::Upkeep;
use crate::protocol::timers::{Timer, Timers};

/// Implemented by each tree that has such bits.
pub trait Cells {
    const CELLS: &'static [Cell];
}

impl Cells for () {
    const CELLS: &'static [Cell] = &[];
}

impl<P: Place, const BYTES: usize, T: Cells> State<P, BYTES, T> {
    /// Clears the bits that the tree is done with. It must not be called during a tick.
    pub fn clear_stale_bits(&mut self) {
        self.bytes = self.essence().1;
    }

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

    fn essence(&self) -> (u32, [u8; BYTES]) {
        // Cells share bits, so those that are needed are put back after all have been cleared.
        let mut essence = *self;
        for field in T::CELLS.iter().flat_map(fields) {
            essence.set(field, 0);
        }
        let needed = T::CELLS
            .iter()
            .filter(|cell| cell.is_needed(T::CELLS, |field| self.get(field)));
        for field in needed.flat_map(fields) {
            essence.set(field, self.get(field));
        }
        (essence.place.number(), essence.bytes)
    }
}

/// A timer is wider than a field can be.
#[inline]
fn fields(
    &Cell {
        bits: (bit, width), ..
    }: &Cell,
) -> impl Iterator<Item = Field> {
    (0..width)
        .step_by(32)
        .map(move |offset| Field::Bits(bit + u32::from(offset), width.min(32)))
}

compare_by_essence!([P: Place, const BYTES: usize, T: Cells] State<P, BYTES, T>, if ());
