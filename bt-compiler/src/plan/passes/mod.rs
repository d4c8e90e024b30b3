//! The passes from blocks to better blocks. They know no kind and no step.

mod access;
pub(super) mod cut;
pub(super) mod fast_path;
pub(super) mod first_tests;
mod keys;
pub(super) mod rounds;
pub(super) mod threading;
pub(super) mod tidy;
