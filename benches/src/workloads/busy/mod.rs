//! Small trees in which nodes start, fail, time out and are halted every few ticks.

pub(super) mod for_each;
pub(super) mod interrupts;
pub(super) mod race;
pub(super) mod retries;
pub(super) mod scheduled;
mod shop;
