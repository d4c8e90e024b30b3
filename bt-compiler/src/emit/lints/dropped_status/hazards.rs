//! The statements whose copy could turn valid Rust into an error, and which so get none.

use proc_macro2::{Ident, TokenStream, TokenTree};

use crate::tokens::{is_mark, is_word};
use crate::walk::{any_token, each_token, words};

/// Macros that are known to define nothing.
const PLAIN_MACROS: &[&str] = &["format", "matches", "vec"];
const BEFORE_AN_OPERAND: &[&str] = &["break", "if", "match", "move", "return", "while"];

/// A copy of a closure, a future or an `impl` would be a second one, which may not fit. A macro may
/// expand to any of those.
pub(super) fn defines_a_type(tokens: &TokenStream) -> bool {
    any_token(tokens, &mut |token, around| {
        let before = around.before.last();
        match token {
            bar if is_mark(bar, "|") => {
                !before.is_some_and(ends_an_operand) && !around.follows_mark("|")
            }
            bang if is_mark(bang, "!") => {
                matches!(around.after, [TokenTree::Group(_), ..])
                    && before.is_some_and(ends_an_operand)
                    && !around.follows_word(PLAIN_MACROS)
            }
            word => is_word(word, &["async", "impl"]),
        }
    })
}

fn ends_an_operand(token: &TokenTree) -> bool {
    match token {
        TokenTree::Punct(mark) => mark.as_char() == '?',
        word => !is_word(word, BEFORE_AN_OPERAND),
    }
}

/// The locals whose type a later statement may still have to settle, as after `let v = Vec::new();`.
pub(super) fn open_locals(body: &TokenStream) -> Vec<Ident> {
    let mut open = Vec::new();
    each_token(body, |token, around| {
        if !is_word(token, &["let"]) {
            return;
        }
        let statement = around
            .after
            .split(|it| is_mark(it, ";"))
            .next()
            .unwrap_or_default();
        let equals = statement.iter().position(|it| is_mark(it, "="));
        let (pattern, value) = statement.split_at(equals.unwrap_or(statement.len()));
        let mut value = value
            .iter()
            .skip_while(|it| is_mark(it, "=&*") || is_word(it, &["mut"]));
        // A field or a method of something whose type is known has a known type.
        let is_settled = matches!((value.next(), value.next()),
            (Some(TokenTree::Ident(owner)), Some(dot)) if is_mark(dot, ".") && !open.contains(owner));
        if !is_settled {
            open.extend(words(&pattern.iter().cloned().collect()));
        }
    });
    open
}

/// Whether a statement's type may come from such a local. Choosing a method by that type would
/// settle it, and wrongly.
pub(super) fn may_lack_a_type(statement: &[TokenTree], open: &[Ident]) -> bool {
    let words = words(&statement.iter().cloned().collect());
    let is_lent = |pair: &[Ident]| pair[0] == "mut" && open.contains(&pair[1]);
    match words.first() {
        Some(first) if first == "if" || first == "match" => {
            words.iter().any(|it| open.contains(it))
        }
        first => first.is_some_and(|it| open.contains(it)) || words.windows(2).any(is_lent),
    }
}
