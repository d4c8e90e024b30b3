//! The names by which one part of the generated code refers to another.

use proc_macro2::{Ident, Span, TokenStream};

use super::ident;
use crate::plan::Job;
use crate::request::Request;
use crate::resolve::{Call, CallId, Item, Purpose, Tree};

/// The struct that has the leaves, and whose methods are the closures.
pub(super) fn holder_name(item: &Item) -> Ident {
    match &item.inline {
        Some(inline) => {
            let span = Span::call_site().located_at(inline.span);
            quote::format_ident!("__Inlined{}", item.name, span = span)
        }
        None => item.name.clone(),
    }
}

/// The number of a call among those of the whole tree. That of an `inline` node's call reads the
/// clock of its part, so the part's numbers follow in their own order.
pub(super) fn call_number(call: CallId) -> usize {
    call.0 + 1
}

pub(super) fn function_name(job: Job, function: usize) -> Ident {
    let routine = match job {
        Job::Tick => "__tick".to_owned(),
        Job::Halt => "__halt".to_owned(),
        Job::HaltRegion(region) => format!("__halt_region_{}", region.0),
        Job::TickChild(control) => format!("__tick_child_of_{}", control.0),
        Job::HaltChild(control) => format!("__halt_child_of_{}", control.0),
        Job::AskStopping => "__ask_stopping".to_owned(),
        Job::Sweep(node) => format!("__sweep_below_{}", node.0),
        Job::KeepUp => "__keep_timers_up".to_owned(),
        Job::MakeWay(way) => format!("__make_way_{}", way.0),
        Job::Pause(node) => format!("__pause_below_{}", node.0),
        Job::Unpause(node) => format!("__unpause_below_{}", node.0),
    };
    match function {
        0 => ident(&routine),
        _ => ident(&format!("{routine}_then_{function}")),
    }
}

/// The method that does a job.
pub(super) fn routine_name(job: Job) -> Ident {
    function_name(job, 0)
}

/// An expression for the table of nodes, with those of inline trees.
pub(super) fn all_nodes() -> TokenStream {
    code!(__nodes::<()>())
}

pub(super) fn request_name(request: Request) -> TokenStream {
    let variant = ident(&format!("{request:?}"));
    code!(__bt::Request::#variant)
}

/// The method that an item defines for one of its own calls, if that call needs one.
pub(super) fn wrapper_name(tree: &Tree, id: CallId) -> Option<Ident> {
    let call = &tree.calls[id];
    if tree.is_inlinable() {
        return method_of_leaves(call, call_number(id));
    }
    // One node may have both a score and an inertia.
    let number = match call.purpose {
        Purpose::Score => id.0,
        _ => call.node.0,
    };
    (tree.item.is_some() && call.is_wrapped()).then(|| method_name(call, number))
}

/// `number` is the call's number in the inline tree where it is written.
pub(super) fn method_of_leaves(call: &Call, number: usize) -> Option<Ident> {
    let has_one = !call.is_fixed_amount() && !matches!(call.purpose, Purpose::Control);
    has_one.then(|| method_name(call, number))
}

fn method_name(call: &Call, number: usize) -> Ident {
    ident(&format!("__{}_{number}", call.purpose.signature().word))
}

/// An item's generics, with the declaration of `__C` after them if there is one.
pub(super) fn generics_with(item: &Item, context: Option<TokenStream>) -> syn::Generics {
    let mut generics = item.generics.clone();
    let parameter = context.and_then(|context| syn::parse2::<syn::GenericParam>(context).ok());
    generics.params.extend(parameter);
    generics
}
