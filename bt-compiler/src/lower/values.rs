//! The steps that make and drop values. A leaf's own value is made by its call, which needs none.

use super::builder::Builder;
use super::graph::Next::{self, End};
use super::graph::{Op, Test, Until};
use super::state::{CounterName, Lifetime, Place};

use crate::outcome::Outcome::{Failure, Running, Skipped, Success, Waiting};
use crate::request::Request;
use crate::resolve::CallId;

impl Builder<'_> {
    pub(super) fn for_each(&mut self, items: CallId) -> Next {
        // A list that has shifted gives no item either, since the loop could pass over some.
        let ended = self.branch(
            Test::Answers(items, Request::IsIntact),
            End(Success),
            End(Failure),
        );
        let if_item = |builder: &mut Self, request, then| {
            builder.branch(Test::Answers(items, request), then, ended)
        };
        // A step can tell only of one result that it came at once, so a skip needs a flag.
        let is_new = (self.count_children(Skipped) > 0 && self.count_children(Running) > 0)
            .then(|| self.counter(CounterName::RoundIsNew, 1, Lifetime::Run));
        let round = self.looping(|builder, round| {
            let next = if_item(builder, Request::Tick, round);
            // As in `repeat`, a round that took no time is followed by a wait, unless it is the last.
            let wait = builder.wait(Place::BetweenRounds, Until::NextTick, next);
            let wait = builder.set(is_new, 0, wait);
            let paced = if_item(builder, Request::HasNext, wait);
            let skipped = is_new.map_or(paced, |flag| {
                builder.branch(Test::Equals(flag, 0), next, paced)
            });
            let [running, waiting] =
                [Running, Waiting].map(|outcome| (outcome, builder.set(is_new, 0, End(outcome))));
            let routes = [(Success, next), (Skipped, skipped), running, waiting];
            let tick = builder.child_with(builder.children[0], &routes, Some((Success, paced)));
            builder.set(is_new, 1, tick)
        });
        self.branch(Test::Answers(items, Request::Start), round, End(Success))
    }

    pub(super) fn inline(&mut self, holder: CallId) -> Next {
        let mut root = self.only_child(&[]);
        if self.tree.calls[holder].has_guarded_view() {
            root = self.thaw_when_ticked(root);
        }
        if self.tree.calls[holder].new.is_none() {
            return root;
        }
        self.then(Op::Tell(holder, Request::Start), root)
    }

    /// Drops the node's values, the last first, when its run is over and all below it has stopped.
    pub(super) fn add_releases(&mut self) {
        let values = self.tree.nodes[self.node].values.iter();
        let calls = values.filter_map(|&value| self.tree.values[value].call);
        let releases: Vec<_> = calls.map(|call| Op::Tell(call, Request::Release)).collect();
        if releases.is_empty() {
            return;
        }
        self.graph.on_stop.extend(releases.iter().rev());
        self.put_before_endings(self.graph.steps.ids().collect(), |builder, _, end| {
            (releases.iter()).fold(end, |then, &release| builder.then(release, then))
        });
    }
}
