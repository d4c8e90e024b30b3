//! The expression form: a struct that is generic over its leaves, whose types only rustc knows.
//!
//! Each tuple of leaves has a trait, whose associated types say what its members can do. The tree
//! then needs one bound, however large it is. A bound for each leaf on each method would take rustc
//! a time that grows with the square of the tree.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use crate::emit::editor::blaming;
use crate::emit::leaves::apply::type_of_view;
use crate::emit::leaves::closures::{self, Wrapper, is_answering, wrapper};
use crate::emit::leaves::storage::{Group, Member, is_stored, member_method};
use crate::emit::{Emitter, ends, ident, number};
use crate::resolve::{Call, CallId, Callee, Context, Function, Purpose};

impl Emitter<'_> {
    pub(crate) fn expression(&self, epilogue: &TokenStream) -> TokenStream {
        let outermost = self.storage.outermost();
        let (leaves_trait, traits) = (outermost.trait_name(), self.traits(outermost));
        let clock = self.timing.as_ref().map(|_| code!(+ __bt::Clock));
        let context = code!(__C: ?__bt::Sized #clock,);
        let bound = code!(__Leaves: #leaves_trait<__C>);
        let methods = self.methods(&context, &code!(where #bound));
        let hosted = self.hosted_method(&context, &code!(where #bound));
        let (behavior, inherent) = (self.behavior_methods(), self.inherent_methods(&code!()));
        let (leaf_bounds, leaves_type) = self
            .bounds_on_each_leaf()
            .unwrap_or((bound, code!(__Leaves)));
        let table = self.table();
        let state = self.state_type(&code!(__bt), &code!(__Tree<()>));
        let cells = self.cells_impl(&code!(), &code!(__Tree<()>));
        let sheet = self.sheet();

        let leaves = outermost.tuple(&|id| {
            let call = &self.tree.calls[id];
            // Bound again without `mut`, a variable takes no method that would change this node's copy.
            match (self.leaf(call), call.shared_captures.as_slice()) {
                (leaf, []) => leaf,
                (leaf, names) => code!({ #(let #names = __bt::identity(#names);)* #leaf }),
            }
        });
        // The code is in the last field's value only so that it comes after the leaves, for editors.
        let mut tree = code! {
            __Tree {
                __leaves: #leaves,
                __state: {
                    impl<__Leaves> __Tree<__Leaves> {
                        #methods
                        #hosted
                        #inherent
                    }

                    impl<#context #leaf_bounds> __bt::Behavior<__C> for __Tree<#leaves_type> {
                        #behavior
                    }

                    #sheet
                    #cells
                    #traits
                    #table
                    #epilogue
                    __bt::State::NEW
                },
            }
        };
        if let (Context::Type(context), Some(timing)) = (&self.tree.context, &self.timing) {
            tree = code_at!(timing.first_node=> let tree = #tree; __bt::checked_by::<#context, _, _>(tree, __bt::Timed::checked));
        }
        code! {
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
            struct __Tree<__Leaves> {
                __state: #state,
                __leaves: __Leaves,
            }

            #tree
        }
    }

    /// Where no context is named, a leaf's fault shows only at `tick`, and rustc names the leaf
    /// there only if `impl Behavior` has a bound on it. Returns those and the type of the tuple.
    fn bounds_on_each_leaf(&self) -> Option<(TokenStream, TokenStream)> {
        if !matches!(self.tree.context, Context::Inferred) || self.tree.is_a_large_expression() {
            return None;
        }
        let name = |id: CallId| ident(&format!("__Leaf{}", id.0));
        let names = self.tree.own_calls().map(|(id, _)| name(id));
        let bounds = self.tree.own_calls().map(|(_, call)| bound(call));
        let tuple = self
            .storage
            .outermost()
            .tuple(&|id| stored_as(&self.tree.calls[id].purpose, name(id).into_token_stream()));
        Some((code!(#(#names: #bounds),*), tuple))
    }

    /// The trait of a group and of each group inside it.
    fn traits(&self, group: Group<'_>) -> TokenStream {
        let (mut names, mut bounds, mut opened, mut own, mut inner) =
            (vec![], vec![], vec![], vec![], code!());
        for (index, member) in group.members().enumerate() {
            let name = ident(&format!("Member{index}"));
            let (mut declared, mut actual) = (code!(Self::#name), code!(#name));
            let bound = match member {
                Member::Leaf(id) => {
                    let purpose = &self.tree.calls[id].purpose;
                    (declared, actual) = (stored_as(purpose, declared), stored_as(purpose, actual));
                    bound(&self.tree.calls[id])
                }
                Member::Group(group) => {
                    inner.extend(self.traits(group));
                    let name = group.trait_name();
                    code!(#name<__C>)
                }
            };
            opened.push(declared);
            own.push(actual);
            bounds.push(bound);
            names.push(name);
        }
        let name = group.trait_name();
        let methods: Vec<_> = (0..names.len()).map(member_method).collect();
        let positions = (0..names.len()).map(number);
        code! {
            trait #name<__C: ?__bt::Sized> {
                #(type #names: #bounds;)*
                fn open(&self) -> &(#(#opened,)*);
                #(fn #methods(&mut self) -> &mut #opened;)*
            }

            impl<__C: ?__bt::Sized, #(#names: #bounds),*> #name<__C> for (#(#own,)*) {
                #(type #names = #names;)*

                #[inline(always)]
                fn open(&self) -> &Self {
                    self
                }

                #(
                    #[inline(always)]
                    fn #methods(&mut self) -> &mut #own {
                        &mut self.#positions
                    }
                )*
            }

            #inner
        }
    }

    /// What is stored for a call.
    fn leaf(&self, call: &Call) -> TokenStream {
        let (first, value) = (call.span(), self.stored_value(call));
        if !call.is_wrapped() {
            let value = self.checked(call, value);
            return if matches!(call.purpose, Purpose::Control) {
                code!(__bt::Some(#value))
            } else {
                value
            };
        }

        let context = self.context_of(call);
        let stored = if matches!(call.purpose, Purpose::Subtree | Purpose::Inline) {
            code_at!(first=> type_of_tree.is_that_of(tree))
        } else {
            code_at!(first=> &mut value)
        };
        let Wrapper {
            borrow,
            parameters,
            output,
            body,
        } = wrapper(call, &stored, None, &self.scope(call, None));
        // The parameter is annotated directly. A helper with a bound on `C` would fix the lifetime
        // in `Frame<'_>` for good.
        let closure = |extra: TokenStream| {
            let borrow = if call.purpose.signature().is_amount() {
                code!(&mut)
            } else {
                borrow.clone()
            };
            code!(move |ctx: #borrow #context, #extra #parameters| -> #output { #body })
        };
        let leaf = match (&call.purpose, &call.view) {
            (Purpose::Subtree | Purpose::Inline, Some(view)) => {
                let view = type_of_view(view, &context, None);
                let send = closure(code!(tree: &mut _,));
                let viewed = if matches!(call.purpose, Purpose::Inline) {
                    code!(__bt::ViewedLeaves { leaves: tree, view, send: __bt::identity(#[inline(always)] #send) })
                } else {
                    code!(__bt::Viewed { tree, view, send: __bt::identity(#[inline(always)] #send) })
                };
                return code! {{
                    let mut tree = #value;
                    let type_of_tree = __bt::TypeOf::UNKNOWN;
                    type_of_tree.is_that_of(&mut tree);
                    let view = #view;
                    #viewed
                }};
            }
            // The value of this `inline` is half-typed, so there are no leaves to wrap.
            (Purpose::Inline, None) => return value,
            _ if is_answering(call) => {
                let closure = closure(code!());
                code!({ #[inline(always)] #closure })
            }
            _ => closure(code!()),
        };
        if is_stored(call) {
            code!({ let mut value = #value; #leaf })
        } else {
            leaf
        }
    }

    /// Checks a value against the context, if that is named, so that an error lands on the leaf.
    fn checked(&self, call: &Call, value: TokenStream) -> TokenStream {
        let Context::Type(context) = &self.tree.context else {
            return value;
        };
        let (first, last) = ends(&call.source.tokens);
        let checked_by = |name: &str, arguments: Option<TokenStream>, value| {
            let check = Ident::new(name, blaming(first));
            let method = code_at!(last=> checked);
            code_at!(first=> __bt::checked_by::<#context, _, _>(#value, __bt::#check #arguments::#method))
        };
        let signature = call.purpose.signature();
        let amount = ident(signature.output);
        let arguments = signature
            .is_amount()
            .then(|| code_at!(first=> ::<_, __bt::#amount, _>));
        if call.is_slow_action() {
            return checked_by("AsSlowAction", None, value);
        }
        checked_by(&format!("As{}", signature.bound), arguments, value)
    }

    /// The context's type as far as it is written: after `for`, or on a closure that takes it.
    fn context_of(&self, call: &Call) -> TokenStream {
        if let Context::Type(context) = &self.tree.context {
            return crate::emit::as_written_in_an_impl(context);
        }
        let own = match &call.callee {
            Callee::Function(Function::Closure(closure)) => Some(&**closure),
            _ => None,
        };
        let mut annotation = call
            .view
            .as_ref()
            .or(own)
            .and_then(|closure| closure.annotation.as_ref());
        while let Some(
            syn::Type::Group(syn::TypeGroup { elem, .. })
            | syn::Type::Paren(syn::TypeParen { elem, .. }),
        ) = annotation
        {
            annotation = Some(elem);
        }
        if let Some(syn::Type::Reference(reference)) = annotation {
            crate::emit::as_written_in_an_impl(&reference.elem)
        } else {
            code!(_)
        }
    }
}

/// A control is taken out of the tree while it runs.
fn stored_as(purpose: &Purpose, ty: TokenStream) -> TokenStream {
    if matches!(purpose, Purpose::Control) {
        code!(__bt::Option<#ty>)
    } else {
        ty
    }
}

fn bound(call: &Call) -> TokenStream {
    if is_answering(call) {
        return code!(__bt::Answering<__C>);
    }
    let required = closures::required_trait(call, &code!(__C), Span::call_site());
    let slow_stop = call.is_slow_action().then(|| code!(+ __bt::SlowStop<__C>));
    code!(#required #slow_stop)
}
