//! What generated code calls: every rule that does not depend on the shape of a tree.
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

mod cells;
mod checked;
mod children;
mod choice;
mod closures;
mod exact;
pub mod facts;
#[cfg(feature = "task-storage")]
mod fixed_task;
mod given;
mod hosted;
mod inline;
mod items;
mod long;
mod mistakes;
mod now;
mod place;
mod request;
mod results;
mod rooms;
#[cfg(feature = "serde")]
pub mod saving;
pub mod script;
mod state;
mod subtree;
mod table;
mod task;
pub mod terms;
pub mod trace;
mod values;
mod verdicts;
mod watch;
mod why;
mod wrapping;

// Generated code names everything through this module, so that nothing in scope can shadow it.
pub use core::cmp::Ord;
pub use core::convert::identity;
pub use core::default::Default;
pub use core::marker::Sized;
pub use core::ops::ControlFlow::{self, Break, Continue};
pub use core::ops::{Fn, FnMut};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, str, u8, u16, u32, usize};
pub use core::time::Duration;
pub use core::{file, panic};

pub use bt_macros::compile;

pub use self::cells::*;
pub use self::checked::*;
pub use self::children::*;
pub use self::choice::*;
pub use self::closures::*;
#[cfg(feature = "task-storage")]
pub use self::fixed_task::*;
pub use self::given::*;
pub use self::hosted::*;
pub use self::inline::*;
pub use self::items::*;
pub use self::long::*;
pub use self::mistakes::*;
pub use self::now::*;
pub use self::place::*;
pub use self::request::*;
pub use self::results::*;
pub use self::rooms::*;
pub use self::state::*;
pub use self::subtree::*;
pub use self::table::*;
pub use self::task::*;
pub use self::values::*;
pub use self::verdicts::*;
pub use self::watch::*;
pub use self::why::*;
pub use self::wrapping::*;
pub use crate::__with_serde as with_serde;
pub use crate::__with_trace as with_trace;
pub use crate::Change::{Failed, Skipped, Started, Stopping, Succeeded};
pub use crate::Status::{Failure, Running, Success};
pub use crate::{
    Action, Behavior, Clock, Condition, Control, Due, Effect, Host, Node, Role, SlowStop, Status,
    StopsSlowly, WrappingClock,
};

/// A context in a method's signature, where clippy would ask for a slice in place of a `Vec`.
pub type Context<C> = C;

/// Marks a type parameter that a tree does not store, without affecting `Send` or `Sync`.
pub type Unstored<T> = core::marker::PhantomData<fn() -> *const T>;

/// The value of an [`Unstored`].
pub const fn unstored<T: ?Sized>() -> Unstored<T> {
    core::marker::PhantomData
}

/// Expands to its first block if this crate has the feature `serde`, and else to its second. The
/// compiler cannot tell, and a `cfg` in generated code would ask the user's crate.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ({ $($with:tt)* } else { $($without:tt)* }) => { $($with)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ({ $($with:tt)* } else { $($without:tt)* }) => { $($without)* };
}
