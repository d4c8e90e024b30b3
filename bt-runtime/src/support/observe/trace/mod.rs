//! Recording a tree's reports as bytes, for `bt-inspect` to read on another machine.
//!
//! An observer is given nodes, and so brings the table with all its text into a program. A trace
//! holds only the numbers of rows. The reader has the table, and makes the events from those.

pub mod format;
#[cfg(feature = "trace")]
mod frame;

#[cfg(feature = "trace")]
pub use self::frame::{Frame, TracedCall, Tracing};

/// Expands to its input if this crate has the feature `trace`, as [`with_serde`](crate::__private::with_serde) does.
#[cfg(feature = "trace")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "trace"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($($code:tt)*) => {};
}
