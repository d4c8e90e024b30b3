//! Writing and reading the values that a tree stores.
//!
//! Each has a line of its own, at its own span, so that rustc blames the one that lacks a trait.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use crate::emit::item::unstored;
use crate::emit::storage::field_name;
use crate::emit::{Emitter, ends};
use crate::syntax::{Callee, Item, Purpose, ValueId};

/// One element of a save's `values`.
pub(super) struct Saved {
    home: Home,
    /// `None` for an amount, whose type is always one that can be saved.
    pub(super) ty: Option<TokenStream>,
    pub(super) form: Form,
    span: Span,
}

enum Home {
    Field(Ident),
    /// For a `let`, a `for_each` or a `new = ..`.
    Slot(ValueId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// In an `Option`, from which it is lent to its own call.
    Control,
    /// The values of an inline tree.
    Part,
    /// An item with its position.
    Round,
}

impl Form {
    fn of(purpose: Option<&Purpose>) -> Self {
        match purpose {
            Some(Purpose::Control) => Self::Control,
            Some(Purpose::Inline) => Self::Part,
            Some(Purpose::Items) => Self::Round,
            _ => Self::Plain,
        }
    }
}

impl Emitter<'_> {
    /// In the order of a save.
    pub(super) fn saved_values(&self, item: &Item) -> Vec<Saved> {
        let fields = item.saved_fields().into_iter().map(|(name, ty)| {
            let (ty, mut name) = (ty.to_token_stream(), name.clone());
            let span = ends(&ty).0;
            name.set_span(name.span().located_at(span));
            Saved {
                home: Home::Field(name),
                ty: Some(ty),
                form: Form::Plain,
                span,
            }
        });
        let leaves = self.tree.saved_calls().into_iter().map(|id| {
            let (call, span) = (&self.tree.calls[id], self.span_of(id));
            Saved {
                home: Home::Field(field_name(id, span)),
                ty: match &call.callee {
                    Callee::Value(ty) => ty.clone(),
                    _ => None,
                },
                form: Form::of(Some(&call.purpose)),
                span,
            }
        });
        let slots = self.tree.saved_slots().into_iter().map(|id| Saved {
            home: Home::Slot(id),
            ty: Some(self.tree.values[id].ty.clone()),
            form: Form::of(self.purpose_of(id)),
            span: ends(&self.tree.values[id].ty).0,
        });
        fields.chain(leaves).chain(slots).collect()
    }

    /// A statement of `SaveValues::save`.
    pub(super) fn write_value(&self, saved: &Saved) -> TokenStream {
        let span = saved.span;
        let function = match (&saved.home, saved.form) {
            (_, Form::Control) => code_at!(span=> save_control),
            (_, Form::Round) => code_at!(span=> SaveValue::save_round),
            (Home::Field(_), Form::Plain) => code_at!(span=> SaveValue::save),
            (Home::Field(_), Form::Part) => code_at!(span=> save_part),
            (Home::Slot(_), Form::Plain) => code_at!(span=> SaveValue::save_slot),
            (Home::Slot(_), Form::Part) => code_at!(span=> save_part_slot),
        };
        match saved.home {
            Home::Field(ref field) => {
                code_at!(span=> __bt::saving::#function(&self.#field, tuple)?;)
            }
            Home::Slot(id) => {
                let slot = self.peek("self", id);
                code_at!(span=> let slot = #slot; __bt::saving::#function(slot, tuple)?;)
            }
        }
    }

    /// The body of `LoadValues::load`. What is not saved is built as `new` builds it.
    pub(super) fn read_values(&self, item: &Item, saved: &[Saved]) -> TokenStream {
        let (mut fields, mut slots) = (Vec::new(), Vec::new());
        for value in saved {
            let span = value.span;
            let read = match (&value.home, value.form) {
                (_, Form::Control) => {
                    code_at!(span=> __bt::Some(__bt::saving::LoadValue::load(tuple)?))
                }
                (_, Form::Round) => code_at!(span=> __bt::saving::LoadValue::load_round(tuple)?),
                (Home::Field(_), Form::Plain) => {
                    code_at!(span=> __bt::saving::LoadValue::load(tuple)?)
                }
                (Home::Field(_), Form::Part) => code_at!(span=> tuple.part()?),
                (Home::Slot(_), Form::Plain) => {
                    code_at!(span=> __bt::saving::LoadValue::load_slot(tuple)?)
                }
                (Home::Slot(_), Form::Part) => code_at!(span=> tuple.part_slot()?),
            };
            match value.home {
                Home::Field(ref field) => fields.push(code_at!(span=> #field: #read,)),
                Home::Slot(id) => {
                    let put = self.put("tree", id, &code!(value));
                    slots.push(code!(if let __bt::Some(value) = #read { #put }));
                }
            }
        }
        let saved_calls: BTreeSet<_> = self.tree.saved_calls().into_iter().collect();
        let unsaved = self.storage.calls().filter(|id| !saved_calls.contains(id));
        let (built, empty) = (
            unsaved.map(|id| self.new_leaf(id)),
            self.empty_values_field(),
        );
        let marker = unstored(item).map(|_| code!(__unstored: __bt::unstored(),));
        let state = (item.inline.is_none()).then(|| code!(__state: __bt::State::NEW,));
        code! {
            let mut tree = Self { #(#fields)* #(#built)* #empty #marker #state };
            #(#slots)*
            __bt::saving::Ok(tree)
        }
    }
}
