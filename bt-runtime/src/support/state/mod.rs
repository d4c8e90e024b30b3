//! What a tree stores between ticks: its place, its counters and flags, and its values.

pub(crate) mod cells;
mod comparing;
pub(crate) mod fields;
pub(crate) mod given;
pub(crate) mod place;
pub(crate) mod value_stores;
