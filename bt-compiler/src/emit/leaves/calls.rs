//! Calling the user's code from a routine, along the call's [`Route`].

use proc_macro2::{Span, TokenStream};

use super::closures::{has_stopped, is_answering, needs_no_halt, trait_call};
use super::route::Route;
use super::scopes::built_leaf;
use crate::emit::names::{request_name, routine_name};
use crate::emit::routines::state::field;
use crate::emit::{Emitter, ends, ident, number};
use crate::plan::{Field, Job};
use crate::request::Request;
use crate::resolve::{Call, CallId, Callee, NodeId, Purpose};

/// The arguments of one call. Each route passes on those that it needs.
pub(super) struct Message {
    /// An `Option` of the context.
    pub(super) ctx: TokenStream,
    pub(super) request: TokenStream,
    pub(super) caller: TokenStream,
}

impl Message {
    /// A request that nobody observes. Without a context, no `on` is evaluated on its way.
    pub(super) fn new(request: Request, has_context: bool) -> Self {
        let ctx = if has_context {
            code!(__bt::Some(&mut *ctx))
        } else {
            code!(__bt::None)
        };
        Self::with(ctx, request_name(request))
    }

    fn with(ctx: TokenStream, request: TokenStream) -> Self {
        let caller = code!(__bt::Caller::plain());
        Self {
            ctx,
            request,
            caller,
        }
    }

    /// Makes `watch` the caller, so that an observer or a host hears from the leaf.
    pub(super) fn watched(self) -> Self {
        let caller = code!(watch.caller());
        Self { caller, ..self }
    }
}

