//! Telling an observer, a trace or a host what a tick has done.

pub(crate) mod hosted;
pub(crate) mod table;
pub mod trace;
pub(crate) mod watch;
pub(crate) mod why;
