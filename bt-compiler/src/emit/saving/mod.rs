//! `Serialize` and `Deserialize` for an item. The runtime's `support/saving` has the format.

mod bounds;
mod findings;
mod values;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use self::bounds::with_bounds;
use self::values::Saved;
use super::names::holder_name;
use super::{Emitter, ends, number};
use crate::plan::Slot;
use crate::syntax::{Derive, Direction, Item};

impl Emitter<'_> {
    /// Nothing, for an item that derives neither trait.
    pub(super) fn saving(&self, item: &Item) -> Option<TokenStream> {
        let first = item.serde_derives.first()?;
        let saved = self.saved_values(item);
        let when = |wanted: &dyn Fn(Direction) -> bool| {
            let derives = item.serde_derives.iter().filter(|it| wanted(it.direction));
            let conditions = derives.map(|Derive { conditions, .. }| code!(all(#(#conditions),*)));
            code!(#[cfg(any(#(#conditions),*))])
        };
        let (either, shared) = (when(&|_| true), self.shared_impls(item));
        let impls = [Direction::Save, Direction::Load].map(|direction| {
            let impls = match direction {
                Direction::Save => self.save_impls(item, &saved),
                Direction::Load => self.load_impls(item, &saved),
            };
            let condition = when(&|other| other == direction);
            code!(#condition const _: () = { #impls };)
        });
        let (name, fingerprint) = (item.name.to_string(), self.tree.fingerprint());
        let halves = [fingerprint >> 32, fingerprint & u64::from(u32::MAX)];
        let [high, low] = halves.map(proc_macro2::Literal::u64_unsuffixed);
        let mentions = item.serde_derives.iter().map(mention);
        let refusal = quote_spanned! {ends(&first.path.to_token_stream()).1=>
            ::core::compile_error! {
                "saving a tree needs the feature `serde` of `bt-runtime`\n\
                 help: add `features = [\"serde\"]` to that dependency in Cargo.toml"
            }
        };
        let terms = self.table_of_terms();
        Some(code! {
            #terms
            #(#mentions)*
            #either
            __bt::with_serde! {{
                const __SAVED: __bt::saving::Description =
                    __bt::saving::Description { name: #name, fingerprint: (#high, #low), table: __TERMS };
                #shared
                #(#impls)*
            } else {
                #refusal
            }}
        })
    }

    /// Whether the tree is at a place, which one that is only stopping is not.
    pub(super) fn has_a_place(&self) -> TokenStream {
        let root = self.code.layout.regions.values().next();
        root.map_or(code!(false), |root| {
            let place = self.read(Slot::Field(root.field));
            code!(#place != 0)
        })
    }

    /// What both directions need.
    fn shared_impls(&self, item: &Item) -> TokenStream {
        let (name, holder, has_a_place) = (&item.name, holder_name(item), self.has_a_place());
        let ((generics, arguments, where_clause), findings) =
            (item.generics.split_for_impl(), self.findings());
        code! {
            #[doc(hidden)]
            impl #generics __bt::saving::Holder for #holder #arguments #where_clause {
                fn inspect(&self, root: __bt::u16, report: &mut __bt::saving::Report<'_>) {
                    #findings
                }
            }

            #[doc(hidden)]
            impl #generics __bt::saving::KnownTree for #name #arguments #where_clause {
                fn __is_busy(&self, is_slow: __bt::bool) -> __bt::bool {
                    if is_slow { Self::is_running(self) } else { #has_a_place }
                }
            }
        }
    }

    fn save_impls(&self, item: &Item, saved: &[Saved]) -> TokenStream {
        let (name, holder, rates) = (&item.name, holder_name(item), self.rates());
        let bounded = with_bounds(item, saved, Direction::Save);
        let (generics, arguments, where_clause) = bounded.split_for_impl();
        let (count, lines) = (
            number(saved.len()),
            saved.iter().map(|it| self.write_value(it)),
        );
        let values = (item.inline.as_ref()).map_or(code!(self), |_| code!(&self.__leaves));
        code! {
            #[doc(hidden)]
            impl #generics __bt::saving::SaveValues for #holder #arguments #where_clause {
                const COUNT: __bt::usize = #count;

                fn save<__T: __bt::saving::SerializeTuple>(&self, tuple: &mut __T) -> __bt::saving::Result<(), __T::Error> {
                    #(#lines)*
                    __bt::saving::Ok(())
                }
            }

            impl #generics __bt::saving::Serialize for #name #arguments #where_clause {
                fn serialize<__S: __bt::saving::Serializer>(&self, serializer: __S) -> __bt::saving::Result<__S::Ok, __S::Error> {
                    __bt::saving::save(serializer, &__SAVED, #rates, &self.__state, #values)
                }
            }
        }
    }

    fn load_impls(&self, item: &Item, saved: &[Saved]) -> TokenStream {
        let (name, holder, rates) = (&item.name, holder_name(item), self.rates());
        let mut bounded = with_bounds(item, saved, Direction::Load);
        bounded.params.insert(0, syn::parse_quote!('__de));
        let ((generics, _, where_clause), (_, arguments, _)) =
            (bounded.split_for_impl(), item.generics.split_for_impl());
        let (text, count, read) = (
            name.to_string(),
            number(saved.len()),
            self.read_values(item, saved),
        );
        let tree = if item.inline.is_some() {
            code! { Self { __state: state, __leaves: values } }
        } else {
            code! { { let mut tree: Self = values; tree.__state = state; tree } }
        };
        code! {
            #[doc(hidden)]
            impl #generics __bt::saving::LoadValues<'__de> for #holder #arguments #where_clause {
                const NAME: &'static __bt::str = #text;
                const COUNT: __bt::usize = #count;

                fn load<__A: __bt::saving::SeqAccess<'__de>>(tuple: &mut __bt::saving::Reader<__A>) -> __bt::saving::Result<Self, __A::Error> {
                    #read
                }
            }

            impl #generics __bt::saving::Deserialize<'__de> for #name #arguments #where_clause {
                fn deserialize<__D: __bt::saving::Deserializer<'__de>>(deserializer: __D) -> __bt::saving::Result<Self, __D::Error> {
                    let mut state = __bt::State::NEW;
                    let values = __bt::saving::load(deserializer, &__SAVED, #rates, &mut state)?;
                    __bt::saving::Ok(#tree)
                }
            }
        }
    }
}

/// Keeps the user's `use serde::Serialize` in use, now that no derive names it. A path through
/// `serde::` needs no import, and so is not looked up.
fn mention(
    Derive {
        path, conditions, ..
    }: &Derive,
) -> Option<TokenStream> {
    let mut name = TokenTree::from(path.get_ident()?.clone());
    name.set_span(Span::mixed_site().located_at(name.span()));
    Some(code!(#[cfg(all(#(#conditions),*))] const _: () = { use #name as _; };))
}