impl Emitter<'_> {
    /// Makes a call, which gives what its purpose does. `on_stored` is given a stored value to call.
    fn call(
        &self,
        id: CallId,
        message: &Message,
        on_stored: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (
            call,
            Message {
                ctx,
                request,
                caller,
            },
        ) = (&self.tree.calls[id], message);
        let signature = call.purpose.signature();
        let call_method = |method: &TokenStream, at| match (&call.purpose, signature.method) {
            (Purpose::Subtree, _) => code_at!(at=> #method(#ctx, #request, #caller)),
            (_, None) => code_at!(at=> #method(ctx, #request, #caller)),
            (_, Some(_)) => code_at!(at=> #method(ctx)),
        };
        match &self.routes[id] {
            Route::Stored => on_stored(self.value(id)),
            Route::Wrapper(name) => call_method(&code!(self.#name), Span::mixed_site()),
            Route::InlineMethod(method) => {
                // Errors point at the `inline` that brings the call in.
                let part = self.tree.outermost_part(call.node);
                let at = self.span_of(part.map_or(id, |part| part.holder));
                let result = call_method(method, at);
                match call.purpose {
                    Purpose::Effect => code_at!(at=> __bt::Verdict::succeeded(#result)),
                    _ => result,
                }
            }
            Route::Numbered(address) => read_reply(call, &self.send(*address, message)),
            Route::Script => read_reply(call, &ask_script(id, request)),
        }
    }

    /// `&mut` to a stored value.
    pub(crate) fn value(&self, id: CallId) -> TokenStream {
        let call = &self.tree.calls[id];
        if call.new.is_some() {
            return built_leaf(call);
        }
        (self.storage).borrow("self", id, true, ends(&call.source.tokens))
    }

    /// Calls a condition, an effect, an amount or a selector.
    pub(crate) fn evaluate(&self, id: CallId) -> TokenStream {
        let call = &self.tree.calls[id];
        let message = Message::new(Request::Tick, !call.is_fixed_amount());
        self.call(id, &message, |value| {
            let method = call.purpose.signature().method.unwrap_or_default();
            let ctx = code_at!(call.span()=> ctx);
            trait_call(call, &self.context(), method, &value, &ctx)
        })
    }

    /// Calls an action, a subtree or a control, which gives a `Status`.
    pub(crate) fn request(&self, id: CallId, request: Request) -> TokenStream {
        let (call, name) = (&self.tree.calls[id], request_name(request));
        match (&call.purpose, &self.routes[id], request) {
            (_, Route::Script, _) | (Purpose::Control, Route::Numbered(_), Request::Halt) => {
                self.action(id, request)
            }
            (Purpose::Subtree, _, Request::HasStopped) => self.ask_subtree_alone(id, name),
            (Purpose::Subtree, ..) => self.enter_subtree(id, &name),
            (Purpose::Control, ..) if !matches!(call.callee, Callee::HalfTyped) => {
                self.control(id, request)
            }
            _ => self.action(id, request),
        }
    }

    /// Calls an action, a task or the closure of a `for_each`.
    fn action(&self, id: CallId, request: Request) -> TokenStream {
        let call = &self.tree.calls[id];
        let needs_context = match request {
            Request::Halt => !needs_no_halt(call),
            _ => request != Request::KeepWaker,
        };
        let message = Message::new(request, needs_context).watched();
        if let (Route::Numbered(address), false) = (&self.routes[id], needs_context) {
            // Without a context such a leaf gives no reply, and none is needed.
            return self.send(*address, &message);
        }
        self.call(id, &message, |value| {
            let (context, span, name) = (self.context(), call.span(), &message.request);
            let ctx = code_at!(span=> ctx);
            if is_answering(call) {
                return code_at!(span=> __bt::Answering::<#context>::answer(#value, ctx, #name, watch.caller()));
            }
            let (method, arguments) = match request {
                Request::Start => ("start", ctx),
                Request::Halt => ("halt", ctx),
                Request::HasStopped => return has_stopped(&context, &value, span),
                _ => ("__answer", code_at!(span=> #ctx, #name, watch.caller())),
            };
            trait_call(call, &context, method, &value, &arguments)
        })
    }

    /// A request that is made with the context, on behalf of `watch`.
    pub(crate) fn enter_subtree(&self, id: CallId, request: &TokenStream) -> TokenStream {
        let (call, context) = (&self.tree.calls[id], self.context());
        let mut message = Message::with(code!(__bt::Some(ctx)), request.clone());
        message.caller = code!(caller);
        let answer = self.call(id, &message, |value| {
            code_at!(call.span()=> __bt::Subtree::<#context>::answer(#value, ctx, #request, caller))
        });
        let node = number(call.node.0);
        // Once inlined, the closure sees whether it is observed. An observer's code would bring the source text.
        code!(watch.enter(#node, #[cfg_attr(not(debug_assertions), inline(always))] |caller| #answer))
    }

    /// A request that needs no context.
    pub(crate) fn ask_subtree_alone(&self, id: CallId, request: TokenStream) -> TokenStream {
        let context = self.context();
        self.ask_subtree(id, code!(__bt::None::<&mut #context>), request)
    }

    /// A request that nobody observes, with a `ctx` that is an `Option`.
    pub(crate) fn ask_subtree(
        &self,
        id: CallId,
        ctx: TokenStream,
        request: TokenStream,
    ) -> TokenStream {
        let (message, context) = (Message::with(ctx, request), self.context());
        let Message { ctx, request, .. } = &message;
        self.call(id, &message, |value| {
            code_at!(self.span_of(id)=> __bt::Subtree::<#context>::ask(#value, #ctx, #request))
        })
    }

    fn control(&self, id: CallId, request: Request) -> TokenStream {
        let (call, span) = (&self.tree.calls[id], self.span_of(id));
        let children = self.children_of_control(call.node, span);
        if let Route::Numbered(address) = self.routes[id] {
            let tick = Message::with(code!(__bt::Some(ctx)), request_name(Request::Tick));
            let heed = read_reply(call, &self.send(address, &tick.watched()));
            return self.drive_control(address, span, request, &children, &heed);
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
            || const { &[#(#places),*] },
            |tree, child| tree.__state.has_run(child),
            |tree, ctx, request, child| match request {
                __bt::Request::Halt => { tree.#halt(ctx, watch, child); __bt::Success }
                _ => tree.#tick(ctx, watch, child),
            },
        }
    }

    pub(crate) fn span_of(&self, call: CallId) -> Span {
        self.tree.calls[call].span()
    }
}

pub(super) fn ask_script(id: CallId, request: &TokenStream) -> TokenStream {
    let call = number(id.0);
    code!(__bt::script::Script::answer(ctx, #call, #request))
}

/// Takes what a call's purpose gives out of a `Reply`.
fn read_reply(call: &Call, reply: &TokenStream) -> TokenStream {
    let output = ident(call.purpose.signature().output);
    code!(__bt::reply_as::#output(#reply))
}
