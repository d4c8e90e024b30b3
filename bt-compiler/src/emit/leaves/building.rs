//! A leaf that is a value, as it is built.

use proc_macro2::TokenStream;
use syn::Expr;

use crate::emit::{editor, ends};
use crate::resolve::{Call, Fragment, Purpose, visible};

pub(crate) fn value(call: &Call) -> TokenStream {
    let tokens = &call.source.tokens;
    match call.source.parsed.as_ref().map(visible) {
        // rustc recovers from a syntax error at the end of the block that it is in.
        None => code_at!(ends(tokens).1=> { #tokens }),
        // `expr as Type` names the type of a leaf, and so guides inference as a cast would not.
        Some(Expr::Cast(syn::ExprCast { expr, ty, .. }))
            if !call.purpose.signature().is_amount() =>
        {
            code!(__bt::identity::<#ty>(#expr))
        }
        Some(Expr::Path(syn::ExprPath {
            qself: None, path, ..
        })) if matches!(call.purpose, Purpose::Subtree) => {
            tree_by_name(path).unwrap_or_else(|| tokens.clone())
        }
        _ => editor::with_mentions(call).unwrap_or_else(|| tokens.clone()),
    }
}

/// The body of `new = ..`, without an `as Type` that is there only to name the type.
pub(super) fn without_cast(body: &Fragment) -> TokenStream {
    let is_cast = matches!(body.parsed.as_ref().map(visible), Some(Expr::Cast(_)));
    // Only the tokens have the `self` of generated methods.
    match is_cast.then(|| syn::parse2(body.tokens.clone())) {
        Some(Ok(syn::ExprCast { expr, ty, .. })) => code!(__bt::identity::<#ty>(#expr)),
        _ => body.tokens.clone(),
    }
}

/// `subtree(Idle)` is right for a unit struct, and lacks `::new()` for a `tree` item. There rustc
/// would suggest filling in the hidden fields.
///
/// An import brings whatever has that name. If no value does, the constant behind the glob is found
/// instead, and its method is an error that names the fix.
fn tree_by_name(path: &syn::Path) -> Option<TokenStream> {
    let is_capital =
        |segment: &syn::PathSegment| segment.ident.to_string().starts_with(char::is_uppercase);
    let name = &path.segments.last()?.ident;
    let can_be_imported = path
        .segments
        .iter()
        .all(|segment| segment.arguments.is_none())
        && path.segments.iter().position(is_capital) == Some(path.segments.len() - 1)
        && name != "Self";
    can_be_imported.then(|| {
        code_at! {name.span()=> {
            use {#path as __found, __bt::Value as _, __bt::no_value::*};
            __bt::checked_by::<(), _, _>(__found, |tree, _| tree.__value())
        }}
    })
}
