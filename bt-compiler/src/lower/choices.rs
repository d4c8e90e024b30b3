//! The rules for choice by score and by chance.
//!
//! Nothing is sorted. Each child's score goes into a key, and each choice is one pass over the keys.

use super::builder::{Budget, Builder, number};
use super::graph::Next::{self, End};
use super::graph::{Chooser, Op, Overlap, Test};
use super::state::{CounterId, CounterName, Keys, Lifetime};
use crate::outcome::Outcome::{self, Failure, Skipped, Success};
use crate::resolve::{Amount, CallId, HaltOrder, NodeId};

impl Builder<'_> {
    pub(super) fn utility(&mut self, inertia: Amount<f32>, order: HaltOrder) -> Next {
        let halt_first = self.halts_first(order);
        self.graph.overlap = Overlap::Contends { halt_first };
        let (keys, skips) = (self.keys(), self.skip_budget(Lifetime::Tick));
        self.graph.resume = self.looping(|builder, next_tick| {
            let blocked = builder.has_slow_child().then(|| {
                let wait = builder.blocked(next_tick);
                builder.halt_children(wait)
            });
            let choose = builder.looping(|builder, again| {
                let skipped =
                    skips.map_or(again, |skips| skips.spend(builder, again, End(Skipped)));
                builder.choose_child(
                    Chooser::Highest(keys),
                    End(Failure),
                    |builder, position, child| {
                        let [failed, skipped] = [again, skipped]
                            .map(|next| builder.set(Some(keys.of(position)), 0, next));
                        let mut routes = vec![(Failure, failed), (Skipped, skipped)];
                        routes.extend(halt_first.then(|| builder.end_of_waiting(child)));
                        let tick = builder.child(child, &routes);
                        builder.unless_child_is_stopping(child, blocked, tick)
                    },
                )
            });
            let favour =
                builder.choose_child(Chooser::RunningChild, choose, |builder, position, child| {
                    if !builder.flow(child).rests {
                        return choose;
                    }
                    let halt = builder.halt_child(position, choose);
                    let favour = builder.then(Op::Favour(keys.of(position), inertia), choose);
                    builder.branch(Test::Equals(keys.of(position), 0), halt, favour)
                });
            let first = (0..keys.count)
                .rev()
                .fold(favour, |next, position| builder.score(keys, position, next));
            skips.map_or(first, |skips| skips.fill(builder, first))
        });
        self.graph.resume
    }

    /// Tries each child once: the best first, or as `draw` has it.
    pub(super) fn choice(&mut self, passes: Outcome, draw: Option<CallId>) -> Next {
        let always_takes_part =
            |&child: &NodeId| matches!(self.score_of(child), Amount::Literal(score) if score > 0.0);
        self.graph.needs_all = passes == Success && self.children.iter().all(always_takes_part);
        let (keys, skips) = (self.keys(), self.skip_budget(Lifetime::Run));
        let tried = (0..keys.count)
            .map(|position| self.counter(CounterName::Tried(position), 1, Lifetime::Run));
        let tried: Vec<_> = tried.collect();
        let by = draw.map_or(Chooser::Highest(keys), |draw| Chooser::Drawn(keys, draw));

        let first = self.looping(|builder, again| {
            let skipped = skips.map_or(again, |skips| skips.spend(builder, again, End(Skipped)));
            let choose = builder.choose_child(by, End(passes), |builder, position, child| {
                let tick = builder.child(child, &[(passes, again), (Skipped, skipped)]);
                builder.set(Some(tried[position]), 1, tick)
            });
            (0..keys.count).rev().fold(choose, |next, position| {
                let score = builder.score(keys, position, next);
                let leave_out = builder.set(Some(keys.of(position)), 0, next);
                builder.branch(Test::Equals(tried[position], 0), score, leave_out)
            })
        });
        let first = skips.map_or(first, |skips| skips.fill(self, first));
        tried
            .into_iter()
            .fold(first, |next, tried| self.set(Some(tried), 0, next))
    }

    fn score_of(&self, child: NodeId) -> Amount<f32> {
        self.tree.nodes[child].score.unwrap_or(Amount::Literal(1.0))
    }

    fn never_takes_part(&self, child: NodeId) -> bool {
        !self.machine.is_for_saving
            && matches!(self.score_of(child), Amount::Literal(score) if score <= 0.0)
    }

    fn score(&mut self, keys: Keys, position: usize, then: Next) -> Next {
        self.then(
            Op::Score(keys.of(position), self.score_of(self.children[position])),
            then,
        )
    }

    fn keys(&mut self) -> Keys {
        let (first, count) = (CounterId(self.machine.counters.len()), self.children.len());
        for position in 0..count {
            self.counter(CounterName::Key(position), u32::MAX, Lifetime::Tick);
        }
        Keys { first, count }
    }

    /// How many children may be skipped before the node is skipped too. `None` unless every child can
    /// take part and be skipped.
    fn skip_budget(&mut self, lifetime: Lifetime) -> Option<Budget> {
        let can_skip =
            |&child: &NodeId| self.flow(child).can(Skipped) && !self.never_takes_part(child);
        let all_but_one = Amount::Literal(number(self.children.len() - 1));
        (self.children.iter().all(can_skip))
            .then(|| self.budget(CounterName::SkipsLeft, all_but_one, lifetime))
    }

    /// `target` is given the position of a child and the child.
    fn choose_child(
        &mut self,
        by: Chooser,
        none: Next,
        mut target: impl FnMut(&mut Self, usize, NodeId) -> Next,
    ) -> Next {
        let mut targets = vec![none; self.children.len() + 1];
        for (position, &child) in self.children.iter().enumerate().rev() {
            if !self.never_takes_part(child) {
                targets[position] = target(self, position, child);
            }
        }
        self.choose(by, targets)
    }
}
