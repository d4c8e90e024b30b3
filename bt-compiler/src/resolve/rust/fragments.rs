//! Keeping the meaning of `macro_rules!` fragments.
//!
//! A fragment such as `$count:expr` arrives in a group with no visible brackets, and rustc ignores
//! such groups in a procedural macro's output. `$count * 2` with `1 + 1` would then be 3. So before
//! anything else is read, each fragment that could merge with its neighbours gets real brackets.

use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser as _;
use syn::{Expr, Pat, Type};

use crate::limits::is_safe_to_parse;
use crate::tokens::{is_block, is_macro_input, is_mark, is_word, regroup, unwrapped};
use crate::walk::{Neighbours, mentions};

/// `None` if there is nothing to change.
pub(crate) fn bracketed(tokens: TokenStream) -> Option<TokenStream> {
    let mut trees: Vec<_> = tokens.into_iter().collect();
    let mut changed = false;
    for index in 0..trees.len() {
        let (before, [TokenTree::Group(group), after @ ..]) = trees.split_at(index) else {
            continue;
        };
        // A group that is passed on whole keeps the fragments inside it, and the macro that gets it
        // may care, as `stringify!` does. One with `self` in it will be taken apart.
        if is_macro_input(before) && !mentions(&group.stream(), "self") {
            continue;
        }
        let inner = bracketed(group.stream()).map(|inside| regroup(group, inside));
        let own = (group.delimiter() == Delimiter::None)
            .then(|| {
                protected(
                    inner.as_ref().unwrap_or(group),
                    &Neighbours { before, after },
                )
            })
            .flatten();
        if let Some(group) = own.or(inner) {
            trees[index] = group.into();
            changed = true;
        }
    }
    changed.then(|| trees.into_iter().collect())
}

/// What to write in place of a fragment, unless it is safe as it is.
fn protected(fragment: &Group, around: &Neighbours<'_>) -> Option<Group> {
    let inside = unwrapped(fragment.stream());
    let wrapped = |delimiter| {
        let mut group = Group::new(delimiter, inside.clone());
        // As generated code, the brackets earn no `unused_parens`.
        group.set_span(Span::call_site().located_at(fragment.span()));
        Some(group)
    };
    let trees: Vec<_> = inside.clone().into_iter().collect();
    if trees.len() <= 1 && !matches!(trees.first(), Some(TokenTree::Literal(_))) {
        return None;
    }
    if is_word(&trees[0], &["let"]) {
        // A `$statement` is complete without a `;`.
        let is_ended = around.precedes_mark(";");
        let end = (!is_ended).then(|| Punct::new(';', Spacing::Alone))?;
        let tokens = trees.into_iter().chain([end.into()]);
        return Some(regroup(fragment, tokens.collect()));
    }
    // The pattern of a `let` ends at its `=`, and brackets would allow more than Rust does.
    if around.follows_word(&["let"]) {
        return None;
    }
    if !is_safe_to_parse(&inside) {
        return wrapped(Delimiter::Parenthesis).filter(|_| around.could_bind());
    }

    let expression = syn::parse2::<Expr>(inside.clone()).ok();
    if expression.as_ref().is_some_and(is_computed) && around.is_generic_argument() {
        return wrapped(Delimiter::Brace);
    }
    let is_loose = expression.is_some_and(|expression| around.splits(&expression))
        || around.splits_type(&inside)
        || around.splits_pattern(&inside);
    if is_loose {
        return wrapped(Delimiter::Parenthesis);
    }
    with_turbofish(inside).map(|path| regroup(fragment, path))
}

/// Whether an expression needs braces to be a const generic argument.
fn is_computed(expression: &Expr) -> bool {
    match expression {
        // `Copy + Send` is a type.
        Expr::Binary(_) => syn::parse2::<Type>(expression.to_token_stream()).is_err(),
        Expr::Unary(unary) => !matches!(unary.op, syn::UnOp::Deref(_)),
        Expr::Cast(_) | Expr::MethodCall(_) | Expr::If(_) | Expr::Match(_) => true,
        // One word before parentheses may be a node, as in `sequence < $node >`.
        Expr::Call(call) => {
            !matches!(&*call.func, Expr::Path(name) if name.path.get_ident().is_some())
        }
        _ => false,
    }
}

/// `$path` may be `Vec<u8>` even in an expression. `Vec::<u8>` is right everywhere.
fn with_turbofish(tokens: TokenStream) -> Option<TokenStream> {
    let mut path: syn::Path = syn::parse2(tokens).ok()?;
    let mut changed = false;
    for segment in &mut path.segments {
        if let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments {
            changed |= list.colon2_token.is_none();
            list.colon2_token.get_or_insert_default();
        }
    }
    changed.then(|| path.into_token_stream())
}

