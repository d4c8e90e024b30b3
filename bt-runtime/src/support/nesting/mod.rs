//! Nodes that hold more than a leaf does: a subtree, an inline tree, and a `control` with its children.

pub(crate) mod control;
pub(crate) mod inline;
pub(crate) mod subtree;
