//! See what a `bt!` behavior tree is, what it is doing, and why it failed.
//!
//! Wrap a tree in an [`Inspector`] and tick it as before:
//!
//! ```
//! use bt_inspect::Inspector;
//! use bt_runtime::prelude::*;
//!
//! let mut tree = Inspector::new(bt! {
//!     for u8 {
//!         reactive_sequence { "charged": cond(|battery| *battery > 20), "drive": running }
//!     }
//! });
//!
//! for mut battery in [90, 60, 30, 10] {
//!     tree.tick(&mut battery);
//!     print!("{}", tree.changes());
//! }
//!
//! let failure = tree.last_failure().unwrap();
//! assert_eq!((failure.tick(), failure.cause().label()), (4, Some("charged")));
//! ```
//!
//! | To see | Use |
//! |---|---|
//! | The tree as text, Mermaid or Graphviz DOT | [`Outline`] |
//! | Each node's present state | [`Inspector::view`], [`Terminal::draw`] |
//! | A log of what changed | [`Inspector::changes`], [`Terminal::log`] |
//! | Why it failed | [`Inspector::last_failure`] |
//! | What the tests never made it do | [`Inspector::coverage`] |
//! | Any past tick, in a browser | [`Inspector::replay`] |
//! | The running program, in a browser | `Inspector::serve`, with the feature `live` |
//! | An error's text or a pose beside its tick | [`note`] |
//! | All that for a tree that cannot be wrapped | [`Recorder`] |
//! | What a tree did on a chip | [`TraceReader`] |
//! | Where a crowd of trees spends its time | [`Profile`] |
//! | A `tracing` span for each run of a node | `Spans`, with the feature `tracing` |

#![forbid(unsafe_code)]

mod blame;
mod changes;
mod coverage;
mod diagram;
mod failure;
mod inspector;
#[cfg(feature = "live")]
mod live;
mod notes;
mod outline;
mod profile;
mod recorder;
mod replay;
#[cfg(feature = "tracing")]
mod spans;
mod state;
mod terminal;
mod text;
mod time;
mod trace;
mod tracker;
mod view;

pub use changes::Changes;
pub use coverage::Coverage;
pub use failure::Failure;
pub use inspector::Inspector;
#[cfg(feature = "live")]
pub use live::Live;
pub use notes::note;
pub use outline::{Outline, Place};
pub use profile::{Profile, Totals};
pub use recorder::{Recorder, Recording};
pub use replay::Replay;
#[cfg(feature = "tracing")]
pub use spans::Spans;
pub use state::State;
pub use terminal::Terminal;
pub use text::Detail;
pub use time::{ContextClock, NoClock};
pub use trace::{Gap, Trace, TraceError, TraceReader};
pub use view::View;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
