//! The rules for `round_robin`, which follow Nav2's: a failure counts for the whole run, and a
//! skip only for its tick.

use super::builder::{Builder, number};
use super::graph::Next::{self, End};
use super::graph::{Chooser, Op, Test};
use super::state::{CounterId, CounterName, Lifetime};
use crate::outcome::Outcome::{Failure, Skipped, Success};

impl Builder<'_> {
    pub(super) fn round_robin(&mut self) -> Next {
        let (count, memory) = (number(self.children.len()), self.next_child());
        let tally = self.skip_tally(Lifetime::Run);
        let exhausted = tally.end(self, Failure);
        let exhausted = self.then(Op::Set(memory, 0), exhausted);
        // Without skips nothing need be counted: the remembered child changes only on success, so
        // coming back round to it means that every child has failed.
        let turns = (self.count_children(Skipped) > 0).then(|| {
            [
                (CounterName::TurnsLeftInRun, Lifetime::Run),
                (CounterName::TurnsLeftInTick, Lifetime::Tick),
            ]
            .map(|(name, lifetime)| self.counter(name, count - 1, lifetime))
        });

        let mut entries = Vec::new();
        self.looping(|builder, first| {
            let mut next = first;
            for (index, &child) in builder.children.iter().enumerate().rev() {
                let following = (number(index) + 1) % count;
                let succeeded = builder.then(Op::Set(memory, following), End(Success));
                let (mut skipped, mut failed) = (next, next);
                if let Some([in_run, in_tick]) = turns {
                    skipped = builder.branch(Test::Spend(in_tick), skipped, exhausted);
                    failed = builder.branch(Test::Spend(in_run), skipped, skipped);
                } else {
                    failed = builder.branch(Test::Equals(memory, following), exhausted, failed);
                }
                let failed = tally.mark(builder, failed);
                let routes = [(Success, succeeded), (Failure, failed), (Skipped, skipped)];
                next = builder.child(child, &routes);
                entries.push(next);
            }
            next
        });
        entries.reverse();

        let mut start = self.choose(Chooser::Memory(memory), entries);
        if let Some([in_run, in_tick]) = turns {
            let refill = Op::Copy {
                from: in_run,
                to: in_tick,
            };
            self.graph.resume = self.then(refill, Next::Resting);
            start = self.then(refill, start);
            start = self.then(Op::Set(in_run, count - 1), start);
        }
        tally.clear(self, start)
    }

    pub(super) fn round_robin_without_wrap(&mut self) -> Next {
        let memory = self.next_child();
        // The node is skipped only by a tick that skips every child, from the first one on.
        let all_skipped = (self.count_children(Skipped) == self.children.len())
            .then(|| self.counter(CounterName::AllSkipped, 1, Lifetime::Tick));
        let end = all_skipped.map_or(End(Failure), |all| {
            self.branch(Test::Equals(all, 1), End(Skipped), End(Failure))
        });
        let mut next = self.then(Op::Set(memory, 0), end);

        let mut entries = Vec::new();
        for (index, &child) in self.children.iter().enumerate().rev() {
            let failed = self.set(all_skipped, 0, next);
            let skipped = self.set(all_skipped.filter(|_| index == 0), 1, next);
            let is_last = index + 1 == self.children.len();
            let succeeded = if is_last {
                failed
            } else {
                self.then(Op::Set(memory, number(index + 1)), End(Success))
            };
            next = self.child(
                child,
                &[(Success, succeeded), (Failure, failed), (Skipped, skipped)],
            );
            entries.push(next);
        }
        entries.reverse();
        let start = self.choose(Chooser::Memory(memory), entries);
        self.set(all_skipped, 0, start)
    }

    /// The counter for the child that the next run begins with. A halt sets it back to the first child.
    fn next_child(&mut self) -> CounterId {
        let memory = self.counter(
            CounterName::NextChild,
            number(self.children.len() - 1),
            Lifetime::Tree,
        );
        self.graph.on_halt.push(Op::Set(memory, 0));
        memory
    }
}
