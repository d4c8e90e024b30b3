//! Calling the user's code from a routine.

use proc_macro2::{Ident, Span, TokenStream};

use super::closures::{is_wrapped, trait_call};
use super::methods;
use super::state::field;
use super::{Emitter, ends, ident, number};
use crate::plan::{Field, Job};
use crate::syntax::{Amount, CallId, Callee, Kind, Purpose, Tree};

/// What is asked of an action, a subtree or a control.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Start,
    Tick,
    Halt,
    Reset,
}

impl Emitter<'_> {
    /// The method of an item that holds a call's closure or view.
    pub(super) fn wrapper_name(&self, id: CallId) -> Option<Ident> {
        let call = &self.tree.calls[id];
        let purpose = match call.purpose {
            Purpose::Condition => "cond",
            Purpose::Effect => "effect",
            Purpose::Action => "action",
            Purpose::Subtree => "subtree",
            Purpose::Control => "control",
            Purpose::Count => "count",
            Purpose::Duration => "duration",
            Purpose::Selector { .. } => "arm",
        };
        (self.tree.item.is_some() && is_wrapped(call))
            .then(|| ident(&format!("__{purpose}_{}", call.node.0)))
    }

    /// `&mut` to a stored value.
    pub(super) fn value(&self, id: CallId) -> TokenStream {
        self.storage
            .borrow("self", id, true, ends(&self.tree.calls[id].source.tokens))
    }

    /// Calls a condition, an effect, an amount or a selector.
    pub(super) fn evaluate(&self, id: CallId) -> TokenStream {
        let call = &self.tree.calls[id];
        if let Some(wrapper) = self.wrapper_name(id) {
            return code!(self.#wrapper(ctx));
        }
        let method = match call.purpose {
            Purpose::Condition => "check",
            Purpose::Effect => "run",
            _ => "amount",
        };
        trait_call(
            call,
            &self.context(),
            method,
            &self.value(id),
            &code_at!(ends(&call.source.tokens).0=> ctx),
        )
    }

    pub(super) fn duration(&self, amount: Amount<std::time::Duration>) -> TokenStream {
        match amount {
            Amount::Literal(length) => {
                let seconds = proc_macro2::Literal::u64_unsuffixed(length.as_secs());
                let nanos = number(length.subsec_nanos() as usize);
                code!(__bt::Duration::new(#seconds, #nanos))
            }
            Amount::Computed(call) => self.evaluate(call),
        }
    }

    /// Calls an action, a subtree or a control.
    pub(super) fn request(&self, id: CallId, request: Request) -> TokenStream {
        let call = &self.tree.calls[id];
        let (span, wrapper) = (ends(&call.source.tokens).0, self.wrapper_name(id));
        match (&call.purpose, request) {
            (Purpose::Subtree, _) => {
                let request = match request {
                    Request::Start | Request::Tick => code!(__bt::Request::Tick),
                    Request::Halt => code!(__bt::Request::Halt),
                    Request::Reset => code!(__bt::Request::Reset),
                };
                let answer = if let Some(wrapper) = wrapper {
                    code!(self.#wrapper(ctx, #request, observer))
                } else {
                    let (value, context) = (self.value(id), self.context());
                    code_at!(span=> __bt::Subtree::<#context>::answer(#value, ctx, #request, observer))
                };
                let node = number(call.node.0);
                code!(watch.enter(#node, |observer| #answer))
            }
            (Purpose::Control, _) if !matches!(call.callee, Callee::HalfTyped) => {
                self.control(id, request)
            }
            (_, request) => {
                let (phase, method) = match request {
                    Request::Start => (code!(Start), "start"),
                    Request::Tick => (code!(Tick), "tick"),
                    Request::Halt | Request::Reset => (code!(Halt), "halt"),
                };
                match wrapper {
                    Some(wrapper) => code!(self.#wrapper(ctx, __bt::Phase::#phase)),
                    None => trait_call(
                        call,
                        &self.context(),
                        method,
                        &self.value(id),
                        &code_at!(span=> ctx),
                    ),
                }
            }
        }
    }

    fn control(&self, id: CallId, request: Request) -> TokenStream {
        let call = &self.tree.calls[id];
        let (span, value) = (ends(&call.source.tokens).0, self.value(id));
        let context = self.context();
        let phase = match request {
            Request::Start => code!(__bt::Phase::Start),
            Request::Tick => code!(__bt::Phase::Tick),
            Request::Halt => return code_at!(span=> __bt::Lent::<#context>::halt(#value, ctx)),
            Request::Reset => return code_at!(span=> __bt::Lent::<#context>::reset(#value)),
        };
        let slot = self.storage.borrow("tree", id, true, (span, span));
        let children = self.tree.nodes[call.node].children.iter();
        let places = children.map(|&child| {
            let places = self.machine.places(child);
            field(places.map_or(Field::Empty, |(place, _)| place))
        });
        let [tick, halt] =
            [Job::TickChild(call.node), Job::HaltChild(call.node)].map(methods::name);
        code_at! {span=>
            __bt::Lent::<#context>::drive(
                self,
                ctx,
                #phase,
                |tree, lent| __bt::swap(#slot, lent),
                const { &[#(#places),*] },
                |tree, place| tree.__state.get(place),
                |tree, ctx, order, child| match order {
                    __bt::Order::Tick => tree.#tick(ctx, watch, child),
                    __bt::Order::Halt => { tree.#halt(ctx, watch, child); __bt::Failure }
                },
            )
        }
    }
}

pub(super) fn first_timed_node(tree: &Tree) -> Option<Span> {
    let is_timed = |kind| match kind {
        Kind::Sleep(_) | Kind::Timeout(_) | Kind::Delay(_) | Kind::Cooldown(_) | Kind::Rate(_) => {
            true
        }
        Kind::Repeat { pause, .. } => pause.is_some(),
        _ => false,
    };
    tree.nodes
        .values()
        .find(|node| is_timed(node.kind))
        .map(|node| node.word.span())
}
