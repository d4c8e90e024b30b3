//! The expression form: a struct that is generic over its leaves, whose types only rustc knows.
//!
//! Each method has a trait of its own, so that it can have bounds of its own. One `impl` with a
//! bound for every leaf would take rustc a time that grows with the square of the tree.

use proc_macro2::{Ident, TokenStream};

use super::behavior::type_of_view;
use super::closures::{Wrapper, is_wrapped, wrapper};
use super::storage::{Pattern, leaf_parameter};
use super::{Emitter, Method, Needs, ends, ident, number};
use crate::syntax::{Call, CallId, Callee, Context, Function, Purpose};

impl Emitter<'_> {
    pub(super) fn expression(&self, preamble: &TokenStream) -> TokenStream {
        let methods = self.methods();
        // Naming every method here lets rustc prove them side by side, rather than one inside
        // another, which a deep tree would take past its recursion limit.
        let all = Needs {
            calls: self.subtrees().collect(),
            methods: methods.iter().map(|method| method.name.clone()).collect(),
            clock: false,
        };
        let (behavior_header, behavior) = (
            self.impl_header(&code!(__bt::Behavior), &all),
            self.behavior_methods(),
        );
        let is_timed = methods.iter().any(|method| method.needs.clock);
        let methods = methods.iter().map(|method| self.declare_with_trait(method));
        let (table, inherent, bytes) = (
            self.table(),
            self.inherent_methods(&code!()),
            number(self.machine.layout.bytes),
        );

        let leaves = self.storage.tuple(|id| self.leaf(&self.tree.calls[id]));
        let mut tree = code!(__Tree { __state: __bt::State::NEW, __leaves: #leaves });
        if let (Context::Type(context), Some(span), true) =
            (&self.tree.context, self.first_timed_node(), is_timed)
        {
            tree = code_at!(span=> __bt::timed(__bt::TypeOf::<#context>::UNKNOWN, #tree));
        }
        code! {{
            #preamble

            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
            struct __Tree<__Leaves> {
                __state: __bt::State<#bytes>,
                __leaves: __Leaves,
            }

            #(#methods)*

            #behavior_header {
                #behavior
            }

            impl<__Leaves> __Tree<__Leaves> {
                #inherent
            }

            #table
            #tree
        }}
    }

    fn declare_with_trait(
        &self,
        Method {
            name,
            inlining,
            parameters,
            output,
            body,
            needs,
        }: &Method,
    ) -> TokenStream {
        let signature = code!(fn #name<__W: __bt::Watch>(&mut self, ctx: &mut __C, watch: &mut __W, #parameters) -> #output);
        let name = trait_name(name);
        let header = self.impl_header(&code!(#name), needs);
        code! {
            trait #name<__C: ?__bt::Sized> {
                #signature;
            }

            #header {
                #inlining
                #signature {
                    #body
                }
            }
        }
    }

    fn impl_header(&self, implemented: &TokenStream, needs: &Needs) -> TokenStream {
        let Pattern { parameters, tuple } = self.storage.pattern(&needs.calls, |id| {
            let leaf = leaf_parameter(id);
            if matches!(self.tree.calls[id].purpose, Purpose::Control) {
                code!(__bt::Option<#leaf>)
            } else {
                code!(#leaf)
            }
        });
        let leaves = needs.calls.iter().map(|&id| self.bound(id));
        let methods = needs.methods.iter().map(trait_name);
        let clock = needs.clock.then(|| code!(__C: __bt::Clock,));
        code! {
            impl<__C: ?__bt::Sized, #(#parameters),*> #implemented<__C> for __Tree<#tuple>
            where
                #(#leaves,)*
                #(Self: #methods<__C>,)*
                #clock
        }
    }

    fn bound(&self, id: CallId) -> TokenStream {
        let (leaf, call) = (leaf_parameter(id), &self.tree.calls[id]);
        let required = match call.purpose {
            Purpose::Condition => code!(Condition<__C>),
            Purpose::Effect => code!(Effect<__C>),
            Purpose::Action => code!(Action<__C>),
            Purpose::Subtree => code!(Behavior<__C>),
            Purpose::Control => code!(Control<__C>),
            Purpose::Count | Purpose::Selector { .. } => code!(Amount<__C, __bt::u32>),
            Purpose::Duration => code!(Amount<__C, __bt::Duration>),
        };
        code!(#leaf: __bt::#required)
    }

    /// What is stored for a call.
    fn leaf(&self, call: &Call) -> TokenStream {
        let (first, last) = ends(&call.tokens);
        let value = match syn::parse2::<syn::Expr>(call.tokens.clone()) {
            Err(_) if matches!(call.callee, Callee::Value(_)) => {
                let half_typed = &call.tokens;
                code_at!(last=> { #half_typed })
            }
            _ => call.tokens.clone(),
        };
        if !is_wrapped(call) {
            let value = self.checked(call, value);
            return if matches!(call.purpose, Purpose::Control) {
                code!(__bt::Some(#value))
            } else {
                value
            };
        }

        let context = self.context_of(call);
        let stored = if matches!(call.purpose, Purpose::Subtree) {
            code_at!(first=> type_of_tree.is_that_of(tree))
        } else {
            code_at!(first=> &mut value)
        };
        let Wrapper {
            borrow,
            parameters,
            output,
            body,
        } = wrapper(call, &stored);
        // The parameter is annotated directly. A helper with a bound on `C` would fix the lifetime
        // in `Frame<'_>` for good.
        let closure = |extra: TokenStream| {
            let borrow = if matches!(call.purpose, Purpose::Selector { .. }) {
                code!(&mut)
            } else {
                borrow.clone()
            };
            code!(move |ctx: #borrow #context, #extra #parameters| -> #output { #body })
        };
        let leaf = match (&call.purpose, &call.view) {
            (Purpose::Subtree, Some(view)) => {
                let (view, send) = (
                    type_of_view(view, &context, false),
                    closure(code!(tree: &mut _,)),
                );
                return code! {{
                    let mut tree = #value;
                    let type_of_tree = __bt::TypeOf::UNKNOWN;
                    type_of_tree.is_that_of(&mut tree);
                    __bt::Viewed { tree, view: #view, send: #send }
                }};
            }
            (Purpose::Action, _) => {
                let closure = closure(code!());
                code!(__bt::Phased(#[inline(always)] #closure))
            }
            _ => closure(code!()),
        };
        if matches!(call.callee, Callee::Value(_)) {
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
        let span = ends(&call.tokens).0;
        let check = match call.purpose {
            Purpose::Condition => code_at!(span=> AsCondition::<#context>),
            Purpose::Effect => code_at!(span=> AsEffect::<#context>),
            Purpose::Action => code_at!(span=> AsAction::<#context>),
            Purpose::Subtree => code_at!(span=> AsBehavior::<#context>),
            Purpose::Control => code_at!(span=> AsControl::<#context>),
            Purpose::Count | Purpose::Selector { .. } => {
                code_at!(span=> AsAmount::<#context, __bt::u32>)
            }
            Purpose::Duration => code_at!(span=> AsAmount::<#context, __bt::Duration>),
        };
        code_at!(span=> __bt::#check::checked(#value))
    }

    /// The context's type as far as it is written: after `for`, or on a closure that takes it.
    fn context_of(&self, call: &Call) -> TokenStream {
        if let Context::Type(context) = &self.tree.context {
            return super::as_written_in_an_impl(context);
        }
        let own = match &call.callee {
            Callee::Function(Function::Closure(closure)) => Some(&**closure),
            _ => None,
        };
        if let Some(syn::Type::Reference(reference)) = call
            .view
            .as_ref()
            .or(own)
            .and_then(|closure| closure.annotation.as_ref())
        {
            super::as_written_in_an_impl(&reference.elem)
        } else {
            code!(_)
        }
    }
}

/// `__halt_region_0` is the method of `__HaltRegion0`.
fn trait_name(method: &Ident) -> Ident {
    let method = method.to_string();
    let words = method
        .split('_')
        .filter(|word| !word.is_empty())
        .map(|word| word[..1].to_uppercase() + &word[1..]);
    ident(&format!("__{}", words.collect::<String>()))
}
