//! What source text holds besides its layout: words, strings and comments.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

/// The first line decides.
pub(crate) fn has_windows_lines(source: &str) -> bool {
    source
        .split_once('\n')
        .is_some_and(|(line, _)| line.ends_with('\r'))
}

/// A comment, which may be a doc comment.
pub(crate) fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

/// The place of each token in `tokens`, with a group's brackets as two tokens, and of each comment
/// between them. `within` is the part of `source` that they came from.
pub(crate) fn places(source: &str, tokens: TokenStream, within: Range<usize>) -> Vec<Range<usize>> {
    let (mut places, mut end) = (Vec::new(), within.start);
    let mut pass = |place: Range<usize>| {
        // The lexer turns a doc comment into several tokens, each with the span of the whole.
        if place.start >= end {
            push_comments(source, end..place.start, &mut places);
            end = place.end;
            places.push(place);
        }
    };
    let mut open = vec![(tokens.into_iter(), within.end..within.end)];
    while let Some((rest, close)) = open.last_mut() {
        match rest.next() {
            Some(TokenTree::Group(group)) => {
                pass(group.span_open().byte_range());
                open.push((group.stream().into_iter(), group.span_close().byte_range()));
            }
            Some(token) => pass(token.span().byte_range()),
            None => {
                pass(close.clone());
                open.pop();
            }
        }
    }
    places
}

/// A gap between two tokens holds only white space and comments.
fn push_comments(source: &str, mut gap: Range<usize>, places: &mut Vec<Range<usize>>) {
    while let Some(offset) = source[gap.clone()].find('/') {
        let start = gap.start + offset;
        gap.start = start + comment_length(&source[start..gap.end]);
        places.push(start..gap.start);
    }
}

fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [] => return at,
            _ => at += 1,
        }
    }
}

/// Whether brackets nest more than `limit` deep, not counting those in strings and comments.
pub(crate) fn nests_deeper(text: &str, limit: usize) -> bool {
    fn reaches(tokens: TokenStream, limit: usize) -> bool {
        tokens.into_iter().any(|token| {
            matches!(token, TokenTree::Group(group) if limit == 0 || reaches(group.stream(), limit - 1))
        })
    }
    // Most text has too few brackets to need lexing.
    text.matches(['(', '[', '{']).count() > limit
        && text.parse().is_ok_and(|tokens| reaches(tokens, limit))
}

/// What formatting must not change.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Content {
    /// The words, literals and `< >`, run together, since `x.0 .1` and `x.0.1` lex differently.
    words: String,
    /// Without white space, and sorted, since one in the middle of a node moves before the node.
    comments: Vec<String>,
}

impl Content {
    /// `None` if `text` does not lex.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let mut content = Self::default();
        for place in places(text, text.parse().ok()?, 0..text.len()) {
            let token = &text[place];
            if is_comment(token) {
                content.comments.push(token.split_whitespace().collect());
            } else if token.contains(['"', '\'']) {
                content.words += &token.replace("\r\n", "\n");
            } else {
                let is_kept = |it: &char| !it.is_ascii_punctuation() || "_<>".contains(*it);
                content.words.extend(token.chars().filter(is_kept));
            }
        }
        content.comments.sort_unstable();
        Some(content)
    }
}
