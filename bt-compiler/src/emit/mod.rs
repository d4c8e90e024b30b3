//! From planned code to Rust. Everything has been judged by now, so nothing here can fail.
//!
//! Generated code names everything through `__bt`, an alias of the runtime's hidden module, so it
//! does not depend on what the user has imported or shadowed.

/// `quote!` whose locals and labels the user's code cannot see or capture.
macro_rules! code {
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

/// `code!` that rustc's errors blame on the user's tokens at a span. Lints still know that it was
/// generated, and leave it alone.
macro_rules! code_at {
    ($span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!($crate::emit::editor::blaming($span)=> $($tokens)*)
    };
}

mod editor;
mod forms;
mod leaves;
mod lints;
mod names;
mod routines;
mod saving;
mod tables;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};

pub(crate) use self::forms::lookup::request;
use self::leaves::route::Route;
use self::leaves::storage::Storage;
use self::leaves::value_stores::ValueStores;
use self::routines::time::Timing;
use crate::arena::Arena;
use crate::diagnostics::{Deferred, Diagnostics, Warning};
use crate::lower::Machine;
use crate::plan::Code;
use crate::resolve::{Blueprint, CallId, Context, Purpose, Tree, ValueId};

pub(crate) fn tree(
    runtime: &TokenTree,
    tree: &Tree,
    machine: &Machine,
    code: &Code,
    diagnostics: &Diagnostics,
) -> TokenStream {
    let blueprint = Blueprint::of(tree, diagnostics);
    let emitter = Emitter {
        runtime,
        tree,
        machine,
        code,
        deferred: &diagnostics.deferred,
        blueprint: blueprint.as_ref(),
        routes: tree.calls.ids().map(|id| Route::of(tree, id)).collect(),
        storage: Storage::new(tree),
        stores: ValueStores::new(tree, machine),
        misused: (tree.own_values().filter(|(_, value)| value.is_misused))
            .map(|(id, _)| id)
            .collect(),
        only_subtrees_stop_slowly: (tree.calls.values())
            .all(|call| !call.stops_slowly || matches!(call.purpose, Purpose::Subtree)),
        timing: Timing::of(tree, machine),
        cells: tables::cells::cells(tree, machine, code),
        is_twin: false,
    };
    let errors = errors(diagnostics);
    let warnings = diagnostics.warnings.iter().map(warning);
    let kinds = editor::kinds(runtime, tree);
    let arguments = editor::arguments(tree);
    let field_uses = editor::field_uses(tree);
    let epilogue = code!(#field_uses #errors #(#warnings)*);
    let prologue = code! {
        use #runtime::__private as __bt;
        #arguments
    };
    if let Some(item) = &tree.item {
        let definition = emitter.item(item, &prologue, &epilogue);
        let twin = (item
            .scripted
            .as_ref()
            .filter(|_| diagnostics.errors.is_empty()))
        .map(|scripted| {
            Emitter {
                is_twin: true,
                routes: tree.calls.map(|_| Route::Script),
                only_subtrees_stop_slowly: false,
                ..emitter
            }
            .twin(item, scripted)
        });
        return code!(#kinds #definition #twin);
    }
    let expression = emitter.expression(&epilogue);
    code!({ #kinds #prologue #expression })
}

pub(crate) fn errors(diagnostics: &Diagnostics) -> TokenStream {
    diagnostics
        .errors
        .iter()
        .map(syn::Error::to_compile_error)
        .collect()
}

/// Stable Rust gives a macro no way to warn, but it does warn about the use of a deprecated item.
fn warning(
    Warning {
        lint,
        span,
        message,
        ..
    }: &Warning,
) -> TokenStream {
    let declared = Ident::new(lint.name(), Span::call_site());
    let used = Ident::new(lint.name(), *span);
    let note = format!("{message} (`#[allow({})]` silences this)", lint.name());
    code! {
        const _: () = {
            #[deprecated(note = #note)]
            const fn #declared() {}
            #used()
        };
    }
}

pub(crate) struct Emitter<'a> {
    runtime: &'a TokenTree,
    tree: &'a Tree,
    machine: &'a Machine,
    code: &'a Code,
    deferred: &'a Deferred,
    /// `None` unless the tree is an `inline tree`.
    blueprint: Option<&'a Blueprint>,
    routes: Arena<CallId, Route>,
    storage: Storage,
    stores: ValueStores,
    /// The values that are named where they cannot be seen.
    misused: Vec<ValueId>,
    /// Whether only subtrees can be stopping. Their types may rule that out.
    only_subtrees_stop_slowly: bool,
    /// `None` if the tree needs no clock.
    timing: Option<Timing>,
    cells: Vec<TokenStream>,
    /// Whether the code is for the twin of a `#[scripted]` item, whose calls all go to a script.
    is_twin: bool,
}

impl Emitter<'_> {
    /// Whether each method of an item has a parameter for the type of the context.
    fn has_generic_context(&self) -> bool {
        matches!(self.tree.context, Context::AnyWith(_))
    }

    /// The type of the context. Where the user names none, it is the parameter `__C`.
    fn context(&self) -> TokenStream {
        if let (Context::Type(ty), Some(_)) = (&self.tree.context, &self.tree.item)
            && !self.is_twin
        {
            as_written_in_an_impl(ty)
        } else {
            code!(__C)
        }
    }
}

/// `dyn Trait` means `dyn Trait + 'static` in `Behavior<..>`, but not behind `&mut`.
fn as_written_in_an_impl(ty: &syn::Type) -> TokenStream {
    match ty {
        syn::Type::TraitObject(object)
            if object
                .bounds
                .iter()
                .any(|bound| matches!(bound, syn::TypeParamBound::Lifetime(_))) =>
        {
            code!((#ty))
        }
        syn::Type::TraitObject(_) => code!((#ty + 'static)),
        _ => code!(#ty),
    }
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The spans of the first and the last token. Generated code that begins at one and ends at the
/// other is underlined as the whole.
fn ends(tokens: &TokenStream) -> (Span, Span) {
    let mut spans = tokens.clone().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}
