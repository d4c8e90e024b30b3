//! The types in the hidden parts of the public traits, by which one tree talks to the trees and the
//! leaves inside it. They come before those traits, and `support` comes after.

#![expect(
    clippy::inline_always,
    reason = "arguments are constants, and these functions vanish only once they are inlined"
)]
#![allow(missing_docs, clippy::must_use_candidate)]

pub(crate) mod facts;
pub(crate) mod request;
pub(crate) mod results;
pub mod timers;
pub mod trace;
pub(crate) mod why;
