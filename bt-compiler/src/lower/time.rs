//! The rules for nodes that read the clock, or that stop it for the nodes below them.

use std::time::Duration;

use super::builder::Builder;
use super::graph::Next::{self, End};
use super::graph::{OnPause, Op, Test, TimeOp, Until};
use super::state::{CounterName, Lifetime, Place, Timer, TimerId};
use crate::outcome::Outcome::{Failure, Running, Skipped, Success, Waiting};
use crate::resolve::{Amount, CallId, Callee, Clock, Kind, NodeId, Tree};

impl Builder<'_> {
    pub(super) fn timer(&mut self, length: Amount<Duration>, lifetime: Lifetime) -> TimerId {
        self.machine.timers.push(Timer {
            node: self.node,
            owner: self.node,
            lifetime,
            clock: self.tree.clock(self.node),
            length,
            armed: None,
            keeps_up_by: Amount::Literal(Duration::ZERO),
        })
    }

    pub(super) fn time(&mut self, timer: TimerId, op: TimeOp, then: Next) -> Next {
        if let TimeOp::Begin(length) = op {
            self.notes.length = Some(length);
        }
        self.then(Op::Time(timer, op), then)
    }

    pub(super) fn sleep(&mut self, length: Amount<Duration>, then: Next) -> Next {
        match length {
            Amount::Literal(Duration::ZERO) if !self.machine.is_for_saving => then,
            Amount::Literal(literal) if !literal.is_zero() => {
                self.sleep_past_this_tick(Place::Sleeping, length, then)
            }
            _ => {
                let timer = self.timer(length, Lifetime::At(Place::Sleeping));
                let wait = self.when(Place::Sleeping, Test::IsOver(timer), true, then);
                self.time(timer, TimeOp::Begin(length), wait)
            }
        }
    }

    pub(super) fn sleep_past_this_tick(
        &mut self,
        place: Place,
        length: Amount<Duration>,
        then: Next,
    ) -> Next {
        let timer = self.timer(length, Lifetime::At(place));
        let wait = self.wait(place, Until::Gives(Test::IsOver(timer), true), then);
        self.time(timer, TimeOp::Begin(length), wait)
    }

    pub(super) fn timeout(&mut self, limit: Amount<Duration>) -> Next {
        if self.count_children(Running) == 0 {
            self.notes.no_effect = Some(format!(
                "this `timeout` never expires, because {}",
                Self::INSTANT
            ));
        }
        let timer = self.timer(limit, Lifetime::Run);
        // The time that a child spends waiting for another branch to stop is not held against it.
        let begins_again = (self.count_children(Waiting) > 0)
            .then(|| self.counter(CounterName::BeginsAgain, 1, Lifetime::Run));
        let waiting = self.set(begins_again, 1, End(Waiting));
        let child = self.only_child(&[(Waiting, waiting)]);
        self.graph.resume = self.branch(Test::IsOver(timer), End(Failure), Next::Resting);
        if let Some(flag) = begins_again {
            let again = self.time(timer, TimeOp::Begin(limit), Next::Resting);
            let again = self.set(begins_again, 0, again);
            self.graph.resume = self.branch(Test::Equals(flag, 0), self.graph.resume, again);
        }
        let first = self.time(timer, TimeOp::Begin(limit), child);
        self.set(begins_again, 0, first)
    }

    pub(super) fn cooldown(&mut self, length: Amount<Duration>, after_halt: bool) -> Next {
        let timer = self.standing_timer(length, Lifetime::Tree);
        let mut results = vec![Success, Failure];
        if after_halt {
            results.push(Skipped);
            let (on_halt, armed) = (&mut self.graph.on_halt, self.machine.timers[timer].armed);
            on_halt.push(Op::Time(timer, TimeOp::Begin(length)));
            on_halt.extend(armed.map(|armed| Op::Set(armed, 1)));
        }
        let mut routes = Vec::new();
        for outcome in results {
            routes.push((outcome, self.arm(timer, length, End(outcome))));
        }
        // Only a child that was running counts as halted when it is skipped.
        let child = self.child_with(self.children[0], &routes, Some((Skipped, End(Skipped))));
        self.unless_armed(timer, child, |builder, over| {
            builder.branch(Test::IsOver(timer), over, End(Failure))
        })
    }

    pub(super) fn rate(&mut self, period: Amount<Duration>) -> Next {
        self.notes.length = Some(period);
        let parent = self.tree.parent_in_place(self.node);
        if !parent.is_some_and(|parent| matches!(self.tree.nodes[parent].kind, Kind::Pipeline)) {
            let problem = "`rate` limits its child only directly under `pipeline_sequence`; \
                           elsewhere use `cooldown`, or `pause` on `repeat`";
            // Only the caller of an inline tree can tell what the parent of its root is.
            let is_known = parent.is_some() || !self.tree.is_inlinable();
            self.notes.no_effect = is_known.then(|| problem.into());
            return self.only_child(&[]);
        }
        let timer = self.standing_timer(period, Lifetime::Run);
        self.graph.lends = Some(timer);
        let succeeded = self.arm(timer, period, End(Success));
        let child = self.only_child(&[(Success, succeeded)]);
        self.unless_armed(timer, child, |builder, over| {
            builder.when(Place::Sleeping, Test::IsOver(timer), true, over)
        })
    }

    /// Takes over a child's timer, which then lasts for this node's run and is over when the run
    /// begins.
    pub(super) fn adopt(&mut self, timer: TimerId, then: Next) -> Next {
        let armed = self.machine.timers[timer].armed;
        self.machine.timers[timer].owner = self.node;
        let Some(flag) = armed else {
            return self.time(timer, TimeOp::End, then);
        };
        self.machine.counters[flag].owner = self.node;
        self.set(armed, 0, then)
    }

    /// A timer that may be tested when no wait has begun.
    fn standing_timer(&mut self, length: Amount<Duration>, lifetime: Lifetime) -> TimerId {
        let timer = self.timer(length, lifetime);
        if self.machine.timers[timer].clock == Clock::Wrapping {
            self.machine.timers[timer].armed = Some(self.counter(CounterName::Armed, 1, lifetime));
        }
        timer
    }

    fn arm(&mut self, timer: TimerId, length: Amount<Duration>, then: Next) -> Next {
        let then = self.set(self.machine.timers[timer].armed, 1, then);
        self.time(timer, TimeOp::Begin(length), then)
    }

    /// `test` is given where to go once the wait is over.
    fn unless_armed(
        &mut self,
        timer: TimerId,
        then: Next,
        test: impl FnOnce(&mut Self, Next) -> Next,
    ) -> Next {
        let over = self.set(self.machine.timers[timer].armed, 0, then);
        let test = test(self, over);
        self.machine.timers[timer].armed.map_or(test, |armed| {
            self.branch(Test::Equals(armed, 0), then, test)
        })
    }

    /// Keeps the next beat of a loop near to a wrapping clock while a long round runs.
    pub(super) fn keep_up_with_beat(&mut self, timer: TimerId, period: Amount<Duration>) {
        let is_closure = |call: CallId| matches!(self.tree.calls[call].callee, Callee::Function(_));
        let period = match period {
            // A closure is called only when a round begins, so a late round sets a new beat.
            Amount::Computed(call) if is_closure(call) => Amount::Literal(Duration::ZERO),
            period => period,
        };
        self.machine.timers[timer].keeps_up_by = period;
        if self.machine.timers[timer].clock == Clock::Wrapping {
            self.graph.resume = self.time(timer, TimeOp::KeepUp(period), Next::Resting);
        }
    }

    pub(super) fn pause_while(&mut self, condition: CallId) -> Next {
        let child = self.only_child(&[]);
        let start = self.wait_until(condition, false, child);
        if self.count_children(Running) == 0 {
            return start;
        }
        let paused = self.counter(CounterName::Paused, 1, Lifetime::Run);
        self.graph.on_pause = OnPause::Unless(paused);

        let pause = self.then(Op::Pause, End(Running));
        let pause = self.set(Some(paused), 1, pause);
        let holds = self.branch(Test::Equals(paused, 0), pause, End(Running));

        let unpause = self.then(Op::Unpause, Next::Resting);
        let unpause = self.set(Some(paused), 0, unpause);
        let unpause = self.unless_stopping(End(Running), unpause);
        let fails = self.branch(Test::Equals(paused, 0), Next::Resting, unpause);

        self.graph.resume = self.branch(Test::Holds(condition), holds, fails);
        self.set(Some(paused), 0, start)
    }

    /// For an `inline` whose `on` may be valid only under the guards above it. Its clock is read
    /// through that `on`, so after a pause its timers go on only once a tick has passed those guards.
    pub(super) fn thaw_when_ticked(&mut self, start: Next) -> Next {
        let below = self.tree.extent(self.node);
        let freezes =
            |timer: &Timer| below.contains(&timer.node.0) && timer.lifetime != Lifetime::Tree;
        if !(self.is_paused_from_above()
            && self.count_children(Running) > 0
            && self.machine.timers.values().any(freezes))
        {
            return start;
        }
        let frozen = self.counter(CounterName::Paused, 1, Lifetime::Run);
        self.graph.on_pause = OnPause::UntilTicked(frozen);
        let thaw = self.then(Op::Unpause, Next::Resting);
        let thaw = self.set(Some(frozen), 0, thaw);
        self.graph.resume = self.branch(Test::Equals(frozen, 0), Next::Resting, thaw);
        self.set(Some(frozen), 0, start)
    }

    pub(super) fn is_paused_from_above(&self) -> bool {
        is_paused_from_above(self.node, self.tree)
    }
}

/// Whether a pause comes down to a node. One that meets a control halts that whole.
pub(crate) fn is_paused_from_above(node: NodeId, tree: &Tree) -> bool {
    let mut kinds = tree.ancestors(node).map(|above| tree.nodes[above].kind);
    let nearest = kinds.find(|kind| matches!(kind, Kind::PauseWhile(_) | Kind::Control(_)));
    matches!(nearest, Some(Kind::PauseWhile(_)))
}
