//! A tree's state as a save holds it: a list of *terms*, each one thing that one node knows.
//!
//! ```text
//! retry(3) { sequence { action(A), sleep(1s) } }       in its second round, asleep
//!
//! node 3: Sleeping      node 0: RoundsLeft(1)      node 3: EndsAt(12.5 s)
//! ```
//!
//! Terms say nothing of bits. The compiler writes a [`Table`] of where this build of the tree keeps
//! each one, and the code here goes by that table in both directions. `bt-runtime/SAVE-FORMAT.md` defines
//! the terms, which are a stored format.

#[cfg(feature = "saving")]
mod check;
#[cfg(feature = "saving")]
mod list;
#[cfg(feature = "saving")]
mod load;
mod restart;
mod state;
mod table;
mod term;
mod view;
#[cfg(feature = "saving")]
mod walk;

#[cfg(feature = "saving")]
pub use self::check::{Fault, Finding};
#[cfg(feature = "saving")]
pub use self::load::Loader;
pub use self::state::{Fields, HALF_RANGE, Wait};
pub use self::table::{Entry, Life, MayStop, Row, Table, WrappingTimer};
pub use self::term::{Term, Time};
pub use self::view::View;
