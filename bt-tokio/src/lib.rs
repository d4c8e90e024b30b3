//! Runs a `bt!` behavior tree on tokio, and shuts it down cleanly.
//!
//! ```
//! use std::time::Duration;
//!
//! use bt_runtime::prelude::*;
//! use bt_tokio::{Driver, TokioClock};
//!
//! # #[tokio::main(flavor = "current_thread", start_paused = true)]
//! # async fn main() {
//! let mut tree = bt! { for TokioClock { sleep(2s) } };
//! let mut clock = TokioClock::new();
//!
//! let status = Driver::new(Duration::from_millis(100)).run(&mut tree, &mut clock).await;
//! assert_eq!((status, clock.now()), (Status::Success, Duration::from_secs(2)));
//! # }
//! ```
//!
//! A [`Driver`] ticks the tree and halts it, a [`Handle`] tells the driver that the world has
//! changed, and a [`TokioClock`] gives the tree the same time that the driver sleeps on.

#![forbid(unsafe_code)]

mod clock;
mod driver;
mod handle;
mod hook;
mod session;

pub use clock::TokioClock;
pub use driver::{Driver, Outcome, Unobserved};
pub use handle::Handle;
pub use hook::{AfterTick, NoHook};

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
struct Manual;
