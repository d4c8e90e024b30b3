//! Telling an observer, a trace or a host what a tick has done.

pub(crate) mod hosted;
pub mod rows;
pub(crate) mod table;
#[cfg(feature = "trace")]
mod tracing;
pub(crate) mod watch;
