//! Reading the type of a value from how the value is written, for an item to store it.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;

use crate::limits::is_safe_to_parse;
use crate::resolve::tree::Fragment;
use crate::tokens::{ends_in_lower_case, is_word, regroup, visible};

pub(crate) fn of(value: &Expr) -> Option<TokenStream> {
    match visible(value) {
        Expr::Cast(cast) => Some(cast.ty.to_token_stream()),
        Expr::Struct(literal) if literal.qself.is_none() && !is_variant(&literal.path) => {
            complete(&literal.path)
        }
        Expr::Path(unit) if unit.qself.is_none() && !is_constant(&unit.path) => {
            struct_name(&unit.path)
        }
        Expr::Call(call) => match visible(&call.func) {
            Expr::Path(function) => made_by(function),
            _ => None,
        },
        Expr::Verbatim(tokens) => of_unparsed(tokens),
        _ => None,
    }
}

/// The type that the body of a closure gives, which may be half-typed, or a block that ends with the
/// value.
pub(crate) fn of_result(body: &Fragment) -> Option<TokenStream> {
    let Some(mut result) = body.parsed.as_ref() else {
        return of_unparsed(&body.tokens);
    };
    while let Expr::Block(block) = visible(result)
        && let Some(syn::Stmt::Expr(last, None)) = block.block.stmts.last()
    {
        result = last;
    }
    of(result)
}

/// `Type::new`, `Type::default`, `<Type>::new`, or the name of a tuple struct.
fn made_by(function: &syn::ExprPath) -> Option<TokenStream> {
    let (mut path, last) = (function.path.clone(), function.path.segments.last()?);
    let is_constructor = last.ident == "new" || last.ident == "default";
    match &function.qself {
        Some(own) if is_constructor && path.segments.len() == own.position + 1 => {
            Some(own.ty.to_token_stream())
        }
        Some(_) => None,
        None if is_constructor => {
            let kept = path.segments.len() - 1;
            path.segments = path.segments.into_iter().take(kept).collect();
            complete(&path).filter(|_| !ends_in_lower_case(&path))
        }
        None => struct_name(&path),
    }
}

/// Of a value too long to parse, only what follows `as` or comes before the last brackets matters.
fn of_unparsed(tokens: &TokenStream) -> Option<TokenStream> {
    let mut trees: Vec<_> = tokens.clone().into_iter().collect();
    if let Some(cast) = trees.iter().rposition(|token| is_word(token, &["as"])) {
        return Some(trees.drain(cast + 1..).collect());
    }
    let Some(TokenTree::Group(arguments)) = trees.last_mut() else {
        return None;
    };
    *arguments = regroup(arguments, TokenStream::new());
    let shortened = Some(trees.into_iter().collect()).filter(is_safe_to_parse)?;
    syn::parse2(shortened)
        .ok()
        .filter(|value| !matches!(value, Expr::Verbatim(_)))
        .as_ref()
        .and_then(of)
}

// The functions below turn away paths that plainly are not types, for which rustc's error would not
// name the fix.

fn struct_name(path: &syn::Path) -> Option<TokenStream> {
    complete(path).filter(|_| !ends_in_lower_case(path) && !is_variant(path))
}

fn complete(path: &syn::Path) -> Option<TokenStream> {
    let last = path.segments.last()?;
    let lacks_a_type = last.arguments.is_none()
        && ["Box", "Default", "Self"]
            .iter()
            .any(|name| last.ident == name);
    (!lacks_a_type).then(|| path.to_token_stream())
}

fn is_variant(path: &syn::Path) -> bool {
    let owner = path.segments.iter().rev().nth(1);
    owner.is_some_and(|owner| owner.ident.to_string().starts_with(char::is_uppercase))
}

/// `MAX_SPEED`. A type's name has an underscore only between digits, as in `Mk2_1`.
fn is_constant(path: &syn::Path) -> bool {
    path.segments.last().is_some_and(|last| {
        let name = last.ident.to_string();
        let has_words = name.as_bytes().windows(3).any(|three| {
            three[1] == b'_' && !(three[0].is_ascii_digit() && three[2].is_ascii_digit())
        });
        has_words && !name.contains(char::is_lowercase)
    })
}
