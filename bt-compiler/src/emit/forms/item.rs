//! The item form: a struct with a name, whose leaves have known types and whose closures are methods.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

use super::inlinable::{holder_definition, holder_type, refusal_to_run};
use super::lookup;
use crate::emit::leaves::closures::{Wrapper, wrapper};
use crate::emit::leaves::scopes::without_value;
use crate::emit::leaves::storage::{field_name, is_stored, unstored};
use crate::emit::names::{generics_with, holder_name, wrapper_name};
use crate::emit::saving::given_field;
use crate::emit::{Emitter, ends, ident};
use crate::resolve::{CallId, Callee, Context, Item, Parameter, Purpose};

impl Emitter<'_> {
    pub(crate) fn item(
        &self,
        item: &Item,
        prologue: &TokenStream,
        epilogue: &TokenStream,
    ) -> TokenStream {
        let Item {
            name,
            visibility,
            generics,
            ..
        } = item;
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

        let context_parameter = match &self.tree.context {
            Context::AnyWith(bounds) => Some(code!(__C: #bounds)),
            _ => None,
        };
        let with_context = generics_with(item, context_parameter.clone());
        let (behavior_generics, ..) = with_context.split_for_impl();

        let shared = &item.code_attributes;
        let context_parameter = context_parameter.map(|parameter| code!(#parameter,));
        let wrappers = self
            .tree
            .own_calls()
            .filter_map(|(id, _)| self.wrapper_method(id, context_parameter.as_ref()));
        let values = self.tree.own_values();
        let wrappers = wrappers.chain(
            values.filter_map(|(id, _)| self.release_method(id, context_parameter.as_ref())),
        );
        let (definition, table, context) = (self.definition(item), self.table(), self.context());
        let constructor = self.constructor(item);
        let inherent = self.inherent_methods(&visibility.to_token_stream());
        // An inline tree's closures are methods of the struct for its leaves.
        let holder = holder_name(item);
        let inline_impls = item
            .inline
            .is_some()
            .then(|| self.inline_impls(item, &behavior_generics));
        let ty = code!(#name #type_generics #where_clause);
        let cells = self.cells_impl(&code!(#impl_generics), &ty);
        let literal_checks = self.literal_checks();
        let behavior = if item.needs_a_caller() {
            refusal_to_run(item)
        } else {
            let routines = self.methods(&code!(#context_parameter), &code!());
            let hosted = self.hosted_method(&code!(#context_parameter), &code!());
            let behavior = self.behavior_methods();
            code! {
                impl #impl_generics #name #type_generics #where_clause {
                    #routines
                    #hosted
                }

                impl #behavior_generics __bt::Behavior<#context> for #name #type_generics #where_clause {
                    #behavior
                }
            }
        };
        let inline_macro = self
            .blueprint
            .map(|blueprint| lookup::definition(item, blueprint));
        let own_table = self.own_table();
        let default = default_impl(item);
        let (saving, entity_mapping) = (self.saving(item), self.entity_mapping(item));
        let (for_editors, sheet) = (self.values_for_editors(), self.sheet());
        // What holds the user's own tokens comes first, for editors.
        let mut code = code! {
            impl #impl_generics #holder #type_generics #where_clause {
                #(#wrappers)*
            }

            impl #impl_generics #name #type_generics #where_clause {
                /// The tree's nodes in source order, without those inside its subtrees.
                #visibility const NODES: &'static [__bt::Node] = #own_table;

                #constructor
                #inherent
            }

            #inline_impls
            #behavior
            #default
            #cells
            #literal_checks
            #saving
            #entity_mapping
            #for_editors
            #sheet
            #table
        };
        if item.is_deprecated {
            // The tree's own warnings are of this lint too, and so stay outside.
            code = code!(#[allow(deprecated)] const _: () = { #code };);
        }
        code! {
            #(#[#shared])*
            const _: () = {
                #prologue
                #code
                #epilogue
            };

            #definition
            #inline_macro
        }
    }

    fn definition(&self, item: &Item) -> TokenStream {
        let Item {
            name,
            attributes,
            visibility,
            generics,
            ..
        } = item;
        let (runtime, where_clause) = (self.runtime, &generics.where_clause);
        let private = code!(#runtime::__private);
        let leaves = self.storage.calls().map(|id| {
            let call = &self.tree.calls[id];
            let ty = match (&call.callee, &call.purpose) {
                (Callee::Value(Some(ty)), Purpose::Control) => {
                    code_at!(ends(ty).1=> #private::Option<#ty>)
                }
                (Callee::Value(Some(ty)), Purpose::Inline) => {
                    code_at!(ends(ty).0=> <#ty as #private::Inline>::Leaves)
                }
                (Callee::Value(Some(ty)), _) => ty.clone(),
                (_, purpose) => self.task_type(call, &private).unwrap_or_else(|| {
                    let amount = ident(purpose.signature().output);
                    code!(#private::#amount)
                }),
            };
            let name = field_name(id, call.span());
            code!(#name: #ty,)
        });
        let fields = item.stored_fields().map(|(name, ty)| code!(#name: #ty,));
        let marker = unstored(item).map(|ty| code!(__unstored: #private::Unstored<#ty>,));
        let (state, outline) = (self.state_type(&private, &code!(Self)), self.outline());
        let summary = (!attributes
            .iter()
            .any(|attribute| attribute.path().is_ident("doc")))
        .then(|| code!(#[doc = "A behavior tree."]));
        let values = self.values_field(&private);
        let given = self.tree.given_parameters().into_iter().map(|parameter| {
            let (field, ty) = (given_field(&parameter.name), &parameter.ty);
            code!(#field: #private::Given<#ty>,)
        });
        // Fields are dropped in this order, the youngest first.
        let mut stored = code!(#(#leaves)* #values #(#fields)* #(#given)* #marker);
        let holder = item.inline.is_some().then(|| {
            let ty = holder_type(item, &stored, &private);
            holder_definition(item, &std::mem::replace(&mut stored, code!(__leaves: #ty,)))
        });
        code! {
            #holder

            #(#attributes)*
            #summary
            #outline
            #visibility struct #name #generics #where_clause {
                __state: #state,
                #stored
            }
        }
    }

    fn constructor(&self, item: &Item) -> TokenStream {
        let Item {
            visibility,
            constness,
            ..
        } = item;
        let parameters = item.parameters.iter().map(|parameter| {
            let (name, ty) = (&parameter.name, &parameter.ty);
            code!(#name: #ty)
        });
        let leaves = self.storage.calls().map(|id| self.new_leaf(id));
        // `speed: speed`, since an editor would not rename both in the short form.
        let stored = item
            .parameters
            .iter()
            .filter(|parameter| parameter.stored)
            .map(|Parameter { name, .. }| code!(#name: #name,));

        // Variables are made first, as they are written first, but in a block, since values cannot see them.
        let names: Vec<_> = item
            .variables
            .iter()
            .map(|variable| &variable.name)
            .collect();
        let made: Vec<_> = (0..names.len())
            .map(|index| ident(&format!("variable_{index}")))
            .collect();
        let types = item.variables.iter().map(|variable| &variable.ty);
        let values = item.variables.iter().map(|variable| &variable.initial);
        let variables = (!names.is_empty()).then(
            || code!(#(let #made;)* { #(let #names: #types = #values;)* #(#made = #names;)* }),
        );
        // So that a field which closures only write earns no `dead_code`.
        let (holder, (_, arguments, _)) = (holder_name(item), item.generics.split_for_impl());
        let fields: Vec<_> = item.stored_fields().map(|(name, _)| name).collect();
        let reads = (!fields.is_empty())
            .then(|| code!(let _ = |tree: &#holder #arguments| { #(let _ = &tree.#fields;)* };));
        let marker = unstored(item).map(|_| code!(__unstored: __bt::unstored(),));
        let values = self.empty_values_field();
        let given = self.tree.given_parameters().into_iter().map(|parameter| {
            let (field, name) = (given_field(&parameter.name), &parameter.name);
            code!(#field: __bt::Given(__bt::Some(#name)),)
        });
        let fields = code!(#(#leaves)* #(#stored)* #(#given)* #(#names: #made,)* #values #marker);
        if item.inline.is_some() {
            return self.inline_constructors(
                item,
                &code!(#(#parameters),*),
                &code!(#variables #reads #holder { #fields }),
            );
        }
        code! {
            /// Builds the tree, idle.
            #[inline]
            #visibility #constness fn new(#(#parameters),*) -> Self {
                #variables
                #reads
                Self { __state: __bt::State::NEW, #fields }
            }
        }
    }

    /// The field of a leaf with its first value, as a struct is built.
    pub(crate) fn new_leaf(&self, id: CallId) -> TokenStream {
        let call = &self.tree.calls[id];
        let (name, value) = (field_name(id, Span::call_site()), self.stored_value(call));
        if matches!(call.purpose, Purpose::Control) {
            code!(#name: __bt::Some(#value),)
        } else {
            code!(#name: #value,)
        }
    }

    fn wrapper_method(
        &self,
        id: CallId,
        context_parameter: Option<&TokenStream>,
    ) -> Option<TokenStream> {
        let name = wrapper_name(self.tree, id)?;
        let call = &self.tree.calls[id];
        let context = self.context();
        let value = if is_stored(call) || call.new.is_some() {
            self.value(id)
        } else {
            code!()
        };
        // What needs no context is asked without one, so that `on` is not evaluated for it. So is an
        // idle subtree whose `on` names a value.
        let is_tree = matches!(call.purpose, Purpose::Subtree | Purpose::Inline);
        let alone = (is_tree && call.is_a_value()).then(|| {
            let span = call.span();
            let built = (call.built()).map(|built| self.bindings(call, &[], Some(built), &without_value(call)));
            if matches!(call.purpose, Purpose::Inline) {
                code_at!(span=> { #built __bt::Inlined::forward(#value, __bt::no_context(view), call, request, caller) })
            } else {
                code_at!(span=> { #built __bt::Subtree::answer_alone(#value, view, request) })
            }
        });
        let Wrapper {
            borrow,
            parameters,
            output,
            mut body,
        } = wrapper(
            call,
            &value,
            Some(&context),
            &self.scope(call, alone.as_ref()),
        );
        if let Some(alone) = alone {
            body = code! {
                let view = __bt::TypeOf::UNKNOWN;
                if let __bt::Some(ctx) = ctx { #body } else #alone
            };
        }
        let ctx = if is_tree {
            code!(__bt::Option<#borrow #context>)
        } else {
            code!(#borrow #context)
        };
        let visibility = self.tree.is_inlinable().then(|| code!(pub));
        Some(code! {
            #[inline(always)]
            #visibility fn #name<#context_parameter>(&mut self, ctx: #ctx, #parameters) -> #output {
                #body
            }
        })
    }
}

fn default_impl(item: &Item) -> Option<TokenStream> {
    let (name, (impl_generics, type_generics, where_clause)) =
        (&item.name, item.generics.split_for_impl());
    item.parameters.is_empty().then(|| {
        code! {
            impl #impl_generics __bt::Default for #name #type_generics #where_clause {
                #[inline]
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    })
}
