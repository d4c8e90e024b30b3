//! Storing the user's closures, leaves and values, and calling them.

pub(super) mod apply;
mod building;
mod calls;
pub(super) mod closures;
pub(super) mod forward;
mod releases;
pub(super) mod route;
pub(super) mod scopes;
pub(super) mod storage;
mod tasks;
pub(super) mod value_stores;
mod verdicts;
