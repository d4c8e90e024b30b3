//! From what a step says as it halts, to the [`Cause`] that an observer hears.

use crate::{Cause, Change, Node};

/// A [`Cause`] without its node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    Caller,
    Ending(Change),
    Choice,
    Rival,
    Pause,
}

impl Why {
    /// `by` is the row of the node whose step it is, and `halted` that of a node that it halts.
    pub(crate) fn cause(self, nodes: &'static [Node], by: u32, halted: u32) -> Option<Cause> {
        let node = nodes.get(by as usize)?;
        Some(match self {
            Self::Caller => Cause::Caller,
            Self::Ending(result) => Cause::Ending(node, result),
            Self::Choice => Cause::Choice(node),
            Self::Rival => Cause::Rival(branch_beside(nodes, by, halted)?),
            Self::Pause => Cause::Pause(node),
        })
    }
}

/// The highest node at or above `own` that `other` is not below. A parent's row is before its
/// children's, so climbing from the later of the two finds where they meet.
fn branch_beside(nodes: &'static [Node], mut own: u32, mut other: u32) -> Option<&'static Node> {
    let mut branch = None;
    while own != other {
        if own > other {
            branch = nodes.get(own as usize);
            own = branch?.above?.into();
        } else {
            other = nodes.get(other as usize)?.above?.into();
        }
    }
    branch
}
