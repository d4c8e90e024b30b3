//! Reporting what a tree stores that its state has to agree with: subtrees that run, slots, and the
//! counts of its loops.

use bt_common::identity::Limit;
use proc_macro2::TokenStream;

use crate::emit::leaves::apply::type_of_view;
use crate::emit::{Emitter, ends, number};
use crate::resolve::{CallId, Callee, Context, NodeId, Purpose};

impl Emitter<'_> {
    /// The body of `Holder::__inspect`.
    pub(super) fn findings(&self) -> TokenStream {
        let calls = self.tree.own_calls();
        let stored = calls.filter(|(_, call)| matches!(call.callee, Callee::Value(_)));
        let in_leaves = stored.filter_map(|(id, _)| self.findings_in(id));
        let in_slots = self.tree.own_values().map(|(id, value)| {
            let (node, slot) = (number(value.source.0), self.peek("self", id));
            let finding = if value.source == value.owner {
                code!(NoValue)
            } else {
                code!(NothingGiven)
            };
            let owner = number(value.owner.0);
            code! {
                if (#slot).is_none() {
                    report(root + #node, __bt::saving::Finding::#finding);
                } else {
                    report(root + #owner, __bt::saving::Finding::Value);
                }
            }
        });
        code!(#(#in_leaves)* #(#in_slots)*)
    }

    /// The statements of `Holder::__total`.
    pub(super) fn totals(&self) -> TokenStream {
        let is_wanted = |node| self.tree.limit(node) == Limit::Value;
        let totals = self.tree.own_calls().filter_map(|(id, call)| {
            let (node, spans) = (number(call.node.0), ends(&call.source.tokens));
            if matches!(call.purpose, Purpose::Count) && is_wanted(call.node) {
                let total = match call.callee {
                    Callee::Constant => call.source.tokens.clone(),
                    _ => self.with_leaf("self", id, false, spans, |leaf| code!(*#leaf)),
                };
                return Some(code!(if node == #node { return __bt::Some(#total); }));
            }
            let extent = self.tree.extent(call.node);
            let has_one = matches!(call.purpose, Purpose::Inline)
                && extent.clone().map(NodeId).any(is_wanted);
            has_one.then(|| {
                let ask = |part| code!(return (#part).__total(node - #node - 1););
                let ask = self.with_leaf("self", id, false, spans, ask);
                let end = number(extent.end);
                code!(if (#node + 1..#end).contains(&node) { #ask })
            })
        });
        totals.collect()
    }

    /// A statement that reports on a subtree, a control, or all that an inline tree stores.
    fn findings_in(&self, id: CallId) -> Option<TokenStream> {
        let (call, span) = (&self.tree.calls[id], self.span_of(id));
        let (node, is_slow) = (number(call.node.0), self.tree.says_slow_stop(call.node));
        let report = |leaf: TokenStream| {
            let is_busy = match (&call.purpose, &self.tree.context) {
                (Purpose::Inline, _) => {
                    return code_at!(span=> (#leaf).__inspect(root + #node + 1, report););
                }
                (_, Context::Type(_)) => {
                    let context = self.context();
                    let context = call.view.as_ref().map_or_else(
                        || code!(__bt::TypeOf::<#context>::UNKNOWN),
                        |view| {
                            type_of_view(
                                view,
                                &context,
                                Some(&self.dummy_bindings(call, true, &code!())),
                            )
                        },
                    );
                    code_at!(span=> __bt::Subtree::is_busy(#leaf, #context, #is_slow))
                }
                _ => code_at!(span=> (#leaf).__is_busy(#is_slow)),
            };
            code!(if #is_busy { report(root + #node, __bt::saving::Finding::BusySubtree); })
        };
        if matches!(call.purpose, Purpose::Control) {
            let control = self.storage.borrow("self", id, false, (span, span));
            return Some(
                code!(if (#control).is_none() { report(root + #node, __bt::saving::Finding::LentControl); }),
            );
        }
        matches!(call.purpose, Purpose::Subtree | Purpose::Inline)
            .then(|| self.with_leaf("self", id, false, ends(&call.source.tokens), report))
    }
}
