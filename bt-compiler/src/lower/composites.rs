//! The rules for composites that tick one child at a time.

use super::builder::{Builder, number};
use super::graph::Next::{self, End};
use super::graph::{Chooser, Op, Overlap, Test, Until};
use super::machine::ToCheckAgain;
use super::state::{CounterName, Lifetime, Place};
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::resolve::{Amount, CallId, HaltOrder};

impl Builder<'_> {
    pub(super) fn sequence(&mut self, passes: Outcome, stepwise: bool) -> Next {
        if passes == Failure {
            self.notes.to_check_again = ToCheckAgain::Use("reactive_fallback");
        }
        self.chain(passes, End(passes.inverted()), stepwise)
    }

    pub(super) fn reactive(&mut self, passes: Outcome, order: HaltOrder) -> Next {
        let halt_first = self.halts_first(order);
        self.graph.overlap = Overlap::Preempts { passes, halt_first };
        self.graph.resume = self.looping(|builder, again| {
            let blocked = builder.has_slow_child().then(|| builder.blocked(again));
            let tally = builder.skip_tally(Lifetime::Tick);
            let mut next = tally.end(builder, passes);
            for (position, &child) in builder.children.iter().enumerate().rev() {
                let mut routes = vec![(passes, tally.mark(builder, next)), (Skipped, next)];
                routes.extend(halt_first.then(|| builder.end_of_waiting(child)));
                let tick = builder.child(child, &routes);
                // Nothing pre-empts the first child.
                next =
                    builder.unless_child_is_stopping(child, blocked.filter(|_| position > 0), tick);
            }
            tally.clear(builder, next)
        });
        self.graph.resume
    }

    pub(super) fn try_catch(&mut self) -> Next {
        let (&catch, steps) = self.children.split_last().expect("the shape was checked");
        let catch = self.child(catch, &[(Success, End(Failure)), (Skipped, End(Failure))]);
        self.children = steps;
        self.chain(Success, catch, false)
    }

    /// Goes through the children while they pass or are skipped.
    fn chain(&mut self, passes: Outcome, otherwise: Next, stepwise: bool) -> Next {
        let tally = self.skip_tally(Lifetime::Run);
        let end = tally.end(self, passes);
        let mut next = end;
        for (position, &child) in self.children.iter().enumerate().rev() {
            let onward = tally.mark(self, next);
            let at_once = (stepwise && next != end).then(|| {
                (
                    passes,
                    self.wait(Place::BeforeChild(position + 1), Until::NextTick, onward),
                )
            });
            let routes = [
                (passes, onward),
                (passes.inverted(), otherwise),
                (Skipped, next),
            ];
            next = self.child_with(child, &routes, at_once);
        }
        tally.clear(self, next)
    }

    pub(super) fn sequence_with_memory(&mut self) -> Next {
        let last = number(self.children.len() - 1);
        if last == 0 {
            return self.sequence(Success, false);
        }
        let memory = self.counter(CounterName::NextChild, last, Lifetime::Tree);
        let tally = self.skip_tally(Lifetime::Run);
        let mut entries = Vec::new();
        let mut next = tally.end(self, Success);
        for (index, &child) in self.children.iter().enumerate().rev() {
            let advance = self.then(Op::Set(memory, (number(index) + 1) % (last + 1)), next);
            let onward = tally.mark(self, advance);
            next = self.child(child, &[(Success, onward), (Skipped, advance)]);
            entries.push(if index == 0 {
                tally.clear(self, next)
            } else {
                tally.mark(self, next)
            });
        }
        entries.reverse();
        self.choose(Chooser::Memory(memory), entries)
    }

    pub(super) fn if_then_else(&mut self) -> Next {
        self.notes.to_check_again = ToCheckAgain::Use("while_do_else");
        let otherwise = self
            .children
            .get(2)
            .map_or(End(Failure), |&child| self.child(child, &[]));
        let then = self.child(self.children[1], &[]);
        self.test(then, otherwise)
    }

    pub(super) fn while_do_else(&mut self) -> Next {
        self.graph.overlap = Overlap::TestBesideBranch;
        self.graph.resume = self.looping(|builder, again| {
            if builder.children.len() == 2 {
                let body = builder.child(builder.children[1], &[]);
                return builder.test(body, End(Failure));
            }
            let blocked = builder.has_slow_child().then(|| builder.blocked(again));
            let [on_failure, on_success] = [(2, 1), (1, 2)].map(|(chosen, other)| {
                let child = builder.children[chosen];
                let mut tick = builder.child(child, &[]);
                if let Some(mut blocked) = blocked {
                    if builder.flow(child).can(Running) {
                        blocked = builder.branch(Test::IsRunning(child), tick, blocked);
                    }
                    tick = builder.unless_stopping(blocked, tick);
                }
                builder.halt_child(other, tick)
            });
            builder.test(on_success, on_failure)
        });
        self.graph.resume
    }

    /// Ticks the first child as a test. One that can be skipped is reported by the checks.
    fn test(&mut self, on_success: Next, on_failure: Next) -> Next {
        let word = &self.tree.nodes[self.node].word;
        let problem = format!("the test of `{word}` can be skipped, which chooses neither branch");
        self.notes.needs_status = Some((1, problem));
        self.notes.decider = Some(self.children[0]);
        self.child(
            self.children[0],
            &[
                (Success, on_success),
                (Failure, on_failure),
                (Skipped, on_failure),
            ],
        )
    }

    pub(super) fn switch(&mut self, selector: CallId, once: bool) -> Next {
        let choose = self.looping(|builder, again| {
            let blocked = (!once && builder.has_slow_child()).then(|| builder.blocked(again));
            let arms = builder.children.iter().rev().map(|&child| {
                let tick = builder.child(child, &[]);
                if once {
                    return tick;
                }
                let start = blocked.map_or(tick, |blocked| {
                    builder.branch(Test::IsStopping(builder.node), blocked, tick)
                });
                let replace = builder.halt_children(start);
                if builder.flow(child).can(Running) {
                    builder.branch(Test::IsRunning(child), tick, replace)
                } else {
                    replace
                }
            });
            let mut arms: Vec<_> = arms.collect();
            arms.reverse();
            builder.choose(Chooser::Arm(selector), arms)
        });
        if !once {
            self.graph.resume = choose;
        }
        choose
    }

    pub(super) fn recovery(&mut self, repairs: Amount<u32>) -> Next {
        let budget = self.budget(CounterName::RepairsLeft, repairs, Lifetime::Run);
        let task = self.looping(|builder, again| {
            let repair = builder.child(
                builder.children[1],
                &[(Success, again), (Skipped, End(Failure))],
            );
            let failed = budget.spend(builder, repair, End(Failure));
            builder.child(builder.children[0], &[(Failure, failed)])
        });
        budget.fill(self, task)
    }
}
