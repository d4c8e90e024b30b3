//! The attributes of nodes.

use proc_macro2::Ident;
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
            "after" => attributes.claims.extend(claims(attribute, Period::Run, diagnostics)),
            "guarded_by" => attributes.claims.extend(claims(attribute, Period::Tick, diagnostics)),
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
            "allow" | "expect" => attributes.allowed.extend(allowed(attribute, diagnostics)),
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
    let claims = list::<Claim>(attribute, "IsReady, \"a label\"", diagnostics);
    claims
        .into_iter()
        .map(|claim| Claim { period, ..claim })
        .collect()
}

fn allowed(attribute: &Attribute, diagnostics: &mut Diagnostics) -> Vec<Lint> {
    let entries = list::<Meta>(attribute, "no_effect", diagnostics).into_iter();
    let entries = entries.filter(|entry| !entry.path().is_ident("reason"));
    let lints = entries.filter_map(|entry| {
        lint(&entry).or_else(|| {
            let (written, names) = (path_text(entry.path()), Lint::ALL.map(Lint::name));
            let fix = suggestion(
                &written,
                names,
                format!("a node can allow {}", any_of(names)),
            );
            diagnostics.refuse(
                &entry,
                format!("`{written}` is not a warning of `bt!`"),
                fix,
            )
        })
    });
    lints.collect()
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
        inline.needs_a_caller = true;
        if attribute.parse_args::<syn::parse::Nothing>().is_ok() {
            continue;
        }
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

/// One name, as `#[guarded_by]` means it.
impl Parse for Claim {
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
            period: Period::Tick,
            fact: Fact { name, held },
            required_by: None,
            tokens: tokens::since(begin, input),
            name: written,
        })
    }
}
