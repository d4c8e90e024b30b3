//! The workloads that measure `bt!`, each played by the macro, by a hand-written state machine
//! and, where they can express it, by bonsai-bt and bhv.
//!
//! `docs/performance.md` has the commands and the figures.

// Declarative macros nest the deepest tree, and then take it apart again for each peer.
#![recursion_limit = "512"]

mod contender;
mod crowd;
mod deadline;
mod peers;
mod random;
mod summary;
#[cfg(test)]
mod twins;
mod workloads;

use std::path::{Path, PathBuf};

pub use contender::{Contender, Library};
pub use crowd::{COUNTED_FUNCTION, Crowd};
pub use random::Random;
pub use summary::Summary;
pub use workloads::{Workload, saved_characters, workloads};

/// The root of the repository.
#[must_use]
pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Where a tool keeps its files: `name` in cargo's target directory.
#[must_use]
pub fn output_directory(name: &str) -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| repository().join("target"), PathBuf::from)
        .join(name)
}
