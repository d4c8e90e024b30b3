//! The patterns of a `switch`, whose bindings serve their guards only.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::Token;
use syn::parse::{ParseStream, Parser as _};
use syn::visit::{self, Visit};

use super::callee::is_lower_case;
use super::tree::Fragment;
use super::{Parser, tokens};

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
        let Some(parsed) = argument
            .parsed
            .as_ref()
            .filter(|_| !self.arm_bindings.is_empty())
        else {
            return false;
        };
        let mut names = Names::default();
        names.visit_expr(parsed);
        let is_the_arms =
            |name: &&Ident| self.arm_bindings.contains(name) && !names.bound.contains(name);
        let found = names.used.iter().find(is_the_arms);
        if let Some(name) = found {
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
    let mut names = Names::default();
    let before_guard = |input: ParseStream<'_>| {
        let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
        tokens::rest(input);
        Ok(pattern)
    };
    if let Ok(pattern) = before_guard.parse2(pattern.clone()) {
        names.visit_pat(&pattern);
    }
    names.bound
}

#[derive(Default)]
struct Names {
    bound: Vec<Ident>,
    used: Vec<Ident>,
}

impl Visit<'_> for Names {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        if is_lower_case(&binding.ident) {
            self.bound.push(binding.ident.clone());
        }
        visit::visit_pat_ident(self, binding);
    }

    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.used.extend(path.path.get_ident().cloned());
    }

    /// A macro's input has no known grammar, so only a name that stands alone counts as a use.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let trees: Vec<_> = call.tokens.clone().into_iter().collect();
        for argument in
            trees.split(|tree| matches!(tree, TokenTree::Punct(comma) if comma.as_char() == ','))
        {
            if let [TokenTree::Ident(name)] = argument {
                self.used.push(name.clone());
            }
        }
    }
}
