//! Which of a saved tree's values its source can make again, so that a save can leave them out.
//!
//! Making a value again takes each parameter that it names. `new` may have moved one into a leaf, but
//! the tree can keep a copy of a *plain* one, such as a number.

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;

use super::wording::last_name;
use crate::resolve::tree::{Item, Parameter, Tree, Variable};
use crate::tokens::is_mark;
use crate::walk::any_token;

const PLAIN_TYPES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize", "Duration",
];

/// What it takes to make a value.
pub(crate) struct Recipe<'a> {
    pub(crate) parameters: Vec<&'a Parameter>,
    /// The earlier variables that the value names, in their order.
    pub(crate) variables: Vec<&'a Variable>,
}

impl Parameter {
    fn is_plain(&self) -> bool {
        let has_generics = self
            .ty
            .to_token_stream()
            .into_iter()
            .any(|it| is_mark(&it, "<"));
        let name = last_name(&self.ty.to_token_stream()).filter(|_| !has_generics);
        name.is_some_and(|name| PLAIN_TYPES.contains(&name.as_str()))
    }
}

impl Item {
    /// `None` if the value names a parameter that is not plain. It can see the first `seen` variables.
    pub(crate) fn recipe(&self, value: &TokenStream, seen: usize) -> Option<Recipe<'_>> {
        let (mut sources, mut variables) = (vec![value], Vec::new());
        for variable in self.variables[..seen].iter().rev() {
            if sources
                .iter()
                .any(|source| may_name(source, &variable.name))
            {
                sources.push(&variable.initial);
                variables.insert(0, variable);
            }
        }
        let is_named = |it: &&Parameter| sources.iter().any(|source| may_name(source, &it.name));
        let parameters: Vec<_> = self.parameters.iter().filter(is_named).collect();
        (parameters.iter().all(|it| it.is_plain())).then_some(Recipe {
            parameters,
            variables,
        })
    }
}

impl Tree {
    /// The plain parameters that no closure names, and that a saved tree keeps all the same.
    pub(crate) fn given_parameters(&self) -> Vec<&Parameter> {
        let Some(item) = self.item.as_ref().filter(|_| self.can_be_saved()) else {
            return Vec::new();
        };
        let stored =
            (self.own_calls().map(|(_, call)| call)).filter(|call| call.is_a_stored_value());
        let initials = item.variables.iter().map(|variable| &variable.initial);
        let sources: Vec<_> = stored
            .map(|call| &call.source.tokens)
            .chain(initials)
            .collect();
        let is_named = |it: &Parameter| sources.iter().any(|source| may_name(source, &it.name));
        let unstored = item.parameters.iter().filter(|it| !it.stored);
        unstored
            .filter(|it| it.is_plain() && is_named(it))
            .collect()
    }
}

/// Whether some Rust may name a variable. It errs towards yes, since a missed name would not compile.
fn may_name(tokens: &TokenStream, name: &Ident) -> bool {
    let name = name.unraw();
    any_token(tokens, &mut |token, around| match token {
        TokenTree::Ident(word) => {
            // In `a.name` and in `Type { name: 1 }` it is a field.
            let is_initialized = matches!(around.after.first(),
                Some(TokenTree::Punct(mark)) if mark.as_char() == ':' && mark.spacing() == Spacing::Alone);
            word.unraw() == name && !around.is_member() && !is_initialized
        }
        TokenTree::Literal(text) => {
            let text = text.to_string();
            text.contains(&format!("{{{name}")) || text.contains(&format!("{name}$"))
        }
        _ => false,
    })
}
