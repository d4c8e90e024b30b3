//! Timers, on a `Clock` and on a `WrappingClock`.

pub(crate) mod exact;
pub(crate) mod long;
pub(crate) mod now;
pub(crate) mod wrapping;
