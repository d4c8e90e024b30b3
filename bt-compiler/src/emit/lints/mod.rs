//! The checks that depend on types, written as code for rustc to judge.

pub(super) mod dropped_status;
mod facts;
