//! Reading the user's Rust: the closures, functions and literals between a node's parentheses.

pub(super) mod callee;
mod captures;
pub(super) mod conditions;
pub(super) mod fragments;
pub(super) mod literals;
pub(super) mod names;
pub(super) mod receiver;
pub(super) mod value_type;
mod views;
