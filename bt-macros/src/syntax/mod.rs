//! From tokens to a [`Tree`]: every mistake that can be seen in one node is found here.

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
mod ids;
mod inline;
mod item;
mod item_attributes;
mod kinds;
mod leaves;
mod limits;
mod literals;
mod names;
mod nodes;
mod parser;
mod parts;
mod purpose;
mod receiver;
mod saving;
mod scores;
mod scripted;
mod shape;
mod splice;
mod task;
mod tokens;
mod tree;
mod unknown_kind;
mod unread;
mod value_type;
mod values;
mod views;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::parse::ParseStream;

pub(crate) use self::blueprint::Blueprint;
pub(crate) use self::conditions::unite_look_alikes;
pub(crate) use self::derive::{Derive, Direction};
pub(crate) use self::kinds::is_kind;
#[cfg(test)]
pub(crate) use self::kinds::words;
pub(crate) use self::names::returns_early;
use self::parser::Parser;
pub(crate) use self::parts::Waiting;
pub(crate) use self::purpose::Purpose;
pub(crate) use self::receiver::replace_self;
pub(crate) use self::scripted::{Scripted, take_scripted};
pub(crate) use self::task::FutureHome;
pub(crate) use self::tokens::{is_mark, is_word, regroup, spelling, unwrapped, visible};
pub(crate) use self::tree::*;
use crate::diagnostics::Diagnostics;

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

pub(crate) fn parse(input: TokenStream) -> Input {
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
    if input.is_empty() {
        read.stray.error(
            input,
            "`bt!` needs a tree",
            "write a node, such as `sequence { .. }`, or a `tree` item",
        );
    } else if let Some(bracket) = limits::too_deep(input.clone()) {
        let at = Ident::new("bracket", bracket);
        read.stray.error(
            at,
            "a tree may be at most 128 levels deep",
            limits::PAST_LIMIT_FIX,
        );
    } else {
        let input = fragments::bracketed(input.clone()).unwrap_or(input);
        let ((), unread) = tokens::read_strictly(input, |input| {
            let has_items = forms::is_item(input);
            while !input.is_empty() {
                let mut parser = Parser::default();
                parser.lookup.found.clone_from(&blueprints);
                if let Err(error) = read.tree(parser, input, has_items) {
                    return read.stray.errors.push(error);
                }
            }
        });
        // After any other mistake, tokens are unread only because the parser gave up on them.
        let is_flawless = read.trees.iter().all(|(_, found)| found.errors.is_empty());
        if is_flawless && read.waiting.is_empty() && read.stray.errors.is_empty() {
            read.stray.errors.extend(unread);
        }
    }
    read
}

impl Input {
    fn tree(
        &mut self,
        mut parser: Parser,
        input: ParseStream<'_>,
        is_item: bool,
    ) -> syn::Result<()> {
        let begin = input.cursor();
        let context = if is_item {
            forms::item(&mut parser, input)?
        } else {
            let context = forms::expression(&mut parser, input);
            tokens::rest(input);
            context
        };
        if parser.lookup.found.is_empty() && !parser.lookup.wanted.is_empty() {
            self.waiting.push(Waiting {
                source: tokens::since(begin, input),
                wanted: parser.lookup.wanted,
                item: parser.item,
            });
            return Ok(());
        }
        if let Some(inline) = parser.item.as_mut().and_then(|item| item.inline.as_mut()) {
            inline.source = tokens::since(begin, input);
        }
        self.trees.push(parser.finish(context));
        Ok(())
    }
}
