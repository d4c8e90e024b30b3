//! Calling a leaf that is written in an `inline tree`, from a routine.
//!
//! The leaves of such a tree are in a struct of their own (see `inlinable`), which takes any call
//! by its number: 0 reads the clock, and `n + 1` is call `n`. The tree's own routines go through
//! that struct just as a caller's do.
//!
//! Behind the number is a method for each call. An item that needs no `on` to get there calls that
//! itself, which takes rustc less time. An expression cannot, as it is generic over its leaves.

use proc_macro2::{Ident, Literal, TokenStream};

use super::building;
use super::closures::{is_wrapped, needs_no_halt};
use super::storage::field_name;
use crate::emit::names::{call_number, request_name};
use crate::emit::routines::time::type_of_reading;
use crate::emit::{Emitter, ends, ident, number};
use crate::request::Request;
use crate::resolve::{Call, CallId, Callee, NodeId, Part, Purpose};

/// Whether a call is an amount that is only read, from a constant or from where it is stored.
pub(crate) fn is_fixed_amount(call: &Call) -> bool {
    let signature = call.purpose.signature();
    signature.is_amount()
        && match &call.callee {
            Callee::Constant | Callee::Value(None) => true,
            // A parameter of any other type is a function.
            Callee::Value(Some(ty)) => ty.to_string() == signature.output,
            _ => false,
        }
}

fn needs_context(call: &Call, request: Request) -> bool {
    match request {
        Request::Halt => !needs_no_halt(call),
        Request::KeepWaker => false,
        _ => !is_fixed_amount(call),
    }
}

/// The method that takes a call, given its number in the tree where it is written.
pub(super) fn method_of_leaves(call: &Call, number: usize) -> Option<Ident> {
    let has_one = !is_fixed_amount(call) && !matches!(call.purpose, Purpose::Control);
    has_one.then(|| ident(&format!("__{}_{number}", call.purpose.signature().word)))
}

