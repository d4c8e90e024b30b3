//! Taking the user's Rust out of the input without changing it.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use syn::Expr;
use syn::buffer::Cursor;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;

use crate::ast::Fragment;
use crate::limits::is_safe_to_parse;

/// The keywords after which an expression or a type begins.
const OPENING_WORDS: &[&str] = &[
    "as", "async", "break", "const", "dyn", "else", "if", "impl", "in", "let", "match", "move",
    "mut", "return", "while",
];

/// The tokens from `begin` up to where `input` now stands.
pub(crate) fn since(mut begin: Cursor<'_>, input: ParseStream<'_>) -> TokenStream {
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
pub(crate) fn until(input: ParseStream<'_>, stop: impl Fn(ParseStream<'_>) -> bool) -> TokenStream {
    std::iter::from_fn(|| {
        if stop(input) {
            None
        } else {
            input.parse::<TokenTree>().ok()
        }
    })
    .collect()
}

pub(crate) fn rest(input: ParseStream<'_>) -> TokenStream {
    until(input, |_| false)
}

/// Takes an expression that ends where `stop` says.
pub(crate) fn expression(
    input: ParseStream<'_>,
    stop: impl Fn(ParseStream<'_>) -> bool,
) -> Fragment {
    fragment(until_outside_lists(input, stop))
}

pub(crate) fn fragment(tokens: TokenStream) -> Fragment {
    let parsed = if is_safe_to_parse(&tokens) {
        syn::parse2(tokens.clone()).ok()
    } else {
        Some(Expr::Verbatim(unwrapped(tokens.clone())))
    };
    Fragment { tokens, parsed }
}

/// [`until`], passing over the two lists that Rust does not put in a group: `<K, V>` and `|a, b|`.
///
/// syn could find the end of an expression, but not of one that is half-typed or very long.
pub(crate) fn until_outside_lists(
    input: ParseStream<'_>,
    stop: impl Fn(ParseStream<'_>) -> bool,
) -> TokenStream {
    let mut passed: Vec<TokenTree> = Vec::new();
    // After an operand, `<` and `|` are operators, except that a type may go on with a `<`.
    let (mut after_operand, mut in_type) = (false, false);
    while !stop(input)
        && let Ok(token) = input.parse::<TokenTree>()
    {
        let joined_to = |marks| passed.last().is_some_and(|last| is_joint(last, marks));
        let opens_list = match &token {
            _ if joined_to("<|") && is_mark(&token, "<|") => false,
            token if is_mark(token, "<") => {
                (!after_operand || in_type) && !input.peek(syn::Token![=])
            }
            token => is_mark(token, "|") && !after_operand,
        };
        let list = opens_list
            .then(|| rest_of_list(input, is_mark(&token, "<")))
            .flatten();
        in_type = match &token {
            token if is_word(token, &["as"]) || is_mark(token, ">") && joined_to("-") => true,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => false,
            TokenTree::Punct(_) if after_operand && list.is_none() => {
                in_type && is_mark(&token, ":")
            }
            _ => in_type,
        };
        after_operand = match &token {
            TokenTree::Punct(_) => is_mark(&token, "?") || list.is_some() && is_mark(&token, "<"),
            _ => !is_word(&token, OPENING_WORDS) && !joined_to("'"),
        };
        passed.push(token);
        passed.extend(list.into_iter().flatten());
    }
    passed.into_iter().collect()
}

/// Takes tokens up to and with the closing `>` or `|`, or nothing if there is none.
fn rest_of_list(input: ParseStream<'_>, is_angled: bool) -> Option<Vec<TokenTree>> {
    let (ahead, mut list, mut depth) = (input.fork(), Vec::new(), 1);
    while depth > 0 {
        if ahead.peek(syn::Token![=>]) || ahead.peek(syn::Token![;]) {
            return None;
        }
        let token = ahead.parse::<TokenTree>().ok()?;
        let is_arrow = list.last().is_some_and(|last| is_joint(last, "-"));
        if is_angled && is_mark(&token, "<") {
            depth += 1;
        } else if is_mark(&token, if is_angled { ">" } else { "|" }) && !is_arrow {
            depth -= 1;
        }
        list.push(token);
    }
    input.advance_to(&ahead);
    Some(list)
}

/// Whether a token is one of these punctuation marks.
pub(crate) fn is_mark(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(mark) if marks.contains(mark.as_char()))
}

/// [`is_mark`], with no space before the next mark.
fn is_joint(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint)
        && is_mark(token, marks)
}

pub(crate) fn is_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(word) if words.contains(&word.to_string().as_str()))
}

pub(crate) fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

pub(crate) fn is_block(token: &TokenTree) -> bool {
    is_group(token, Delimiter::Brace)
}

/// Whether a group that follows these tokens is the input of a macro, and not a negation.
pub(crate) fn is_macro_input(before: &[TokenTree]) -> bool {
    matches!(before, [.., name @ TokenTree::Ident(_), bang] if is_mark(bang, "!") && !is_word(name, OPENING_WORDS))
}

