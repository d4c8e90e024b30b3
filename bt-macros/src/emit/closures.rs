//! The code around a closure, a function or an `on`: the same in both forms, where an item makes
//! it a method and an expression makes it a closure. So the user's tokens appear once, however many
//! places call them. Only a subtree's view is repeated, to learn its type.

use proc_macro2::{Span, TokenStream};

use super::{ends, number};
use crate::syntax::{Call, Callee, Closure, Fragment, Function, Purpose};

/// A function of `ctx`, and of more for an action or a subtree.
pub(super) struct Wrapper {
    /// `&` or `&mut`.
    pub(super) borrow: TokenStream,
    pub(super) parameters: TokenStream,
    pub(super) output: TokenStream,
    pub(super) body: TokenStream,
}

/// Whether a call needs more than a trait's method on a stored value.
pub(super) fn is_wrapped(call: &Call) -> bool {
    call.view.is_some() || !matches!(call.callee, Callee::Value(_))
}

/// `value` is a `&mut` to the stored value, if the call has one.
pub(super) fn wrapper(call: &Call, value: &TokenStream) -> Wrapper {
    let writes = !matches!(
        call.purpose,
        Purpose::Condition | Purpose::Selector { writes: false, .. }
    );
    let borrow = if writes { code!(&mut) } else { code!(&) };
    let view = call.view.as_ref().map(|view| bind_view(view, &borrow));
    let result = match &call.callee {
        Callee::Function(function) => call_function(call, function, writes),
        Callee::Value(_) => call_value(call, value),
        Callee::Constant => call.source.tokens.clone(),
        Callee::HalfTyped => {
            let tokens = &call.source.tokens;
            code!(let _ = { #tokens }; loop {})
        }
    };
    let (parameters, output) = match call.purpose {
        Purpose::Condition | Purpose::Effect => (code!(), code!(__bt::bool)),
        Purpose::Action | Purpose::Control => (code!(phase: __bt::Phase), code!(__bt::Status)),
        Purpose::Subtree => (
            code!(request: __bt::Request, observer: __bt::Option<&mut __bt::AnyObserver<'_>>),
            code!(__bt::Status),
        ),
        Purpose::Count | Purpose::Selector { .. } => (code!(), code!(__bt::u32)),
        Purpose::Duration => (code!(), code!(__bt::Duration)),
    };
    Wrapper {
        borrow,
        parameters,
        output,
        body: code!(#view #result),
    }
}

/// Makes `ctx` the view. A `let` keeps alive the temporary in `&mut View { .. }`, which a closure
/// could not return.
pub(super) fn bind_view(view: &Closure, borrow: &TokenStream) -> TokenStream {
    let (parameter, body) = (&view.parameter, expression(&view.body));
    let annotation = view.annotation.as_ref().map(|ty| code!(: #ty));
    let output = view
        .output
        .as_ref()
        .map_or_else(|| code_at!(view.bars[0]=> #borrow _), |ty| code!(#ty));
    code!(let ctx: #output = { let #parameter #annotation = ctx; #body };)
}

fn call_function(call: &Call, function: &Function, writes: bool) -> TokenStream {
    let (result, span) = (apply(function, writes), ends(&call.source.tokens).0);
    match &call.purpose {
        Purpose::Effect => code_at!(span=> __bt::EffectResult::succeeded(#result)),
        Purpose::Action => {
            let tick = code_at!(span=> __bt::ActionResult::status(#result));
            let start = call.start.as_ref().map(|start| apply(start, true));
            let start =
                start.map(|start| code!(if let __bt::Phase::Start = phase { let () = #start; }));
            let halt = call.halt.as_ref().map_or(code!(__bt::Failure), |halt| {
                let halt = apply(halt, true);
                code_at!(ends(&halt).0=> __bt::ActionResult::status(__bt::EffectResult::succeeded(#halt)))
            });
            code!(if let __bt::Phase::Halt = phase { #halt } else { #start #tick })
        }
        Purpose::Selector { arms, .. } => {
            let indices = (0..arms.len()).map(number);
            code_at!(span=> match #result { #(#arms => #indices,)* })
        }
        _ => result,
    }
}

fn apply(function: &Function, writes: bool) -> TokenStream {
    let (first, last) = match function {
        Function::Path(path) => ends(path),
        Function::Closure(closure) => (closure.bars[0], ends(&closure.body.tokens).1),
    };
    let ctx = if writes {
        code_at!(first=> &mut *ctx)
    } else {
        code_at!(first=> &*ctx)
    };
    let (callee, arguments) = match function {
        Function::Path(path) => (path.clone(), ctx),
        Function::Closure(closure) => {
            let closure = rewritten(closure);
            (
                if writes {
                    code_at!(first=> __bt::write)
                } else {
                    code_at!(first=> __bt::read)
                },
                code!(#ctx, #closure),
            )
        }
    };
    code_at!(last=> #callee(#arguments))
}

fn rewritten(
    Closure {
        bars,
        parameter,
        annotation,
        output,
        body,
    }: &Closure,
) -> TokenStream {
    let [open, close] = bars.map(|span| code_at!(span=> |));
    let annotation = annotation.as_ref().map(|ty| code!(: #ty));
    let output = output.as_ref().map(|ty| code!(-> #ty));
    let body = expression(body);
    code!(#open #parameter #annotation #close #output #body)
}

/// rustc recovers from a syntax error at the end of the block that it is in.
pub(super) fn expression(Fragment { tokens, parsed }: &Fragment) -> TokenStream {
    if parsed.is_some() {
        tokens.clone()
    } else {
        code_at!(ends(tokens).1=> { #tokens })
    }
}

/// A value as it is built. `expr as Type` names the type of a leaf, and so guides inference as a
/// cast would not; only an amount is really cast.
pub(super) fn value(call: &Call) -> TokenStream {
    let is_amount = matches!(call.purpose, Purpose::Count | Purpose::Duration);
    match &call.source.parsed {
        Some(syn::Expr::Cast(syn::ExprCast { expr, ty, .. })) if !is_amount => {
            code!(__bt::identity::<#ty>(#expr))
        }
        _ => expression(&call.source),
    }
}

fn call_value(call: &Call, value: &TokenStream) -> TokenStream {
    let span = ends(&call.source.tokens).0;
    let ctx = code_at!(call.view.as_ref().map_or(span, |view| ends(&view.body.tokens).0)=> ctx);
    match call.purpose {
        Purpose::Action => {
            let [start, tick, halt] = ["start", "tick", "halt"]
                .map(|method| trait_call(call, &code!(_), method, value, &ctx));
            code! {
                match phase {
                    __bt::Phase::Start => #start,
                    __bt::Phase::Tick => #tick,
                    __bt::Phase::Halt => { #halt; __bt::Failure }
                }
            }
        }
        Purpose::Subtree => code_at!(span=> __bt::Subtree::answer(#value, #ctx, request, observer)),
        Purpose::Condition => trait_call(call, &code!(_), "check", value, &ctx),
        _ => trait_call(call, &code!(_), "run", value, &ctx),
    }
}

/// A method of the trait that a stored value must implement, called so that the value is blamed.
pub(super) fn trait_call(
    call: &Call,
    context: &TokenStream,
    method: &str,
    value: &TokenStream,
    ctx: &TokenStream,
) -> TokenStream {
    let span = ends(&call.source.tokens).0;
    let method = proc_macro2::Ident::new(method, Span::mixed_site().located_at(span));
    let required = required_trait(&call.purpose, context, span);
    code_at!(span=> #required::#method(#value, #ctx))
}

/// The trait that a stored value must implement, spelt so that it serves as a bound and in a call.
pub(super) fn required_trait(purpose: &Purpose, context: &TokenStream, span: Span) -> TokenStream {
    match purpose {
        Purpose::Condition => code_at!(span=> __bt::Condition::<#context>),
        Purpose::Effect => code_at!(span=> __bt::Effect::<#context>),
        Purpose::Action => code_at!(span=> __bt::Action::<#context>),
        Purpose::Subtree => code_at!(span=> __bt::Behavior::<#context>),
        Purpose::Control => code_at!(span=> __bt::Control::<#context>),
        Purpose::Count | Purpose::Selector { .. } => {
            code_at!(span=> __bt::Amount::<#context, __bt::u32>)
        }
        Purpose::Duration => code_at!(span=> __bt::Amount::<#context, __bt::Duration>),
    }
}
