//! Calling the closure or the function that the user wrote, with `ctx`.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use syn::Expr;

use crate::emit::ends;
use crate::resolve::{
    ActionOption, Call, Closure, Fragment, Function, Tree, replace_self, returns_early,
};
use crate::tokens::{is_block, is_group, is_mark, is_word, unwrapped, visible};

/// How rustc learns the type of a closure's parameter, which it needs before it checks the body.
#[derive(Clone, Copy)]
pub(crate) enum Typing {
    /// The closure is passed to a generic function. Until rustc has checked the function around them,
    /// it keeps a question open about each such closure, and goes through them all at every step. An
    /// expression has all of its closures in one function, so that time grows with their square.
    ByBound,
    /// The closure is called on the spot, and its parameter becomes the pattern of a `match`. That
    /// accepts the same programs, but rustc's help for a mistake is worse.
    ByMatch,
}

impl Typing {
    pub(crate) fn of(tree: &Tree) -> Self {
        if tree.is_a_large_expression() {
            Self::ByMatch
        } else {
            Self::ByBound
        }
    }
}

pub(crate) fn apply(function: &Function, writes: bool, typing: Typing) -> TokenStream {
    match function {
        Function::Closure(closure) => apply_closure(closure, &closure.body.tokens, writes, typing),
        Function::Path(path) => {
            let (first, last) = ends(path);
            let ctx = reborrowed(first, writes);
            code_at!(last=> #path(#ctx))
        }
    }
}

/// Calls a closure, with `body` in place of its own.
pub(super) fn apply_closure(
    closure: &Closure,
    body: &TokenStream,
    writes: bool,
    typing: Typing,
) -> TokenStream {
    if let Typing::ByMatch = typing {
        return call_on_the_spot(closure, body, writes);
    }
    let (first, last) = (closure.bars[0], ends(&closure.body.tokens).1);
    let helper = if writes {
        code_at!(first=> __bt::write)
    } else {
        code_at!(first=> __bt::read)
    };
    let (ctx, parameter) = (reborrowed(first, writes), &closure.parameter);
    let [open, close] = closure.bars.map(|span| code_at!(span=> |));
    let annotation = closure.annotation.as_ref().map(|ty| code!(: #ty));
    let rest = match &closure.output {
        Some(output) => code!(-> #output #body),
        None => enclosed(body),
    };
    code_at!(last=> #helper(#ctx, #open #parameter #annotation #close #rest))
}

fn call_on_the_spot(closure: &Closure, body: &TokenStream, writes: bool) -> TokenStream {
    let (first, last) = (closure.bars[0], ends(&closure.body.tokens).1);
    let (ctx, parameter, body) = (
        reborrowed(first, writes),
        &closure.parameter,
        enclosed(body),
    );
    let ty = (closure.annotation.as_ref()).map_or_else(|| code!(_), |ty| code!(#ty));
    let output = closure.output.as_ref().map(|ty| code!(-> #ty));
    let moved = code_at!(first=> __bt::identity::<__bt::Argument<#ty>>(argument));
    let callee = code_at!(first=> (|| #output { match #moved.0 { #parameter => #body } }));
    let scrutinee = code_at!(first=> match __bt::Argument(#ctx));
    code_at!(last=> #scrutinee { argument => #callee() })
}

fn reborrowed(span: Span, writes: bool) -> TokenStream {
    if writes {
        code_at!(span=> &mut *ctx)
    } else {
        code_at!(span=> &*ctx)
    }
}

/// A closure's body in brackets, at the end of which rustc and editors recover from a syntax error.
/// Whether it parses makes no difference, so that it stays where it is while it is being typed.
fn enclosed(body: &TokenStream) -> TokenStream {
    let (trees, last): (Vec<_>, _) = (unwrapped(body.clone()).into_iter().collect(), ends(body).1);
    match &trees[..] {
        [only] if is_block(only) => body.clone(),
        // In braces, `match x { .. } < 2` would end after its block, as a statement does.
        [first, ..]
            if is_block(first)
                || is_group(first, Delimiter::None)
                || is_mark(first, "'#")
                || is_word(first, BLOCK_WORDS) =>
        {
            code_at!(last=> (#body))
        }
        [_, bang, input, ..] if is_mark(bang, "!") && is_block(input) => code_at!(last=> (#body)),
        _ => code_at!(last=> { #body }),
    }
}

const BLOCK_WORDS: &[&str] = &["const", "for", "if", "loop", "match", "unsafe", "while"];

/// Makes `ctx` the view. A `let` keeps alive the temporary in `&mut View { .. }`, which a closure
/// could not return. Only a body with a `return` has to stay a closure.
pub(crate) fn bind_view(view: &Closure, writes: bool) -> TokenStream {
    let borrow = if writes { code!(&mut) } else { code!(&) };
    let output = view
        .output
        .as_ref()
        .map_or_else(|| code_at!(view.bars[0]=> #borrow _), |ty| code!(#ty));
    if returns_early(&view.body) {
        let call = apply_closure(view, &view.body.tokens, writes, Typing::ByBound);
        return code!(let ctx: #output = #call;);
    }
    let (parameter, body) = (&view.parameter, enclosed(&view.body.tokens));
    let annotation = view.annotation.as_ref().map(|ty| code!(: #ty));
    code!(let ctx: #output = { let #parameter #annotation = ctx; #body };)
}

/// Statements that answer with `halt = ..` and `stopped = ..`, and return.
pub(super) fn stopping_closures(call: &Call, typing: Typing) -> TokenStream {
    let halt = call.option(ActionOption::Halt).map(|halt| {
        let halt = apply(halt, true, typing);
        let halt = code_at!(ends(&halt).0=> __bt::EffectResult::succeeded(#halt));
        // With a `;`, Clippy would report a `todo!()` in the closure.
        code!(if let __bt::Request::Halt = request { return __bt::running_if(!#halt) })
    });
    let stopped = call.option(ActionOption::Stopped).map(|stopped| {
        let stopped = apply(stopped, true, typing);
        code!(if let __bt::Request::HasStopped = request { let stopped: __bt::bool = #stopped; return __bt::running_if(!stopped); })
    });
    code!(#halt #stopped)
}

/// A closure that takes the value of a `let` out of the runtime's `Offer`, by one of its methods.
pub(crate) fn reader(span: Span, method: &str) -> TokenStream {
    let method = Ident::new(method, Span::mixed_site().located_at(span));
    code_at!(span=> |offer| { use __bt::Layered as _; offer.#method() })
}

/// The body of `new = ..`, without an `as Type` that is there only to name the type.
pub(super) fn without_cast(body: &Fragment) -> TokenStream {
    let is_cast = matches!(body.parsed.as_ref().map(visible), Some(Expr::Cast(_)));
    // Only the tokens have the `self` of generated methods.
    match is_cast.then(|| syn::parse2(body.tokens.clone())) {
        Some(Ok(syn::ExprCast { expr, ty, .. })) => code!(__bt::identity::<#ty>(#expr)),
        _ => body.tokens.clone(),
    }
}

/// An expression for the type of a view, whose body is type-checked and never run. In a closure,
/// that body may call what a `const fn` may not. An item names its `values` first.
pub(crate) fn type_of_view(
    view: &Closure,
    context: &TokenStream,
    values: Option<&TokenStream>,
) -> TokenStream {
    let (mut bind, in_item) = (bind_view(view, true), values.is_some());
    let mut tree = code!(_);
    if in_item {
        let renamed = replace_self(bind, &mut |word, _| Ident::new("tree", word.span()));
        (bind, tree) = (renamed, code!(tree));
    }
    let tree_type = if in_item { code!(&mut Self) } else { code!(()) };
    code! {{
        let view = __bt::TypeOf::UNKNOWN;
        let _ = || {
            if let __bt::Some((ctx, #tree)) = __bt::None::<(&mut #context, #tree_type)> {
                #values
                #bind
                view.is_that_of(ctx);
            }
        };
        view
    }}
}
