//! Futures as leaves, and values that nodes hand on.

mod drops;
mod items;
mod lets;
mod loops;
mod new;
mod releases;
mod shifts;
mod tasks;
mod world;
