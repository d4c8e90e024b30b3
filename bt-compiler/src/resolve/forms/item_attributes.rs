//! Sharing out an item's attributes among `bt!`, the type that it defines and that type's code.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Meta, MetaList, Token};

use crate::diagnostics::{Diagnostics, Lint};
use crate::resolve::nodes::attributes::{NODE_ATTRIBUTES, lint, path_text};
use crate::resolve::saving::is_for_serde;
use crate::resolve::tree::{Derive, Direction, Item, Scripted};
use crate::tokens::entries;

/// Lints that the code can raise and the type cannot.
///
/// To rustc those are two items, and an `#[expect]` on both would have to be met in both. So one of
/// these is expected of the code, and any other lint is only allowed.
const LINTS_OF_CODE: &[&str] = &[
    "path_statements",
    "unreachable_code",
    "unreachable_patterns",
    "unused_assignments",
    "unused_imports",
    "unused_labels",
    "unused_must_use",
    "unused_mut",
    "unused_unsafe",
    "unused_variables",
];

/// Leaves the item the attributes of its type and of its code, and returns the warnings that they allow.
pub(super) fn share_out(item: &mut Item, diagnostics: &mut Diagnostics) -> Vec<Lint> {
    let attributes = std::mem::take(&mut item.attributes);
    let mut sorter = Sorter {
        item,
        is_left_to_serde: attributes.iter().any(|it| is_for_serde(&it.meta)),
        conditions: Vec::new(),
        allowed: Vec::new(),
        diagnostics,
    };
    for attribute in attributes {
        let Shares { of_type, of_code } = sorter.sort(&attribute.meta);
        let of_type = of_type.into_iter().map(|meta| syn::Attribute {
            meta,
            ..attribute.clone()
        });
        sorter.item.attributes.extend(of_type);
        sorter.item.code_attributes.extend(of_code);
    }
    sorter.allowed
}

#[derive(Default)]
struct Shares {
    of_type: Vec<Meta>,
    of_code: Vec<Meta>,
}

struct Sorter<'a> {
    item: &'a mut Item,
    is_left_to_serde: bool,
    /// The condition of each `cfg_attr` around the attribute that is being sorted.
    conditions: Vec<Meta>,
    allowed: Vec<Lint>,
    diagnostics: &'a mut Diagnostics,
}

impl Sorter<'_> {
    fn sort(&mut self, attribute: &Meta) -> Shares {
        let mut shares = Shares::default();
        match (path_text(attribute.path()).as_str(), entries(attribute)) {
            (level @ ("allow" | "expect"), Some((list, entries))) => {
                self.allowed.extend(entries.iter().filter_map(lint));
                let for_rustc = entries.into_iter().filter(|entry| lint(entry).is_none());
                let (reason, lints): (Vec<_>, Vec<_>) =
                    for_rustc.partition(|entry| entry.path().is_ident("reason"));
                let (expected, allowed): (Vec<_>, Vec<_>) = lints.into_iter().partition(|entry| {
                    level == "expect"
                        && LINTS_OF_CODE.iter().any(|name| entry.path().is_ident(name))
                });
                let allow = MetaList {
                    path: Ident::new("allow", list.path.segments[0].ident.span()).into(),
                    ..list.clone()
                };
                shares
                    .of_type
                    .extend(with_entries(&allow, &allowed, &reason));
                shares
                    .of_code
                    .extend(with_entries(&allow, &allowed, &reason));
                shares
                    .of_code
                    .extend(with_entries(list, &expected, &reason));
            }
            ("derive", Some((list, mut entries))) => {
                entries.retain(|entry| !self.is_default(entry) && !self.takes_derive(entry.path()));
                shares.of_type.extend(with_entries(list, &entries, &[]));
            }
            ("without_entities", Some((_, entries))) => {
                let names = entries
                    .iter()
                    .filter_map(|entry| entry.path().segments.last());
                (self.item.entity_mapping.exempt).extend(names.map(|name| name.ident.clone()));
            }
            ("cfg_attr", Some((list, entries))) if !entries.is_empty() => {
                let (test, inner) = entries.split_at(1);
                self.conditions.extend_from_slice(test);
                for Shares { of_type, of_code } in inner.iter().map(|inner| self.sort(inner)) {
                    shares.of_type.extend(of_type);
                    shares.of_code.extend(of_code);
                }
                self.conditions.pop();
                for share in [&mut shares.of_type, &mut shares.of_code] {
                    if !share.is_empty() {
                        *share = with_entries(list, test, share).into_iter().collect();
                    }
                }
            }
            ("scripted", _) => {
                let (mark, conditions) = (attribute.clone(), self.conditions.clone());
                self.item.scripted = Some(Scripted { mark, conditions });
            }
            ("deprecated", _) => {
                self.item.is_deprecated = true;
                shares.of_type.push(attribute.clone());
            }
            ("cfg" | "allow" | "warn" | "deny" | "forbid", _) => {
                shares.of_type.push(attribute.clone());
                shares.of_code.push(attribute.clone());
            }
            (name, _) if NODE_ATTRIBUTES.contains(&name) => self.diagnostics.error(
                attribute.path(),
                format!("`#[{name}]` goes on a node, not on an item"),
                "move it inside the braces",
            ),
            _ => shares.of_type.push(attribute.clone()),
        }
        shares
    }

    /// Takes a derive that `bt!` implements itself. Serde's would store the bytes of the state.
    fn takes_derive(&mut self, path: &syn::Path) -> bool {
        let (path, conditions) = (path.clone(), self.conditions.clone());
        if let Some(direction) = Direction::of(&path).filter(|_| !self.is_left_to_serde) {
            self.item.serde_derives.push(Derive {
                direction,
                path,
                conditions,
            });
        } else if (path.segments.last()).is_some_and(|last| last.ident == "MapEntities") {
            self.item.entity_mapping.derives.push((path, conditions));
        } else {
            return false;
        }
        true
    }

    /// `bt!` implements `Default` itself where it can.
    fn is_default(&mut self, derived: &Meta) -> bool {
        let path = path_text(derived.path());
        let is_default = matches!(
            path.trim_start_matches("::"),
            "Default" | "core::default::Default" | "std::default::Default"
        );
        if is_default && !self.item.parameters.is_empty() {
            let problem = "a tree with parameters cannot derive `Default`";
            self.diagnostics
                .error(derived, problem, "implement it by calling `new`");
        }
        is_default
    }
}

/// A copy of an attribute with other entries, or `None` if `first` is empty.
fn with_entries(list: &MetaList, first: &[Meta], then: &[Meta]) -> Option<Meta> {
    let entries: Punctuated<&Meta, Token![,]> = first.iter().chain(then).collect();
    let tokens = entries.into_token_stream();
    (!first.is_empty()).then(|| {
        Meta::List(MetaList {
            tokens,
            ..list.clone()
        })
    })
}
