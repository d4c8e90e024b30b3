//! The kinds of node, with a page for each. An editor shows the same page for a kind in a tree.
//!
//! There is nothing here to import: [`bt!`](crate::bt) knows these words, and lists them by family.
//! `C` is the tree's context. A node's *run* lasts from its first tick to its result or its halt,
//! and when it ends, all that still runs below the node is halted.

// These pages are the one description of each kind. A test of the compiler checks their examples,
// and with `BT_BLESS=1` copies them into `docs/nodes.md`.

mod branches;
mod choices;
mod custom;
mod gates;
mod hooks;
mod leaves;
mod loops;
mod parallels;
mod results;
mod sequences;
mod skipping;
mod time;

pub use self::branches::*;
pub use self::choices::*;
pub use self::custom::*;
pub use self::gates::*;
pub use self::hooks::*;
pub use self::leaves::*;
pub use self::loops::*;
pub use self::parallels::*;
pub use self::results::*;
pub use self::sequences::*;
pub use self::skipping::*;
pub use self::time::*;
