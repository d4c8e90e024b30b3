//! A record of what a tree does, for a chip that has no room for its source.

mod ring;
mod traced;

pub(crate) use self::ring::RingWriter;
pub use self::ring::TraceRing;
pub use self::traced::Traced;
