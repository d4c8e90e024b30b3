//! What every node does before it ends: halt the children that still run, and wait until they have
//! stopped. A rule only says where its node ends, and these steps are then put in front of that.

use super::builder::Builder;
use super::graph::{Next, Overlap, Step, StepId, Test};
use super::state::Place;
use crate::outcome::{ByOutcome, Outcome};

impl Builder<'_> {
    pub(super) fn add_endings(&mut self) {
        self.graph.rule_steps = self.graph.steps.len();
        self.children = &self.tree.nodes[self.node].children;
        // A control has written its own.
        if self.graph.work.is_some() || !self.children.iter().any(|&child| self.flow(child).rests) {
            return;
        }
        let (revisited, forks) = (self.graph.revisited(), self.forks());
        let is_affected = |&id: &StepId| {
            (forks || revisited[id]) && self.may_leave_a_child_running(&self.graph.steps[id], forks)
        };
        let affected = revisited.ids().filter(is_affected).collect();
        self.put_before_endings(affected, Self::ending);
    }

    /// Where one of `steps` ends the run, goes first to the steps that `write` makes, once for each result.
    pub(super) fn put_before_endings(
        &mut self,
        steps: Vec<StepId>,
        write: impl Fn(&mut Self, Outcome, Next) -> Next,
    ) {
        let mut endings = ByOutcome::<Option<Next>>::default();
        for id in steps {
            let mut step = self.graph.steps[id].clone();
            step.redirect(|next| match next {
                Next::End(outcome) if Outcome::ENDINGS.contains(&outcome) => {
                    *endings[outcome].get_or_insert_with(|| write(self, outcome, next))
                }
                next => next,
            });
            self.graph.steps[id] = step;
        }
    }

    /// For a step that a tick can come to with some child running.
    fn may_leave_a_child_running(&self, step: &Step, forks: bool) -> bool {
        match (step, self.graph.overlap) {
            // Once a child has a result, only a sibling can still be running.
            (Step::Wait { .. }, _) | (Step::Child { .. }, Overlap::Never) => false,
            (Step::Child { child, .. }, overlap) => {
                forks || overlap.contends() || self.children.last() != Some(child)
            }
            _ => true,
        }
    }

    pub(super) fn ending(&mut self, outcome: Outcome, mut end: Next) -> Next {
        if self.has_slow_child() {
            end = self.when(
                Place::Holding(outcome),
                Test::IsStopping(self.node),
                false,
                end,
            );
        }
        let first = self.graph.steps.len();
        let halts = self.halt_children(end);
        let steps = first..self.graph.steps.len();
        self.graph.endings.push((steps, outcome));
        halts
    }
}
