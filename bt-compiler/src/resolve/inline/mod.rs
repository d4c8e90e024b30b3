//! What is written at an `inline`: its value, the resources that it renames, and what it must prove.

pub(super) mod parts;
pub(super) mod sizes;
pub(super) mod splice;

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Expr;
use syn::parse::{ParseStream, Parser as _};

use super::resolver::Resolver;
use super::rust::callee::is_closure;
use super::tree::{
    Attributes, Call, CallId, Callee, Claim, Fragment, Item, Kind, NodeId, Purpose, Renaming,
};
use crate::diagnostics::{any_of, suggestion};
use crate::tokens::{is_lower_case, regroup, visible};
use crate::walk::mentions;

/// The type in `Type::new(..)` or `Type::default()`.
fn inlined_type(value: &Fragment) -> Option<syn::Path> {
    let path = match value.parsed.as_ref().map(visible) {
        Some(Expr::Call(call)) => match visible(&call.func) {
            Expr::Path(function) => unqualified(function)?,
            _ => return None,
        },
        Some(_) => return None,
        // The arguments may be half-typed, and an editor needs the tree to expand as it will later.
        None => function_of_call.parse2(value.tokens.clone()).ok()?,
    };
    let mut segments: Vec<_> = path.segments.iter().cloned().collect();
    let (function, name) = (segments.pop()?.ident, &segments.last()?.ident);
    let is_constructor = function == "new" || function == "default";
    let is_named = name != "Self" && name != "Default" && !is_lower_case(name);
    (is_constructor && is_named).then(|| syn::Path {
        leading_colon: path.leading_colon,
        segments: segments.into_iter().collect(),
    })
}

