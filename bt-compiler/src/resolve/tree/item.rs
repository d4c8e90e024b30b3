//! What a `tree` item declares besides its nodes.

use proc_macro2::{Ident, TokenStream};

use super::claim::Claim;
use super::derive::Derive;
use super::entities::EntityMapping;

pub(crate) struct Item {
    /// The attributes for the type.
    pub(crate) attributes: Vec<syn::Attribute>,
    /// The attributes for the type's code, which decide whether it exists, and which lints apply.
    pub(crate) code_attributes: Vec<syn::Meta>,
    pub(crate) is_deprecated: bool,
    pub(crate) serde_derives: Vec<Derive>,
    pub(crate) entity_mapping: EntityMapping,
    pub(crate) scripted: Option<Scripted>,
    pub(crate) visibility: syn::Visibility,
    pub(crate) constness: Option<syn::Token![const]>,
    pub(crate) inline: Option<Inlinable>,
    pub(crate) name: Ident,
    pub(crate) generics: syn::Generics,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) variables: Vec<Variable>,
    /// Each use of a parameter or a variable, with or without `self.`, for an editor to rename.
    pub(crate) field_uses: Vec<Ident>,
    pub(crate) clock: Clock,
}

/// The trait that tells the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    Exact,
    /// `#[wrapping_clock]`.
    Wrapping,
}

impl Item {
    /// The fields that the tree has for parameters which closures name, and for variables.
    pub(crate) fn stored_fields(&self) -> impl Iterator<Item = (&Ident, &syn::Type)> {
        let stored = self.parameters.iter().filter(|parameter| parameter.stored);
        let variables = self.variables.iter().map(|it| (&it.name, &it.ty));
        stored.map(|it| (&it.name, &it.ty)).chain(variables)
    }

    /// Everything that may follow `self.`.
    pub(crate) fn field_names(&self) -> impl Iterator<Item = &Ident> {
        let parameters = self.parameters.iter().map(|parameter| &parameter.name);
        parameters.chain(self.variables.iter().map(|variable| &variable.name))
    }
}

pub(crate) struct Parameter {
    pub(crate) name: Ident,
    pub(crate) ty: syn::Type,
    /// Whether a closure names it, as `self.name`.
    pub(crate) stored: bool,
}

pub(crate) struct Variable {
    pub(crate) name: Ident,
    pub(crate) ty: syn::Type,
    pub(crate) initial: TokenStream,
}

/// What only an `inline tree` has.
pub(crate) struct Inlinable {
    /// The span of the word `inline`.
    pub(crate) span: proc_macro2::Span,
    pub(crate) source: TokenStream,
    /// Whether the tree has `#[requires]`, even an empty one, and so no state machine of its own.
    pub(crate) needs_a_caller: bool,
    /// The names in `#[requires(..)]`.
    pub(crate) requires: Vec<Claim>,
}

/// The attribute `#[scripted]`, with the condition of each `cfg_attr` around it.
pub(crate) struct Scripted {
    pub(crate) mark: syn::Meta,
    pub(crate) conditions: Vec<syn::Meta>,
}
