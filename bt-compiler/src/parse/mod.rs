//! From tokens to the syntax tree. It rewrites nothing, and looks up nothing but the table of kinds.

mod forms;
mod nodes;
mod prefixes;
mod unknown_kind;

use proc_macro2::{Ident, TokenStream};
use syn::parse::ParseStream;

use crate::ast::{Input, Tree};
use crate::diagnostics::{Diagnostics, mistake};
use crate::{limits, tokens};

/// Parses what is between the brackets of `bt!`.
#[must_use]
pub fn parse(input: TokenStream) -> Input {
    let refusal = if input.is_empty() {
        let fix = "write a node, such as `sequence { .. }`, or a `tree` item";
        mistake(input, "`bt!` needs a tree", fix)
    } else if let Some(bracket) = limits::too_deep(input.clone()) {
        let at = Ident::new("bracket", bracket);
        mistake(
            at,
            "a tree may be at most 128 levels deep",
            limits::PAST_LIMIT_FIX,
        )
    } else {
        let (parsed, unread) = tokens::read_strictly(input, trees);
        return Input { unread, ..parsed };
    };
    Input {
        mistakes: vec![refusal],
        ..Input::default()
    }
}

fn trees(input: ParseStream<'_>) -> Input {
    let (has_items, mut parsed) = (forms::is_item(input), Input::default());
    while !input.is_empty() && parsed.mistakes.is_empty() {
        let (begin, mut diagnostics) = (input.cursor(), Diagnostics::default());
        let tree = if has_items {
            forms::item(input, &mut diagnostics)
        } else {
            Ok(forms::expression(input, &mut diagnostics))
        };
        match tree {
            Ok((head, body)) => {
                let (tokens, mistakes) = (tokens::since(begin, input), diagnostics.errors);
                parsed.trees.push(Tree {
                    tokens,
                    head,
                    body,
                    mistakes,
                });
            }
            Err(error) => parsed.mistakes.push(error),
        }
    }
    parsed
}
