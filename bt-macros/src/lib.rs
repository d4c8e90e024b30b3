//! The procedural macro behind `bt!`. Depend on `bt-runtime`, which re-exports it.

use bt_compiler::Goal;
use proc_macro::TokenStream;

/// Compiles the input of `bt!`, which comes after one token that names the runtime crate.
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    // A macro runs inside the compiler, so these are the options of the crate with the tree.
    let options = std::env::args_os().filter_map(|option| option.into_string().ok());
    bt_compiler::expand(input.into(), Goal::under(options)).into()
}
