//! The types that a tree becomes, and the traits that they implement.

pub(super) mod behavior;
pub(super) mod entities;
pub(super) mod expression;
mod inlinable;
pub(super) mod item;
mod keeping_up;
pub(super) mod lookup;
mod rustdoc;
mod trace;
mod twin;
mod upkeep;
