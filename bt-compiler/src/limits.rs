//! How large a tree may be, and how much of the user's Rust is safe to parse.
//!
//! syn parses, clones and drops a syntax tree by recursion, on rustc's stack. So depth is measured
//! on the tokens, before syn sees them.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

pub(crate) const MAX_NODES: usize = 10_000;
pub(crate) const MAX_LEVELS: usize = 128;

/// Twice the levels of a tree, so that its deepest leaf has as many again for its own Rust.
const MAX_BRACKETS: usize = 2 * MAX_LEVELS;

pub(crate) const PAST_LIMIT_FIX: &str =
    "move a part into a `tree` of its own, and use it as a `subtree`";

/// The limit that is passed by one more node at this level, as the words of an error.
pub(crate) fn passed_by(nodes_before: usize, level: usize) -> Option<&'static str> {
    if nodes_before == MAX_NODES {
        return Some("a tree may have at most 10,000 nodes");
    }
    (level > MAX_LEVELS).then_some("a tree may be at most 128 levels deep")
}

/// The first bracket that is nested too deeply, found without recursion.
pub(crate) fn too_deep(tokens: TokenStream) -> Option<Span> {
    // For each open group: the rest of it, its own depth, and the `<` that are open in it.
    let mut open = vec![(tokens.into_iter(), 0, Angles::default())];
    while let Some((rest, depth, angles)) = open.last_mut() {
        let Some(token) = rest.next() else {
            open.pop();
            continue;
        };
        angles.pass(&token);
        let depth = *depth + angles.open.len();
        match token {
            TokenTree::Group(group) if depth >= MAX_BRACKETS => return Some(group.span_open()),
            TokenTree::Group(group) => {
                open.push((group.stream().into_iter(), depth + 1, Angles::default()));
            }
            // One more may be the `<` of `<=`, which the next token takes back.
            _ if depth > MAX_BRACKETS + 1 => return Some(token.span()),
            _ => {}
        }
    }
    None
}

/// Whether the syntax tree of some Rust is certain to be shallow enough for syn.
///
/// `1 + 1 + ..` has no brackets, yet each term adds a level. Rust that fails this test is not
/// refused: it goes to rustc unread.
pub(crate) fn is_safe_to_parse(tokens: &TokenStream) -> bool {
    depth_bound(tokens.clone()) <= MAX_BRACKETS
}

/// A token adds at most one level, and only to the statement or list entry that it is in.
fn depth_bound(tokens: TokenStream) -> usize {
    let (mut deepest, mut length, mut inside) = (0, 0, 0);
    let (mut angles, mut has_bar) = (Angles::default(), false);
    for token in tokens {
        let follows_equals =
            matches!(&angles.previous, Some(TokenTree::Punct(mark)) if mark.as_char() == '=');
        angles.pass(&token);
        match &token {
            TokenTree::Punct(mark) => match mark.as_char() {
                // A comma may be inside `<K, V>` or `|a, b|`, and then ends nothing.
                ',' if has_bar || !angles.open.is_empty() => length += 1,
                ',' | ';' => (length, inside, has_bar) = (0, 0, false),
                '>' if follows_equals => (length, inside, has_bar) = (0, 0, false),
                other => (length, has_bar) = (length + 1, has_bar || other == '|'),
            },
            TokenTree::Group(group) => {
                length += 1;
                inside = inside.max(depth_bound(group.stream()));
            }
            _ => length += 1,
        }
        deepest = deepest.max(length + inside);
    }
    deepest
}

/// The `<` that may be open brackets. Only a parser can tell those from comparisons, so one counts
/// until its `>`, or until a token that a type would not contain.
#[derive(Default)]
struct Angles {
    /// For each, whether it follows what looks like the name of a type.
    open: Vec<bool>,
    previous: Option<TokenTree>,
}

impl Angles {
    fn pass(&mut self, token: &TokenTree) {
        let previous = self.previous.replace(token.clone());
        let joined_to = match &previous {
            Some(TokenTree::Punct(mark)) if mark.spacing() == Spacing::Joint => mark.as_char(),
            _ => ' ',
        };
        match token {
            TokenTree::Punct(mark) => match (joined_to, mark.as_char()) {
                ('-', '>') => {}
                ('=', '>' | '=') | ('&', '&') | (_, ';' | '.' | '|' | '/' | '%' | '^') => {
                    self.open.clear();
                }
                ('<', '=') | (_, '>') => drop(self.open.pop()),
                ('<', '<') => self.open.push(self.open.last() == Some(&true)),
                (_, '<') => self
                    .open
                    .push(previous.as_ref().is_none_or(may_name_a_type)),
                (_, ',') => while self.open.pop_if(|is_type| !*is_type).is_some() {},
                _ => {}
            },
            TokenTree::Group(group) if group.delimiter() != Delimiter::Brace => {}
            TokenTree::Group(_) | TokenTree::Literal(_) => self.open.clear(),
            TokenTree::Ident(_) => {}
        }
    }
}

/// Not `speed`, `LIMIT`, `1` or `f()`.
fn may_name_a_type(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => {
            let word = word.to_string();
            word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
        }
        TokenTree::Punct(_) => true,
        TokenTree::Group(_) | TokenTree::Literal(_) => false,
    }
}
