//! The field that holds an item's values, and reaching one of them in it.
//!
//! Values are reached by a pattern and not by a method, so that a closure can borrow several of them
//! beside the tree's other fields.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};

use crate::emit::{Emitter, ends, ident, number};
use crate::lower::Machine;
use crate::plan::{Path, Sharing, ValueStore};
use crate::resolve::{CallId, Purpose, Tree, ValueId};

pub(crate) struct ValueStores {
    /// `None` for a tree that has no values.
    outermost: Option<ValueStore>,
    paths: BTreeMap<ValueId, Path>,
}

impl ValueStores {
    pub(crate) fn new(tree: &Tree, machine: &Machine) -> Self {
        let (outermost, mut paths) = (ValueStore::of(tree, machine), Vec::new());
        if let Some(store) = &outermost {
            store.paths(&mut Path::new(), &mut paths);
        }
        Self {
            outermost,
            paths: paths.into_iter().collect(),
        }
    }

    /// A pattern that matches if each of these values is there, and fits the pattern beside it.
    pub(crate) fn pattern(&self, wanted: &[(ValueId, TokenStream)]) -> TokenStream {
        let slots = wanted.iter().filter_map(|(value, inner)| {
            Some((self.paths.get(value)?.as_slice(), code!(__bt::Some(#inner))))
        });
        pattern(slots.collect())
    }
}

/// All the paths lead through one store, and no two through different turns of it.
fn pattern(slots: Vec<(&[(Sharing, usize)], TokenStream)>) -> TokenStream {
    let mut members: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    let mut sharing = Sharing::Together;
    for (path, slot) in slots {
        let [(own, position), rest @ ..] = path else {
            return slot;
        };
        sharing = *own;
        members.entry(*position).or_default().push((rest, slot));
    }
    if sharing == Sharing::Shared
        && let Some((position, slots)) = members.pop_first()
    {
        let (turn, inner) = (ident(&format!("At{position}")), pattern(slots));
        return code!(__bt::Shared(__bt::Turn::#turn(#inner)));
    }
    let count = members.keys().last().map_or(0, |last| last + 1);
    let members = (0..count).map(|position| members.remove(&position).map_or(code!(_), pattern));
    code!(__bt::Together(#(#members,)* ..))
}

impl Emitter<'_> {
    /// The declaration of the field, given the path of the runtime's hidden module.
    pub(crate) fn values_field(&self, private: &TokenStream) -> Option<TokenStream> {
        let ty = self.store_type(self.stores.outermost.as_ref()?, private);
        // A derive that fails can point only at the field as a whole.
        let (_, first) = self.tree.own_values().next()?;
        let flags = self.replacing_flags();
        Some(code_at!(ends(&first.ty).0=> __values: #ty, #(#flags: #private::bool,)*))
    }

    fn replacing_flags(&self) -> impl Iterator<Item = Ident> {
        (self.tree.own_values()).filter_map(|(id, _)| self.replacing_flag(id))
    }

    /// False for a value in a tree that may have none, which has been reported.
    pub(crate) fn has_store(&self, id: ValueId) -> bool {
        self.stores.paths.contains_key(&id)
    }

    pub(crate) fn empty_values_field(&self) -> Option<TokenStream> {
        let flags = self.replacing_flags();
        (self.stores.outermost.is_some())
            .then(|| code!(__values: __bt::ValueStore::EMPTY, #(#flags: false,)*))
    }

    fn store_type(&self, store: &ValueStore, private: &TokenStream) -> TokenStream {
        let (sharing, members) = match store {
            ValueStore::Value(value) => {
                let ty = self.value_type(*value, private);
                return code!(#private::Option<#ty>);
            }
            ValueStore::Group(sharing, members) => (sharing, members.iter()),
        };
        let members = members.map(|member| self.store_type(member, private));
        match sharing {
            Sharing::Together => code!(#private::Together<#(#members),*>),
            Sharing::Shared => code!(#private::Shared<#private::Turn<#(#members),*>>),
        }
    }

    /// The type that is stored for a value.
    pub(super) fn value_type(&self, id: ValueId, private: &TokenStream) -> TokenStream {
        let ty = &self.tree.values[id].ty;
        match self.purpose_of(id) {
            Some(Purpose::Items) => code!(#private::Round<#ty>),
            Some(Purpose::Inline) => code_at!(ends(ty).0=> <#ty as #private::Inline>::Leaves),
            _ => ty.clone(),
        }
    }

    pub(crate) fn purpose_of(&self, id: ValueId) -> Option<&Purpose> {
        Some(&self.tree.calls[self.tree.values[id].call?].purpose)
    }

    /// An `Option` of a `&` to a value. `tree` is the variable that holds the field.
    pub(crate) fn peek(&self, tree: &str, id: ValueId) -> TokenStream {
        if !self.has_store(id) {
            return code!(__bt::None::<&__bt::Round<()>>);
        }
        let (tree, pattern) = (ident(tree), self.stores.pattern(&[(id, code!(ref value))]));
        code!(if let #pattern = #tree.__values { __bt::Some(value) } else { __bt::None })
    }

    /// A statement that stores a value, in place of any earlier one.
    pub(crate) fn put(&self, tree: &str, id: ValueId, value: &TokenStream) -> TokenStream {
        let Some(path) = self.stores.paths.get(&id) else {
            return code!(let _ = #value;);
        };
        let tree = ident(tree);
        let slot = path
            .iter()
            .fold(code!(#tree.__values), |store, &(sharing, position)| {
                let (index, enter) = (number(position), ident(&format!("enter_{position}")));
                match sharing {
                    Sharing::Together => code!(#store.#index),
                    Sharing::Shared => code!((*#store.#enter())),
                }
            });
        code!(#slot = __bt::Some(#value);)
    }

    /// An `Option` of a value, which leaves its store empty.
    pub(crate) fn take(&self, id: ValueId) -> TokenStream {
        let pattern = pattern(vec![(&self.stores.paths[&id], code!(ref mut slot))]);
        code!(match self.__values { #pattern => __bt::Option::take(slot), #[allow(unreachable_patterns)] _ => __bt::None })
    }

    /// A statement that tells a `for_each`'s round that its list has shifted.
    pub(super) fn mark_as_shifted(&self, id: ValueId) -> Option<TokenStream> {
        let pattern = self.stores.pattern(&[(id, code!(ref mut round))]);
        (self.has_store(id))
            .then(|| code!(if let #pattern = self.__values { round.has_shifted = true; }))
    }

    /// A block that drops a value if it is there, and leaves alone any other that has its store.
    pub(super) fn clear(&self, id: ValueId) -> TokenStream {
        let slot = self.stores.paths.get(&id).map(|path| {
            let pattern = pattern(vec![(path, code!(ref mut slot))]);
            code!(match self.__values { #pattern => *slot = __bt::None, #[allow(unreachable_patterns)] _ => {} })
        });
        code!({ #slot })
    }

    /// Gives `then` a borrow of a stored leaf. For one that `new = ..` builds, what that returns is
    /// a statement, and is run only if the leaf is there.
    pub(crate) fn with_leaf(
        &self,
        tree: &str,
        id: CallId,
        writes: bool,
        (first, last): (Span, Span),
        then: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Some(value) = self.tree.calls[id].built() else {
            return then(self.storage.borrow(tree, id, writes, (first, last)));
        };
        let binding = if writes {
            code!(ref mut built)
        } else {
            code!(ref built)
        };
        let (tree, pattern) = (ident(tree), self.stores.pattern(&[(value, binding)]));
        let then = then(code_at!(first=> built));
        code!(if let #pattern = #tree.__values { #then })
    }
}
