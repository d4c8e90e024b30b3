//! What nodes with one child do.

use super::Reference;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::resolve::{Amount, CallId, NodeId, Pace, Trigger};
use crate::tests::world::{Leaves, Request};

impl<L: Leaves> Reference<'_, L> {
    pub(super) fn child(&self, node: NodeId) -> NodeId {
        self.children(node)[0]
    }

    fn run_effect(&mut self, effect: CallId) -> Outcome {
        self.tick_again();
        self.world.call(effect, Request::Run)
    }

    pub(super) fn count(&mut self, amount: Amount<u32>) -> u32 {
        if let Amount::Computed(_) = amount {
            self.tick_again();
        }
        self.world.count(amount)
    }

    pub(super) fn repeat(
        &mut self,
        node: NodeId,
        passes: Outcome,
        rounds: Option<Amount<u32>>,
        pace: Pace,
        starts: bool,
    ) -> Outcome {
        let child = self.child(node);
        if starts {
            self.runs[node].left = rounds.map(|rounds| self.count(rounds));
        }
        while self.runs[node].left != Some(0) {
            let at_once = !self.is_under_way(child);
            if at_once {
                if self.lasts(self.runs[node].wait) {
                    return Running;
                }
                self.runs[node].wait = match pace {
                    Pace::Every(period) => Some(self.next_beat(self.runs[node].wait, period)),
                    _ => None,
                };
            }
            let outcome = self.tick(child);
            if outcome != passes {
                return outcome;
            }
            let left = self.runs[node].left.map(|left| left - 1);
            self.runs[node].left = left;
            match pace {
                _ if left == Some(0) => {}
                Pace::Pause(pause) => {
                    self.runs[node].wait = Some(self.wait(pause));
                    return Running;
                }
                _ if at_once => return Running,
                _ => {}
            }
        }
        passes
    }

    pub(super) fn repeat_while(&mut self, node: NodeId, effect: Option<CallId>) -> Outcome {
        if let Some(effect) = effect.filter(|_| !self.is_under_way(self.child(node))) {
            if self.must_wait(node) {
                return Running;
            }
            if self.run_effect(effect) == Failure {
                return Success;
            }
        }
        match self.tick(self.child(node)) {
            Failure => Failure,
            _ => Running,
        }
    }

    pub(super) fn for_each(&mut self, node: NodeId, items: CallId, mut is_first: bool) -> Outcome {
        let child = self.child(node);
        loop {
            let at_once = !self.is_under_way(child);
            if at_once && !self.world.take_item(items) {
                return if is_first || self.world.is_intact(items) {
                    Success
                } else {
                    Failure
                };
            }
            is_first = false;
            match self.tick(child) {
                Success | Skipped if !at_once => {}
                Success | Skipped if self.world.has_next_item(items) => return Running,
                Success | Skipped if self.world.is_intact(items) => return Success,
                Success | Skipped => return Failure,
                other => return other,
            }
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
            Skipped if !starts || on == Trigger::Any => Trigger::Halt,
            _ => return outcome,
        };
        if on == ending || on == Trigger::Any {
            self.make_way_for(node);
            self.run_effect(effect);
        }
        outcome
    }
}
