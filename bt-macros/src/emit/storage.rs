//! Where a tree keeps its leaves: in nested tuples, for which `Clone`, `Debug` and the rest are
//! already implemented, up to a length of twelve.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};

use super::{ident, number};
use crate::syntax::{CallId, Callee, Tree};

const ARITY: usize = 12;

pub(super) struct Storage {
    /// In ascending order.
    calls: Vec<CallId>,
}

impl Storage {
    /// An item stores only values. An expression stores closures too, for what they capture.
    pub(super) fn new(tree: &Tree) -> Self {
        let stored = tree
            .calls
            .iter()
            .filter(|(_, call)| tree.item.is_none() || matches!(call.callee, Callee::Value(_)));
        Self {
            calls: stored.map(|(id, _)| id).collect(),
        }
    }

    /// `self.__leaves.3.1`, beginning and ending at the given spans.
    pub(super) fn place(&self, call: CallId, (first, last): (Span, Span)) -> TokenStream {
        self.place_in(&code_at!(first=> self), call, last)
    }

    pub(super) fn place_in(&self, tree: &TokenStream, call: CallId, span: Span) -> TokenStream {
        let mut position = self.calls.binary_search(&call).expect("the call is stored");
        let mut place = code_at!(span=> #tree.__leaves);
        let mut size = member_size(self.calls.len());
        while size > 0 {
            let mut index = number(position / size);
            index.set_span(Span::mixed_site().located_at(span));
            place = code_at!(span=> #place.#index);
            (position, size) = (position % size, size / ARITY);
        }
        place
    }

    /// The tuple of a type or a value for each leaf.
    pub(super) fn tuple(&self, mut leaf: impl FnMut(CallId) -> TokenStream) -> TokenStream {
        nest(
            &self.calls,
            member_size(self.calls.len()),
            &mut |calls| match calls {
                Member::Leaf(call) => Some(leaf(call)),
                Member::Group(..) => None,
            },
        )
    }

    /// The tuple as a type that is generic over each leaf that is wanted, and over each whole group
    /// that holds none. So a function's signature grows with what it calls, not with the tree.
    pub(super) fn pattern(
        &self,
        wanted: &BTreeSet<CallId>,
        leaf: impl Fn(CallId) -> TokenStream,
    ) -> Pattern {
        let mut parameters = Vec::new();
        let tuple = nest(&self.calls, member_size(self.calls.len()), &mut |member| {
            let (name, ty) = match member {
                Member::Leaf(call) if wanted.contains(&call) => {
                    (leaf_parameter(call), Some(leaf(call)))
                }
                Member::Leaf(call) => (leaf_parameter(call), None),
                Member::Group(first, last) if wanted.range(first..=last).next().is_some() => {
                    return None;
                }
                Member::Group(first, _) => (ident(&format!("__Group{}", first.0)), None),
            };
            let ty = ty.unwrap_or_else(|| code!(#name));
            parameters.push(name);
            Some(ty)
        });
        Pattern { parameters, tuple }
    }
}

pub(super) struct Pattern {
    pub(super) parameters: Vec<proc_macro2::Ident>,
    pub(super) tuple: TokenStream,
}

pub(super) fn leaf_parameter(call: CallId) -> proc_macro2::Ident {
    ident(&format!("__Leaf{}", call.0))
}

#[derive(Clone, Copy)]
enum Member {
    Leaf(CallId),
    /// From its first leaf to its last.
    Group(CallId, CallId),
}

/// How many leaves each member of the outermost tuple holds.
fn member_size(leaves: usize) -> usize {
    ARITY.pow(leaves.saturating_sub(1).checked_ilog(ARITY).unwrap_or(0))
}

/// `write` gives a member's tokens, or `None` to have a group opened.
fn nest(
    calls: &[CallId],
    size: usize,
    write: &mut dyn FnMut(Member) -> Option<TokenStream>,
) -> TokenStream {
    let members = calls.chunks(size).map(|group| {
        let member = if size == 1 {
            Member::Leaf(group[0])
        } else {
            Member::Group(group[0], group[group.len() - 1])
        };
        write(member).unwrap_or_else(|| nest(group, size / ARITY, write))
    });
    code!((#(#members,)*))
}
