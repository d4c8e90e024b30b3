//! The numbers by which every stage refers to nodes, calls and values.

use crate::arena::id;

id! {
    /// Nodes are numbered in source order, so a node comes before everything below it.
    NodeId
}
id!(CallId);
id!(ValueId);

pub(crate) const ROOT: NodeId = NodeId(0);

impl NodeId {
    /// The number as the runtime's tables have it.
    pub(crate) fn short(self) -> u16 {
        self.0.try_into().expect("`limits` allows no more nodes")
    }
}
