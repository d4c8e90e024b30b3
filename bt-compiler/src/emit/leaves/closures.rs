//! The code around a closure, a function or an `on`: the same in both forms, where an item makes
//! it a method and an expression makes it a closure. So the user's tokens appear once, however many
//! places call them. Only a subtree's view is repeated, to learn its type.

use proc_macro2::{Ident, Span, TokenStream};

use super::apply::{Typing, apply, apply_closure, bind_view, reader, stopping_closures};
use super::scopes::Scope;
use super::tasks;
use crate::emit::editor::blaming;
use crate::emit::lints::dropped_status;
use crate::emit::{editor, ends, ident, number};
use crate::resolve::{ActionOption, Call, Callee, Function, Purpose};

/// A function of `ctx`, and of a request for an action or a subtree.
pub(crate) struct Wrapper {
    /// `&` or `&mut`.
    pub(crate) borrow: TokenStream,
    pub(crate) parameters: TokenStream,
    pub(crate) output: TokenStream,
    pub(crate) body: TokenStream,
}

/// A view may be valid only under a guard, so it is not built for a `halt` that is not there.
pub(super) fn needs_no_halt(call: &Call) -> bool {
    let is_work = matches!(call.purpose, Purpose::Action | Purpose::Task(_));
    is_work
        && matches!(call.callee, Callee::Function(_))
        && call.option(ActionOption::Halt).is_none()
}

/// Whether an expression stores the call as one closure that answers every request.
pub(crate) fn is_answering(call: &Call) -> bool {
    call.is_wrapped()
        && matches!(
            call.purpose,
            Purpose::Action | Purpose::Task(_) | Purpose::Items
        )
}

