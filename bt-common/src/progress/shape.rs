//! One build of a tree, and the ways of going through its nodes.

use crate::identity::Identity;
use crate::terms::Table;

#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub table: Table<'a>,
    pub nodes: &'a [Identity<'a>],
    pub fingerprint: u32,
}

impl<'a> Shape<'a> {
    pub(super) fn node(self, node: u16) -> &'a Identity<'a> {
        &self.nodes[usize::from(node)]
    }

    /// A node and all below it.
    pub(super) fn extent(self, node: u16) -> core::ops::Range<u16> {
        node..self.table.row(node).end
    }

    pub(super) fn children(self, parent: u16) -> Siblings<'a> {
        Siblings(self.table, self.table.below(parent))
    }

    pub(super) fn root(self) -> Siblings<'a> {
        Siblings(self.table, self.extent(0))
    }

    /// The nodes that pass a test, and whose ancestors all do.
    pub(super) fn descend(self, test: impl Fn(u16) -> bool) -> impl Iterator<Item = u16> {
        let mut next = 0;
        core::iter::from_fn(move || {
            loop {
                let (node, end) = (next, self.table.0.get(usize::from(next))?.end);
                if test(node) {
                    next += 1;
                    return Some(node);
                }
                next = end;
            }
        })
    }
}

#[derive(Clone)]
pub(super) struct Siblings<'a>(Table<'a>, core::ops::Range<u16>);

impl Iterator for Siblings<'_> {
    type Item = u16;

    fn next(&mut self) -> Option<u16> {
        let node = self.1.next()?;
        self.1.start = self.0.row(node).end;
        Some(node)
    }
}
