//! Calling the leaves of an `inline tree` by number.
//!
//! The leaves of such a tree are in a struct of their own (see `forms/inlinable.rs`), which takes any
//! call by its [`Address`]. The tree's own routines go through that struct just as a caller's do.

use proc_macro2::{Span, TokenStream};

use super::calls::{Message, ask_script};
use super::route::{Address, Route};
use crate::emit::names::{call_number, request_name};
use crate::emit::routines::time::type_of_reading;
use crate::emit::{Emitter, number};
use crate::request::Request;
use crate::resolve::{CallId, NodeId, Part, Purpose};

impl Emitter<'_> {
    /// Makes a call, which gives a `Reply`.
    pub(super) fn send(&self, to: Address, message: &Message) -> TokenStream {
        let Message {
            ctx,
            request,
            caller,
        } = message;
        let (context, call, rest) = (self.context(), number(to.number), code!(#request, #caller));
        let Some(holder) = to.holder else {
            return code!(__bt::Inlined::<#context>::forward(&mut self.__leaves, #ctx, #call, #rest));
        };
        if let Route::Wrapper(wrapper) = &self.routes[holder] {
            let parameter = self.has_generic_context().then(|| code!(::<#context>));
            return code!(self.#wrapper #parameter(#ctx, #call, #rest));
        }
        let (span, leaves) = (self.span_of(holder), self.value(holder));
        code_at!(span=> __bt::Inlined::<#context>::forward(#leaves, #ctx, #call, #rest))
    }

    /// A statement that has the call of an `inline(new = ..)` make its value, or any call drop its own.
    pub(crate) fn tell(&self, id: CallId, request: Request) -> TokenStream {
        let call = &self.tree.calls[id];
        let send = |node, has_context| {
            let address = Address::new(self.tree, node, call_number(id));
            self.send(address, &Message::new(request, has_context))
        };
        let reply = match (&self.routes[id], request, call.gives) {
            (Route::Script, ..) => ask_script(id, &request_name(request)),
            (Route::Stored | Route::Wrapper(_), Request::Release, Some(value)) => {
                return self.release(value);
            }
            (_, Request::Release, _) if call.release.is_some() => {
                let (is_there, release) = (send(call.node, false), send(call.node, true));
                return code!(if let __bt::Reply::bool(true) = #is_there { #release; });
            }
            (_, Request::Release, _) => send(call.node, false),
            _ => send(self.tree.nodes[call.node].children[0], true),
        };
        code!(#reply;)
    }

    /// One reading of the clock that a node in an inline tree goes by.
    pub(crate) fn forward_to_clock(&self, node: NodeId) -> TokenStream {
        let part = self.tree.nodes[node].part();
        let number = part.map_or(0, |part| call_number(self.tree.parts[&part].holder));
        let address = Address::new(self.tree, node, number);
        let reply = self.send(address, &Message::new(Request::ReadClock, true));
        let reading = type_of_reading(self.tree.clock(node));
        code!(__bt::reply_as::#reading(#reply))
    }

    /// Starts or ticks a control, and evaluates `heed` if it runs on. `children` are the last
    /// arguments of `Lent::drive`.
    pub(super) fn drive_control(
        &self,
        at: Address,
        span: Span,
        request: Request,
        children: &TokenStream,
        heed: &TokenStream,
    ) -> TokenStream {
        let span = at.holder.map_or(span, |holder| self.span_of(holder));
        let lend = match at.holder {
            // `resolve` has refused a control behind an `on`.
            Some(holder) if self.tree.calls[holder].view.is_some() => return code!(__bt::Failure),
            Some(holder) => {
                let lend = |leaves| code_at!(span=> then(#leaves));
                self.with_leaf("tree", holder, true, (span, span), lend)
            }
            None => code!(then(&mut tree.__leaves)),
        };
        let (context, call, request) = (self.context(), number(at.number), request_name(request));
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
}
