//! Trees of one shape each, in several sizes, over the same plant.
//!
//! A twin here is written once for all sizes. Constants and macros unroll it into what one would
//! type out for speed: a jump to the running job, with that job's guards before it.

/// Calls a macro with some tokens and then the numbers below a count, in brackets.
macro_rules! with_numbers {
    (8, $then:ident! { $($first:tt)* }) => {
        $then! { $($first)* [0 1 2 3 4 5 6 7] }
    };
    (24, $then:ident! { $($first:tt)* }) => {
        $then! { $($first)* [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23] }
    };
    (32, $then:ident! { $($first:tt)* }) => {
        $then! { $($first)* [
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
        ] }
    };
    (48, $then:ident! { $($first:tt)* }) => {
        $then! { $($first)* [
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47
        ] }
    };
}

/// The rest of `Behavior`, for a twin that is idle when this field is 0 and remembers nothing.
macro_rules! idle_at_zero {
    ($field:ident, $world:ty) => {
        fn reset(&mut self, plant: &mut $world) {
            self.halt(plant);
        }

        fn is_running(&self) -> bool {
            self.$field != 0
        }
    };
}

pub(super) mod control;
pub(super) mod mission;
pub(super) mod parallel;
mod plant;
pub(super) mod priority;
pub(super) mod slow_stops;
pub(super) mod stairs;
pub(super) mod subtree;
pub(super) mod switch;
pub(super) mod utility;
