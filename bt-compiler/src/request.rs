//! What a step asks of an action, a subtree or a control.

/// No step asks for upkeep, which has routines of its own.
pub(crate) type Request = bt_common::request::Request<std::convert::Infallible>;
