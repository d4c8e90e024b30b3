//! What Graphviz and Chromium make of the output: `cargo test -p bt-inspect --test rendered -- --ignored`.
//!
//! The pages, diagrams and screenshots are left in `target/tmp/rendered`.

#![cfg(unix)]

mod browser;
mod causes;
mod finding;
mod graphviz;
mod keyboard;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "live")]
mod live_ends;
mod page;
mod player;
#[cfg(feature = "live")]
mod slow_link;
mod timeline;
#[path = "../trees/mod.rs"]
mod trees;
mod why;

use std::fs;
use std::path::{Path, PathBuf};

fn output_path(name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rendered");
    fs::create_dir_all(&directory).unwrap();
    directory.join(name)
}
