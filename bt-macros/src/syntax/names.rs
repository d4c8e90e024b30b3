//! Which variables a piece of Rust binds and uses, as far as a macro can tell.

use proc_macro2::{Ident, TokenTree};
use syn::visit::{self, Visit};

use super::callee::is_lower_case;
use super::tree::Fragment;

/// The first use of one of these variables. A name that the fragment binds anywhere is left alone,
/// and so is one that is called, which may be a function.
pub(super) fn free_use(fragment: &Fragment, variables: &[Ident]) -> Option<Ident> {
    let mut names = Names::default();
    names.visit_expr(fragment.parsed.as_ref().filter(|_| !variables.is_empty())?);
    names
        .used
        .into_iter()
        .find(|name| variables.contains(name) && !names.bound.contains(name))
}

pub(super) fn bound_by(pattern: &syn::Pat) -> Vec<Ident> {
    let mut names = Names::default();
    names.visit_pat(pattern);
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

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if !matches!(*call.func, syn::Expr::Path(_)) {
            self.visit_expr(&call.func);
        }
        for argument in &call.args {
            self.visit_expr(argument);
        }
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
