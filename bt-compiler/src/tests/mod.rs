//! Tests of the whole compiler. They interpret trees instead of building them with rustc, and so
//! get through thousands in seconds.
//!
//! The random ones are seeded. `BT_HUNT=50 cargo test -p bt-compiler` tries 50 times as many seeds.

mod blame;
mod conformance;
mod documentation;
mod expansion;
mod fast_path;
mod growth;
mod inlining;
mod labels;
mod limits;
mod machine;
mod panics;
mod processor;
mod random;
mod reference;
mod robustness;
mod saving;
mod sleeping;
mod snapshots;
mod soundness;
mod verdicts;
mod world;

use proc_macro2::TokenStream;

use crate::resolve::{self, Tree};

/// The seeds for a test that tries `usual` of them unless it is asked to hunt for longer.
fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let factor = std::env::var("BT_HUNT").map_or(1, |factor| {
        factor.parse().expect("BT_HUNT should be a whole number")
    });
    0..usual * factor
}

/// What the macro receives for `bt! { source }`.
fn input(source: &str) -> TokenStream {
    format!("bt_runtime {source}")
        .parse()
        .expect("the brackets should be balanced")
}

/// Reads one tree that has no mistake in its syntax.
fn parse(source: &str) -> Tree {
    let (tree, diagnostics) = resolve::read(input(source)).trees.remove(0);
    let errors = diagnostics.errors;
    assert!(errors.is_empty(), "{errors:?} in\n{source}");
    tree
}