/// `value` is a `&mut` to the stored value, if the call has one. Only an item gives its `context`.
pub(crate) fn wrapper(
    call: &Call,
    value: &TokenStream,
    context: Option<&TokenStream>,
    scope: &Scope,
) -> Wrapper {
    let signature = call.purpose.signature();
    let writes = signature.writes;
    let borrow = if writes || call.release.is_some() {
        code!(&mut)
    } else {
        code!(&)
    };
    let view = call.view.as_ref().map(|view| bind_view(view, writes));
    let no_halt = needs_no_halt(call).then(|| {
        code!(if let __bt::Request::Halt = request {
            return __bt::Success;
        })
    });
    let Scope {
        before,
        bindings,
        after,
        verdict,
        ..
    } = scope;
    let mut prelude = code!(#no_halt #bindings #view);
    let result = match &call.callee {
        Callee::Function(function) if call.is_task() => tasks::answer(
            call,
            function,
            value,
            &std::mem::take(&mut prelude),
            scope.typing,
        ),
        Callee::Function(function) => call_function(call, function, writes, scope),
        Callee::Value(_) => {
            verdict.of_value(call_value(call, value, context.filter(|_| view.is_none())))
        }
        Callee::Constant => call.source.tokens.clone(),
        Callee::HalfTyped if call.new.is_some() => {
            prelude = code!();
            code!(loop {})
        }
        Callee::HalfTyped => {
            let tokens = &call.source.tokens;
            code!(let _ = { #tokens }; loop {})
        }
    };
    let answers_requests = signature.method.is_none();
    let parameters =
        answers_requests.then(|| code!(request: __bt::Request, caller: __bt::Caller<'_>));
    let number = matches!(call.purpose, Purpose::Inline).then(|| code!(call: __bt::u32,));
    let output = ident(signature.output);
    let output = if verdict.is_returned {
        code!(impl __bt::Verdict)
    } else {
        code!(__bt::#output)
    };
    let body = if after.is_empty() {
        code!(#before #prelude #result)
    } else {
        code!(#before let answer = { #prelude #result }; #after answer)
    };
    Wrapper {
        borrow,
        parameters: code!(#number #parameters),
        output,
        body,
    }
}

/// The answer of an action that is a value to `Request::HasStopped`.
pub(super) fn has_stopped(context: &TokenStream, value: &TokenStream, span: Span) -> TokenStream {
    code_at!(span=> __bt::running_if(!__bt::SlowStop::<#context>::has_stopped(#value, ctx)))
}

fn call_function(call: &Call, function: &Function, writes: bool, scope: &Scope) -> TokenStream {
    let (verdict, typing) = (scope.verdict, scope.typing);
    let result = match (function, editor::with_mentions(call)) {
        (_, Some(path)) => apply(&Function::Path(path), writes, typing),
        (Function::Closure(closure), _)
            if matches!(call.purpose, Purpose::Action) && !call.may_drop_a_status =>
        {
            apply_closure(
                closure,
                &dropped_status::checked(&closure.body.tokens),
                writes,
                typing,
            )
        }
        _ => apply(function, writes, typing),
    };
    let span = call.span();
    match &call.purpose {
        _ if verdict.is_needed() => verdict.of_result(call, &result),
        Purpose::Items if scope.is_saved => {
            code_at!(span=> __bt::give_item(&mut given, (request, last, mark), __bt::in_a_lasting_order(#result)))
        }
        Purpose::Items => {
            code_at!(span=> __bt::give_item(&mut given, (request, last, mark), #result))
        }
        Purpose::Action if call.gives.is_some() => {
            let read = reader(span, "__polled");
            answer_with_closures(
                call,
                &code_at!(span=> __bt::give_in_time(&mut given, #result, #read)),
                typing,
            )
        }
        _ if call.gives.is_some() => {
            let read = reader(span, "__given");
            code_at!(span=> __bt::give(&mut given, #result, #read))
        }
        Purpose::Effect => code_at!(span=> __bt::EffectResult::succeeded(#result)),
        Purpose::Action => answer_with_closures(
            call,
            &code_at!(span=> __bt::ActionResult::status(#result)),
            typing,
        ),
        Purpose::Selector { arms, .. } => {
            let indices = (0..arms.len()).map(number);
            code_at!(span=> match #result { #(#arms => #indices,)* })
        }
        _ => result,
    }
}

/// An action that is a closure, with those that its options give.
fn answer_with_closures(call: &Call, tick: &TokenStream, typing: Typing) -> TokenStream {
    let stopping = stopping_closures(call, typing);
    let start = call.option(ActionOption::Start).map(|start| {
        let start = apply(start, true, typing);
        code!(if let __bt::Request::Start = request { let () = #start; })
    });
    let Some(due) = call.option(ActionOption::Due) else {
        return code!(#stopping #start caller.polls(#tick));
    };
    let due = apply(due, false, typing);
    code! {
        #stopping #start
        let (status, mut caller) = (#tick, caller);
        if let __bt::Some(wish) = caller.listens_after(status) { let due: __bt::Due = #due; wish.wants(due); }
        status
    }
}

fn call_value(call: &Call, value: &TokenStream, context: Option<&TokenStream>) -> TokenStream {
    let context = context.cloned().unwrap_or_else(|| code!(_));
    let span = call.span();
    let ctx = code_at!(call.view.as_ref().map_or(span, |view| ends(&view.body.tokens).0)=> ctx);
    let asked = code_at!(span=> #ctx, request, caller);
    match (&call.purpose, call.purpose.signature().method) {
        (_, Some(method)) => trait_call(call, &context, method, value, &ctx),
        (Purpose::Subtree, _) => {
            code_at!(span=> view.is_that_of(ctx); __bt::Subtree::answer(#value, #asked))
        }
        (Purpose::Inline, _) => {
            code_at!(span=> __bt::Inlined::forward(#value, __bt::Some(view.is_that_of(#ctx)), call, request, caller))
        }
        _ => {
            let answer = trait_call(call, &context, "__answer", value, &asked);
            let stopped = call.stops_slowly.then(|| {
                let stopped = has_stopped(&context, value, span);
                code!(if let __bt::Request::HasStopped = request { return #stopped; })
            });
            code!(#stopped #answer)
        }
    }
}

/// A method of the trait that a stored value must implement, called so that the value is blamed.
pub(super) fn trait_call(
    call: &Call,
    context: &TokenStream,
    method: &str,
    value: &TokenStream,
    arguments: &TokenStream,
) -> TokenStream {
    let span = call.span();
    let method = Ident::new(method, blaming(span));
    let required = required_trait(call, context, span);
    code_at!(span=> #required::#method(#value, #arguments))
}

/// The trait that a stored value must implement, spelt so that it serves as a bound and in a call.
pub(crate) fn required_trait(call: &Call, context: &TokenStream, span: Span) -> TokenStream {
    let signature = call.purpose.signature();
    let name = Ident::new(signature.bound, blaming(span));
    let output = signature.is_amount().then(|| {
        let output = ident(signature.output);
        code_at!(span=> , __bt::#output)
    });
    let stop = call
        .is_slow_action()
        .then(|| code_at!(span=> , __bt::StopsSlowly));
    code_at!(span=> __bt::#name::<#context #output #stop>)
}
