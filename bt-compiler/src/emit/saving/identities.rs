//! The constant that describes a tree to the runtime's code for saving.

use proc_macro2::{Literal, TokenStream};

use crate::emit::{Emitter, ident, number};
use crate::resolve::{Identity, Item, Limit};

impl Emitter<'_> {
    pub(super) fn description(&self, item: &Item) -> TokenStream {
        let (name, identities) = (item.name.to_string(), self.tree.identities());
        let (nodes, fingerprint) = (
            identities.nodes.values().map(identity),
            identities.fingerprint,
        );
        let earlier = self
            .tree
            .fingerprints()
            .into_iter()
            .map(Literal::u64_unsuffixed);
        let clocks = number(self.tree.wrapping_roots().count());
        code! {
            const __SAVED: __bt::saving::Description = {
                use __bt::saving::progress as __progress;
                __bt::saving::Description {
                    name: #name,
                    shape: __progress::Shape { table: __TERMS, nodes: &[#(#nodes),*], fingerprint: #fingerprint },
                    fingerprints: &[#(#earlier),*],
                    clocks: #clocks,
                }
            };
        }
    }
}

/// Only the fields that differ from those of `Identity::PLAIN` are written.
fn identity(node: &Identity) -> TokenStream {
    let Identity {
        text,
        gist,
        tag,
        label,
        name,
        heading,
        lead,
        ..
    } = node;
    let (kind, end, uses) = (
        ident(&node.kind),
        number(node.end),
        node.uses.iter().map(|&it| number(it)),
    );
    let limit = match node.limit {
        Limit::None => None,
        Limit::Literal(count) => Some(code!(Literal(#count))),
        Limit::Value => Some(code!(Value)),
        Limit::Closure => Some(code!(Closure)),
    };
    let fields = [
        (*tag != 0).then(|| code!(tag: #tag)),
        (!label.is_empty()).then(|| code!(label: #label)),
        (!name.is_empty()).then(|| code!(name: #name)),
        node.is_closure.then(|| code!(is_closure: true)),
        node.is_keeper.then(|| code!(is_keeper: true)),
        (node.surroundings).map(|bytes| code!(surroundings: __bt::Some([#(#bytes),*]))),
        limit.map(|limit| code!(limit: __progress::Limit::#limit)),
        node.proves.then(|| code!(proves: true)),
        node.holds_a_proof.then(|| code!(holds_a_proof: true)),
        (!node.uses.is_empty()).then(|| code!(uses: &[#(#uses),*])),
    ];
    let fields = fields.into_iter().flatten();
    code! {
        __progress::Identity {
            kind: __progress::Kind::#kind,
            end: #end,
            mark: __progress::Mark { text: #text, gist: #gist },
            heading: #heading,
            lead: #lead,
            #(#fields,)*
            ..__progress::Identity::PLAIN
        }
    }
}
