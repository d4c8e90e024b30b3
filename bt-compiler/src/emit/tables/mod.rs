//! The constant tables by which the runtime reads a tree's state.

pub(super) mod cells;
mod nodes;
mod timers;
