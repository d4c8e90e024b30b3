//! Searching the user's Rust as tokens, which also works while it is half-typed or too long to parse.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::tokens::{is_group, is_mark, is_word};

/// The tokens on each side of one, within its group.
pub(crate) struct Neighbours<'a> {
    pub(crate) before: &'a [TokenTree],
    pub(crate) after: &'a [TokenTree],
}

impl Neighbours<'_> {
    pub(crate) fn follows_word(&self, words: &[&str]) -> bool {
        self.before.last().is_some_and(|last| is_word(last, words))
    }

    pub(crate) fn follows_mark(&self, marks: &str) -> bool {
        self.before.last().is_some_and(|last| is_mark(last, marks))
    }

    pub(crate) fn precedes_mark(&self, marks: &str) -> bool {
        self.after.first().is_some_and(|next| is_mark(next, marks))
    }

    pub(crate) fn precedes_group(&self, delimiter: Delimiter) -> bool {
        (self.after.first()).is_some_and(|next| is_group(next, delimiter))
    }

    /// Whether the token is a field or a method, as in `a.name` and not in `0..name`.
    pub(crate) fn is_member(&self) -> bool {
        self.follows_mark(".") && !matches!(self.before, [.., dot, _] if is_mark(dot, "."))
    }
}

/// Whether a token at any depth passes a test. Tokens come in source order, a group before its inside.
pub(crate) fn any_token(
    tokens: &TokenStream,
    test: &mut impl FnMut(&TokenTree, Neighbours<'_>) -> bool,
) -> bool {
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    trees.iter().enumerate().any(|(index, token)| {
        let (before, after) = (&trees[..index], &trees[index + 1..]);
        test(token, Neighbours { before, after })
            || matches!(token, TokenTree::Group(group) if any_token(&group.stream(), test))
    })
}

pub(crate) fn each_token(tokens: &TokenStream, mut visit: impl FnMut(&TokenTree, Neighbours<'_>)) {
    any_token(tokens, &mut |token, around| {
        visit(token, around);
        false
    });
}

pub(crate) fn words(tokens: &TokenStream) -> Vec<Ident> {
    let mut words = Vec::new();
    each_token(tokens, |token, _| {
        if let TokenTree::Ident(word) = token {
            words.push(word.clone());
        }
    });
    words
}

pub(crate) fn mentions(tokens: &TokenStream, word: &(impl ToString + ?Sized)) -> bool {
    let word = word.to_string();
    any_token(tokens, &mut |token, _| is_word(token, &[&word]))
}
