//! What each node has done anywhere in a search.
//!
//! `bt-inspect` counts this too, but it follows one history, and a search jumps between many.

use bt_runtime::{Behavior, Change, Event, Node, Observer, Path};

pub(crate) struct Coverage {
    top: Table,
    /// Something was heard for the first time, so a subtree may have been built that was not there.
    has_news: bool,
}

/// The nodes of one tree, by their index in it.
#[derive(Default)]
struct Table(Vec<Entry>);

#[derive(Default)]
struct Entry {
    node: Option<&'static Node>,
    heard: Changes,
    /// What is inside a `subtree` or an `inline`.
    inner: Table,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Changes(u32);

impl Changes {
    pub(crate) fn contains(self, change: Change) -> bool {
        self.0 & 1 << change as u32 != 0
    }
}

/// One node's part in a search.
#[derive(Clone, Copy)]
pub(crate) struct Covered {
    pub(crate) node: &'static Node,
    pub(crate) heard: Changes,
    /// It is the root, or the node above it has started.
    pub(crate) is_within_reach: bool,
}

impl Coverage {
    /// Has the tree's nodes learnt at the next chance.
    pub(crate) fn new() -> Self {
        Self {
            top: Table::default(),
            has_news: true,
        }
    }

    /// Learns the nodes of the tree, with any subtree that the last tick has built, and shows each to
    /// `check`.
    pub(crate) fn catch_up<W>(&mut self, tree: &impl Behavior<W>, check: impl Fn(&Node)) {
        if std::mem::take(&mut self.has_news) {
            tree.walk(&mut |visit| {
                check(visit.path.node());
                self.top.entry(visit.path);
            });
        }
    }

    /// Every node, in source order.
    pub(crate) fn nodes(&self) -> Vec<Covered> {
        let mut nodes = Vec::new();
        self.top.list(true, &mut nodes);
        nodes
    }
}

impl Table {
    fn entry(&mut self, path: Path<'_>) -> &mut Entry {
        let mut nodes = path.nodes();
        let first = self.own_entry(nodes.next().expect("a path has a node"));
        nodes.fold(first, |outer, node| outer.inner.own_entry(node))
    }

    fn own_entry(&mut self, node: &'static Node) -> &mut Entry {
        let index = node.index();
        if index >= self.0.len() {
            self.0.resize_with(index + 1, Entry::default);
        }
        let entry = &mut self.0[index];
        entry.node = Some(node);
        entry
    }

    fn list(&self, is_within_reach: bool, nodes: &mut Vec<Covered>) {
        let has_started = |entry: &Entry| entry.heard.contains(Change::Started);
        for entry in &self.0 {
            let Some(node) = entry.node else { continue };
            nodes.push(Covered {
                node,
                heard: entry.heard,
                is_within_reach: (node.parent())
                    .map_or(is_within_reach, |parent| has_started(&self.0[parent])),
            });
            entry.inner.list(has_started(entry), nodes);
        }
    }
}

impl Observer for Coverage {
    fn observe(&mut self, event: Event<'_>) {
        let heard = &mut self.top.entry(event.path).heard;
        self.has_news |= !heard.contains(event.change);
        heard.0 |= 1 << event.change as u32;
    }
}
