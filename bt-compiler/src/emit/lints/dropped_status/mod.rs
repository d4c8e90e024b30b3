//! The warning for `action(|r| { walk(r); })`, which drops a `Status` and so always succeeds.
//!
//! Only rustc knows what `walk` returns. So each call that is a statement gets a copy in dead code,
//! whose type selects a method, and the method for `Status` is deprecated. The statement itself is
//! left alone, and keeps its own lints.
//!
//! The search reads tokens and no syntax tree, so that half-typed code expands as finished code does.

mod hazards;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};

use self::hazards::{defines_a_type, may_lack_a_type, open_locals};
use crate::diagnostics::Lint;
use crate::tokens::{is_mark, is_word, regroup, spelling, unwrapped};
use crate::walk::any_token;

const BRANCHES: &[&str] = &["if", "match"];
const OTHER_BLOCKS: &[&str] = &["for", "loop", "unsafe", "while"];
const ITEMS: &[&str] = &[
    "enum",
    "fn",
    "impl",
    "macro_rules",
    "mod",
    "struct",
    "trait",
];
const PRINTS: &[&str] = &["eprint", "eprintln", "print", "println"];
const NOT_CALLS: &[&str] = &["break", "const", "let", "pub", "static", "type", "use"];

/// The body of an action's closure, with the copies if it plainly gives `()`.
pub(crate) fn checked(body: &TokenStream) -> TokenStream {
    if returns_a_value(body) {
        return body.clone();
    }
    statements(unwrapped(body.clone()), false, &open_locals(body)).unwrap_or_else(|| body.clone())
}

fn returns_a_value(tokens: &TokenStream) -> bool {
    let is_plain = |next: &TokenTree| is_mark(next, ";,") || is_word(next, &["Err", "Ok"]);
    any_token(tokens, &mut |token, around| {
        is_word(token, &["return"]) && !around.after.first().is_none_or(is_plain)
    })
}

/// What is in a block, with the copies. `None` if it ends with a value that may say how the action
/// went, which is not so if `is_statement`.
fn statements(tokens: TokenStream, is_statement: bool, open: &[Ident]) -> Option<TokenStream> {
    let trees: Vec<_> = tokens.into_iter().collect();
    let (mut rest, mut checked) = (&trees[..], TokenStream::new());
    while !rest.is_empty() {
        let end = rest.iter().position(|token| is_mark(token, ";"));
        let (statement, after) =
            rest.split_at(block_like_length(rest).or(end).unwrap_or(rest.len()));
        let semicolon = after.first().filter(|token| is_mark(token, ";"));
        let gives_the_result = after.is_empty() && !is_statement;
        let to_copy = semicolon.filter(|_| !may_lack_a_type(statement, open));
        checked.extend(to_copy.and_then(|semicolon| copy(statement, semicolon)));
        if block_like_length(statement).is_some() && !is_word(&statement[0], ITEMS) {
            checked.extend(with_blocks_checked(statement, !gives_the_result, open));
        } else {
            if gives_the_result && !plainly_succeeds(statement) {
                return None;
            }
            checked.extend(statement.iter().cloned());
        }
        checked.extend(semicolon.cloned());
        rest = &after[usize::from(semicolon.is_some())..];
    }
    Some(checked)
}

/// The length of the statement that the tokens begin with, if it ends with a block and needs no `;`.
fn block_like_length(trees: &[TokenTree]) -> Option<usize> {
    let first = trees.first()?;
    let has_keyword = [BRANCHES, OTHER_BLOCKS, ITEMS]
        .iter()
        .any(|words| is_word(first, words));
    if !has_keyword && block(first).is_none() && !is_mark(first, "'") {
        return None;
    }
    let goes_on = |next: &TokenTree| {
        is_word(next, &["else", "in"]) || is_mark(next, "=.?") || block(next).is_some()
    };
    let last = (0..trees.len())
        .take_while(|&index| !is_mark(&trees[index], ";"))
        .find(|&index| {
            block(&trees[index]).is_some() && !trees.get(index + 1).is_some_and(goes_on)
        })?;
    Some(last + 1)
}

fn with_blocks_checked(statement: &[TokenTree], is_statement: bool, open: &[Ident]) -> TokenStream {
    let is_match = is_word(&statement[0], &["match"]);
    let tokens = statement.iter().enumerate().map(|(index, token)| {
        let is_body = statement
            .get(index + 1)
            .is_none_or(|next| is_word(next, &["else"]));
        let inside = block(token).filter(|_| is_body).and_then(|group| {
            let inside = if is_match {
                Some(arms(group, is_statement, open))
            } else {
                statements(group.stream(), is_statement, open)
            };
            Some(regroup(group, inside?).into())
        });
        inside.unwrap_or_else(|| token.clone())
    });
    tokens.collect()
}

fn arms(body: &Group, is_statement: bool, open: &[Ident]) -> TokenStream {
    let trees: Vec<_> = body.stream().into_iter().collect();
    let tokens = trees.iter().enumerate().map(|(index, token)| {
        let is_arm = matches!(&trees[..index], [.., first, second] if is_mark(first, "=") && is_mark(second, ">"));
        let inside = block(token).filter(|_| is_arm).and_then(|group| {
            Some(regroup(group, statements(group.stream(), is_statement, open)?).into())
        });
        inside.unwrap_or_else(|| token.clone())
    });
    tokens.collect()
}

/// The dead copy of a statement that is a call, or that chooses between some.
fn copy(statement: &[TokenTree], semicolon: &TokenTree) -> Option<TokenStream> {
    let first = statement.first()?;
    let is_call = match statement {
        _ if is_word(first, BRANCHES) => true,
        _ if statement
            .iter()
            .any(|token| is_mark(token, "=#") || block(token).is_some()) =>
        {
            false
        }
        _ if [NOT_CALLS, ITEMS, &["return"]]
            .iter()
            .any(|words| is_word(first, words)) =>
        {
            false
        }
        [.., bang, _] if is_mark(bang, "!") => false,
        [.., TokenTree::Group(last)] => {
            last.delimiter() != Delimiter::Bracket && !is_statement_fragment(last)
        }
        [.., last] => is_mark(last, "?"),
        [] => false,
    };
    let statement: TokenStream = statement.iter().cloned().collect();
    let method = Ident::new(Lint::DroppedStatus.name(), semicolon.span());
    (is_call && !defines_a_type(&statement)).then(|| {
        code! {
            #[allow(unreachable_code, clippy::diverging_sub_expression)]
            if false {
                __bt::dropped(#statement).#method();
                loop {}
            };
        }
    })
}

/// Whether a `macro_rules!` fragment is anything but one call.
fn is_statement_fragment(group: &Group) -> bool {
    let trees: Vec<_> = unwrapped(group.stream()).into_iter().collect();
    group.delimiter() == Delimiter::None
        && trees.last().is_none_or(|last| copy(&trees, last).is_none())
}

/// Whether the last expression of a closure is `()`, `Ok(())`, a print or an assignment.
fn plainly_succeeds(tail: &[TokenTree]) -> bool {
    let assigns = tail.windows(2).any(|pair| match pair {
        [before, TokenTree::Punct(mark)] => {
            mark.as_char() == '=' && mark.spacing() == Spacing::Alone && !is_mark(before, "=!<>")
        }
        _ => false,
    });
    assigns
        || matches!(tail, [name, bang, _] if is_word(name, PRINTS) && is_mark(bang, "!"))
        || matches!(&*spelling(&tail.iter().cloned().collect()), "()" | "Ok(())")
}

fn block(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}