impl Neighbours<'_> {
    fn splits(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Assign(_)
            | Expr::Binary(_)
            | Expr::Break(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Range(_)
            | Expr::Return(_) => self.could_bind() || self.is_in_condition(),
            Expr::RawAddr(_) | Expr::Reference(_) | Expr::Unary(_) if self.has_suffix() => true,
            Expr::Lit(_) => {
                self.has_suffix() && expression.to_token_stream().to_string().starts_with('-')
            }
            // A call of a field would become a call of a method.
            Expr::Field(_) if self.precedes_group(Delimiter::Parenthesis) => true,
            // The braces of a struct would be taken for the block of the `if`.
            _ => {
                self.is_in_condition()
                    && expression
                        .to_token_stream()
                        .into_iter()
                        .any(|token| is_block(&token))
            }
        }
    }

    /// `&$type` with `dyn A + B`, and `x as $type < y` with a path.
    fn splits_type(&self, inside: &TokenStream) -> bool {
        let follows_pointer = self.follows_mark("&")
            || self.follows_word(&["mut", "const"])
            || matches!(self.before, [.., quote, _] if is_mark(quote, "'"));
        match syn::parse2(inside.clone()) {
            Ok(Type::TraitObject(_) | Type::ImplTrait(_)) => follows_pointer,
            Ok(_) => self.follows_word(&["as"]) && self.precedes_mark("<"),
            Err(_) => false,
        }
    }

    /// `name @ $pattern` and `&$pattern`, with alternatives or a range.
    fn splits_pattern(&self, inside: &TokenStream) -> bool {
        let is_behind = |marks| self.follows_mark(marks) || self.follows_word(&["mut"]);
        match Pat::parse_multi_with_leading_vert.parse2(inside.clone()) {
            Ok(Pat::Or(_)) => is_behind("&@|"),
            Ok(Pat::Range(_) | Pat::Ident(_)) => is_behind("&"),
            _ => false,
        }
    }

    /// Whether an operator on either side could take a part of the fragment as its operand.
    fn could_bind(&self) -> bool {
        let is_open_before = match self.before {
            [.., first, second] if is_mark(first, "=") && is_mark(second, ">") => false,
            // The end of `==`, `<=` or `+=`, and not an assignment.
            [.., TokenTree::Punct(first), second] if is_mark(second, "=") => {
                first.spacing() == Spacing::Joint
            }
            [.., TokenTree::Punct(mark)] => !matches!(mark.as_char(), ',' | ';' | ':' | '='),
            [.., word] => is_word(word, &["mut", "const"]),
            [] => false,
        };
        let is_open_after = match self.after {
            [first, second, ..] if is_mark(first, "=") && is_mark(second, ">") => false,
            [TokenTree::Punct(mark), ..] => !matches!(mark.as_char(), ',' | ';'),
            [word, ..] => is_word(word, &["as"]),
            [] => false,
        };
        is_open_before || is_open_after || self.has_suffix()
    }

    /// Whether a field, a method, `?`, a call or an index comes next.
    fn has_suffix(&self) -> bool {
        let is_range = matches!(self.after, [first, second, ..] if is_mark(first, ".") && is_mark(second, "."));
        self.precedes_mark(".?") && !is_range
            || self.precedes_group(Delimiter::Parenthesis)
            || self.precedes_group(Delimiter::Bracket)
    }

    /// Whether this is between `if`, `while`, `match` or `in` and the block that follows.
    fn is_in_condition(&self) -> bool {
        let mut backwards = self.before.iter().enumerate().rev();
        let start = backwards.find(|&(index, token)| {
            // In `if let Goal { x } = ..` the braces are part of the pattern.
            let is_pattern = self
                .before
                .get(index + 1)
                .is_some_and(|next| is_mark(next, "="))
                || index + 1 == self.before.len() && self.precedes_mark("=");
            let is_arrow =
                index > 0 && is_mark(token, ">") && is_mark(&self.before[index - 1], "=");
            is_block(token) && !is_pattern
                || is_arrow
                || is_mark(token, ",;")
                || is_word(token, CONDITION_WORDS)
        });
        // With no block to come, the `in` is that of a `for_each`.
        !self.after.is_empty() && start.is_some_and(|(_, token)| is_word(token, CONDITION_WORDS))
    }

    fn is_generic_argument(&self) -> bool {
        let is_in_statement = |token: &&TokenTree| !is_mark(token, ";");
        self.follows_mark("<,")
            && self.precedes_mark(">,")
            && self
                .before
                .iter()
                .rev()
                .take_while(is_in_statement)
                .find(|token| is_mark(token, "<>"))
                .is_some_and(|token| is_mark(token, "<"))
            && self
                .after
                .iter()
                .take_while(is_in_statement)
                .any(|token| is_mark(token, ">"))
    }
}

const CONDITION_WORDS: &[&str] = &["if", "while", "match", "in"];
