//! Calling the user's Rust, and turning what it returns into a status, a value or a choice.

pub(crate) mod choice;
pub(crate) mod closures;
#[cfg(feature = "task-storage")]
pub(crate) mod fixed_task;
pub(crate) mod items;
pub(crate) mod marks;
pub mod script;
pub(crate) mod task;
pub(crate) mod values;
pub(crate) mod verdicts;
