//! The types that a tree becomes, and the traits that they implement.

mod behavior;
pub(super) mod entities;
pub(super) mod expression;
mod inlinable;
mod item;
mod keeping_up;
pub(super) mod lookup;
mod rustdoc;
mod trace;
mod twin;
mod upkeep;
