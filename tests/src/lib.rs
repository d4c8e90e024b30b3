//! Tests of what trees do, written as a user of `bt-runtime` would write them. They are under
//! `tests/`, and `build/` writes the trees that are not typed by hand.

#[expect(
    missing_docs,
    clippy::must_use_candidate,
    clippy::missing_panics_doc,
    reason = "only the tests use it"
)]
pub mod world;

/// Parts of the random trees, which the property tests inline from this crate.
#[allow(
    missing_docs,
    unused_imports,
    reason = "a small sample may leave out a leaf"
)]
pub mod elsewhere {
    use crate::world::{A, C, E, Erratic, World};
    use bt_runtime::bt;

    include!(concat!(env!("OUT_DIR"), "/elsewhere.rs"));
}

/// Makes the examples in each page of the manual doctests.
macro_rules! manual {
    ($($name:ident: $page:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $page))]
        mod $name {}
    )*};
}

manual! {
    readme: "README.md",
    runtime_readme: "bt-runtime/README.md",
    behaviortree_cpp: "bt-convert/BEHAVIORTREE-CPP.md",
    checks: "docs/checks.md",
    convert: "bt-convert/MANUAL.md",
    embassy: "bt-runtime/EMBASSY.md",
    inspect: "bt-inspect/MANUAL.md",
    internals: "docs/internals.md",
    language: "docs/language.md",
    nodes: "docs/nodes.md",
    parts: "docs/parts.md",
    stopping: "docs/stopping.md",
    time: "docs/time.md",
    values: "docs/values.md",
    saving: "docs/saving.md",
}

/// The guide's examples are one program, which the build script has joined.
#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/guide.md"))]
mod guide {}
