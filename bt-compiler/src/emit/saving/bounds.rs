//! What a generic item's types must be for it to be saved or loaded.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::stored::{Form, Saved};
use crate::resolve::{Direction, Item};

use crate::walk::{each_token, mentions};

/// The item's generics, with a bound for each saved type that has one of them in it.
///
/// A bound on the parameters themselves would be wrong for one that is only a context. A type that
/// names the tree gets none, since rustc would go round in a circle to prove it.
pub(super) fn with_bounds(item: &Item, saved: &[Saved<'_>], direction: Direction) -> syn::Generics {
    let (value, part) = match direction {
        Direction::Save => (code!(Serialize), code!(SaveValues)),
        Direction::Load => (code!(LoadValue<'__de>), code!(LoadValues<'__de>)),
    };
    let types = item.generics.type_params().map(|it| &it.ident);
    let constants = item.generics.const_params().map(|it| &it.ident);
    let parameters: Vec<_> = types.chain(constants).collect();
    let outlined = saved
        .iter()
        .filter(|it| it.form != Form::Bare)
        .filter_map(|it| Some((it.ty.clone()?, it.form)));
    let outlined: Vec<_> = outlined
        .map(|(ty, form)| (Outline::of(&ty), ty, form))
        .collect();

    let mut bounds = Vec::new();
    for (outline, ty, form) in outlined
        .iter()
        .filter(|(_, ty, _)| !mentions(ty, &item.name))
    {
        // rustc cannot choose between two bounds that differ only in their lifetimes.
        let has_a_double = || {
            outlined
                .iter()
                .any(|(other, ..)| outline.is_a_double_of(other))
        };
        let is_bounded = parameters.iter().any(|name| mentions(ty, name))
            || outline.lifetimes.iter().any(|name| name != "static") && !has_a_double();
        if is_bounded && *form == Form::Part {
            bounds.push(code!(<#ty as __bt::Inline>::Leaves: __bt::saving::#part));
        } else if is_bounded {
            bounds.push(code!(#ty: __bt::saving::#value));
        } else if direction == Direction::Load && outline.rest.contains('&') {
            // As with serde's own derive, a reference borrows from the input.
            bounds.extend(outline.lifetimes.iter().map(|name| {
                let lifetime = syn::Lifetime {
                    apostrophe: name.span(),
                    ident: name.clone(),
                };
                code!('__de: #lifetime)
            }));
        }
    }
    let mut generics = item.generics.clone();
    let bounds = bounds
        .into_iter()
        .flat_map(syn::parse2::<syn::WherePredicate>);
    generics.make_where_clause().predicates.extend(bounds);
    generics
}

/// A type, with the names of its lifetimes apart from all else.
#[derive(Default)]
struct Outline {
    lifetimes: Vec<Ident>,
    rest: String,
}

impl Outline {
    fn of(ty: &TokenStream) -> Self {
        let mut outline = Self::default();
        each_token(ty, |token, around| match token {
            TokenTree::Group(_) => {}
            TokenTree::Ident(name) if around.follows_mark("'") => {
                outline.lifetimes.push(name.clone());
            }
            other => outline.rest += &other.to_string(),
        });
        outline
    }

    fn is_a_double_of(&self, other: &Self) -> bool {
        self.rest == other.rest && self.lifetimes != other.lifetimes
    }
}
