//! What the nodes did in one tick or halt, as lines of text.
//!
//! The log of `bt-inspect` leaves out a node that does what it did on the tick before. In a story that
//! may be the very fault, as when an order is paid again.

use std::collections::HashMap;

use bt_runtime::{Behavior, Change, Event, Node, Observer, Path};

/// The most characters of a node's source that a line shows.
const WIDTH: usize = 64;

/// The index of each `subtree` or `inline` on the way to a node, and then the node's own.
type Address = Vec<usize>;

pub(super) struct Deeds {
    depths: HashMap<Address, usize>,
    heard: Vec<(Address, &'static Node, Change)>,
}

impl Deeds {
    pub(super) fn of<W>(tree: &impl Behavior<W>) -> Self {
        let mut deeds = Self {
            depths: HashMap::new(),
            heard: Vec::new(),
        };
        tree.walk(&mut |visit| drop(deeds.locate(visit.path)));
        deeds
    }

    /// A line for each thing that has been heard since the last time.
    pub(super) fn take(&mut self) -> Vec<String> {
        let heard = std::mem::take(&mut self.heard).into_iter();
        let lines = heard.map(|(address, node, change)| {
            let (change, indent) = (
                format!("{change:?}").to_lowercase(),
                "  ".repeat(self.depths[&address]),
            );
            let mut source = node.to_string();
            if let Some((cut, _)) = source.char_indices().nth(WIDTH) {
                source.replace_range(cut.., "…");
            }
            format!(
                "{change:<9}  {indent}{source}  {}:{}",
                node.file(),
                node.line()
            )
        });
        lines.collect()
    }

    /// A parent is walked and started before its children, so its depth is known by now.
    fn locate(&mut self, path: Path<'_>) -> Address {
        let address: Address = path.nodes().map(Node::index).collect();
        let mut above = address[..address.len() - 1].to_vec();
        above.extend(path.node().parent());
        let depth = self.depths.get(&above).map_or(0, |depth| depth + 1);
        self.depths.insert(address.clone(), depth);
        address
    }
}

impl Observer for Deeds {
    fn observe(&mut self, event: Event<'_>) {
        let address = self.locate(event.path);
        // A run with nothing inside it needs only the line that says how it ended.
        if matches!(self.heard.last(), Some((last, _, Change::Started)) if *last == address) {
            self.heard.pop();
        }
        self.heard.push((address, event.node(), event.change));
    }
}
