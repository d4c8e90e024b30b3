//! Tests that build a crate of their own outside the checkout. They take a while, so ask for them:
//!
//! ```sh
//! cargo test -p bt-tests --test outside -- --ignored
//! ```

mod differential;
mod install;
mod limits;
mod subtrees;
mod user;
