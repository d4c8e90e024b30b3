//! The tree for tools to look at: its table of nodes.

use bt_common::field::Within;
use proc_macro2::TokenStream;

use crate::emit::names::all_nodes;
use crate::emit::routines::state::field;
use crate::emit::{Emitter, ident, number};
use crate::outcome::Outcome;
use crate::resolve::{NodeId, ROOT};

impl Emitter<'_> {
    /// Functions that give constants. One that nothing calls is not in the binary, so plain ticks pay
    /// nothing for it. Their unused parameter keeps rustc from even working such a constant out.
    pub(crate) fn table(&self) -> TokenStream {
        let ids = || self.tree.nodes.ids();
        let (rows, count) = (ids().map(|id| self.row(id)), number(self.tree.nodes.len()));
        let details: TokenStream = ids().map(|id| self.details(id)).collect();
        let own = self.has_parts().then(|| {
            let own = self.tree.nodes.values().filter(|it| it.part().is_none());
            let count = number(own.count());
            code! {
                #[inline(always)]
                const fn __own_nodes<__Lazy>() -> &'static [__bt::Node] {
                    const { &__bt::rows::own::<#count>(__nodes::<__Lazy>()) }
                }
            }
        });
        code! {
            #[inline(always)]
            const fn __nodes<__Lazy>() -> &'static [__bt::Node] {
                use __bt::rows as __r;
                const __ROWS: &[__r::Row] = &[#(#rows),*];
                const __DETAILS: &[(__bt::usize, __r::Detail)] = &[#details];
                const { &__r::table::<#count>(__ROWS, __DETAILS) }
            }
            #own
        }
    }

    /// The table without the nodes of inline trees.
    pub(crate) fn own_table(&self) -> TokenStream {
        if self.has_parts() {
            code!(__own_nodes::<()>())
        } else {
            all_nodes()
        }
    }

    fn has_parts(&self) -> bool {
        self.tree.nodes.values().any(|node| node.part().is_some())
    }

    /// The runtime's `Row`.
    fn row(&self, id: NodeId) -> TokenStream {
        let node = &self.tree.nodes[id];
        let above = number(node.parent.map_or(0, |above| above.0));
        let role = ident(&format!("{:?}", node.role));
        let changes = number(self.changes(id) | self.hidden_timer_bit(id));
        let (kind, arguments, line) = (node.word.to_string(), &node.arguments, number(node.line()));
        let layout = &self.code.layout;
        let Within(place, first, last) = layout.within(layout.places_in_a_run(id));
        let (place, first, last) = (field(place), number(first as usize), number(last as usize));
        code!((#above, #kind, #arguments, #line, __r::#role, #changes, #place, #first, #last))
    }

    /// Each of the runtime's `Detail`s that a node has, with the number of its row.
    fn details(&self, id: NodeId) -> TokenStream {
        let (node, flow) = (&self.tree.nodes[id], &self.machine.nodes[id]);
        let root = (id == ROOT).then(|| {
            let tree_id = self.tree_id();
            code!(Root { file: __bt::file!(), tree_id: #tree_id })
        });
        let part = node
            .part()
            .filter(|&part| node.parent == Some(part))
            .map(|part| {
                let file = &self.tree.parts[&part].file;
                code!(RootOfPart { file: #file })
            });
        let label = node.label.as_ref().map(|label| code!(Label(#label)));
        let pattern = node
            .pattern
            .as_ref()
            .map(|pattern| code!(Pattern(#pattern)));
        let slow_stops = flow.can_be_stopping.then(|| {
            let first = number(flow.slow_stops.start);
            let last = number(flow.slow_stops.end - 1);
            code!(SlowStops(#first, #last))
        });
        let (row, details) = (
            number(id.0),
            [root, part, label, pattern, slow_stops]
                .into_iter()
                .flatten(),
        );
        code!(#((#row, __r::#details),)*)
    }

    /// What an observer may hear of a node, as the bits that `Node::can` reads.
    fn changes(&self, node: NodeId) -> usize {
        let flow = &self.machine.nodes[node];
        let heard = [
            true,
            flow.can(Outcome::Success),
            flow.can(Outcome::Failure),
            flow.can(Outcome::Skipped),
            self.code.places_in_a_run(node).is_some() && flow.can(Outcome::Running),
            flow.can_be_stopping && flow.can(Outcome::Running),
        ];
        let bits = heard.into_iter().rev();
        bits.fold(0, |bits, can| {
            bits << 1 | usize::from(can && flow.reachable)
        })
    }
}
