//! From the syntax tree to a [`Tree`]: kinds, names, values and inline trees are looked up here.

mod arguments;
mod arms;
mod attributes;
mod blueprint;
mod call;
mod callee;
mod captures;
mod claim;
mod conditions;
mod derive;
mod entities;
mod fingerprint;
mod forms;
mod fragments;
mod identity;
mod ids;
mod inline;
mod item;
mod item_attributes;
mod leaves;
mod literals;
mod making;
mod names;
mod nodes;
mod parser;
mod parts;
mod purpose;
mod readers;
mod receiver;
mod saving;
mod scores;
mod scripted;
mod shape;
mod splice;
mod task;
mod tree;
mod unread;
mod value_type;
mod values;
mod views;
mod wording;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

pub(crate) use self::blueprint::Blueprint;
pub(crate) use self::conditions::unite_look_alikes;
pub(crate) use self::derive::{Derive, Direction};
pub(crate) use self::identity::{Identity, Limit};
pub(crate) use self::making::Recipe;
pub(crate) use self::names::returns_early;
use self::parser::Parser;
pub(crate) use self::parts::Waiting;
pub(crate) use self::purpose::Purpose;
pub(crate) use self::receiver::replace_self;
pub(crate) use self::scripted::{Scripted, take_scripted};
pub(crate) use self::task::FutureHome;
pub(crate) use self::tree::*;
use crate::diagnostics::Diagnostics;
use crate::limits;
pub(crate) use crate::tokens::{is_mark, is_word, regroup, spelling, unwrapped, visible};

pub(crate) struct Input {
    /// The `$crate` of `bt!`.
    pub(crate) runtime: TokenTree,
    /// Any number of items, or one expression.
    pub(crate) trees: Vec<(Tree, Diagnostics)>,
    /// Those that inline trees which have yet to be looked up.
    pub(crate) waiting: Vec<Waiting>,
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
        waiting: Vec::new(),
        stray: Diagnostics::default(),
    };
    // Bracketing goes by recursion, so it leaves input that is too deep for the parser to refuse.
    let is_shallow = limits::too_deep(input.clone()).is_none();
    let bracketed = is_shallow
        .then(|| fragments::bracketed(input.clone()))
        .flatten();
    let parsed = crate::parse(bracketed.unwrap_or(input));
    read.stray.errors = parsed.mistakes;
    for written in parsed.trees {
        let (mut parser, source) = (Parser::default(), written.tokens.clone());
        parser.lookup.found.clone_from(&blueprints);
        let context = forms::tree(&mut parser, written);
        if parser.lookup.found.is_empty() && !parser.lookup.wanted.is_empty() {
            let (wanted, item) = (parser.lookup.wanted, parser.item);
            read.waiting.push(Waiting {
                source,
                wanted,
                item,
            });
        } else {
            read.trees.push(parser.finish(context));
        }
    }
    // After any other mistake, tokens are unread only because the parser gave up on them.
    let is_flawless = read.trees.iter().all(|(_, found)| found.errors.is_empty());
    if is_flawless && read.waiting.is_empty() && read.stray.errors.is_empty() {
        read.stray.errors.extend(parsed.unread);
    }
    read
}
