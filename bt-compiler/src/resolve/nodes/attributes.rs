//! The attributes of nodes.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::diagnostics::{Diagnostics, Lint, any_of, suggestion};
use crate::resolve::rust::conditions::path_name;
use crate::resolve::tree::{Attributes, Claim, Clock, ConditionName, Fact, Item, Period, Renaming};
use crate::tokens;

pub(crate) const NODE_ATTRIBUTES: [&str; 4] = ["after", "guarded_by", "uses", "allow"];

pub(crate) fn of_node(written: &[Attribute], diagnostics: &mut Diagnostics) -> Attributes {
    let mut attributes = Attributes::default();
    for attribute in written {
        let name = path_text(attribute.path());
        match name.as_str() {
            "after" | "guarded_by" => {
                let period = if name == "after" {
                    Period::Run
                } else {
                    Period::Tick
                };
                attributes
                    .claims
                    .extend(claims(attribute, period, diagnostics));
            }
            "uses" if attribute.parse_args::<syn::parse::Nothing>().is_ok() => {
                attributes.lists_its_uses = true;
            }
            "uses" => {
                for WrittenUse(inner, outer) in list(attribute, "arm, wheels", diagnostics) {
                    match outer {
                        Some(_) if attributes.renamings.iter().any(|it| it.inner == inner) => {
                            diagnostics.error(&inner, format!("`{inner}` is renamed twice"), "remove one");
                        }
                        Some(outer) => attributes.renamings.push(Renaming { inner, outer }),
                        None => attributes.uses.push(inner),
                    }
                }
                attributes.lists_its_uses |= !attributes.uses.is_empty();
            }
            "requires" => diagnostics.error(
                attribute.path(),
                "`#[requires]` goes on an `inline tree`, not on a node",
                "move it before the item, or write `#[guarded_by(..)]` here",
            ),
            "allow" | "expect" => {
                for entry in list::<Meta>(attribute, "no_effect", diagnostics) {
                    match lint(&entry) {
                        Some(lint) => attributes.allowed.push(lint),
                        None if entry.path().is_ident("reason") => {}
                        None => {
                            let (written, names) =
                                (path_text(entry.path()), Lint::ALL.map(Lint::name));
                            let fix = suggestion(
                                &written,
                                names,
                                format!("a node can allow {}", any_of(names)),
                            );
                            diagnostics.error(
                                entry,
                                format!("`{written}` is not a warning of `bt!`"),
                                fix,
                            );
                        }
                    }
                }
            }
            "wrapping_clock" => {
                let fix = "write `#[wrapping_clock] tree Name for Context { .. }`";
                diagnostics.error(attribute.path(), "`#[wrapping_clock]` goes on an item", fix);
            }
            "derive" => diagnostics.error(
                attribute.path(),
                "`#[derive]` goes on an item: an expression has no type to name, and cannot be saved",
                "write `#[derive(..)] tree Name for Context { .. }`",
            ),
            "doc" => {
                let fix =
                    "write a `//` comment, or a `\"label\":` that diagrams and traces will show";
                diagnostics.error(attribute, "a node cannot have a doc comment", fix);
            }
            _ => {
                let fix = suggestion(
                    &name,
                    NODE_ATTRIBUTES,
                    format!("a node may have {}", any_of(NODE_ATTRIBUTES)),
                );
                diagnostics.error(attribute.path(), format!("unknown attribute `{name}`"), fix);
            }
        }
    }
    attributes
}

fn claims(attribute: &Attribute, period: Period, diagnostics: &mut Diagnostics) -> Vec<Claim> {
    let names = list::<WrittenFact>(attribute, "IsReady, \"a label\"", diagnostics);
    let claims = names
        .into_iter()
        .map(|WrittenFact { fact, tokens, name }| Claim {
            name,
            period,
            fact,
            tokens,
            required_by: None,
        });
    claims.collect()
}

/// Takes `#[wrapping_clock]` out of an item's attributes.
pub(crate) fn clock(item: &mut Item, diagnostics: &mut Diagnostics) {
    let is_wanted = |attribute: &mut Attribute| attribute.path().is_ident("wrapping_clock");
    for attribute in item.attributes.extract_if(.., is_wanted) {
        if !matches!(attribute.meta, Meta::Path(_)) {
            let fix = "the rate of the clock is the constant `WrappingClock::HZ`";
            diagnostics.error(
                &attribute.meta,
                "`#[wrapping_clock]` takes no arguments",
                fix,
            );
        }
        item.clock = Clock::Wrapping;
    }
}

/// Takes `#[requires(..)]` out of an item's attributes.
pub(crate) fn requirements(item: &mut Item, diagnostics: &mut Diagnostics) {
    let is_wanted = |attribute: &mut Attribute| attribute.path().is_ident("requires");
    for attribute in item.attributes.extract_if(.., is_wanted) {
        let Some(inline) = &mut item.inline else {
            diagnostics.error(
                attribute.path(),
                "only an `inline tree` can have `#[requires]`, since nothing could prove it of a subtree",
                format!("write `inline tree {}`", item.name),
            );
            continue;
        };
        for claim in claims(&attribute, Period::Tick, diagnostics) {
            let mut earlier = inline.requires.iter();
            if earlier.any(|other| other.fact.name == claim.fact.name) {
                let problem = format!("`{}` is required twice", claim.fact.name);
                diagnostics.error(&claim.tokens, problem, "remove one");
            } else {
                inline.requires.push(claim);
            }
        }
    }
}

pub(crate) fn lint(entry: &Meta) -> Option<Lint> {
    Lint::ALL
        .into_iter()
        .find(|lint| matches!(entry, Meta::Path(path) if path.is_ident(lint.name())))
}

fn list<T: Parse>(attribute: &Attribute, example: &str, diagnostics: &mut Diagnostics) -> Vec<T> {
    match attribute.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated) {
        Ok(entries) if !entries.is_empty() => entries.into_iter().collect(),
        _ => {
            let name = path_text(attribute.path());
            diagnostics.error(
                &attribute.meta,
                format!("`{name}` takes a list of names"),
                format!("write `#[{name}({example})]`"),
            );
            Vec::new()
        }
    }
}

/// A path in one spelling, however it was spaced.
pub(crate) fn path_text(path: &syn::Path) -> String {
    tokens::spelling(&path.to_token_stream())
}

/// `name`, or `inner = outer`.
struct WrittenUse(Ident, Option<Ident>);

impl Parse for WrittenUse {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (name, equals) = (input.parse()?, input.parse::<Option<Token![=]>>()?);
        Ok(Self(name, equals.map(|_| input.parse()).transpose()?))
    }
}

struct WrittenFact {
    fact: Fact,
    tokens: TokenStream,
    name: TokenStream,
}

impl Parse for WrittenFact {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let begin = input.cursor();
        let held = input.parse::<Option<Token![!]>>()?.is_none();
        let (name, written) = if let Some(label) = input.parse::<Option<syn::LitStr>>()? {
            (
                ConditionName::Label(label.value()),
                label.into_token_stream(),
            )
        } else {
            let path = input.parse::<syn::ExprPath>()?.into_token_stream();
            (ConditionName::Path(path_name(&path)), path)
        };
        Ok(Self {
            fact: Fact { name, held },
            tokens: tokens::since(begin, input),
            name: written,
        })
    }
}

pub(crate) fn entries(attribute: &Meta) -> Option<(&syn::MetaList, Vec<Meta>)> {
    let list = attribute.require_list().ok()?;
    let entries = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    Some((list, entries.ok()?.into_iter().collect()))
}
