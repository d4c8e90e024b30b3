//! From the syntax tree to a [`Tree`]: kinds, names, values and inline trees are looked up here.

mod forms;
mod inline;
mod nodes;
mod resolver;
mod rust;
mod saving;
mod tree;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

pub(crate) use self::inline::parts::PendingTree;
use self::inline::{sizes, splice};
use self::resolver::Resolver;

use self::rust::fragments;
pub(crate) use self::rust::names::returns_early;
pub(crate) use self::rust::receiver::replace_self;
pub(crate) use self::saving::making::Recipe;
pub(crate) use self::tree::*;
use crate::diagnostics::Diagnostics;
use crate::limits;

pub(crate) struct Input {
    /// The `$crate` of `bt!`.
    pub(crate) runtime: TokenTree,
    /// Any number of items, or one expression.
    pub(crate) trees: Vec<(Tree, Diagnostics)>,
    /// The trees that inline others which have yet to be looked up.
    pub(crate) pending: Vec<PendingTree>,
    /// Mistakes that left nothing to define.
    pub(crate) stray: Diagnostics,
}

/// Parses the input of the macro, and resolves each tree in it.
pub(crate) fn read(input: TokenStream) -> Input {
    let mut input = input.into_iter();
    let runtime = input
        .next()
        .unwrap_or_else(|| Ident::new("bt_runtime", Span::call_site()).into());
    let input: TokenStream = input.collect();

    let (input, blueprints) = splice::second_reading(&input).unwrap_or((input, Vec::new()));

    let mut read = Input {
        runtime,
        trees: Vec::new(),
        pending: Vec::new(),
        stray: Diagnostics::default(),
    };
    // Bracketing goes by recursion, so it leaves input that is too deep for the parser to refuse.
    let is_shallow = limits::too_deep(input.clone()).is_none();
    let bracketed = is_shallow
        .then(|| fragments::bracketed(input.clone()))
        .flatten();
    let parsed = crate::parse(bracketed.unwrap_or(input));
    read.stray.errors = parsed.mistakes;
    let readings = parsed.trees.into_iter().map(|written| {
        let (mut resolver, source) = (Resolver::default(), written.tokens.clone());
        resolver.lookup.found.clone_from(&blueprints);
        let context = forms::tree(&mut resolver, written);
        (resolver, context, source)
    });
    let mut readings: Vec<_> = readings.collect();
    let resolvers: Vec<_> = readings.iter().map(|(resolver, ..)| resolver).collect();
    if let Some(excess) = sizes::excess(&resolvers) {
        read.stray.errors.push(excess.error);
        for position in excess.trees {
            let (resolver, ..) = &mut readings[position];
            resolver.give_up();
            resolver.lookup.wanted.clear();
        }
    }
    for (resolver, context, source) in readings {
        if resolver.lookup.found.is_empty() && !resolver.lookup.wanted.is_empty() {
            let (wanted, item) = (resolver.lookup.wanted, resolver.item);
            read.pending.push(PendingTree {
                source,
                wanted,
                item,
            });
        } else {
            read.trees.push(resolver.finish(context));
        }
    }
    // After any other mistake, tokens are unread only because the parser gave up on them.
    let is_flawless = read.trees.iter().all(|(_, found)| found.errors.is_empty());
    if is_flawless && read.pending.is_empty() && read.stray.errors.is_empty() {
        read.stray.errors.extend(parsed.unread);
    }
    read
}
