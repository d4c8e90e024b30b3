//! The numbers by which every stage refers to nodes, calls and values.

use crate::arena::id;

id! {
    /// Nodes are numbered in source order, so a node comes before everything below it.
    NodeId
}
id!(CallId);
id!(ValueId);

pub(crate) const ROOT: NodeId = NodeId(0);