impl Emitter<'_> {
    /// Whether the Rust that is written in a node is out of the routines' own reach.
    pub(crate) fn is_forwarded(&self, node: NodeId) -> bool {
        self.tree.is_inlinable() || self.tree.nodes[node].part().is_some()
    }

    /// The part that holds a node's leaves, unless they are this tree's, and the number that a
    /// call has there.
    fn addressee(&self, node: NodeId, call: usize) -> (Option<&Part>, Literal) {
        let part = self.tree.outermost_part(node);
        let part = part.filter(|_| !self.tree.is_inlinable());
        let first = part.map_or(0, |part| call_number(part.holder));
        (part, number(call - first))
    }

    /// Makes a call, which gives what its purpose does. `ctx` is an `Option`.
    pub(crate) fn forward(
        &self,
        id: CallId,
        ctx: &TokenStream,
        request: &TokenStream,
        caller: &TokenStream,
    ) -> TokenStream {
        let call = &self.tree.calls[id];
        if let Some(method) = self.method_in_reach(id) {
            return match (&call.purpose, call.purpose.signature().method) {
                (Purpose::Subtree, _) => {
                    code_at!(self.span_of_use(id)=> #method(#ctx, #request, #caller))
                }
                (Purpose::Effect, _) => {
                    code_at!(self.span_of_use(id)=> __bt::Verdict::succeeded(#method(ctx)))
                }
                (_, None) => code_at!(self.span_of_use(id)=> #method(ctx, #request, #caller)),
                (_, Some(_)) => code_at!(self.span_of_use(id)=> #method(ctx)),
            };
        }
        let reply = self.send(call.node, call_number(id), ctx, &code!(#request, #caller));
        let output = ident(call.purpose.signature().output);
        code!(__bt::reply_as::#output(#reply))
    }

    /// The method that takes a call, if no `on`, no `new` and no other tree lies between.
    fn method_in_reach(&self, id: CallId) -> Option<TokenStream> {
        let call = &self.tree.calls[id];
        let Some(part) = self.tree.nodes[call.node].part() else {
            let method = method_of_leaves(call, call_number(id))?;
            return Some(code!(self.__leaves.#method));
        };
        let holder = self.tree.parts[&part].holder;
        let is_direct = self.tree.item.is_some()
            && !self.is_forwarded(part)
            && !is_wrapped(&self.tree.calls[holder]);
        let method = method_of_leaves(call, id.0 - holder.0).filter(|_| is_direct)?;
        let field = field_name(holder, self.span_of(holder));
        Some(code!(self.#field.#method))
    }

    /// Where this tree's own source has a call, or the `inline` that brings it in.
    fn span_of_use(&self, id: CallId) -> proc_macro2::Span {
        let part = self.tree.outermost_part(self.tree.calls[id].node);
        self.span_of(part.map_or(id, |part| part.holder))
    }

    /// A statement that has the call of an `inline(new = ..)` make its value, or any call drop its own.
    pub(crate) fn tell(&self, id: CallId, request: Request) -> TokenStream {
        if let Some(reply) = self.tell_script(id, request) {
            return code!(#reply;);
        }
        let (call, name) = (&self.tree.calls[id], request_name(request));
        let send = |node, ctx| {
            self.send(
                node,
                call_number(id),
                &ctx,
                &code!(#name, __bt::Caller::plain()),
            )
        };
        let (with_context, without) = (code!(__bt::Some(&mut *ctx)), code!(__bt::None));
        let reply = match (request, call.gives) {
            (Request::Release, Some(value)) if !self.is_forwarded(call.node) => {
                return self.release(value);
            }
            (Request::Release, _) if call.release.is_some() => {
                let (is_there, release) = (send(call.node, without), send(call.node, with_context));
                return code!(if let __bt::Reply::bool(true) = #is_there { #release; });
            }
            (Request::Release, _) => send(call.node, without),
            _ => send(self.tree.nodes[call.node].children[0], with_context),
        };
        code!(#reply;)
    }

    /// Forwards a request of an action, a task or a `for_each`.
    pub(super) fn forward_request(&self, id: CallId, request: Request) -> TokenStream {
        let (call, name, caller) = (
            &self.tree.calls[id],
            request_name(request),
            code!(watch.caller()),
        );
        let ctx = self.context_for(id, request);
        if needs_context(call, request) || self.method_in_reach(id).is_some() {
            return self.forward(id, &ctx, &name, &caller);
        }
        // Without a context such a leaf gives no reply, and none is needed.
        self.send(call.node, call_number(id), &ctx, &code!(#name, #caller))
    }

    /// The `ctx` to forward with, which is `None` where `on` need not be evaluated.
    pub(super) fn context_for(&self, id: CallId, request: Request) -> TokenStream {
        if needs_context(&self.tree.calls[id], request) {
            code!(__bt::Some(&mut *ctx))
        } else {
            code!(__bt::None)
        }
    }

    /// One reading of the clock that a node in an inline tree goes by.
    pub(crate) fn forward_to_clock(&self, node: NodeId) -> TokenStream {
        let part = self.tree.nodes[node].part();
        let call = part.map_or(0, |part| call_number(self.tree.parts[&part].holder));
        let request = request_name(Request::ReadClock);
        let plainly = code!(#request, __bt::Caller::plain());
        let reply = self.send(node, call, &code!(__bt::Some(&mut *ctx)), &plainly);
        let reading = type_of_reading(self.tree.clock(node));
        code!(__bt::reply_as::#reading(#reply))
    }

    fn send(
        &self,
        node: NodeId,
        call: usize,
        ctx: &TokenStream,
        rest: &TokenStream,
    ) -> TokenStream {
        let (context, (part, call)) = (self.context(), self.addressee(node, call));
        let Some(&Part { holder, .. }) = part else {
            return code!(__bt::Inlined::<#context>::forward(&mut self.__leaves, #ctx, #call, #rest));
        };
        if let Some(wrapper) = self.wrapper_name(holder) {
            let parameter = self.has_generic_context().then(|| code!(::<#context>));
            return code!(self.#wrapper #parameter(#ctx, #call, #rest));
        }
        let (span, leaves) = (self.span_of(holder), self.value(holder));
        code_at!(span=> __bt::Inlined::<#context>::forward(#leaves, #ctx, #call, #rest))
    }

    /// Starts or ticks a control. `children` are the last arguments of `Lent::drive`.
    pub(super) fn forward_to_control(
        &self,
        id: CallId,
        request: &TokenStream,
        children: &TokenStream,
    ) -> TokenStream {
        let (part, call) = self.addressee(self.tree.calls[id].node, call_number(id));
        let (span, lend) = match part {
            // This has been reported.
            Some(part) if self.tree.calls[part.holder].view.is_some() => {
                return code!(__bt::Failure);
            }
            Some(part) => {
                let span = self.span_of(part.holder);
                let lend = |leaves| code_at!(span=> then(#leaves));
                (
                    span,
                    self.with_leaf("tree", part.holder, true, (span, span), lend),
                )
            }
            None => (self.span_of(id), code!(then(&mut tree.__leaves))),
        };
        let (context, tick) = (self.context(), code!(__bt::Request::Tick));
        let heed = self.forward(id, &code!(__bt::Some(ctx)), &tick, &code!(watch.caller()));
        code_at! {span=>
            match __bt::Inlined::<#context>::drive(#call, self, ctx, #request, |tree, then| #lend, #children) {
                __bt::Running => #heed,
                status => status,
            }
        }
    }

    /// Statements that visit the inside of `node`, if that is a `subtree` in one of the parts.
    pub(crate) fn walk_parts(&self) -> impl Iterator<Item = TokenStream> {
        let has_subtree = |part: &Part| {
            let mut calls = part.calls.clone().map(|id| &self.tree.calls[CallId(id)]);
            calls.any(|call| matches!(call.purpose, Purpose::Subtree))
        };
        // Where an item calls a part's methods itself, only this says that an `on` is missing.
        let needs_it = move |part: &&Part| {
            has_subtree(part) || part.item.is_some() && self.tree.calls[part.holder].view.is_none()
        };
        let parts = self.tree.own_parts().filter(needs_it);
        parts.map(|&Part { holder, .. }| {
            let nodes = self.tree.extent(self.tree.calls[holder].node);
            let (first, last) = (number(nodes.start + 1), number(nodes.end - 1));
            self.with_tree(holder, |leaves, named, view| {
                code_at! {self.span_of(holder)=>
                    if let #first..=#last = node { __bt::Inlined::<#named>::walk(#leaves, #view, node - #first, visit); }
                }
            })
        })
    }

    /// A value as it is stored, which for an inline tree is without its state.
    pub(crate) fn stored_value(&self, call: &Call) -> TokenStream {
        if let Some(ty) = self.task_type(call, &code!(__bt)) {
            return super::tasks::idle_task(call, &ty);
        }
        let value = self
            .verdict(call)
            .checked_value(call, building::value(call));
        if !matches!(
            (&call.purpose, &call.callee),
            (Purpose::Inline, Callee::Value(_))
        ) {
            return value;
        }
        let (span, fingerprint) = (ends(&call.source.tokens).0, self.fingerprint_of(call));
        // A `const fn` cannot take a tree apart, so there the leaves are built by themselves.
        let is_const = (self.tree.item.as_ref()).is_some_and(|item| item.constness.is_some());
        match (&call.callee, call.arguments_of_new()) {
            (Callee::Value(Some(ty)), Some(arguments)) if is_const => {
                code_at!(span=> #ty::__new(#fingerprint, #arguments))
            }
            _ => self.leaves_of(call, &value),
        }
    }

    /// Takes the leaves out of an inline tree.
    pub(super) fn leaves_of(&self, call: &Call, tree: &TokenStream) -> TokenStream {
        let fingerprint = self.fingerprint_of(call);
        code_at!(ends(&call.source.tokens).0=> __bt::Inline::into_leaves(#tree, #fingerprint))
    }

    fn fingerprint_of(&self, call: &Call) -> TokenStream {
        let span = ends(&call.source.tokens).0;
        let hash = self.tree.parts.get(&call.node).map(|part| {
            let hash = Literal::u64_unsuffixed(part.fingerprint);
            code_at!(span=> ::<#hash>)
        });
        code_at!(span=> __bt::Fingerprint #hash)
    }

    pub(crate) fn span_of(&self, call: CallId) -> proc_macro2::Span {
        ends(&self.tree.calls[call].source.tokens).0
    }
}
