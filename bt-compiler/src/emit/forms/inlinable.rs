//! What an `inline tree` has besides an ordinary item: a struct for its leaves, parameters and
//! variables, which a caller stores without the tree's state.

use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;

use syn::Meta;
use syn::visit::Visit;

use crate::emit::names::{call_number, generics_with, holder_name, wrapper_name};
use crate::tokens::entries;

use crate::emit::{Emitter, ident, number};
use crate::resolve::{Call, CallId, Callee, Item, Purpose};

/// The derives that look at a tree's fields, and so must hold of its leaves too.
const STRUCTURAL_DERIVES: [&str; 8] = [
    "Clone",
    "Copy",
    "Debug",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
    "Hash",
];

/// The struct for the leaves, given its fields.
pub(super) fn holder_definition(item: &Item, fields: &TokenStream) -> TokenStream {
    let attributes = item.attributes.iter().filter_map(|it| for_holder(&it.meta));
    let (name, visibility) = (holder_name(item), &item.visibility);
    let (generics, where_clause) = (&item.generics, &item.generics.where_clause);
    // Where a caller's derive needs the same of this struct, rustc suggests it for the right tree.
    code_at! {name.span()=>
        #(#[#attributes])*
        #[doc(hidden)]
        #visibility struct #name #generics #where_clause { #fields }
    }
}

