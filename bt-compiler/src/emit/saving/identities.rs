//! The constant that describes a tree to the runtime's code for saving.

use bt_common::identity::{Identity, Limit};
use proc_macro2::{Literal, TokenStream};

use super::terms::as_rust;
use crate::emit::{Emitter, number};
use crate::resolve::Item;

impl Emitter<'_> {
    pub(super) fn description(&self, item: &Item) -> TokenStream {
        let (name, particulars) = (item.name.to_string(), self.tree.particulars());
        let (nodes, fingerprint) = self.tree.identities(&particulars);
        let nodes = nodes.values().map(identity);
        let earlier = self
            .tree
            .fingerprints()
            .into_iter()
            .map(Literal::u64_unsuffixed);
        let clocks = number(self.tree.wrapping_roots().count());
        code! {
            const __SAVED: __bt::saving::Description = {
                use __bt::saving::{Identity, Keyword, Limit, Mark, Shape};
                __bt::saving::Description {
                    name: #name,
                    shape: Shape { table: __TERMS, nodes: &[#(#nodes),*], fingerprint: #fingerprint },
                    fingerprints: &[#(#earlier),*],
                    clocks: #clocks,
                }
            };
        }
    }
}

/// Only the fields that differ from those of `Identity::PLAIN` are written.
fn identity(node: &Identity<'_>) -> TokenStream {
    let Identity {
        tag,
        label,
        name,
        heading,
        lead,
        uses,
        ..
    } = node;
    let (kind, mark) = (as_rust(&node.kind), as_rust(&node.mark));
    let limit = (node.limit != Limit::None).then(|| as_rust(&node.limit));
    let fields = [
        (*tag != 0).then(|| code!(tag: #tag)),
        (!label.is_empty()).then(|| code!(label: #label)),
        (!name.is_empty()).then(|| code!(name: #name)),
        node.is_closure.then(|| code!(is_closure: true)),
        node.is_keeper.then(|| code!(is_keeper: true)),
        (node.surroundings).map(|bytes| code!(surroundings: __bt::Some([#(#bytes),*]))),
        limit.map(|limit| code!(limit: Limit::#limit)),
        node.proves.then(|| code!(proves: true)),
        node.holds_a_proof.then(|| code!(holds_a_proof: true)),
        (!uses.is_empty()).then(|| code!(uses: &[#(#uses),*])),
    ];
    let fields = fields.into_iter().flatten();
    code! {
        Identity {
            kind: Keyword::#kind,
            mark: #mark,
            heading: #heading,
            lead: #lead,
            #(#fields,)*
            ..Identity::PLAIN
        }
    }
}
