//! What may come before a node's label: a pattern or a score with `=>`, and `let name: Type =`.

use proc_macro2::{Ident, TokenTree};
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;

use crate::ast::{Arm, Binding, Fragment};
use crate::diagnostics::Diagnostics;
use crate::kinds::{self, Scores};
use crate::limits::is_safe_to_parse;
use crate::tokens::{self, next_token};

/// Takes `pattern if guard =>`, or nothing if that is not next.
pub(super) fn arm(input: ParseStream<'_>) -> Option<Arm> {
    let ahead = input.fork();
    let written = tokens::until_outside_lists(&ahead, |input| {
        input.peek(Token![=>]) || input.peek(Token![,])
    });
    ahead.parse::<Token![=>]>().ok()?;
    input.advance_to(&ahead);

    let (pattern, guard) = tokens::read(written.clone(), |input| {
        let pattern = tokens::until(input, |input| input.peek(Token![if]));
        let _ = input.parse::<Token![if]>();
        (pattern, tokens::expression(input, |_| false).parsed)
    });
    let pattern = Some(pattern).filter(is_safe_to_parse).and_then(|pattern| {
        syn::parse::Parser::parse2(syn::Pat::parse_multi_with_leading_vert, pattern).ok()
    });
    (!written.is_empty()).then(|| Arm {
        tokens: written,
        pattern,
        guard,
    })
}

/// Takes `score =>` if that comes next, and reports a missing one that is required.
pub(super) fn score(
    input: ParseStream<'_>,
    scores: Scores,
    diagnostics: &mut Diagnostics,
) -> Option<Fragment> {
    let ends = |input: ParseStream<'_>| input.peek(Token![=>]) || input.peek(Token![,]);
    let ahead = input.fork();
    if !begins_a_node(input) {
        tokens::expression(&ahead, ends);
    }
    if ahead.peek(Token![=>]) && !input.peek(Token![=>]) {
        let score = tokens::expression(input, ends);
        let _ = input.parse::<Token![=>]>();
        return Some(score);
    }
    if scores == Scores::Required {
        let fix = "write `|ctx| ctx.need => node`, or `0.5 => node`";
        diagnostics.error(
            next_token(input),
            "each child of `utility` needs a score",
            fix,
        );
    }
    let _ = input.parse::<Token![=>]>();
    None
}

/// Takes `let name: Type =`, unless that begins what was meant as a variable.
pub(super) fn let_binding(input: ParseStream<'_>) -> Option<(Token![let], Binding)> {
    let ahead = input.fork();
    let binding = (ahead.parse().ok()?, binding(&ahead).ok()?);
    ahead.parse::<Token![=]>().ok()?;
    let rest = ahead.fork();
    tokens::until(&rest, |rest| rest.peek(Token![,]) || rest.peek(Token![;]));
    if rest.peek(Token![;]) && !begins_a_node(&ahead) {
        return None;
    }
    input.advance_to(&ahead);
    Some(binding)
}

pub(super) fn binding(input: ParseStream<'_>) -> syn::Result<Binding> {
    let mutability = input.parse()?;
    let name = if input.peek(Token![_]) {
        input.call(Ident::parse_any)?
    } else {
        input.parse()?
    };
    let colon = input.parse::<Option<Token![:]>>()?;
    let ty = colon.map(|_| input.parse()).transpose()?;
    Ok(Binding {
        mutability,
        name,
        ty,
    })
}

/// Children in `< >` may have a `=>` of their own, so a node must be told by how it begins.
pub(super) fn begins_a_node(input: ParseStream<'_>) -> bool {
    match input.cursor().token_tree() {
        Some((TokenTree::Ident(word), _)) => {
            let is_in_a_path = input.peek2(Token![=>]) || input.peek2(Token![::]);
            kinds::find(&word.to_string()).is_some() && !is_in_a_path
        }
        _ => input.peek(syn::LitStr) && !input.peek2(Token![=>]) || input.peek(Token![#]),
    }
}
