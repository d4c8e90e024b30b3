//! The tree for tools to look at: its table of nodes.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::emit::routines::state::field;
use crate::emit::{Emitter, ident, number};
use crate::outcome::Outcome;
use crate::resolve::{NodeId, ROOT};

impl Emitter<'_> {
    /// A constant that nothing reads is not in the binary, so plain ticks pay nothing for it.
    pub(crate) fn table(&self) -> TokenStream {
        // Each tree counts its own nodes, so that an inline tree's rows are the same in any caller.
        let mut trees: BTreeMap<Option<NodeId>, Vec<NodeId>> = BTreeMap::new();
        for (id, node) in self.tree.nodes.iter() {
            trees.entry(node.part()).or_default().push(id);
        }
        let rows = (self.tree.nodes.iter()).map(|(id, node)| self.row(id, &trees[&node.part()]));
        let count = number(self.tree.nodes.len());
        let own = (trees.len() > 1).then(|| {
            let rows = trees[&None].iter().map(|id| number(id.0));
            code!(const __OWN_NODES: &[__bt::Node] = &[#(__NODES[#rows]),*];)
        });
        code! {
            const __FILE: &__bt::str = __bt::file!();
            const __NODES: &[__bt::Node; #count] = &[#(#rows),*];
            #own
        }
    }

    /// The table without the nodes of inline trees.
    pub(crate) fn own_table(&self) -> TokenStream {
        if self.tree.nodes.values().any(|node| node.part().is_some()) {
            code!(__OWN_NODES)
        } else {
            code!(__NODES)
        }
    }

    /// `table` has the nodes that are written in the same tree.
    fn row(&self, id: NodeId, table: &[NodeId]) -> TokenStream {
        let node = &self.tree.nodes[id];
        let position = |id| table.binary_search(&id).unwrap_or(0);
        let index = number(position(id));
        let parent = number(node.parent.map_or(0, position));
        let role = ident(&format!("{:?}", node.role));
        let changes = number(self.changes(id) | self.hidden_timer_bit(id));
        let (kind, arguments, line) = (node.word.to_string(), &node.arguments, number(node.line()));
        let file = node.part().map_or(code!(__FILE), |part| {
            self.tree.parts[&part].file.to_token_stream()
        });

        let label = node.label.as_ref().map(|label| code!(.__label(#label)));
        let pattern = node
            .pattern
            .as_ref()
            .map(|pattern| code!(.__pattern(#pattern)));
        let places = self.code.places_in_a_run(id).map(|(place, interval)| {
            let first = number(interval.first as usize);
            let last = number(interval.last as usize);
            let place = field(place);
            code!(.__places(#place, #first, #last))
        });
        let flow = &self.machine.nodes[id];
        let slow_stops = flow.can_be_stopping.then(|| {
            let first = number(flow.slow_stops.start);
            let last = number(flow.slow_stops.end - 1);
            code!(.__slow_stops(#first, #last))
        });
        let moved = node
            .parent
            .filter(|above| node.part().is_some() || position(*above) != above.0);
        let spliced = moved.map(|above| {
            let (above, part) = (number(above.0), node.part().map(|part| number(part.0)));
            let part = part.map_or(code!(__bt::None), |part| code!(__bt::Some(#part)));
            code!(.__spliced(#above, #part))
        });
        let first = (id == ROOT).then(|| {
            let tree_id = self.tree_id();
            code!(.__first_of(#tree_id))
        });
        code! {
            __bt::node((#index, #parent), (__bt::Role::#role, #changes), #kind, #arguments, (#file, #line))
                #label #pattern #places #slow_stops #spliced #first
        }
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
