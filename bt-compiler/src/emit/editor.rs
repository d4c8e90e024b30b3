//! Code that never runs, and lets an editor find its way in a tree.
//!
//! An editor knows a token of the input only by where it lands in the expansion. So a kind's word
//! and the name in a claim, which the state machine has no use for, each land in a path here.
//!
//! To complete a word, rust-analyzer expands the macro twice, once with a marker at the cursor, and
//! expects the cursor at the same offset in both. So what is made from the user's text, such as an
//! error or the table of nodes, always comes after the user's own tokens.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use super::names::holder_name;
use super::{ends, ident};
use crate::host::IN_EDITOR;
use crate::kinds::is_kind;
use crate::resolve::{Call, Item, Parameter, Tree, ValueId, Variable};

/// How many of the innermost values an editor can offer in a closure. With all of them, the expansion
/// would grow with the square of their number.
const MAX_OFFERED: usize = 64;

/// The span for generated code whose errors rustc should report at one of the user's tokens. An
/// editor would take that token to mean all of the code, and offer a dozen definitions for it.
pub(super) fn blaming(token: Span) -> Span {
    if *IN_EDITOR {
        Span::mixed_site()
    } else {
        Span::mixed_site().located_at(token)
    }
}

/// The values that a closure has variables for, whether or not it names them. An editor completes a
/// word from these. rustc needs only those that it may suggest for a misspelt name.
pub(crate) fn offered_values(tree: &Tree, call: &Call) -> Vec<ValueId> {
    if *IN_EDITOR {
        tree.values_in_sight(call).take(MAX_OFFERED).collect()
    } else {
        call.misspelt_values.clone()
    }
}

/// Each argument that is not a closure, once more. With every key that is typed, one may turn from a
/// function into a value or a mistake, and move in the expansion. This copy stays where it is.
pub(super) fn arguments(tree: &Tree) -> Option<TokenStream> {
    let arguments = IN_EDITOR.then_some(&tree.plain_arguments)?;
    // The last one stands where an argument that is not typed yet would be.
    let statements = code!(#(let _ = { #arguments };)* let _ = { 0 };);
    let Some(item) = &tree.item else {
        return Some(code!(let _ = || { #statements };));
    };
    Some(seeing_parameters(item, &statements))
}

/// The names of the trees that a tree inlines. While one is half-typed it names no macro, and so
/// the tree is not expanded any further.
pub(super) fn wanted_names(wanted: &[syn::Path]) -> Option<TokenStream> {
    IN_EDITOR.then(|| code!(const _: () = { #(let _: #wanted;)* };))
}

/// The path of an inline tree's macro, which an editor should not offer as a second definition.
pub(super) fn path_of_macro(path: &syn::Path) -> syn::Path {
    let mut path = path.clone();
    if let Some(last) = path.segments.last_mut().filter(|_| *IN_EDITOR) {
        last.ident.set_span(Span::call_site());
    }
    path
}

/// A parameter is a local variable in a value, and a field in a closure. Here each use is both, so
/// that a rename which begins at either kind reaches the other.
pub(super) fn field_uses(tree: &Tree) -> Option<TokenStream> {
    let item = tree.item.as_ref().filter(|_| *IN_EDITOR)?;
    let is_stored = |name: &&Ident| {
        item.parameters
            .iter()
            .all(|parameter| parameter.name != **name || parameter.stored)
    };
    let arguments = &tree.plain_arguments;
    let uses: Vec<_> = item.field_uses.iter().filter(is_stored).collect();
    let variables = item
        .variables
        .iter()
        .map(|Variable { name, ty, initial }| code!(let #name: #ty = { #initial };));
    let statements = code! {
        #(let _ = { #arguments };)*
        #(#variables)*
        #(let _ = (&#uses, &tree.#uses);)*
    };
    Some(seeing_parameters(item, &statements))
}

/// A function of an item's parameters, and of a `tree` that has its fields.
fn seeing_parameters(item: &Item, statements: &TokenStream) -> TokenStream {
    let (generics, (_, type_generics, where_clause)) =
        (&item.generics, item.generics.split_for_impl());
    let parameters = item
        .parameters
        .iter()
        .map(|Parameter { name, ty, .. }| code!(#name: #ty,));
    let holder = holder_name(item);
    code! {
        const _: () = {
            fn unused #generics(#(#parameters)* tree: #holder #type_generics) #where_clause { #statements }
        };
    }
}

/// Imports each kind's word from the runtime's `kinds`, where its documentation is.
pub(super) fn kinds(runtime: &TokenTree, tree: &Tree) -> TokenStream {
    let words = &tree.kind_words;
    // The macro has reported these, and rustc should not do so again.
    let unknown: BTreeSet<_> = words
        .iter()
        .map(ToString::to_string)
        .filter(|word| !is_kind(word))
        .collect();
    let unknown = unknown.iter().map(|word| ident(word));
    // The last import stands where a node that is not typed yet would be.
    code! {
        const _: () = {
            #(use __kinds::#words as _;)*
            use __kinds::success as _;
            mod __kinds {
                pub(super) use #runtime::kinds::*;
                #(pub(super) mod #unknown {})*
            }
        };
    }
}

/// The path of a condition. Each claim's spelling of it is an arm that is never taken, where
/// any generic arguments are inferred along with those of the condition.
pub(super) fn with_mentions(call: &Call) -> Option<TokenStream> {
    if call.mentions.is_empty() && call.look_alikes.is_empty() {
        return None;
    }
    let (path, mentions) = (&call.source.tokens, &call.mentions);
    let look_alikes = call.look_alikes.iter().map(
        |other| code_at!(ends(other).0=> () if false => __bt::same_condition(#path, |_| #other),),
    );
    Some(code_at! {ends(path).0=>
        (match () {
            () if true => #path,
            #(() if false => #mentions,)*
            #(#look_alikes)*
            () => loop {},
        })
    })
}
