//! The patterns of a `switch`, whose bindings serve their guards only.

use proc_macro2::{Ident, TokenStream};
use syn::Token;
use syn::parse::{ParseStream, Parser as _};

use super::tree::Fragment;
use super::{Parser, names, tokens};

impl Parser {
    /// Takes `pattern if guard =>`, and returns what comes before the arrow.
    pub(super) fn arm_pattern(input: ParseStream<'_>) -> Option<TokenStream> {
        let ahead = input.fork();
        tokens::until(&ahead, |input| {
            input.peek(Token![=>]) || input.peek(Token![,])
        });
        if !ahead.peek(Token![=>]) {
            return None;
        }
        let pattern = tokens::until(input, |input| input.peek(Token![=>]));
        input.parse::<Token![=>]>().ok()?;
        Some(pattern).filter(|pattern| !pattern.is_empty())
    }

    /// Reports a use of an enclosing arm's binding. Left alone, it could quietly mean an outer
    /// variable of the same name.
    pub(super) fn uses_arm_binding(&mut self, argument: &Fragment) -> bool {
        let found = names::free_use(argument, &self.arm_bindings);
        if let Some(name) = &found {
            let problem = format!(
                "`{name}` is bound by the arm's pattern, which only its `if` guard can use"
            );
            let fix = "the arm outlives the match, so read the value from the context in a closure";
            self.diagnostics.error(name, problem, fix);
        }
        found.is_some()
    }
}

pub(super) fn bindings(pattern: &TokenStream) -> Vec<Ident> {
    let before_guard = |input: ParseStream<'_>| {
        let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
        tokens::rest(input);
        Ok(names::bound_by(&pattern))
    };
    before_guard.parse2(pattern.clone()).unwrap_or_default()
}
