//! The code around the closure of a `task`. The runtime's `Task` keeps the future and polls it.

use proc_macro2::TokenStream;

use super::apply::{Typing, apply, reader, stopping_closures, without_cast};
use crate::emit::{Emitter, ends};
use crate::request::Request;
use crate::resolve::{Call, Function, FutureHome, Purpose};

/// A task of the type `ty`, before its first run.
pub(super) fn idle_task(call: &Call, ty: &TokenStream) -> TokenStream {
    let Purpose::Task(FutureHome::Storage { value, .. }) = &call.purpose else {
        return code!(<#ty>::IDLE);
    };
    let (span, storage) = (ends(&value.tokens).0, without_cast(value));
    code_at!(span=> __bt::fixed_task(#storage))
}

/// Answers a request. `task` is a `&mut` to what is stored, and `prelude` comes before the closures.
/// A poll needs no context, and so evaluates no `on`.
pub(crate) fn answer(
    call: &Call,
    function: &Function,
    task: &TokenStream,
    prelude: &TokenStream,
    typing: Typing,
) -> TokenStream {
    let (stopping, future) = (
        stopping_closures(call, typing),
        apply(function, true, typing),
    );
    let span = call.span();
    let (read, given) = match call.gives {
        Some(_) => (reader(span, "__given"), code!(given)),
        None => (code_at!(span=> __bt::finished), code!(__bt::None)),
    };
    let start = code_at!(span=> let future = #future; (#task).start(future, #read););
    code! {
        if (#task).prepare(request, &caller) {
            #prelude
            #stopping
            #start
        }
        (#task).answer(request, caller, &mut #given)
    }
}

impl Emitter<'_> {
    /// What is stored for a call that is a task. Only an item knows the type of a `storage`, and only an
    /// item needs it.
    pub(crate) fn task_type(&self, call: &Call, private: &TokenStream) -> Option<TokenStream> {
        let Purpose::Task(home) = &call.purpose else {
            return None;
        };
        let span = call.span();
        let value = call
            .gives
            .map_or(code!(()), |value| self.value_type(value, private));
        Some(match home {
            FutureHome::Box => code_at!(span=> #private::Task<#value>),
            FutureHome::LocalBox => code_at!(span=> #private::LocalTask<#value>),
            FutureHome::Storage { ty, .. } => {
                code_at!(span=> #private::FixedTask<#ty, #value>)
            }
        })
    }

    /// What a hosted tick begins with, so that a task which a plain tick starts wakes that host too.
    pub(crate) fn share_waker(&self) -> TokenStream {
        let tasks = self.tree.calls.iter();
        let tasks = tasks.filter(|(_, call)| call.is_task());
        let requests = tasks.map(|(id, _)| self.request(id, Request::KeepWaker));
        code!(#({ use __bt::Watch as _; let _ = #requests; })*)
    }
}
