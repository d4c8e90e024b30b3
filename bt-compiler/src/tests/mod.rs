//! Tests of the whole compiler. They interpret trees instead of building them with rustc, and so
//! get through thousands in seconds.
//!
//! The random ones are seeded, and try a tenth of their seeds. `BT_HUNT=1` has them try all, as CI
//! does, and `BT_HUNT=50` 50 times as many.

/// Asserts that the random trees have exercised enough of something, which a tenth of them need not.
macro_rules! assert_enough {
    ($is_enough:expr, $($message:tt)*) => {
        assert!(crate::tests::hunt().is_none() || $is_enough, $($message)*)
    };
}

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

fn hunt() -> Option<u64> {
    let factor = std::env::var("BT_HUNT").ok()?;
    Some(factor.parse().expect("BT_HUNT should be a whole number"))
}

/// The seeds for a test that has `all` of them.
fn seeds(all: u64) -> impl Iterator<Item = u64> {
    0..hunt().map_or(all.div_ceil(10), |factor| all * factor)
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
