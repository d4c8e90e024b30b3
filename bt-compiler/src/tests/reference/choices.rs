//! Choice by score and by chance.

use super::Reference;
use crate::outcome::Outcome::{self, Failure, Running, Skipped};
use crate::plan::Cause;
use crate::resolve::{Amount, CallId, NodeId};
use crate::tests::world::Leaves;

impl<L: Leaves> Reference<'_, L> {
    /// The children that take part, in source order, each with its number.
    fn taking_part(&self, node: NodeId) -> Vec<(NodeId, f32)> {
        let scored = self.children(node).iter().map(|&child| {
            let score = self.tree.nodes[child].score;
            (child, score.map_or(1.0, |score| self.world.score(score)))
        });
        let tried = &self.runs[node].finished;
        scored
            .filter(|(child, score)| *score > 0.0 && !tried.contains(child))
            .collect()
    }

    pub(super) fn utility(&mut self, node: NodeId, inertia: Amount<f32>) -> Outcome {
        let children = self.children(node);
        let mut order = self.taking_part(node);
        if let Some(&running) = children.iter().find(|&&child| self.is_under_way(child)) {
            match order.iter().position(|(child, _)| *child == running) {
                Some(position) => {
                    order[position].1 += self.world.score(inertia).max(0.0);
                    order[..=position].rotate_right(1);
                }
                None => self.halt(running, Cause::Choice(node)),
            }
        }
        order.sort_by(|(_, a), (_, b)| b.total_cmp(a));

        let mut skips = 0;
        for (child, _) in order {
            match self.tick_contender(child) {
                Failure => {}
                Skipped => skips += 1,
                outcome => {
                    for &other in children.iter().filter(|&&other| other != child) {
                        self.halt(other, self.cause_after(node, child, outcome));
                    }
                    return outcome;
                }
            }
        }
        if skips == children.len() {
            Skipped
        } else {
            Failure
        }
    }

    pub(super) fn choice(
        &mut self,
        node: NodeId,
        passes: Outcome,
        draw: Option<CallId>,
    ) -> Outcome {
        let children = self.children(node);
        loop {
            let running = children
                .iter()
                .copied()
                .find(|&child| self.is_under_way(child));
            let Some(child) = running.or_else(|| self.choose(node, draw)) else {
                return if self.runs[node].skips == children.len() {
                    Skipped
                } else {
                    passes
                };
            };
            match self.tick(child) {
                Running => return Running,
                Skipped => self.runs[node].skips += 1,
                outcome if outcome != passes => return outcome,
                _ => {}
            }
            self.runs[node].finished.push(child);
        }
    }

    fn choose(&mut self, node: NodeId, draw: Option<CallId>) -> Option<NodeId> {
        let left = self.taking_part(node);
        let Some(draw) = draw.filter(|_| !left.is_empty()) else {
            let best = left.iter().rev().max_by(|(_, a), (_, b)| a.total_cmp(b));
            return best.map(|(child, _)| *child);
        };
        self.tick_again();
        let weights: Vec<_> = left.iter().map(|(_, weight)| *weight).collect();
        Some(left[self.world.draw(draw, &weights)].0)
    }
}
