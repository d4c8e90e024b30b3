//! In an expression each node takes the variables that it names by move. Two nodes that name one
//! `Copy` variable so get a copy each, and neither would see what the other writes.

use std::collections::BTreeMap;

use super::names::{self, Setting, Use, is_same};
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{Call, CallId, Callee, Closure, Function};
use crate::tokens::is_lower_case;

impl Resolver {
    /// Refuses a write to such a variable, unless its closure says `move`.
    pub(crate) fn refuse_writes_to_copies(&mut self) {
        let mut by_spelling = BTreeMap::<String, Vec<(CallId, bool, Use)>>::new();
        let own = self
            .calls
            .iter()
            .filter(|(_, call)| self.nodes[call.node].part().is_none());
        for (id, call) in own.filter(|_| self.item.is_none()) {
            for (says_move, used) in closures(call).flat_map(captures) {
                by_spelling
                    .entry(used.name.to_string())
                    .or_default()
                    .push((id, says_move, used));
            }
        }
        for uses in by_spelling.values() {
            for (call, _, used) in uses
                .iter()
                .filter(|(_, says_move, used)| !says_move && used.is_plain)
            {
                let (name, is_shared) = (&used.name, || {
                    uses.iter()
                        .any(|(other, _, also)| other != call && is_same(&also.name, &used.name))
                });
                match used.setting {
                    Setting::Written if is_shared() => self.diagnostics.error(
                        name,
                        format!("each node has its own `{name}`, so the other nodes that name it would never see this change"),
                        format!("keep `{name}` in the context, or as a variable of a `tree` item; if a copy is meant, write `move` before this closure"),
                    ),
                    // Only rustc knows whether a method changes it.
                    Setting::Receiver if is_shared() => self.calls[*call].shared_captures.push(name.clone()),
                    _ => {}
                }
            }
        }
    }
}

fn closures(call: &Call) -> impl Iterator<Item = &Closure> {
    let callee = match &call.callee {
        Callee::Function(function) => Some(function),
        _ => None,
    };

    let functions = callee.into_iter().chain(call.functions());
    let closures = functions.filter_map(|function| match function {
        Function::Closure(closure) => Some(&**closure),
        Function::Path(_) => None,
    });
    closures.chain(&call.view)
}

/// Each with whether the closure says `move`.
fn captures(closure: &Closure) -> impl Iterator<Item = (bool, Use)> {
    let parameter = syn::parse::Parser::parse2(syn::Pat::parse_single, closure.parameter.clone());
    let parameters = parameter.as_ref().map(names::bound_by).unwrap_or_default();
    let uses = closure.body.parsed.iter().flat_map(names::free_variables);
    uses.filter(move |used| {
        is_lower_case(&used.name)
            && used.name != "self"
            && !parameters.iter().any(|it| is_same(it, &used.name))
    })
    .map(|used| (closure.says_move, used))
}
