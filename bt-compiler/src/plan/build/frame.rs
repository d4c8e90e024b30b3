//! The labels of the node whose code is being written.

use crate::arena::Arena;
use crate::lower::{Next, StepId};
use crate::outcome::ByOutcome;
use crate::plan::code::Label;
use crate::resolve::NodeId;

/// Where to go on after each result.
pub(super) type Exits = ByOutcome<Label>;

pub(super) struct Frame {
    pub(crate) node: NodeId,
    pub(crate) steps: Arena<StepId, Label>,
    /// Whether a later tick can come to a step with a child still running.
    pub(super) revisited: Arena<StepId, bool>,
    /// Where the node gives up its place and reports its result.
    pub(super) ends: Exits,
    /// Where the parent goes on after `ends`.
    pub(super) exits: Exits,
    /// As `exits`, for an action or a subtree that ends in the tick in which it starts.
    pub(super) exits_at_once: Exits,
    pub(crate) resting: Label,
}

impl Frame {
    pub(crate) fn label(&self, next: Next) -> Label {
        match next {
            Next::Step(step) => self.steps[step],
            Next::End(outcome) => self.ends[outcome],
            Next::Resting => self.resting,
        }
    }
}
