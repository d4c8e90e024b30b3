//! Looking a word up in the table of kinds, which is in `bt-common` since saves go by it too.

use proc_macro2::{TokenStream, TokenTree};

pub(crate) use bt_common::kinds::{KINDS, Keyword, Role, Row, Scores, Shape};

pub(crate) fn find(word: &str) -> Option<&'static Row> {
    KINDS.iter().find(|row| row.word == word)
}

pub(crate) fn is_kind(word: &str) -> bool {
    find(word).is_some()
}

#[cfg(test)]
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|row| row.word)
}

pub(crate) fn starts_with_kind(tokens: &TokenStream) -> bool {
    matches!(tokens.clone().into_iter().next(), Some(TokenTree::Ident(word)) if find(&word.to_string()).is_some())
}
