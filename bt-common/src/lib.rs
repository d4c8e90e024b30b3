//! What the compiler and the runtime of `bt!` both need. To write trees, depend on `bt-runtime`.
//!
//! The compiler builds values of these types and prints them as constants, which the runtime reads.
//! Neither crate could lend the types to the other: the runtime depends on the compiler through its
//! macro, and the compiler needs `std`.
//!
//! The code that reads and writes the state in a save is here too, behind the feature `saving`, so
//! that the compiler's tests can run it on interpreted trees.
//!
//! Nothing here is API, except what `bt-runtime` documents.

#![no_std]
#![forbid(unsafe_code)]
#![allow(
    missing_docs,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use
)]

pub mod digest;
pub mod field;
pub mod identity;
pub mod kinds;
#[cfg(feature = "saving")]
pub mod progress;
pub mod request;
pub mod terms;
