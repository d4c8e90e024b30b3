//! Items that exist only so that rustc reports a user's mistake once, and in good words.

pub(crate) mod checked;
pub mod facts;
pub(crate) mod mistakes;
