//! Calling the user's code from a routine.

use proc_macro2::{Ident, Span, TokenStream};

use super::closures::{has_stopped, is_wrapped, trait_call};
use super::forward::method_of_leaves;
use super::scopes::built_leaf;
use crate::emit::names::{call_number, request_name, routine_name};
use crate::emit::routines::state::field;
use crate::emit::{Emitter, ends, ident, number};
use crate::plan::{Field, Job};
use crate::request::Request;
use crate::resolve::{CallId, Callee, NodeId, Purpose};

impl Emitter<'_> {
    /// The method of an item that holds a call's closure or view.
    pub(crate) fn wrapper_name(&self, id: CallId) -> Option<Ident> {
        let call = &self.tree.calls[id];
        if self.tree.is_inlinable() {
            return method_of_leaves(call, call_number(id));
        }
        let purpose = call.purpose.signature().word;
        // One node may have both a score and an inertia.
        let number = if matches!(call.purpose, Purpose::Score) {
            id.0
        } else {
            call.node.0
        };
        (self.tree.item.is_some() && is_wrapped(call))
            .then(|| ident(&format!("__{purpose}_{number}")))
    }

    /// `&mut` to a stored value.
    pub(crate) fn value(&self, id: CallId) -> TokenStream {
        if self.tree.calls[id].new.is_some() {
            return built_leaf(&self.tree.calls[id]);
        }
        self.storage
            .borrow("self", id, true, ends(&self.tree.calls[id].source.tokens))
    }

    /// Calls a condition, an effect, an amount or a selector.
    pub(crate) fn evaluate(&self, id: CallId) -> TokenStream {
        if let Some(answer) = self.ask_script(id, Request::Tick) {
            return answer;
        }
        let call = &self.tree.calls[id];
        if self.is_forwarded(call.node) {
            let (ctx, tick) = (
                self.context_for(id, Request::Tick),
                request_name(Request::Tick),
            );
            return self.forward(id, &ctx, &tick, &code!(__bt::Caller::plain()));
        }
        if let Some(wrapper) = self.wrapper_name(id) {
            return code!(self.#wrapper(ctx));
        }
        let method = call.purpose.signature().method.unwrap_or_default();
        let ctx = code_at!(ends(&call.source.tokens).0=> ctx);
        trait_call(call, &self.context(), method, &self.value(id), &ctx)
    }

    /// Calls an action, a subtree or a control, which gives a `Status`.
    pub(crate) fn request(&self, id: CallId, request: Request) -> TokenStream {
        if let Some(answer) = self.ask_script(id, request) {
            return answer;
        }
        let call = &self.tree.calls[id];
        match call.purpose {
            Purpose::Subtree => self.subtree(id, request),
            Purpose::Control if !matches!(call.callee, Callee::HalfTyped) => {
                self.control(id, request)
            }
            _ => self.action(id, request),
        }
    }

    fn action(&self, id: CallId, request: Request) -> TokenStream {
        let (call, name) = (&self.tree.calls[id], request_name(request));
        if self.is_forwarded(call.node) {
            return self.forward_request(id, request);
        }
        if let Some(wrapper) = self.wrapper_name(id) {
            return code!(self.#wrapper(ctx, #name, watch.caller()));
        }
        let span = ends(&call.source.tokens).0;
        let (context, value, ctx) = (self.context(), self.value(id), code_at!(span=> ctx));
        let (method, arguments) = match request {
            Request::Start if !is_wrapped(call) => ("start", ctx),
            Request::Halt => ("halt", ctx),
            Request::HasStopped if !is_wrapped(call) => return has_stopped(&context, &value, span),
            _ => ("__answer", code_at!(span=> #ctx, #name, watch.caller())),
        };
        // An expression stores an action that has `on` inside a closure, which is the leaf here.
        if call.is_slow_action() && is_wrapped(call) {
            let method = ident(method);
            return code_at!(span=> __bt::Action::<#context>::#method(#value, #arguments));
        }
        trait_call(call, &context, method, &value, &arguments)
    }

    fn subtree(&self, id: CallId, request: Request) -> TokenStream {
        let name = request_name(request);
        if request == Request::HasStopped {
            return self.ask_subtree_alone(id, &name);
        }
        self.enter_subtree(id, &name)
    }

    /// A request that is made with the context, on behalf of `watch`.
    pub(crate) fn enter_subtree(&self, id: CallId, name: &TokenStream) -> TokenStream {
        let call = &self.tree.calls[id];
        let answer = if self.is_forwarded(call.node) {
            self.forward(id, &code!(__bt::Some(ctx)), name, &code!(caller))
        } else if let Some(wrapper) = self.wrapper_name(id) {
            code!(self.#wrapper(__bt::Some(ctx), #name, caller))
        } else {
            let (value, context) = (self.value(id), self.context());
            code_at!(ends(&call.source.tokens).0=> __bt::Subtree::<#context>::answer(#value, ctx, #name, caller))
        };
        let node = number(call.node.0);
        // Inlined, it sees which kind of caller this is. An observer's code would bring the source text.
        code!(watch.enter(#node, #[cfg_attr(not(debug_assertions), inline(always))] |caller| #answer))
    }

    /// A request that needs no context.
    pub(crate) fn ask_subtree_alone(&self, id: CallId, request: &TokenStream) -> TokenStream {
        let context = self.context();
        self.ask_subtree(id, &code!(__bt::None::<&mut #context>), request)
    }

    /// A request that nobody observes, with a `ctx` that is an `Option`.
    pub(crate) fn ask_subtree(
        &self,
        id: CallId,
        ctx: &TokenStream,
        request: &TokenStream,
    ) -> TokenStream {
        if self.is_forwarded(self.tree.calls[id].node) {
            return self.forward(id, ctx, request, &code!(__bt::Caller::plain()));
        }
        if let Some(wrapper) = self.wrapper_name(id) {
            return code!(self.#wrapper(#ctx, #request, __bt::Caller::plain()));
        }
        let (value, context) = (self.value(id), self.context());
        let span = ends(&self.tree.calls[id].source.tokens).0;
        code_at!(span=> __bt::Subtree::<#context>::ask(#value, #ctx, #request))
    }

    fn control(&self, id: CallId, request: Request) -> TokenStream {
        let (node, span) = (self.tree.calls[id].node, self.span_of(id));
        let (name, children) = (request_name(request), self.children_of_control(node, span));
        match request {
            Request::Halt if self.is_forwarded(node) => return self.action(id, request),
            _ if self.is_forwarded(node) => return self.forward_to_control(id, &name, &children),
            _ => {}
        }
        let (context, value) = (self.context(), self.value(id));
        if request == Request::Halt {
            return code_at!(span=> __bt::Lent::<#context>::halt(#value, ctx));
        }
        let slot = self.storage.borrow("tree", id, true, (span, span));
        let starts = request == Request::Start;
        code_at! {span=> {
            let status = __bt::Lent::<#context>::drive_as::<_, #starts>(self, ctx, |tree, lent| __bt::swap(#slot, lent), #children);
            __bt::Lent::<#context>::heed(#value, ctx, status, watch.caller())
        }}
    }

    /// The last arguments of `Lent::drive`.
    fn children_of_control(&self, control: NodeId, span: Span) -> TokenStream {
        let children = self.tree.nodes[control].children.iter();
        let places = children.map(|&child| {
            let places = self.code.layout.places(child);
            let place = field(places.map_or(Field::Empty, |places| {
                self.code.field_and_interval(places).0
            }));
            let slow_stops = &self.machine.nodes[child].slow_stops;
            let (first, end) = (number(slow_stops.start), number(slow_stops.end));
            code!((#place, #first, #end))
        });
        let [tick, halt] = [Job::TickChild(control), Job::HaltChild(control)].map(routine_name);
        code_at! {span=>
            const { &[#(#places),*] },
            |tree, child| tree.__state.has_run(child),
            |tree, ctx, request, child| match request {
                __bt::Request::Halt => { tree.#halt(ctx, watch, child); __bt::Success }
                _ => tree.#tick(ctx, watch, child),
            },
        }
    }
}
