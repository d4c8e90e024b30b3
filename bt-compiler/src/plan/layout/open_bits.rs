//! The bits by which a halt finds the clean-ups that a panic has left owing. See `build/cleanup.rs`.

use std::ops::Range;

use crate::lower::{Machine, Op};
use crate::resolve::{NodeId, ROOT, Tree};

/// The open bits are side by side in source order, so any subtree's are one range.
pub(crate) struct OpenBits {
    /// For each node, and for the end, the first bit that no earlier node has.
    firsts: Vec<usize>,
}

impl OpenBits {
    pub(crate) fn new(tree: &Tree, machine: &Machine) -> Self {
        // A value without a `release` is simply dropped if it is there, which needs no record.
        let is_owed = |op: &Op| match *op {
            Op::Tell(call, _) => tree.calls[call].release.is_some(),
            _ => true,
        };
        let mut firsts = vec![machine.nodes[ROOT].slow_stops.end];
        for flow in machine.nodes.values() {
            let has_bit = flow.reachable && flow.graph.on_stop.iter().any(is_owed);
            firsts.push(firsts[firsts.len() - 1] + usize::from(has_bit));
        }
        Self { firsts }
    }

    pub(crate) fn move_by(&mut self, distance: usize) {
        for first in &mut self.firsts {
            *first += distance;
        }
    }

    pub(crate) fn all(&self) -> Range<usize> {
        self.of_nodes(0..self.firsts.len() - 1)
    }

    pub(crate) fn of(&self, node: NodeId) -> Option<usize> {
        self.of_nodes(node.0..node.0 + 1).next()
    }

    pub(crate) fn of_nodes(&self, nodes: Range<usize>) -> Range<usize> {
        self.firsts[nodes.start]..self.firsts[nodes.end]
    }
}
