//! Tries every interruption of a `bt!` behavior tree, and tells the shortest story of what goes wrong.
//!
//! ```
//! use bt_runtime::prelude::*;
//!
//! #[derive(Clone, Default, PartialEq, Eq, Hash)]
//! struct World { is_blocked: bool, motor_is_on: bool }
//!
//! bt! {
//!     #[derive(Clone, PartialEq, Eq, Hash)]
//!     tree Drive for World {
//!         guard(|w| !w.is_blocked) { action(|w| { w.motor_is_on = true; Status::Running }) }
//!     }
//! }
//!
//! let story = bt_test::explore(Drive::new(), World::default())
//!     .event("a box falls", |w| w.is_blocked = true)
//!     .at_rest("the motor is off", |w| !w.motor_is_on)
//!     .run()
//!     .unwrap_err();
//! assert_eq!(story.ticks(), 2); // A tick, and a halt that leaves the motor on.
//! ```
//!
//! | To test | Begin with |
//! |---|---|
//! | A tree and a world that are `Clone + Eq + Hash` | [`explore`] |
//! | Those that are only `Clone`, such as a world with floats | [`explore_by`] |
//! | Those that cannot be cloned, such as a tree with a `task` | [`explore_anew`] |
//! | A tree's logic, with no context at all | [`script`] |

#![forbid(unsafe_code)]

mod bounds;
mod choices;
mod counterexample;
mod coverage;
mod explorer;
mod model;
mod names;
mod report;
mod script;
mod search;
mod step;
mod story;
mod time;

pub use bounds::Bound;
pub use counterexample::Counterexample;
pub use explorer::{Explorer, explore, explore_anew, explore_by};
pub use report::Report;
pub use script::{Answer, Answers, AnyOf, Anything, Leaves, Script, script};
pub use step::Step;

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
mod manual {}
