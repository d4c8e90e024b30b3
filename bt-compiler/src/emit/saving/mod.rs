//! `Serialize` and `Deserialize` for an item. The runtime's `support/saving` has the format.

mod bounds;
mod findings;
mod identities;
mod reading;
mod stored;
mod terms;
mod writing;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use self::bounds::with_bounds;
use self::stored::Saved;
pub(super) use self::stored::given_field;
use super::names::holder_name;
use super::{Emitter, ends, number};
use crate::plan::Slot;
use crate::resolve::{Derive, Direction, Item};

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
        let (either, shared) = (when(&|_| true), self.shared_impls(item, &saved));
        let impls = [Direction::Save, Direction::Load].map(|direction| {
            let impls = match direction {
                Direction::Save => self.save_impls(item, &saved),
                Direction::Load => self.load_impls(item, &saved),
            };
            let condition = when(&|other| other == direction);
            code!(#condition const _: () = { #impls };)
        });
        let description = self.description(item);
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
                #description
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
    fn shared_impls(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let (name, holder, has_a_place) = (&item.name, holder_name(item), self.has_a_place());
        let (generics, arguments, where_clause) = item.generics.split_for_impl();
        let (findings, totals, makers) = (self.findings(), self.totals(), self.makers(item, saved));
        let (state, rates) = (self.state_type(&code!(__bt), &code!(Self)), self.rates());
        let nodes = number(self.tree.nodes.len());
        let [values, values_mut, idle] = match item.inline {
            Some(_) => [
                code!(&self.__leaves),
                code!(&mut self.__leaves),
                code!(Self {
                    __state: __bt::State::NEW,
                    __leaves: values
                }),
            ],
            None => [code!(self), code!(self), code!(values)],
        };
        code! {
            impl #generics #holder #arguments #where_clause {
                #makers
            }

            #[doc(hidden)]
            impl #generics __bt::saving::Holder for #holder #arguments #where_clause {
                fn __inspect(&self, root: __bt::u16, report: &mut __bt::saving::Report<'_>) {
                    use __bt::saving::{Holder as _, KnownTree as _, UnknownTree as _};
                    #findings
                }

                fn __total(&self, node: __bt::u16) -> __bt::Option<__bt::u32> {
                    use __bt::saving::{Holder as _, UnknownTree as _};
                    #totals
                    __bt::None
                }
            }

            #[doc(hidden)]
            impl #generics __bt::saving::SavedTree for #name #arguments #where_clause {
                type Values = #holder #arguments;
                type State = #state;

                const DESCRIPTION: &'static __bt::saving::Description = &__SAVED;
                const IDLE: Self::State = __bt::State::NEW;

                fn rate(clock: __bt::usize) -> __bt::u32 { __bt::identity::<&[__bt::u32]>(#rates)[clock] }
                fn links() -> impl __bt::saving::AsMut<[__bt::saving::Link]> { const { [__bt::saving::Link::BLANK; #nodes] } }
                fn listings() -> impl __bt::saving::AsMut<[__bt::saving::Listing]> { [__bt::Default::default(); #nodes] }
                fn state(&self) -> &Self::State { &self.__state }
                fn state_mut(&mut self) -> &mut Self::State { &mut self.__state }
                fn values(&self) -> &Self::Values { #values }
                fn values_mut(&mut self) -> &mut Self::Values { #values_mut }
                fn idle_with(values: Self::Values) -> Self { #idle }
            }

            #[doc(hidden)]
            impl #generics __bt::saving::KnownTree for #name #arguments #where_clause {
                fn __is_busy(&self, is_slow: __bt::bool) -> __bt::bool {
                    if is_slow { Self::is_running(self) } else { #has_a_place }
                }
            }
        }
    }

    fn save_impls(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let (name, holder, body) = (&item.name, holder_name(item), self.save_values(item, saved));
        let bounded = with_bounds(item, saved, Direction::Save);
        let (generics, arguments, where_clause) = bounded.split_for_impl();
        code! {
            #[doc(hidden)]
            impl #generics __bt::saving::SaveValues for #holder #arguments #where_clause {
                #body
            }

            impl #generics __bt::saving::Serialize for #name #arguments #where_clause {
                fn serialize<__S: __bt::saving::Serializer>(&self, serializer: __S) -> __bt::saving::Result<__S::Ok, __S::Error> {
                    __bt::saving::save(self, serializer)
                }
            }
        }
    }

    fn load_impls(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let (name, holder, body) = (&item.name, holder_name(item), self.load_values(item, saved));
        let mut bounded = with_bounds(item, saved, Direction::Load);
        bounded.params.insert(0, syn::parse_quote!('__de));
        let ((generics, _, where_clause), (_, arguments, _)) =
            (bounded.split_for_impl(), item.generics.split_for_impl());
        code! {
            #[doc(hidden)]
            impl #generics __bt::saving::LoadValues<'__de> for #holder #arguments #where_clause {
                #body
            }

            impl #generics __bt::saving::Deserialize<'__de> for #name #arguments #where_clause {
                fn deserialize<__D: __bt::saving::Deserializer<'__de>>(deserializer: __D) -> __bt::saving::Result<Self, __D::Error> {
                    __bt::saving::load(deserializer)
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