/// The type of the field that holds that struct.
///
/// A derive adds a bound for each associated type, such as `C::Item`, that it sees in a field. So
/// this names those of the struct's own fields.
pub(super) fn holder_type(item: &Item, fields: &TokenStream, private: &TokenStream) -> TokenStream {
    struct Associated<'a>(&'a syn::Generics, Vec<TokenStream>);

    impl Visit<'_> for Associated<'_> {
        fn visit_type_path(&mut self, ty: &syn::TypePath) {
            let is_first =
                |parameter: &syn::TypeParam| ty.path.segments[0].ident == parameter.ident;
            if ty.qself.is_none()
                && ty.path.segments.len() > 1
                && self.0.type_params().any(is_first)
            {
                self.1.push(code!(#ty));
            }
            syn::visit::visit_type_path(self, ty);
        }
    }

    let (name, (_, arguments, _)) = (holder_name(item), item.generics.split_for_impl());
    let mut found = Associated(&item.generics, Vec::new());
    if item.generics.type_params().next().is_some()
        && let Ok(fields) = syn::parse2(code!({ #fields }))
    {
        found.visit_fields_named(&fields);
    }
    match found.1.as_slice() {
        [] => code!(#name #arguments),
        named => {
            code!(<(#name #arguments, (#(#private::TypeOf<#named>,)*)) as #private::Pair>::First)
        }
    }
}

/// As much of one of the item's attributes as applies to the struct for its leaves.
fn for_holder(attribute: &Meta) -> Option<TokenStream> {
    let list = attribute.require_list().ok()?;
    let name = list.path.get_ident()?.to_string();
    if ["cfg", "allow"].contains(&name.as_str()) {
        return Some(attribute.to_token_stream());
    }
    let mut entries = entries(attribute)?.1.into_iter();
    match name.as_str() {
        "derive" => {
            let kept = entries.filter(|entry| {
                let derive = entry.path().segments.last();
                derive.is_some_and(|it| STRUCTURAL_DERIVES.iter().any(|name| it.ident == name))
            });
            Some(code!(derive(#(#kept),*)))
        }
        "cfg_attr" => {
            let condition = entries.next()?;
            let kept: Vec<_> = entries.filter_map(|entry| for_holder(&entry)).collect();
            (!kept.is_empty()).then(|| code!(cfg_attr(#condition, #(#kept),*)))
        }
        _ => None,
    }
}

/// `Behavior` for a tree with `#[requires]`, on terms that no context meets.
pub(super) fn refusal_to_run(item: &Item) -> TokenStream {
    let (name, (_, type_generics, where_clause)) = (&item.name, item.generics.split_for_impl());
    let context = code!(__C: ?__bt::Sized + __bt::MeetsRequirements<Self>);
    let generics = generics_with(item, Some(context));
    let (impl_generics, ..) = generics.split_for_impl();
    code! {
        #[doc(hidden)]
        impl #impl_generics __bt::Behavior<__C> for #name #type_generics #where_clause {
            fn tick(&mut self, _: &mut __C) -> __bt::Status { __bt::Failure }
            fn halt(&mut self, _: &mut __C) {}
            fn reset(&mut self, _: &mut __C) {}
            fn is_running(&self) -> __bt::bool { false }
        }
    }
}

impl Emitter<'_> {
    fn fingerprint(&self) -> TokenStream {
        let hash = self
            .blueprint
            .map(|it| Literal::u64_unsuffixed(it.fingerprint));
        code!(__bt::Fingerprint::<#hash>)
    }

    /// `new`, and `__new` for the leaves alone, whose body is given.
    pub(super) fn inline_constructors(
        &self,
        item: &Item,
        parameters: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (visibility, constness) = (&item.visibility, &item.constness);
        let (holder, fingerprint) = (holder_name(item), self.fingerprint());
        let (_, type_generics, _) = item.generics.split_for_impl();
        let names = item.parameters.iter().map(|parameter| &parameter.name);
        code! {
            #[doc(hidden)]
            #[inline]
            #visibility #constness fn __new(_: #fingerprint, #parameters) -> #holder #type_generics {
                #body
            }

            /// Builds the tree, idle.
            #[inline]
            #visibility #constness fn new(#parameters) -> Self {
                Self { __state: __bt::State::NEW, __leaves: Self::__new(#fingerprint, #(#names),*) }
            }
        }
    }

    /// The traits through which a caller uses the leaves. `with_context` are the generics of `impl
    /// Behavior`.
    pub(super) fn inline_impls(&self, item: &Item, with_context: &impl ToTokens) -> TokenStream {
        let (name, holder, context) = (&item.name, holder_name(item), self.context());
        let (impl_generics, type_generics, where_clause) = item.generics.split_for_impl();
        let (fingerprint, rate) = (self.fingerprint(), self.rate_method());
        let clock = (self.timing.as_ref()).map(
            |_| code!((0, __bt::Some(ctx)) => <Self as __bt::Inlined<#context>>::clock(ctx, 0),),
        );
        let clock_method = self.clock_method(item);
        let arms = self.tree.own_calls().map(|(id, call)| self.arm(id, call));
        let releases = self.tree.own_values().filter_map(|(id, value)| {
            let (own, answer) = (number(call_number(value.call?)), self.answer_to_release(id));
            Some(code!(if let (#own, __bt::Request::Release) = (call, request) { return #answer; }))
        });
        let tell = self.tell_method_of_leaves();
        let (walks, drive) = (self.walk_own_subtrees(), self.drive_method());
        code! {
            #[doc(hidden)]
            impl #impl_generics __bt::Inline for #name #type_generics #where_clause {
                type Leaves = #holder #type_generics;
                type Fingerprint = #fingerprint;

                #[inline]
                fn into_leaves(self, _: Self::Fingerprint) -> Self::Leaves {
                    self.__leaves
                }

                #rate
            }

            impl #with_context __bt::Inlined<#context> for #holder #type_generics #where_clause {
                // Without optimization, each caller would keep a copy of every arm.
                #[cfg_attr(debug_assertions, inline)]
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn forward(
                    &mut self,
                    ctx: __bt::Option<&mut #context>,
                    call: __bt::u32,
                    request: __bt::Request,
                    caller: __bt::Caller<'_>,
                ) -> __bt::Reply {
                    #(#releases)*
                    match (call, ctx) {
                        #clock
                        #(#arms)*
                        _ => __bt::Reply::Nothing,
                    }
                }

                #[inline]
                fn walk(&self, _: __bt::TypeOf<#context>, node: __bt::usize, visit: &mut __bt::Visitor<'_>) {
                    #walks
                }

                #clock_method
                #drive
                #tell
            }
        }
    }

    /// The arm of `Inlined::forward` for one call, or for all the calls of the part that an `inline`
    /// node holds.
    fn arm(&self, id: CallId, call: &Call) -> TokenStream {
        let (own, signature) = (number(call_number(id)), call.purpose.signature());
        let output = ident(signature.output);
        if call.is_fixed_amount() {
            let value = match call.callee {
                Callee::Constant => call.source.tokens.clone(),
                _ => self.value(id),
            };
            let read =
                matches!(call.callee, Callee::Value(_)).then(|| code_at!(self.span_of(id)=> *));
            return code!((#own, _) => __bt::Reply::#output(#read #value),);
        }
        let Some(wrapper) = wrapper_name(self.tree, id) else {
            return self.arm_of_control(id);
        };
        match call.purpose {
            Purpose::Inline => {
                let part = self.tree.parts.get(&call.node);
                let last = number(part.map_or(call_number(id), |part| part.calls.end));
                code!((#own..=#last, ctx) => self.#wrapper(ctx, call - #own, request, caller),)
            }
            Purpose::Subtree => {
                code!((#own, ctx) => __bt::Reply::#output(self.#wrapper(ctx, request, caller)),)
            }
            Purpose::Effect => {
                code!((#own, __bt::Some(ctx)) => __bt::Reply::#output(__bt::Verdict::succeeded(self.#wrapper(ctx))),)
            }
            Purpose::Task(_) => {
                let task = self.value(id);
                code! {
                    (#own, __bt::Some(ctx)) => __bt::Reply::#output(self.#wrapper(ctx, request, caller)),
                    (#own, __bt::None) => { (#task).prepare(request, &caller); __bt::Reply::Nothing }
                }
            }
            _ => {
                let request = signature.method.is_none().then(|| code!(request, caller));
                code!((#own, __bt::Some(ctx)) => __bt::Reply::#output(self.#wrapper(ctx, #request)),)
            }
        }
    }

    /// The arm for each request to a control that needs no child. `Tick` comes after the control gave
    /// `Running`.
    fn arm_of_control(&self, id: CallId) -> TokenStream {
        let (own, value, context) = (number(call_number(id)), self.value(id), self.context());
        code_at! {self.span_of(id)=>
            (#own, ctx) => {
                match (request, ctx) {
                    (__bt::Request::Tick, __bt::Some(ctx)) => {
                        __bt::Lent::<#context>::heed(#value, ctx, __bt::Running, caller);
                    }
                    (__bt::Request::Halt, __bt::Some(ctx)) => __bt::Lent::<#context>::halt(#value, ctx),
                    (__bt::Request::Upkeep(__bt::Upkeep::Forget), _) => __bt::Lent::<#context>::reset(#value),
                    _ => {}
                }
                __bt::Reply::Status(__bt::Running)
            }
        }
    }

    /// `Inlined::drive`, if there is a control to drive.
    fn drive_method(&self) -> Option<TokenStream> {
        let is_control =
            |call: &Call| call.is_a_value() && matches!(call.purpose, Purpose::Control);
        let context = self.context();
        let arms = self.tree.own_calls().filter_map(|(id, call)| {
            let (own, span) = (number(call_number(id)), self.span_of(id));
            if is_control(call) {
                let slot = self.storage.borrow("leaves", id, true, (span, span));
                return Some(code_at! {span=>
                    #own => __bt::Lent::<#context>::drive(
                        tree, ctx, request,
                        |tree, lent| borrow(tree, &mut |leaves| __bt::swap(#slot, lent)),
                        children, is_running, obey,
                    ),
                });
            }
            let part = self
                .tree
                .parts
                .get(&call.node)
                .filter(|_| call.view.is_none())?;
            let mut calls = part.calls.clone().map(|id| &self.tree.calls[CallId(id)]);
            calls.any(is_control).then(|| {
                let lend = |leaves| code_at!(span=> then(#leaves));
                let lend = self.with_leaf("leaves", id, true, (span, span), lend);
                let last = number(part.calls.end);
                code_at! {span=>
                    #own..=#last => __bt::Inlined::<#context>::drive(
                        call - #own, tree, ctx, request,
                        |tree, then| borrow(tree, &mut |leaves| #lend),
                        children, is_running, obey,
                    ),
                }
            })
        });
        let arms: Vec<_> = arms.collect();
        (!arms.is_empty()).then(|| code! {
            #[inline(always)]
            fn drive<__T>(
                call: __bt::u32,
                tree: &mut __T,
                ctx: &mut #context,
                request: __bt::Request,
                borrow: impl __bt::Fn(&mut __T, &mut dyn __bt::FnMut(&mut Self)),
                children: impl __bt::ChildTable,
                is_running: impl __bt::Fn(&__T, __bt::Child) -> __bt::bool,
                obey: impl __bt::FnMut(&mut __T, &mut #context, __bt::Request, __bt::u32) -> __bt::Status,
            ) -> __bt::Status {
                match call {
                    #(#arms)*
                    _ => __bt::Failure,
                }
            }
        })
    }
}
