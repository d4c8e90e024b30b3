//! A leaf that is a value, as it is built.

use proc_macro2::{Literal, TokenStream};
use syn::Expr;

use super::tasks::idle_task;
use crate::emit::{Emitter, editor, ends};
use crate::resolve::{Call, Callee, Purpose};
use crate::tokens::visible;

impl Emitter<'_> {
    /// A value as it is stored, which for an inline tree is without its state.
    pub(crate) fn stored_value(&self, call: &Call) -> TokenStream {
        if let Some(ty) = self.task_type(call, &code!(__bt)) {
            return idle_task(call, &ty);
        }
        let value = self.verdict(call).checked_value(call, value(call));
        if !(call.is_a_value() && matches!(call.purpose, Purpose::Inline)) {
            return value;
        }
        let (span, fingerprint) = (call.span(), self.fingerprint_of(call));
        // A `const fn` cannot take a tree apart, so there the leaves are built by themselves.
        let is_const = (self.tree.item.as_ref()).is_some_and(|item| item.constness.is_some());
        match (&call.callee, call.arguments_of_new()) {
            (Callee::Value(Some(ty)), Some(arguments)) if is_const => {
                code_at!(span=> #ty::__new(#fingerprint, #arguments))
            }
            _ => self.leaves_of(call, &value),
        }
    }

    /// Takes the leaves out of an inline tree.
    pub(super) fn leaves_of(&self, call: &Call, tree: &TokenStream) -> TokenStream {
        let fingerprint = self.fingerprint_of(call);
        code_at!(call.span()=> __bt::Inline::into_leaves(#tree, #fingerprint))
    }

    fn fingerprint_of(&self, call: &Call) -> TokenStream {
        let span = call.span();
        let hash = self.tree.parts.get(&call.node).map(|part| {
            let hash = Literal::u64_unsuffixed(part.fingerprint);
            code_at!(span=> ::<#hash>)
        });
        code_at!(span=> __bt::Fingerprint #hash)
    }
}

fn value(call: &Call) -> TokenStream {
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
