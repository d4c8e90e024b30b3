//! Bevy's `MapEntities` for an item, which reaches all that a save of it holds.

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::emit::leaves::storage::field_name;
use crate::emit::names::holder_name;
use crate::emit::{Emitter, ends};
use crate::resolve::{Callee, Item, Purpose};
use crate::walk::mentions;

/// A stored value that may hold entities.
struct Mapped {
    /// As it is written, which for an inline tree is not the type that is stored.
    ty: TokenStream,
    is_inline: bool,
    /// An `Option` of a `&mut` to it.
    borrow: TokenStream,
}

impl Emitter<'_> {
    /// Nothing, for an item without the derive.
    pub(super) fn entity_mapping(&self, item: &Item) -> Option<TokenStream> {
        let (derive, _) = item.entity_mapping.derives.first()?;
        let conditions = item
            .entity_mapping
            .derives
            .iter()
            .map(|(_, all)| code!(all(#(#all),*)));
        let bevy = code_at!(ends(&derive.to_token_stream()).1=> ::bt_bevy::__private);
        let mut generics = item.generics.clone();
        let mut statements = Vec::new();
        for Mapped {
            ty,
            is_inline,
            borrow,
        } in self.mapped_values(item)
        {
            // Bevy has no `MapEntities` for a box.
            let (mut ty, unbox) = boxed(&ty).map_or((ty, None), |inner| (inner, Some(code!(**))));
            let span = ends(&ty).0;
            let is_generic = item
                .generics
                .type_params()
                .any(|it| mentions(&ty, &it.ident));
            // rustc would go round in a circle to prove a bound on the tree itself.
            if is_generic && !mentions(&ty, &item.name) {
                if is_inline {
                    ty = code!(<#ty as __bt::Inline>::Leaves);
                }
                let bound = syn::parse2::<syn::WherePredicate>(code!(#ty: #bevy::Stored));
                generics.make_where_clause().predicates.extend(bound);
            }
            let value = unbox.map_or(
                code_at!(span=> value),
                |unbox| code_at!(span=> &mut #unbox value),
            );
            statements.push(code_at! {span=>
                if let __bt::Some(value) = #borrow { #bevy::Stored::map(#value, mapper); }
            });
        }
        let (generics, arguments, where_clause) = generics.split_for_impl();
        let implement = |name, body| {
            code! {
                impl #generics #bevy::MapEntities for #name #arguments #where_clause {
                    fn map_entities<__M: #bevy::EntityMapper>(&mut self, mapper: &mut __M) { #body }
                }
            }
        };
        let leaves = implement(holder_name(item), code!(#(#statements)*));
        let tree = (item.inline.is_some()).then(|| {
            implement(
                item.name.clone(),
                code!(#bevy::Stored::map(&mut self.__leaves, mapper);),
            )
        });
        // The `use` keeps the user's import in use, now that no derive names it.
        Some(code! {
            #[cfg(any(#(#conditions),*))]
            const _: () = {
                #[allow(unused_imports)]
                use #derive as _;
                #leaves
                #tree
            };
        })
    }

    fn mapped_values(&self, item: &Item) -> Vec<Mapped> {
        let is_inline = |purpose: Option<&Purpose>| matches!(purpose, Some(Purpose::Inline));
        let fields = item.stored_fields().map(|(name, ty)| Mapped {
            ty: ty.to_token_stream(),
            is_inline: false,
            borrow: code!(__bt::Some(&mut self.#name)),
        });
        let stored = self.tree.stored_calls().into_iter();
        let leaves = stored
            .filter(|&id| !self.tree.is_bare(id))
            .filter_map(|id| {
                let (call, field) = (&self.tree.calls[id], field_name(id, self.span_of(id)));
                let Callee::Value(Some(ty)) = &call.callee else {
                    return None;
                };
                let borrow = if matches!(call.purpose, Purpose::Control) {
                    code!(self.#field.as_mut())
                } else {
                    code!(__bt::Some(&mut self.#field))
                };
                Some(Mapped {
                    ty: ty.clone(),
                    is_inline: is_inline(Some(&call.purpose)),
                    borrow,
                })
            });
        let values = self.tree.own_values().filter(|(id, _)| self.has_store(*id));
        let values = values.map(|(id, value)| {
            let pattern = self.stores.pattern(&[(id, code!(ref mut value))]);
            let item = matches!(self.purpose_of(id), Some(Purpose::Items)).then(|| code!(.item_to_change()));
            Mapped {
                ty: value.ty.clone(),
                is_inline: is_inline(self.purpose_of(id)),
                borrow: code!(if let #pattern = self.__values { __bt::Some(value #item) } else { __bt::None }),
            }
        });
        let all = fields.chain(leaves).chain(values);
        all.filter(|it| item.entity_mapping.may_be_in(&it.ty))
            .collect()
    }
}

/// The `T` of a `Box<T>`.
fn boxed(ty: &TokenStream) -> Option<TokenStream> {
    let path: syn::Path = syn::parse2(ty.clone()).ok()?;
    let last = path.segments.last().filter(|last| last.ident == "Box")?;
    match &last.arguments {
        syn::PathArguments::AngleBracketed(inner) => Some(inner.args.first()?.to_token_stream()),
        _ => None,
    }
}
