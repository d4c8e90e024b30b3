//! Where a tree keeps its leaves.
//!
//! An item has a field for each, so that a derive blames the leaf that lacks the trait. An expression
//! is generic over nested tuples, for which `Clone`, `Debug` and the rest are already implemented, up
//! to a length of twelve.

use proc_macro2::{Ident, Span, TokenStream};
use syn::GenericParam;

use crate::emit::editor::blaming;
use crate::emit::{ident, number};
use crate::resolve::{Call, CallId, Callee, Item, Tree};

const ARITY: usize = 12;

pub(crate) struct Storage {
    /// In ascending order.
    calls: Vec<CallId>,
    /// Whether they are in tuples of unknown types, each of which is opened through its trait.
    is_generic: bool,
}

/// One of the tuples.
#[derive(Clone, Copy)]
pub(crate) struct Group<'a> {
    calls: &'a [CallId],
    /// How many leaves each member holds.
    member_size: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Member<'a> {
    Leaf(CallId),
    Group(Group<'a>),
}

impl Storage {
    /// An item stores only values and tasks. An expression stores closures too, for what they capture.
    pub(crate) fn new(tree: &Tree) -> Self {
        let is_generic = tree.item.is_none();
        let stored = tree
            .own_calls()
            .filter(|(_, call)| is_generic || is_stored(call));
        Self {
            calls: stored.map(|(id, _)| id).collect(),
            is_generic,
        }
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = CallId> {
        self.calls.iter().copied()
    }

    pub(crate) fn outermost(&self) -> Group<'_> {
        let levels_below = self
            .calls
            .len()
            .saturating_sub(1)
            .checked_ilog(ARITY)
            .unwrap_or(0);
        Group {
            calls: &self.calls,
            member_size: ARITY.pow(levels_below),
        }
    }

    /// `&mut tree.__leaf_3`, or `&` the same, beginning and ending at the given spans.
    pub(crate) fn borrow(
        &self,
        tree: &str,
        call: CallId,
        writes: bool,
        (first, last): (Span, Span),
    ) -> TokenStream {
        let tree = Ident::new(tree, blaming(first));
        let borrow = if writes {
            code_at!(first=> &mut)
        } else {
            code_at!(first=> &)
        };
        if !self.is_generic {
            let field = field_name(call, last);
            return code_at!(first=> #borrow #tree.#field);
        }
        let mut leaf = code_at!(first=> #tree.__leaves);
        if writes {
            return self
                .path_to(call)
                .fold(code!(&mut #leaf), |outer, (group, position)| {
                    let (name, method) = (group.trait_name(), member_method(position));
                    code!(#name::<__C>::#method(#outer))
                });
        }
        for (group, position) in self.path_to(call) {
            let (name, mut index) = (group.trait_name(), number(position));
            index.set_span(blaming(last));
            let opened = code!(#name::<__C>::open(&#leaf));
            leaf = code_at!(last=> #opened.#index);
        }
        code!(#borrow #leaf)
    }

    /// Each tuple around a leaf, from the outermost, and the position in it that leads there.
    fn path_to(&self, call: CallId) -> impl Iterator<Item = (Group<'_>, usize)> {
        let mut member = Member::Group(self.outermost());
        std::iter::from_fn(move || {
            let Member::Group(group) = member else {
                return None;
            };
            let index = group
                .calls
                .binary_search(&call)
                .expect("the call is stored");
            let position = index / group.member_size;
            member = group.members().nth(position)?;
            Some((group, position))
        })
    }
}

impl<'a> Group<'a> {
    pub(crate) fn members(self) -> impl Iterator<Item = Member<'a>> {
        self.calls
            .chunks(self.member_size)
            .map(move |calls| match self.member_size {
                1 => Member::Leaf(calls[0]),
                size => Member::Group(Group {
                    calls,
                    member_size: size / ARITY,
                }),
            })
    }

    /// The tuple of a type or a value for each leaf.
    pub(crate) fn tuple(self, leaf: &impl Fn(CallId) -> TokenStream) -> TokenStream {
        let members = self.members().map(|member| match member {
            Member::Leaf(call) => leaf(call),
            Member::Group(group) => group.tuple(leaf),
        });
        code!((#(#members,)*))
    }

    pub(crate) fn trait_name(self) -> Ident {
        let first = self.calls.first().map_or(0, |call| call.0);
        ident(&format!(
            "__Leaves{first}To{}",
            first + self.member_size * ARITY - 1
        ))
    }
}

/// Whether an item has a field for a call.
pub(crate) fn is_stored(call: &Call) -> bool {
    matches!(call.callee, Callee::Value(_)) && call.new.is_none() || call.is_task()
}

/// The field of an item that holds a leaf.
pub(crate) fn field_name(call: CallId, at: Span) -> Ident {
    Ident::new(&format!("__leaf_{}", call.0), blaming(at))
}

/// The method of a group's trait that borrows one member mutably. To open the whole tuple instead,
/// rustc would work out the type of every member at every call.
pub(crate) fn member_method(position: usize) -> Ident {
    ident(&format!("member_{position}"))
}

/// A type that mentions each generic parameter, since a struct must use them all.
pub(crate) fn unstored(item: &Item) -> Option<TokenStream> {
    let uses = item
        .generics
        .params
        .iter()
        .filter_map(|parameter| match parameter {
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                Some(code!(&#lifetime ()))
            }
            GenericParam::Type(syn::TypeParam { ident, .. }) => Some(code!(*const #ident)),
            GenericParam::Const(_) => None,
        });
    let uses: Vec<_> = uses.collect();
    (!uses.is_empty()).then(|| code!((#(#uses,)*)))
}
