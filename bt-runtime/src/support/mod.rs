//! What generated code calls: every rule that does not depend on the shape of a tree.
//!
//! | Folder | Is about |
//! |---|---|
//! | `state` | What a tree stores between ticks |
//! | `leaves` | Calling the user's Rust |
//! | `nesting` | Subtrees, inline trees and controls |
//! | `time` | Timers |
//! | `observe` | Observers, traces and sleeping hosts |
//! | `saving` | Serde's traits for a tree and its values |
//! | `diagnostics` | Having rustc report a user's mistake well |
//!
//! Longer functions are forced inline only in release builds. Elsewhere they are left to the
//! optimizer of the crate with the tree: without one, the copies would only slow the compiler.

#![expect(
    clippy::inline_always,
    reason = "arguments are constants, and these functions vanish only once they are inlined"
)]
#![allow(
    missing_docs,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use
)]

pub(crate) mod diagnostics;
pub(crate) mod leaves;
pub(crate) mod nesting;
pub(crate) mod observe;
#[cfg(feature = "serde")]
pub mod saving;
pub(crate) mod state;
pub(crate) mod time;
pub(crate) mod type_of;