/// Whether parentheses after these tokens surely hold the arguments of a call or of a macro.
pub(crate) fn begins_arguments(before: &[TokenTree]) -> bool {
    match before {
        [.., name @ TokenTree::Ident(_)] => !is_word(name, OPENING_WORDS),
        // A `>` ends `::<T>` if the nearest `<` follows a `::`, and otherwise compares.
        [.., close] if is_mark(close, ">") => {
            let open = before.iter().rposition(|token| is_mark(token, "<"));
            open.is_some_and(|open| matches!(&before[..open], [.., colon] if is_mark(colon, ":")))
        }
        _ => is_macro_input(before),
    }
}

/// A group with the brackets and the span of `group`, around other tokens.
pub(crate) fn regroup(group: &Group, inside: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), inside);
    new.set_span(group.span());
    new
}

/// An expression without the invisible groups around it.
pub(crate) fn visible(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => visible(&group.expr),
        other => other,
    }
}

/// The path, if that is all there is. It leaves out any `<Type as ..>` in front.
pub(crate) fn bare_path(fragment: &Fragment) -> Option<&syn::Path> {
    match visible(fragment.parsed.as_ref()?) {
        Expr::Path(path) => Some(&path.path),
        _ => None,
    }
}

pub(crate) fn is_lower_case(word: &Ident) -> bool {
    word.unraw()
        .to_string()
        .trim_start_matches('_')
        .starts_with(char::is_lowercase)
}

/// Whether the last name of a path is written as that of a function or a variable is.
pub(crate) fn ends_in_lower_case(path: &syn::Path) -> bool {
    (path.segments.last()).is_some_and(|last| is_lower_case(&last.ident))
}

/// The list in an attribute such as `derive(A, B)`.
pub(crate) fn entries(attribute: &syn::Meta) -> Option<(&syn::MetaList, Vec<syn::Meta>)> {
    let list = attribute.require_list().ok()?;
    let entries = list.parse_args_with(Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated);
    Some((list, entries.ok()?.into_iter().collect()))
}

/// Takes a group if one with this delimiter is next.
pub(crate) fn group(input: ParseStream<'_>, delimiter: Delimiter) -> Option<Group> {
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
pub(crate) fn unwrapped(tokens: TokenStream) -> TokenStream {
    let mut trees = tokens.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(TokenTree::Group(only)), None) if only.delimiter() == Delimiter::None => {
            unwrapped(only.stream())
        }
        _ => tokens,
    }
}

/// Runs a parser that reports its own mistakes, and so has no `Err` to return.
pub(crate) fn read<T: Default>(
    tokens: TokenStream,
    reader: impl FnOnce(ParseStream<'_>) -> T,
) -> T {
    read_strictly(tokens, reader).0
}

/// [`read`], and an error if syn left tokens unread inside a group, as in the type `[u8; 2 3]`.
pub(crate) fn read_strictly<T: Default>(
    tokens: TokenStream,
    reader: impl FnOnce(ParseStream<'_>) -> T,
) -> (T, Option<syn::Error>) {
    let mut value = T::default();
    let parser = |input: ParseStream<'_>| {
        value = reader(input);
        rest(input);
        Ok(())
    };
    let unread = parser.parse2(tokens).err();
    (value, unread)
}

/// The tokens in one spelling, however they were spaced. Different tokens are spelt differently.
pub(crate) fn spelling(tokens: &TokenStream) -> String {
    let is_wordlike = |character: char| character.is_alphanumeric() || character == '_';
    let mut text = String::new();
    for token in tokens.clone() {
        let next = match &token {
            TokenTree::Group(group) => {
                let inside = spelling(&group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inside})"),
                    Delimiter::Brace => format!("{{{inside}}}"),
                    Delimiter::Bracket => format!("[{inside}]"),
                    Delimiter::None => inside,
                }
            }
            TokenTree::Ident(word) if word == "as" => " as ".to_owned(),
            other => other.to_string(),
        };
        if text.ends_with(is_wordlike) && next.starts_with(is_wordlike) {
            text.push(' ');
        }
        text += &next;
    }
    text
}

/// The tokens as text on one line. rustc keeps the spacing of a stream that was never taken apart.
pub(crate) fn one_line(tokens: &TokenStream) -> String {
    let text = tokens.to_string();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    lines.join(" ").trim_end_matches(',').to_owned()
}

/// [`one_line`] for tokens that were taken apart, whose spacing is read from their positions.
pub(crate) fn respaced(tokens: &TokenStream) -> String {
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

/// Something to point at: the next token, or the bracket that closes the group.
pub(crate) fn next_token(input: ParseStream<'_>) -> TokenTree {
    input.cursor().token_tree().map_or_else(
        || Ident::new("end", input.span()).into(),
        |(token, _)| token,
    )
}
