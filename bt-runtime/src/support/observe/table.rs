//! Reading a tree's state against its table of nodes.
//!
//! Generated code works with one table, which has the nodes of inline trees too. Tools see each of
//! those trees as they see a subtree: behind its `inline` node, with indices of its own.

use bt_common::field::{Within, is_live};

use crate::support::state::fields::State;
use crate::support::state::place::Place;
use crate::{Node, Path, Role, Visit};

/// The parameter of `Behavior::walk`.
pub type Visitor<'a> = dyn FnMut(Visit<'_>) + 'a;

/// The last argument of [`State::walk`] for a tree that has no `subtree`.
#[inline]
pub fn no_subtrees(_: usize, _: &mut Visitor<'_>) {}

#[doc(hidden)]
impl Node {
    /// Whether the node has a timer, in a tree that derives neither `Hash` nor `Debug` and so shows none.
    pub const fn __hides_a_timer(&self) -> bool {
        self.changes >> 7 != 0
    }

    pub const fn __tree_id(&self) -> u32 {
        self.tree_id
    }
}

#[doc(hidden)]
impl Visit<'_> {
    /// The table that the node is in, for the reader of a trace.
    pub const fn __table(&self) -> &'static [Node] {
        self.path.table()
    }
}

impl<P: Place, const BYTES: usize, T> State<P, BYTES, T> {
    fn is_running(&self, nodes: &[Node], node: &Node) -> bool {
        let read = |node: &Node| {
            let (field, first, last) = node.places;
            (
                Within(field, first.into(), last.into()),
                node.above.map(usize::from),
            )
        };
        let is_stopping =
            (node.slow_stops).is_some_and(|(first, last)| self.any(first.into(), last.into()));
        is_stopping || is_live(nodes, node, read, |field| self.get(field))
    }

    pub fn running_nodes(self, nodes: &'static [Node]) -> RunningNodes<P, BYTES> {
        RunningNodes {
            state: self.without_cells(),
            nodes,
            unseen: nodes.iter(),
        }
    }

    /// Visits each node, and has `walk_subtree` visit what is inside a `subtree`.
    pub fn walk(
        &self,
        nodes: &'static [Node],
        visit: &mut Visitor<'_>,
        walk_subtree: impl Fn(usize, &mut Visitor<'_>),
    ) {
        for (row, node) in nodes.iter().enumerate() {
            let (path, running) = (Path::to(nodes, row), self.is_running(nodes, node));
            visit(Visit { path, running });
            if node.role == Role::Subtree {
                walk_subtree(row, &mut |inner| {
                    let path = inner.path.inside(path);
                    visit(Visit { path, ..inner });
                });
            }
        }
    }
}

/// The nodes of a tree that are in a run, in source order.
#[derive(Clone, Debug)]
pub struct RunningNodes<P: Place, const BYTES: usize> {
    state: State<P, BYTES>,
    nodes: &'static [Node],
    unseen: core::slice::Iter<'static, Node>,
}

impl<P: Place, const BYTES: usize> Iterator for RunningNodes<P, BYTES> {
    type Item = &'static Node;

    fn next(&mut self) -> Option<&'static Node> {
        self.unseen
            .find(|node| node.inlined_at.is_none() && self.state.is_running(self.nodes, node))
    }
}
