//! The names by which one part of the generated code refers to another.

use proc_macro2::{Ident, Span, TokenStream};

use super::ident;
use crate::plan::Job;
use crate::request::Request;
use crate::resolve::{CallId, Item};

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

pub(super) fn request_name(request: Request) -> TokenStream {
    let variant = ident(&format!("{request:?}"));
    code!(__bt::Request::#variant)
}
