//! The values that a tree stores, as its saves see them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;

use crate::emit::leaves::storage::field_name;
use crate::emit::{Emitter, ends, ident, number};
use crate::resolve::{CallId, Callee, Direction, Item, Parameter, Purpose, Recipe, ValueId};
use crate::tokens::is_mark;
use crate::walk::{any_token, mentions};

pub(super) struct Saved<'a> {
    pub(super) home: Home,
    /// As the user wrote it. `None` for an amount, whose type is always one that can be saved.
    pub(super) ty: Option<TokenStream>,
    pub(super) form: Form,
    /// Each value has code of its own at its own span, so that rustc blames the one that lacks a trait.
    pub(super) span: Span,
    /// `None` unless the source can make it again.
    pub(super) recipe: Option<Recipe<'a>>,
}

pub(super) enum Home {
    /// One that a closure names.
    Parameter(Ident),
    /// One that only values name.
    Given(Ident),
    /// With its position.
    Variable(Ident, usize),
    Leaf(CallId),
    /// For a `let`, a `for_each` or a `new = ..`.
    Slot(ValueId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// A unit struct or a constant, which needs the traits only if it has a size.
    Bare,
    /// A subtree whose type is the same in every use of this tree.
    Tree,
    /// The values of an inline tree.
    Part,
}

/// The field in which a tree keeps a copy of a parameter that only values name.
pub(in crate::emit) fn given_field(name: &Ident) -> Ident {
    format_ident!("__given_{}", name.unraw(), span = Span::call_site())
}

impl Emitter<'_> {
    /// Parameters come first, since a loader makes the others from them.
    pub(super) fn saved_values<'a>(&self, item: &'a Item) -> Vec<Saved<'a>> {
        let field = |home, ty: &syn::Type, recipe| Saved {
            home,
            ty: Some(ty.to_token_stream()),
            form: Form::Plain,
            span: ends(&ty.to_token_stream()).0,
            recipe,
        };
        let stored = item.parameters.iter().filter(|parameter| parameter.stored);
        let stored = stored.map(|it| field(Home::Parameter(it.name.clone()), &it.ty, None));
        let given = self.tree.given_parameters().into_iter();
        let given = given.map(|it| field(Home::Given(it.name.clone()), &it.ty, None));
        let variables = item.variables.iter().enumerate().map(|(index, it)| {
            let recipe = item.recipe(&it.initial, index);
            field(Home::Variable(it.name.clone(), index), &it.ty, recipe)
        });
        let leaves = self.tree.stored_calls().into_iter().map(|id| {
            let call = &self.tree.calls[id];
            let ty = match &call.callee {
                Callee::Value(ty) => ty.clone(),
                _ => None,
            };
            Saved {
                home: Home::Leaf(id),
                form: match ty.as_ref().map(|ty| form(Some(&call.purpose), ty, item)) {
                    _ if self.tree.is_bare(id) => Form::Bare,
                    form => form.unwrap_or(Form::Plain),
                },
                ty,
                span: self.span_of(id),
                recipe: item.recipe(&call.source.tokens, 0),
            }
        });
        let slots = self.tree.saved_slots().into_iter().map(|id| {
            let ty = &self.tree.values[id].ty;
            Saved {
                home: Home::Slot(id),
                ty: Some(ty.clone()),
                form: form(self.purpose_of(id), ty, item),
                span: ends(ty).0,
                recipe: None,
            }
        });
        let fields = stored.chain(given).chain(variables);
        fields.chain(leaves).chain(slots).collect()
    }

    pub(super) fn is_control(&self, saved: &Saved<'_>) -> bool {
        matches!(saved.home, Home::Leaf(id) if matches!(self.tree.calls[id].purpose, Purpose::Control))
    }

    pub(super) fn is_round(&self, saved: &Saved<'_>) -> bool {
        matches!(saved.home, Home::Slot(id) if matches!(self.purpose_of(id), Some(Purpose::Items)))
    }

    /// The type that is saved.
    pub(super) fn saved_type(&self, saved: &Saved<'_>) -> TokenStream {
        match (&saved.ty, &saved.home) {
            (Some(ty), _) if saved.form == Form::Part => {
                code_at!(saved.span=> <#ty as __bt::Inline>::Leaves)
            }
            (None, Home::Leaf(id)) => {
                let amount = ident(self.tree.calls[*id].purpose.signature().output);
                code!(__bt::#amount)
            }
            (ty, _) => code!(#ty),
        }
    }

    /// A value of one of the runtime's ways of saving, or else the one error for a missing derive.
    pub(super) fn way(&self, saved: &Saved<'_>, direction: Direction) -> TokenStream {
        let (span, stored) = (saved.span, self.saved_type(saved));
        let ty = saved.ty.as_ref().unwrap_or(&stored);
        let (choice, check) = match direction {
            Direction::Save => (code_at!(span=> TO_SAVE), code_at!(span=> Saved)),
            Direction::Load => (code_at!(span=> TO_LOAD), code_at!(span=> Loaded)),
        };
        let way = match saved.form {
            Form::Plain => code_at!(span=> __bt::saving::AsValue),
            Form::Part => code_at!(span=> __bt::saving::AsPart),
            Form::Tree => code_at!(span=> __bt::saving::Subtree::<#ty>::#choice),
            Form::Bare => return code_at!(span=> __bt::saving::Bare::<#ty>::#choice),
        };
        code_at!(span=> __bt::saving::#check::<#ty, #stored, _>::checked(#way, __bt::TypeOf::UNKNOWN))
    }

    pub(super) fn key(&self, saved: &Saved<'_>) -> TokenStream {
        let (variant, node) = match &saved.home {
            Home::Parameter(name) | Home::Given(name) => {
                let name = name.unraw().to_string();
                return code!(__bt::saving::Key::Parameter(#name));
            }
            Home::Variable(name, _) => {
                let name = name.unraw().to_string();
                return code!(__bt::saving::Key::Variable(#name));
            }
            Home::Leaf(id) => (self.tree.position(*id).key(), self.tree.calls[*id].node),
            Home::Slot(id) => match &self.tree.values[*id] {
                value if value.source == value.owner => ("Slot", value.source),
                value
                    if value
                        .call
                        .is_some_and(|it| self.tree.calls[it].release.is_some()) =>
                {
                    ("Held", value.source)
                }
                value => ("Let", value.source),
            },
        };
        let (variant, node) = (ident(variant), number(node.0));
        code!(__bt::saving::Key::#variant(#node))
    }

    /// The functions that make each value as `new` does. Clippy would object to a `Box` that was
    /// not in a tuple.
    pub(super) fn makers(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let makers = saved.iter().enumerate().filter_map(|(index, saved)| {
            let Recipe {
                parameters,
                variables,
            } = saved.recipe.as_ref()?;
            let value = match saved.home {
                Home::Variable(_, position) => item.variables[position].initial.clone(),
                Home::Leaf(id) => self.stored_value(&self.tree.calls[id]),
                _ => return None,
            };
            let names =
                (parameters.iter().map(|it| &it.name)).chain(variables.iter().map(|it| &it.name));
            let parameters = parameters
                .iter()
                .map(|Parameter { name, ty, .. }| code!(#name: #ty));
            let variables = variables.iter().map(|variable| {
                let (name, ty, value) = (&variable.name, &variable.ty, &variable.initial);
                code!(let #name: #ty = #value;)
            });
            let (maker, ty) = (maker(index), self.saved_type(saved));
            Some(code! {
                #[inline]
                fn #maker(#(#parameters),*) -> (#ty,) {
                    #(#variables)*
                    #(let _ = &#names;)*
                    let made: #ty = #value;
                    (made,)
                }
            })
        });
        makers.collect()
    }
}

impl Saved<'_> {
    /// The field that has it, unless it is in a slot.
    pub(super) fn field(&self) -> Option<Ident> {
        match &self.home {
            Home::Parameter(name) | Home::Variable(name, _) => {
                let mut name = name.clone();
                name.set_span(name.span().located_at(self.span));
                Some(name)
            }
            Home::Given(name) => Some(given_field(name)),
            Home::Leaf(id) => Some(field_name(*id, self.span)),
            Home::Slot(_) => None,
        }
    }

    /// A closure that makes it if it can. `argument` gives an `Option` of a parameter.
    pub(super) fn builder(
        &self,
        index: usize,
        argument: &dyn Fn(&Parameter) -> TokenStream,
    ) -> TokenStream {
        self.recipe.as_ref().map_or(code!(|| __bt::None), |recipe| {
            let maker = maker(index);
            let arguments = recipe.parameters.iter().map(|it| argument(it));
            code!(|| __bt::Some(Self::#maker(#(#arguments?),*).0))
        })
    }

    /// A compile error if a leaf with a size would be left out of a save.
    pub(super) fn refusal_to_leave_out(
        &self,
        item: &Item,
        direction: Direction,
    ) -> Option<TokenStream> {
        let span = self.span;
        let ty = self.ty.as_ref().filter(|_| self.form == Form::Bare)?;
        let (test, derive) = match direction {
            Direction::Save => (code_at!(span=> SAVES_ALL), "Serialize"),
            Direction::Load => (code_at!(span=> LOADS_ALL), "Deserialize"),
        };
        let message = format!(
            "this leaf is a constant with fields, which are saved with its tree: derive `{derive}` for its type"
        );
        let check =
            code_at!(span=> if !__bt::saving::Bare::<#ty>::#test { __bt::panic!(#message) });
        let is_generic = is_generic(ty, item)
            || item
                .generics
                .const_params()
                .any(|it| mentions(ty, &it.ident));
        // Only an item is evaluated by `cargo check`, and it cannot name a generic parameter.
        Some(if is_generic {
            code_at!(span=> const { #check };)
        } else {
            code_at!(span=> const _: () = #check;)
        })
    }
}

/// An `Option` of a plain parameter, as a method of its holder reads it.
pub(super) fn own_argument(parameter: &Parameter) -> TokenStream {
    let (name, given) = (&parameter.name, given_field(&parameter.name));
    if parameter.stored {
        code!(__bt::Some(self.#name))
    } else {
        code!(self.#given.0)
    }
}

fn maker(index: usize) -> Ident {
    ident(&format!("__make_{index}"))
}

/// The bounds on a generic type could let it be saved in one way, and loaded only in another.
fn form(purpose: Option<&Purpose>, ty: &TokenStream, item: &Item) -> Form {
    match purpose {
        Some(Purpose::Inline) => Form::Part,
        Some(Purpose::Subtree) if !is_generic(ty, item) => Form::Tree,
        _ => Form::Plain,
    }
}

/// Whether it has a lifetime, or one of the item's type parameters.
fn is_generic(ty: &TokenStream, item: &Item) -> bool {
    any_token(ty, &mut |token, _| is_mark(token, "'"))
        || item
            .generics
            .type_params()
            .any(|it| mentions(ty, &it.ident))
}
