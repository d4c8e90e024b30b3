//! The compiler behind `bt!`. Depend on `bt-runtime`, which re-exports it.

/// Compiles the input of `bt!`.
#[proc_macro]
pub fn compile(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    "::core::compile_error! { \"the compiler is not written yet\" }"
        .parse()
        .unwrap_or_default()
}
