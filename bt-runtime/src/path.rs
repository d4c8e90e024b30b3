use core::fmt;
use core::hash::{Hash, Hasher};
use core::iter::successors;

use crate::Node;

/// A node, and the way to it through subtrees.
///
/// One tree may be a subtree in several places. Those share a table, and the path tells them apart.
// There is a link for each `subtree` on the way. The `inline` nodes are in the same table as the
// nodes inside them, and are looked up only when asked for, so they add nothing to an event's cost.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    table: &'static [Node],
    row: usize,
    rest: Option<&'a Path<'a>>,
}

impl<'a> Path<'a> {
    #[inline]
    pub(crate) const fn to(table: &'static [Node], row: usize) -> Self {
        Self {
            table,
            row,
            rest: None,
        }
    }

    /// The same path, as seen from the tree that has `subtree`.
    #[inline]
    pub(crate) const fn inside(&'a self, subtree: Path<'static>) -> Self {
        Self {
            rest: Some(self),
            ..subtree
        }
    }

    /// The table that the node itself is in.
    pub(crate) const fn table(self) -> &'static [Node] {
        self.last_link().table
    }

    /// The node itself.
    #[must_use]
    #[inline]
    pub fn node(self) -> &'static Node {
        let last = self.last_link();
        &last.table[last.row]
    }

    /// Each `subtree` or `inline` node on the way, outermost first, and then the node itself.
    pub fn nodes(self) -> impl Iterator<Item = &'static Node> + Clone + 'a {
        successors(Some(self), |link| link.rest.copied()).flat_map(|Self { table, row, .. }| {
            let outwards = successors(table.get(row), |node| {
                table.get(usize::from(node.inlined_at?))
            });
            let distances = (0..outwards.clone().count()).rev();
            distances.filter_map(move |distance| outwards.clone().nth(distance))
        })
    }

    #[inline]
    const fn last_link(mut self) -> Self {
        while let Some(rest) = self.rest {
            self = *rest;
        }
        self
    }
}

impl PartialEq for Path<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.nodes().eq(other.nodes())
    }
}

impl Eq for Path<'_> {}

impl Hash for Path<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nodes().count().hash(state);
        self.nodes().for_each(|node| node.hash(state));
    }
}

impl fmt::Debug for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.nodes()).finish()
    }
}

/// What [`Behavior::walk`](crate::Behavior::walk) tells about one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit<'a> {
    /// Which node it is.
    pub path: Path<'a>,
    /// Whether it is in a run, which a node that is stopping still is.
    pub running: bool,
}
