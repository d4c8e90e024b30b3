//! What keeps a search from going on for ever, and shows that it is still going.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::time::Duration;

/// A limit that has left something out of a search, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// [`max_ticks`](crate::Explorer::max_ticks).
    Ticks(usize),
    /// [`max_events`](crate::Explorer::max_events).
    Events(usize),
    /// [`max_states`](crate::Explorer::max_states).
    States(usize),
    /// [`max_bytes`](crate::Explorer::max_bytes).
    Bytes(usize),
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ticks(limit) => write!(f, "max_ticks({limit})"),
            Self::Events(limit) => write!(f, "max_events({limit})"),
            Self::States(limit) => write!(f, "max_states({limit})"),
            Self::Bytes(limit) => write!(f, "max_bytes({limit})"),
        }
    }
}

pub(crate) struct Bounds<'a> {
    pub(crate) ticks: usize,
    pub(crate) events: Option<usize>,
    pub(crate) states: usize,
    pub(crate) bytes: usize,
    pub(crate) progress_every: Duration,
    pub(crate) show_progress: Box<dyn Fn(&str) + 'a>,
}

impl Default for Bounds<'_> {
    fn default() -> Self {
        Self {
            ticks: usize::MAX,
            events: None,
            states: 5_000_000,
            bytes: 1 << 30,
            progress_every: Duration::from_secs(5),
            // The test harness would hold back what `eprintln!` writes until the test is over.
            show_progress: Box::new(|line| drop(writeln!(std::io::stderr(), "{line}"))),
        }
    }
}

/// How many bytes a value hashes, which is the only sign of how much it keeps on the heap.
pub(crate) fn hashed_bytes(value: &impl Hash) -> usize {
    struct Count(usize);

    impl Hasher for Count {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    let mut count = Count(0);
    value.hash(&mut count);
    count.0
}
