//! The `score => node` of a `utility`, and the `weight => node` of a choice by chance.

use super::arguments::Arguments;
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{Fragment, NodeId};
use crate::tokens;

/// A node keeps one bit for each child that it has tried, and ranks all of them on the stack.
pub(super) const MAX_SCORED: usize = 64;

impl Resolver {
    /// Gives a child the score that was written before it.
    pub(super) fn attach_score(&mut self, child: NodeId, score: &Fragment) {
        self.nodes[child].pattern = Some(tokens::respaced(&score.tokens));
        if !self.uses_arm_binding(child, score) {
            self.nodes[child].score = Arguments::none(self, child).score_in(score);
        }
    }
}
