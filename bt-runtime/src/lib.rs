//! Behavior trees written inline in Rust and compiled to static state machines.
//!
//! ```
//! use bt_runtime::prelude::*;
//!
//! struct Robot {
//!     battery: u8,
//!     driving: bool,
//! }
//!
//! let mut tree = bt! {
//!     for Robot {
//!         reactive_sequence {
//!             cond(|r| r.battery > 20),
//!             action(|r| { r.driving = true; Status::Running }, halt = |r| r.driving = false),
//!         }
//!     }
//! };
//!
//! let mut robot = Robot { battery: 90, driving: false };
//! assert_eq!(tree.tick(&mut robot), Status::Running);
//!
//! robot.battery = 10;
//! assert_eq!(tree.tick(&mut robot), Status::Failure);
//! assert!(!robot.driving);
//! ```
//!
//! [`bt!`] describes the language. A tree is a [`Behavior`], its leaves are closures, functions,
//! [`Condition`]s, [`Effect`]s and [`Action`]s, and an [`Observer`] hears what it does.
//!
//! The crate is `no_std`. The feature `alloc` implements [`Behavior`] and [`Observer`] for `Box`.
//! With the feature `std` a [`task`](kinds::task) boxes its future, which is all that a tree
//! allocates, and with `task-storage` it can do without a heap. The feature `trace` adds `Traced`,
//! which records a tree on a chip.
//! The feature `tokio` gives each `task` a cooperative budget of its own inside tokio.
//! The feature `serde` lets a `tree` item derive `Serialize` and `Deserialize`, and needs neither.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[doc(hidden)]
pub mod __private;
mod behavior;
mod cause;
mod change;
mod clock;
mod control;
mod host;
pub mod kinds;
mod leaf;
mod node;
mod observer;
mod path;
mod protocol;
mod runner;
mod slow_stop;
mod status;
mod support;
#[cfg(feature = "trace")]
mod traced;

pub use behavior::Behavior;
pub use bt_common::kinds::Role;
pub use cause::Cause;
pub use change::Change;
pub use clock::{Clock, WrappingClock};
pub use control::{Children, Control};
pub use host::{Due, Host};
pub use leaf::{Action, Condition, Effect, StopsAtOnce, StopsSlowly};
pub use node::Node;
pub use observer::{Event, Observer};
pub use path::{Path, Visit};
pub use runner::Runner;
pub use slow_stop::SlowStop;
pub use status::Status;
#[cfg(feature = "task-storage")]
pub use support::leaves::fixed_task::TaskStorage;
#[cfg(feature = "serde")]
pub use support::saving::{Lost, OrFresh};
#[cfg(feature = "trace")]
pub use {protocol::trace::ring::TraceRing, traced::Traced};

/// What nearly every user of a tree needs.
///
/// [`Children`] and [`Observer`] are left out because Bevy's prelude has the same names.
pub mod prelude {
    pub use crate::{Action, Behavior, Clock, Condition, Effect, Status, bt};
}

#[doc = include_str!("bt.md")]
#[macro_export]
macro_rules! bt {
    // Only a declarative macro has `$crate`, which finds this crate under any name.
    ($($tree:tt)*) => {
        $crate::__private::compile! { $crate $($tree)* }
    };
}
