//! The compiler behind `bt!`. To write trees, depend on `bt-runtime`.
//!
//! A tree passes through six stages, each in a module of its own and with a type of its own:
//!
//! | Stage | Makes | Which is |
//! |---|---|---|
//! | [`parse()`] | [`ast`] | what was written, with every span |
//! | `resolve` | `Tree` | typed nodes, with their names looked up and their inline trees spliced in |
//! | `lower` | `Machine` | each node as a small graph of steps; after this no stage knows a kind |
//! | `check` | `Diagnostics` | the proofs and the warnings |
//! | `plan` | `Code` | where each bit of state lives, and routines made of jumps |
//! | `emit` | tokens | Rust |
//!
//! No stage fails. A mistake is recorded and replaced by a placeholder, so that one compile reports
//! every mistake and code that uses the tree still has a type to use.

mod arena;
pub mod ast;
mod check;
mod diagnostics;
mod emit;
mod host;
mod ids;
mod kinds;
mod limits;
mod lower;
mod outcome;
mod parse;
mod plan;
mod request;
mod resolve;
#[cfg(test)]
mod tests;
mod tokens;
mod walk;

use proc_macro2::TokenStream;

pub use self::parse::parse;
pub use self::plan::Goal;

/// Compiles the input of `bt!`, which comes after one token that names the runtime crate.
#[must_use]
pub fn expand(input: TokenStream, goal: Goal) -> TokenStream {
    let input = resolve::read(input);
    let mut output = emit::errors(&input.stray);
    for pending in &input.pending {
        output.extend(emit::request(&input.runtime, pending));
    }
    for (tree, mut diagnostics) in input.trees {
        let mut machine = lower::lower(&tree);
        check::check(&tree, &machine, &mut diagnostics);
        if tree.can_be_saved() {
            machine = lower::lower_for_saving(&tree);
        }
        // Nothing would run the fast path of a tree that can only be inlined.
        let is_ticked = !tree
            .item
            .as_ref()
            .is_some_and(resolve::Item::needs_a_caller);
        let code = plan::plan(&tree, &machine, if is_ticked { goal } else { Goal::Size });
        output.extend(emit::tree(
            &input.runtime,
            &tree,
            &machine,
            &code,
            &diagnostics,
        ));
    }
    output
}
