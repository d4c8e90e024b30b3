//! Taking the user's Rust out of the input without changing it.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::buffer::Cursor;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::tree::Fragment;

/// The tokens from `begin` up to where `input` now stands.
pub(super) fn since(mut begin: Cursor<'_>, input: ParseStream<'_>) -> TokenStream {
    let mut tokens = TokenStream::new();
    while begin < input.cursor()
        && let Some((token, next)) = begin.token_tree()
    {
        tokens.extend([token]);
        begin = next;
    }
    tokens
}

/// Takes tokens until the input ends or `stop` says so.
pub(super) fn until(input: ParseStream<'_>, stop: impl Fn(ParseStream<'_>) -> bool) -> TokenStream {
    std::iter::from_fn(|| {
        if stop(input) {
            None
        } else {
            input.parse::<TokenTree>().ok()
        }
    })
    .collect()
}

pub(super) fn rest(input: ParseStream<'_>) -> TokenStream {
    until(input, |_| false)
}

/// Takes an expression that ends where `stop` says.
///
/// A comma may be part of one, as in `Map::<K, V>::new()`, so syn finds the end if it can.
pub(super) fn expression(
    input: ParseStream<'_>,
    stop: impl Fn(ParseStream<'_>) -> bool,
) -> Fragment {
    let (begin, ahead) = (input.cursor(), input.fork());
    match ahead.parse::<syn::Expr>() {
        Ok(parsed) if ahead.is_empty() || stop(&ahead) => {
            input.advance_to(&ahead);
            let tokens = since(begin, input);
            match with_precedence(unwrapped(tokens.clone())) {
                Some(tokens) => Fragment {
                    parsed: syn::parse2(tokens.clone()).ok(),
                    tokens,
                },
                None => Fragment {
                    tokens,
                    parsed: Some(parsed),
                },
            }
        }
        _ => Fragment {
            tokens: until(input, stop),
            parsed: None,
        },
    }
}

/// Puts parentheses in place of each invisible group whose operators could bind to its neighbours,
/// or returns `None` if there is no such group. rustc ignores invisible groups in a macro's output,
/// which would turn `$count * 2` with `1 + 1` into 3.
fn with_precedence(tokens: TokenStream) -> Option<TokenStream> {
    use syn::Expr::{Binary, Cast, Closure, Range, Reference, Unary};

    let mut changed = false;
    let trees = tokens.into_iter().map(|tree| {
        let TokenTree::Group(group) = &tree else {
            return tree;
        };
        let inside = with_precedence(group.stream());
        let is_loose = group.delimiter() == Delimiter::None
            && matches!(
                syn::parse2(group.stream()),
                Ok(Binary(_) | Cast(_) | Closure(_) | Range(_) | Reference(_) | Unary(_))
            );
        if inside.is_none() && !is_loose {
            return tree;
        }
        changed = true;
        let (delimiter, span) = if is_loose {
            (
                Delimiter::Parenthesis,
                Span::call_site().located_at(group.span()),
            )
        } else {
            (group.delimiter(), group.span())
        };
        let mut group = Group::new(delimiter, inside.unwrap_or_else(|| group.stream()));
        group.set_span(span);
        group.into()
    });
    let tokens = trees.collect();
    changed.then_some(tokens)
}

/// Takes a group if one with this delimiter is next.
pub(super) fn group(input: ParseStream<'_>, delimiter: Delimiter) -> Option<Group> {
    let ahead = input.fork();
    match ahead.parse() {
        Ok(TokenTree::Group(group)) if group.delimiter() == delimiter => {
            input.advance_to(&ahead);
            Some(group)
        }
        _ => None,
    }
}

/// Removes the invisible groups that `macro_rules!` puts around a fragment such as `$leaf:expr`.
pub(super) fn unwrapped(tokens: TokenStream) -> TokenStream {
    let mut trees = tokens.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(TokenTree::Group(only)), None) if only.delimiter() == Delimiter::None => {
            unwrapped(only.stream())
        }
        _ => tokens,
    }
}

/// Runs a parser that reports its own mistakes, and so has no `Err` to return.
pub(super) fn read<T: Default>(
    tokens: TokenStream,
    reader: impl FnOnce(ParseStream<'_>) -> T,
) -> T {
    let mut value = T::default();
    let parser = |input: ParseStream<'_>| {
        value = reader(input);
        rest(input);
        Ok(())
    };
    // The only error left is about tokens that a failed attempt did not reach.
    let _ = parser.parse2(tokens);
    value
}

/// The tokens as text on one line. rustc keeps the spacing of a stream that was never taken apart.
pub(super) fn one_line(tokens: &TokenStream) -> String {
    let text = tokens.to_string();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    lines.join(" ").trim_end_matches(',').to_owned()
}

/// The first bracket that lies more than `limit` deep, found without recursion.
///
/// Only a parser can tell the `<` of a generic type from a comparison. Here one counts as open
/// until a `>`, or until a token that types rarely contain: a literal, a `;` or a block.
pub(super) fn deeper_than(limit: usize, tokens: TokenStream) -> Option<Span> {
    // For each open group: the rest of it, its own depth, and how many `<` are open in it.
    let mut open = vec![(tokens.into_iter().peekable(), 0, 0_usize)];
    while let Some((rest, depth, angles)) = open.last_mut() {
        let inside = *depth + *angles + 1;
        match rest.next() {
            Some(TokenTree::Group(group)) if inside > limit => return Some(group.span_open()),
            Some(TokenTree::Group(group)) => {
                if group.delimiter() == Delimiter::Brace {
                    *angles = 0;
                }
                open.push((group.stream().into_iter().peekable(), inside, 0));
            }
            Some(TokenTree::Punct(mark)) => {
                let mut takes = |second| {
                    rest.next_if(
                        |next| matches!(next, TokenTree::Punct(next) if next.as_char() == second),
                    )
                    .is_some()
                };
                match mark.as_char() {
                    '<' if takes('=') => {}
                    '-' if takes('>') => {}
                    '<' if inside > limit => return Some(mark.span()),
                    '<' => *angles += 1,
                    '>' => *angles = angles.saturating_sub(1),
                    ';' => *angles = 0,
                    _ => {}
                }
            }
            Some(TokenTree::Literal(_)) => *angles = 0,
            Some(TokenTree::Ident(_)) => {}
            None => drop(open.pop()),
        }
    }
    None
}

/// [`one_line`] for tokens that were taken apart, whose spacing is read from their positions.
pub(super) fn respaced(tokens: &TokenStream) -> String {
    let (mut text, mut end) = (String::new(), None);
    for token in tokens.clone() {
        let is_apart = end
            .replace(token.span().end())
            .is_some_and(|end| end != token.span().start());
        // The halves of `::` may share one span.
        let is_joined = matches!(&token, TokenTree::Punct(half) if text.ends_with(half.as_char()));
        if is_apart && !is_joined {
            text.push(' ');
        }
        text += &one_line(&token.into());
    }
    text
}
