//! Recording a tree's reports as bytes, for `bt-inspect` to read on another machine.
//!
//! An observer is given nodes, and so brings the table with all its text into a program. A trace
//! holds only the numbers of rows. The reader has the table, and makes the events from those.

pub mod format;
#[cfg(feature = "trace")]
mod frame;
#[cfg(feature = "trace")]
pub(crate) mod ring;

#[cfg(feature = "trace")]
pub use self::frame::{Frame, TracedCall};