/// `<Type>::new`, as macros write it, is `Type::new`.
fn unqualified(function: &syn::ExprPath) -> Option<syn::Path> {
    let Some(qualifier) = &function.qself else {
        return Some(function.path.clone());
    };
    let (ty, rest) = (&qualifier.ty, &function.path);
    syn::parse2(quote::quote!(#ty #rest))
        .ok()
        .filter(|_| qualifier.position == 0)
}

fn function_of_call(input: ParseStream<'_>) -> syn::Result<syn::Path> {
    let path = input.parse()?;
    input.parse::<Group>()?;
    Ok(path)
}

impl Call {
    /// For a value that is written `Type::new(..)`, what is between the parentheses.
    pub(crate) fn arguments_of_new(&self) -> Option<TokenStream> {
        let Expr::Call(call) = visible(self.source.parsed.as_ref()?) else {
            return None;
        };
        let Expr::Path(function) = visible(&call.func) else {
            return None;
        };
        (function.path.segments.last()?.ident == "new").then(|| call.args.to_token_stream())
    }
}

impl Resolver {
    /// Reads the value of an `inline`. One that is half-typed is let through, for the editor.
    pub(super) fn inlined_value(&mut self, value: &Fragment) -> Option<Callee> {
        if value.parsed.is_none() && !is_closure(value) {
            self.refuse_statements(value)?;
            if inlined_type(value).is_none() {
                return Some(Callee::HalfTyped);
            }
        }
        let Some(path) = inlined_type(value) else {
            let fix = if is_closure(value) {
                "to build the tree when each run starts, write `new =` before the closure"
            } else {
                "write `inline(Name::new(..))` or `inline(Name::default())`; any other value goes in `subtree(..)`"
            };
            return self.diagnostics.refuse(
                &value.tokens,
                "`inline` must see the name of its tree, to look up the nodes",
                fix,
            );
        };
        self.inlined_by_path(path)
    }

    /// Reads the tree of an `inline(new = ..)` from the type that its closure gives.
    pub(super) fn inlined_by_type(&mut self, ty: &TokenStream) -> Option<Callee> {
        let Ok(path) = syn::parse2(ty.clone()) else {
            return self.diagnostics.refuse(
                ty,
                "`inline` must see the name of its tree, to look up the nodes",
                "write `new = |ctx| Name::new(..)`; any other type goes in `subtree(..)`",
            );
        };
        self.inlined_by_path(path)
    }

    fn inlined_by_path(&mut self, path: syn::Path) -> Option<Callee> {
        let is_itself =
            |item: &Item| path.segments.len() == 1 && path.segments[0].ident == item.name;
        if self.item.as_ref().is_some_and(is_itself) {
            return self.diagnostics.refuse(
                &path,
                "a tree cannot inline itself, since its nodes would never end",
                "to do something again, put it under `repeat(..)` or `retry(..)`",
            );
        }
        Some(Callee::Value(Some(path.into_token_stream())))
    }

    /// Applies `#[uses(inner = outer)]` to a part. It renames all at once, so that two resources can
    /// change places.
    pub(super) fn rename_resources(&mut self, part: NodeId, tree: &Ident) {
        let renamings = std::mem::take(&mut self.nodes[part].attributes.renamings);
        let (mut used, mut has_subtree) = (BTreeSet::new(), false);
        for id in (part.0 + 1..self.nodes.len()).map(NodeId) {
            let is_subtree = self.nodes[id].is_subtree();
            let Attributes {
                uses,
                renamings: own,
                ..
            } = &mut self.nodes[id].attributes;
            for resource in uses
                .iter_mut()
                .chain(own.iter_mut().map(|it| &mut it.outer))
            {
                used.insert(resource.to_string());
                if let Some(renaming) = renamings.iter().find(|it| it.inner == *resource) {
                    *resource = renaming.outer.clone();
                }
            }
            // Only rustc knows the names inside a subtree, so it keeps these, behind its own.
            own.extend(renamings.iter().filter(|_| is_subtree).cloned());
            has_subtree |= is_subtree;
        }
        for Renaming { inner, .. } in &renamings {
            if !has_subtree && !used.contains(&inner.to_string()) {
                let otherwise = if used.is_empty() {
                    format!("remove this, since `{tree}` has no `#[uses]`")
                } else {
                    format!("the name in `{tree}` comes first, and is {}", any_of(&used))
                };
                self.diagnostics.error(
                    inner,
                    format!("no node in `{tree}` uses `{inner}`"),
                    suggestion(&inner.to_string(), &used, otherwise),
                );
            }
        }
    }

    pub(super) fn refuse_renamings(&mut self, node: NodeId) {
        let node = &self.nodes[node];
        if let Some(first) = node.attributes.renamings.first()
            && !matches!(node.kind, Kind::Invalid)
            && !node.is_subtree()
        {
            let (inner, outer) = (&first.inner, &first.outer);
            self.diagnostics.error(
                quote!(#inner #outer),
                format!(
                    "only `inline` and `subtree` can rename a resource, and this is `{}`",
                    node.word
                ),
                format!("write `#[uses({outer})]`, or move the attribute onto one of those"),
            );
        }
    }

    /// While a control runs it holds its context, which `on` has borrowed from the caller's. Its
    /// children are a part of the caller's state machine, and could not be given that too.
    pub(super) fn refuse_viewed_control(&mut self, holder: CallId, tree: &Ident) {
        let mut calls = self.calls.values().skip(holder.0);
        if let Some(view) = &self.calls[holder].view
            && let Some(control) = calls.find(|call| matches!(call.purpose, Purpose::Control))
        {
            let control = self.nodes[control.node].heading();
            self.diagnostics.error(
                &view.body.tokens,
                format!("`{tree}` cannot be inlined with `on`, because of its `{control}`"),
                format!("use `subtree(..)` here, or in `{tree}` move the control into a `subtree`"),
            );
        }
    }

    /// What a part requires becomes a `#[guarded_by]` on its `inline` node.
    pub(super) fn demand_requirements(&mut self, holder: CallId, item: &Item) {
        let call = &self.calls[holder];
        let claims = item.requires().iter().map(|required| Claim {
            period: required.period,
            fact: required.fact.clone(),
            tokens: call.source.tokens.clone(),
            name: required.name.clone(),
            required_by: Some(item.name.clone()),
        });
        self.nodes[call.node].attributes.claims.extend(claims);
    }

    pub(super) fn spell_out_self_in(&self, fragment: &mut Fragment) {
        if self.item.as_ref().is_some_and(|item| item.inline.is_some())
            && mentions(&fragment.tokens, "Self")
        {
            *fragment = crate::tokens::fragment(self.spell_out_self(fragment.tokens.clone()));
        }
    }

    /// In an `inline tree`, replaces `Self` by the tree's type. Its closures become methods of the
    /// struct that holds its leaves, where `Self` would mean that.
    pub(super) fn spell_out_self(&self, tokens: TokenStream) -> TokenStream {
        let Some(item) = self.item.as_ref().filter(|item| item.inline.is_some()) else {
            return tokens;
        };
        if !mentions(&tokens, "Self") {
            return tokens;
        }
        let replaced = tokens.into_iter().map(|tree| match tree {
            TokenTree::Ident(word) if word == "Self" => {
                let (mut name, (_, generics, _)) =
                    (item.name.clone(), item.generics.split_for_impl());
                name.set_span(name.span().located_at(word.span()));
                let generics = generics.as_turbofish();
                quote!(#name #generics)
            }
            TokenTree::Group(group) if !declares_impl(&group) => {
                regroup(&group, self.spell_out_self(group.stream())).into_token_stream()
            }
            other => other.into(),
        });
        replaced.collect()
    }
}

/// A block with an `impl` in it has a `Self` of its own.
fn declares_impl(block: &Group) -> bool {
    let mut trees = block.stream().into_iter();
    block.delimiter() == Delimiter::Brace
        && trees.any(|tree| matches!(tree, TokenTree::Ident(word) if word == "impl"))
}
