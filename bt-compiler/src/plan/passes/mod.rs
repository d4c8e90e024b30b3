//! The passes from blocks to better blocks. They know no kind and no step.

mod access;
pub(super) mod cut;
pub(super) mod fast_path;
pub(super) mod first_tests;
pub(super) mod heavy;
mod keys;
pub(super) mod threading;
pub(super) mod tidy;
