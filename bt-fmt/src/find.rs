//! Finds each `bt!` among the tokens of a file, or of another `bt!`.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// Macros whose input is a template or text, and so holds no tree yet.
const QUOTING_MACROS: [&str; 4] = ["parse_quote", "quote", "quote_spanned", "stringify"];

/// One use of `bt!`.
pub(crate) struct Macro {
    /// From the end of the word `bt` to the end of the closing bracket.
    pub(crate) place: Range<usize>,
    /// The brackets, with the input.
    pub(crate) group: Group,
}

impl Macro {
    /// The uses of `bt!` in the Rust of this one.
    pub(crate) fn nested(&self) -> Vec<Self> {
        outermost(self.group.stream())
    }
}

/// The uses that are inside no other, in source order, but for those that are to be left alone.
pub(crate) fn outermost(tokens: TokenStream) -> Vec<Macro> {
    let mut found = Vec::new();
    let mut lists = vec![tokens];
    while let Some(list) = lists.pop() {
        let list: Vec<_> = list.into_iter().collect();
        let mut is_skipping = false;
        for (index, token) in list.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                is_skipping &= !is_mark(token, ';');
                continue;
            };
            match &list[..index] {
                // An item or a statement ends at its first `;` or pair of braces.
                _ if is_skipping => is_skipping = group.delimiter() != Delimiter::Brace,
                [.., hash] if is_mark(hash, '#') => is_skipping = is_skip(group),
                [.., hash, bang] if is_mark(hash, '#') && is_mark(bang, '!') && is_skip(group) => {
                    break;
                }
                [.., TokenTree::Ident(name), bang] if is_mark(bang, '!') && name == "bt" => {
                    if !has_fragments(group) {
                        let place = name.span().byte_range().end..group.span().byte_range().end;
                        found.push(Macro {
                            place,
                            group: group.clone(),
                        });
                    }
                }
                [.., TokenTree::Ident(name), bang]
                    if is_mark(bang, '!') && QUOTING_MACROS.iter().any(|it| name == it) => {}
                _ => lists.push(group.stream()),
            }
        }
    }
    found.sort_unstable_by_key(|it| it.place.start);
    found
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn is_skip(attribute: &Group) -> bool {
    let tokens: Vec<_> = attribute.stream().into_iter().collect();
    matches!(&tokens[..], [TokenTree::Ident(tool), _, _, TokenTree::Ident(word)]
        if tool == "rustfmt" && word == "skip")
}

/// Only the expansion of a `macro_rules!` knows what its `$fragments` stand for.
fn has_fragments(group: &Group) -> bool {
    let mut lists = vec![group.stream()];
    while let Some(list) = lists.pop() {
        for token in list {
            match token {
                TokenTree::Group(group) => lists.push(group.stream()),
                token if is_mark(&token, '$') => return true,
                _ => {}
            }
        }
    }
    false
}
