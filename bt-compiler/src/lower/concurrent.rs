//! The rules for composites whose children run together.

use super::builder::{Builder, SkipTally, number};
use super::graph::Next::{self, End};
use super::graph::{Overlap, Test, Trace};
use super::state::{CounterId, CounterName, Lifetime};
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success, Waiting};
use crate::resolve::{Amount, NodeId};

impl Builder<'_> {
    pub(super) fn parallel(&mut self, successes: Option<u32>, failures: Option<u32>) -> Next {
        let fatal = successes.map_or(1, |successes| number(self.children.len()) - successes + 1);
        if let Some(failures) = failures.filter(|&failures| failures > fatal) {
            self.notes.no_effect = Some(format!(
                "`failure = {failures}` is never reached, because failure number {fatal} already \
                 puts success out of reach; lower `success`, or use `parallel_all`"
            ));
        }
        self.note_if_too_few_can_fail(failures);
        match successes {
            None => self.parallel_until_all_succeed(),
            Some(successes) => self.parallel_until(successes, failures.unwrap_or(1).min(fatal)),
        }
    }

    fn note_if_too_few_can_fail(&mut self, failures: Option<u32>) {
        let can_fail = self.count_children(Failure);
        if let Some(failures) = failures.filter(|&failures| failures as usize > can_fail) {
            self.notes.no_effect = Some(format!(
                "`failure = {failures}` is never reached, because only {can_fail} of the children can fail"
            ));
        }
    }

    /// The first failure puts success out of reach.
    fn parallel_until_all_succeed(&mut self) -> Next {
        self.graph.needs_all = true;
        let can_succeed = self
            .children
            .iter()
            .all(|&child| self.flow(child).can(Success) || self.flow(child).can(Skipped));
        let (busy, end) = self.unless_busy(can_succeed.then_some(End(Success)));
        let count = |_: &mut Self, next| [next, End(Failure)];
        self.pass(busy.is_some(), SkipTally::NONE, busy, count, end)
    }

    fn parallel_until(&mut self, successes: u32, failures: u32) -> Next {
        self.graph.needs_all = successes as usize == self.children.len();
        let [succeeded, failed] = [
            (Success, successes, CounterName::SuccessesLeft),
            (Failure, failures, CounterName::FailuresLeft),
        ]
        .map(|(outcome, threshold, name)| {
            let is_in_reach = self.count_children(outcome) >= threshold as usize;
            let all_but_one = Amount::Literal(threshold - 1);
            is_in_reach.then(|| (self.budget(name, all_but_one, Lifetime::Run), End(outcome)))
        });
        let count = |builder: &mut Self, next| {
            [succeeded, failed].map(|threshold| {
                threshold.map_or(next, |(budget, end)| budget.spend(builder, next, end))
            })
        };

        // If all finish in one pass, one of the thresholds is met and the pass has no end.
        let repeats = self.count_children(Running) + self.count_children(Skipped) > 0;
        let undecided = if repeats {
            Running
        } else if failed.is_some() {
            Failure
        } else {
            Success
        };
        let tally = self.skip_tally(Lifetime::Tick);
        let end = tally.end(self, undecided);
        let start = self.pass(repeats, tally, None, count, end);
        [succeeded, failed]
            .into_iter()
            .flatten()
            .fold(start, |next, (budget, _)| budget.fill(self, next))
    }

    pub(super) fn parallel_all(&mut self, failures: Option<u32>) -> Next {
        self.note_if_too_few_can_fail(failures);
        let failures = failures.unwrap_or(1);
        self.graph.needs_all = failures == 1;
        let flows = || self.children.iter().map(|&child| self.flow(child));
        let can_finish = flows().all(|child| Outcome::ENDINGS.iter().any(|&end| child.can(end)));
        let failing = flows().filter(|child| !child.can(Success) && !child.can(Skipped));
        let must_fail = failing.count() >= failures as usize;
        let can_fail = self.count_children(Failure) >= failures as usize;

        let tally = self.skip_tally(Lifetime::Tick);
        let tolerated = (can_fail && !must_fail)
            .then(|| self.counter(CounterName::FailuresLeft, failures, Lifetime::Run));
        let passed = tally.end(self, if must_fail { Failure } else { Success });
        let verdict = tolerated.map_or(passed, |left| {
            self.branch(Test::Equals(left, 0), End(Failure), passed)
        });
        let (busy, end) = self.unless_busy(can_finish.then_some(verdict));
        let count = |builder: &mut Self, next| {
            [
                next,
                tolerated.map_or(next, |left| builder.branch(Test::Spend(left), next, next)),
            ]
        };
        let start = self.pass(busy.is_some(), tally, busy, count, end);
        self.set(tolerated, failures, start)
    }

    /// The end of a pass: `Running` if a child is, and otherwise `finished`, if that can happen.
    fn unless_busy(&mut self, finished: Option<Next>) -> (Option<CounterId>, Next) {
        if self.count_children(Running) == 0 {
            return (None, finished.unwrap_or(End(Failure)));
        }
        let busy = self.counter(CounterName::AnyRunning, 1, Lifetime::Tick);
        let end = finished.map_or(End(Running), |finished| {
            self.branch(Test::Equals(busy, 0), finished, End(Running))
        });
        (Some(busy), end)
    }

    /// One pass over the unfinished children, which goes on to `end`.
    ///
    /// A node that `repeats` can return `Running`, and so must remember who has finished. `busy` is set
    /// when a child is running. `count` is given where the pass goes on, and says where to go after a
    /// success and after a failure.
    fn pass(
        &mut self,
        repeats: bool,
        tally: SkipTally,
        busy: Option<CounterId>,
        count: impl Fn(&mut Self, Next) -> [Next; 2],
        end: Next,
    ) -> Next {
        let (mut next, mut finished_flags) = (end, Vec::new());
        for (position, &child) in self.children.iter().enumerate().rev() {
            let present = tally.mark(self, next);
            let counted = count(self, present);
            // In a race nobody has finished, for as long as the node runs.
            let decides = counted
                .iter()
                .all(|it| matches!(it, End(Success | Failure)));
            let finished = (repeats && !decides)
                .then(|| self.counter(CounterName::Finished(position), 1, Lifetime::Run));
            finished_flags.push(finished);
            let [succeeded, failed] = counted.map(|next| self.set(finished, 1, next));
            let running = self.set(busy, 1, present);
            let routes = [
                (Success, succeeded),
                (Failure, failed),
                (Running, running),
                (Skipped, next),
            ];
            let tick = self.child(child, &routes);
            next = finished.map_or(tick, |finished| {
                self.branch(Test::Revisits(Trace::AtLeast(finished, 1)), present, tick)
            });
        }
        let first = tally.clear(self, next);
        self.graph.resume = self.set(busy, 0, first);
        self.graph.overlap = Overlap::Parallel;
        let flags = finished_flags.into_iter();
        flags.fold(self.graph.resume, |next, flag| self.set(flag, 0, next))
    }

    pub(super) fn pipeline(&mut self) -> Next {
        // The furthest child is always a running one, so only those that can run are numbered. Of
        // two, it is the second whenever that one is running, which needs no counter.
        let can_run = |child: &NodeId| self.flow(*child).can(Running);
        let last_to_run = self.children.iter().copied().rfind(can_run);
        let mut rank = number(self.count_children(Running));
        let last = rank.saturating_sub(1);
        let furthest = (last > 1).then(|| self.counter(CounterName::Furthest, last, Lifetime::Run));
        let tally = self.skip_tally(Lifetime::Tick);
        let end = tally.end(self, Success);
        let first = self.children.iter().rev().fold(end, |next, &child| {
            let present = tally.mark(self, next);
            let (mut running, mut waiting) = (End(Running), End(Waiting));
            if let Some(last_to_run) = last_to_run.filter(|_| self.flow(child).can(Running)) {
                rank -= 1;
                running = self.set(furthest.filter(|_| rank > 0), rank, running);
                if self.flow(child).can(Waiting) {
                    waiting = self.go_no_further(furthest, rank);
                }
                if rank < last {
                    let went_further = furthest.map_or(Trace::IsRunning(last_to_run), |furthest| {
                        Trace::AtLeast(furthest, rank + 1)
                    });
                    let pass_over = self.branch(Test::Revisits(went_further), next, running);
                    running = tally.mark(self, pass_over);
                }
            }
            self.child(
                child,
                &[
                    (Success, present),
                    (Skipped, next),
                    (Running, running),
                    (Waiting, waiting),
                ],
            )
        });
        self.graph.resume = tally.clear(self, first);
        self.graph.overlap = Overlap::Free;

        let start = self.set(furthest, 0, self.graph.resume);
        self.children.iter().fold(start, |next, &child| {
            let lent = self.flow(self.tree.in_place(child)).graph.lends;
            lent.map_or(next, |wait| self.adopt(wait, next))
        })
    }

    /// Returns at once from a child that has to wait, which the pipeline has then come to.
    fn go_no_further(&mut self, furthest: Option<CounterId>, rank: u32) -> Next {
        furthest.map_or(End(Waiting), |counter| {
            let note = self.set(furthest, rank, End(Waiting));
            self.branch(
                Test::Revisits(Trace::AtLeast(counter, rank + 1)),
                End(Waiting),
                note,
            )
        })
    }
}
