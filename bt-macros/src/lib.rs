//! The procedural macro behind `bt!`. Depend on `bt-runtime`, which re-exports it.

use bt_compiler::Goal;
use proc_macro::TokenStream;

/// Compiles the input of `bt!`, which comes after one token that names the runtime crate.
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    bt_compiler::expand(input.into(), Goal::of_this_build()).into()
}
