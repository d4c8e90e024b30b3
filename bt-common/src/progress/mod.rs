//! The *progress* of a tree as format 2 stores it: a string of bytes, which `bt-runtime/SAVE-FORMAT.md`
//! defines.
//!
//! ```text
//! fingerprint    notes                  outline
//! of the tree    what each node knows   which nodes those are, and what stood around them
//! ```
//!
//! A tree with the same fingerprint reads only the notes. A patched one first goes through the
//! outline, to find each old node among its own or to learn that it cannot. Bytes allow that without
//! a heap, because they can be read more than once, which serde's sequences cannot.

mod bytes;
mod doubts;
mod keepers;
mod kind;
mod loss;
mod notes;
mod outline;
mod pairing;
mod resume;
mod running;
mod shape;
mod steps;
mod write;

pub use self::bytes::{Bytes, Writer};
pub use self::loss::{Loss, Refusal};
pub use self::outline::for_each_running_name;
pub use self::pairing::Link;
pub use self::resume::Resumption;
pub use self::shape::Shape;
pub use self::write::Listing;
