//! What nodes with one child do.

use std::time::Duration;

use super::Reference;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::syntax::{Amount, CallId, Kind, NodeId, Trigger};
use crate::tests::world::{Leaves, Request};

impl<L: Leaves> Reference<'_, L> {
    fn child(&self, node: NodeId) -> NodeId {
        self.children(node)[0]
    }

    fn run_effect(&mut self, node: NodeId, effect: CallId) -> Outcome {
        self.make_way_for(node);
        self.world.call(effect, Request::Run)
    }

    pub(super) fn repeat(
        &mut self,
        node: NodeId,
        passes: Outcome,
        rounds: Option<Amount<u32>>,
        pause: Option<Amount<Duration>>,
        starts: bool,
    ) -> Outcome {
        if starts {
            self.runs[node].left = rounds.map(|rounds| self.world.count(rounds));
        }
        if self.lasts(self.runs[node].wait) {
            return Running;
        }
        self.runs[node].wait = None;
        while self.runs[node].left != Some(0) {
            let at_once = !self.running[self.child(node)];
            let outcome = self.tick(self.child(node));
            if outcome != passes {
                return outcome;
            }
            let left = self.runs[node].left.map(|left| left - 1);
            self.runs[node].left = left;
            if left != Some(0) && (at_once || pause.is_some()) {
                self.runs[node].wait = pause.map(|pause| self.wait(pause));
                return Running;
            }
        }
        passes
    }

    pub(super) fn repeat_while(&mut self, node: NodeId, effect: Option<CallId>) -> Outcome {
        if let Some(effect) = effect
            && !self.running[self.child(node)]
            && self.run_effect(node, effect) == Failure
        {
            return Success;
        }
        match self.tick(self.child(node)) {
            Failure => Failure,
            _ => Running,
        }
    }

    pub(super) fn run_once(&mut self, node: NodeId, remember: bool) -> Outcome {
        if let Some(result) = self.memories[node].result {
            return if remember { result } else { Skipped };
        }
        let outcome = self.tick(self.child(node));
        if let Success | Failure = outcome {
            self.memories[node].result = Some(outcome);
        }
        outcome
    }

    pub(super) fn hook(
        &mut self,
        node: NodeId,
        effect: CallId,
        on: Trigger,
        starts: bool,
    ) -> Outcome {
        let outcome = self.tick(self.child(node));
        let ending = match outcome {
            Success | Failure => Trigger::Result(outcome),
            Skipped if !starts => Trigger::Halt,
            Skipped | Running => return outcome,
        };
        if on == ending || on == Trigger::Any {
            self.run_effect(node, effect);
        }
        outcome
    }

    pub(super) fn cooldown(&mut self, node: NodeId, length: Amount<Duration>) -> Outcome {
        self.rest_after(node, &[Success, Failure], length)
            .unwrap_or(Failure)
    }

    pub(super) fn rate(&mut self, node: NodeId, period: Amount<Duration>) -> Outcome {
        let parent = self.tree.nodes[node].parent;
        if parent.is_some_and(|parent| matches!(self.tree.nodes[parent].kind, Kind::Pipeline)) {
            self.rest_after(node, &[Success], period).unwrap_or(Running)
        } else {
            self.tick(self.child(node))
        }
    }

    /// Ticks the child, unless it gave one of these results less than `length` ago.
    fn rest_after(
        &mut self,
        node: NodeId,
        results: &[Outcome],
        length: Amount<Duration>,
    ) -> Option<Outcome> {
        if !self.running[self.child(node)] && self.lasts(self.memories[node].wait) {
            return None;
        }
        let outcome = self.tick(self.child(node));
        if results.contains(&outcome) {
            self.memories[node].wait = Some(self.wait(length));
        }
        Some(outcome)
    }
}
