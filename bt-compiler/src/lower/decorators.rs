//! The rules for nodes with one child.

use super::builder::Builder;
use super::graph::Next::{self, End};
use super::graph::{Chooser, Op, Test, TimeOp, Until};
use super::machine::ToCheckAgain;
use super::state::{CounterName, Lifetime, Place};
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::resolve::{Amount, CallId, Pace, Trigger};

impl Builder<'_> {
    /// Ticks the only child. A result that is not listed becomes the node's own.
    pub(super) fn only_child(&mut self, routes: &[(Outcome, Next)]) -> Next {
        self.child(self.children[0], routes)
    }

    pub(super) fn gate(
        &mut self,
        condition: CallId,
        when: bool,
        result: Outcome,
        every_tick: bool,
    ) -> Next {
        self.notes.skips = result == Skipped;
        self.notes.to_check_again = ToCheckAgain::AddEveryTick;
        let (open, closed) = (self.only_child(&[]), End(result));
        let (yes, no) = if when { (closed, open) } else { (open, closed) };
        let check = self.branch(Test::Holds(condition), yes, no);
        if every_tick {
            self.graph.resume = check;
        }
        check
    }

    pub(super) fn repeat(
        &mut self,
        passes: Outcome,
        rounds: Option<Amount<u32>>,
        pace: Pace,
    ) -> Next {
        let done = End(passes);
        // A literal count pays for its first round now, so that a count of 1 needs no counter.
        let budget = match rounds {
            Some(Amount::Literal(0)) => return done,
            Some(Amount::Literal(rounds)) => Some(Amount::Literal(rounds - 1)),
            rounds => rounds,
        };
        let budget =
            budget.map(|rounds| self.budget(CounterName::RoundsLeft, rounds, Lifetime::Run));
        let if_rounds_left = |builder: &mut Self, next| {
            budget.map_or(next, |budget| budget.spend(builder, next, done))
        };

        let mut beat = None;
        let mut first = self.looping(|builder, round| {
            // Waiting after a round that took no time is what keeps a tick finite.
            let (at_once, later) = match pace {
                Pace::Free => {
                    let wait = builder.wait(Place::BetweenRounds, Until::NextTick, round);
                    (wait, round)
                }
                Pace::Pause(length) => {
                    let wait = builder.sleep_past_this_tick(Place::BetweenRounds, length, round);
                    let onward = if_rounds_left(builder, wait);
                    return builder.only_child(&[(passes, onward)]);
                }
                Pace::Every(period) => {
                    let timer = builder.timer(period, Lifetime::Run);
                    beat = Some((timer, period));
                    let round = builder.time(timer, TimeOp::Advance(period), round);
                    let until = Until::Gives(Test::IsOver(timer), true);
                    let wait = builder.wait(Place::BetweenRounds, until, round);
                    (wait, builder.branch(Test::IsOver(timer), round, wait))
                }
            };
            let [at_once, later] = [at_once, later].map(|next| if_rounds_left(builder, next));
            builder.child_with(
                builder.children[0],
                &[(passes, later)],
                Some((passes, at_once)),
            )
        });
        if let Some((timer, period)) = beat {
            self.keep_up_with_beat(timer, period);
            first = self.time(timer, TimeOp::Begin(period), first);
        }
        if let Some(Amount::Computed(_)) = rounds {
            first = if_rounds_left(self, first);
        }
        budget.map_or(first, |budget| budget.fill(self, first))
    }

    pub(super) fn repeat_while(&mut self, effect: Option<CallId>) -> Next {
        self.looping(|builder, again| {
            let wait = builder.wait(Place::BetweenRounds, Until::NextTick, again);
            let round = builder.only_child(&[(Success, wait), (Skipped, wait)]);
            effect.map_or(round, |effect| {
                let call = builder.branch(Test::Succeeds(effect), round, End(Success));
                builder.act(Place::Blocked, call).0
            })
        })
    }

    pub(super) fn run_once(&mut self, remember: bool) -> Next {
        let (failed, afterwards) = if remember {
            (2, vec![End(Success), End(Failure)])
        } else {
            (1, vec![End(Skipped)])
        };
        self.notes.skips = !remember;
        let memory = self.counter(CounterName::Result, failed, Lifetime::Tree);
        let routes = [(Success, 1), (Failure, failed)]
            .map(|(outcome, mark)| (outcome, self.then(Op::Set(memory, mark), End(outcome))));
        let first_time = self.only_child(&routes);
        self.choose(
            Chooser::Memory(memory),
            [vec![first_time], afterwards].concat(),
        )
    }

    pub(super) fn hook(&mut self, effect: CallId, on: Trigger) -> Next {
        let outcomes: &[Outcome] = match &on {
            Trigger::Result(outcome) => std::slice::from_ref(outcome),
            Trigger::Halt => &[Skipped],
            Trigger::Any => &[Success, Failure, Skipped],
        };
        if outcomes.contains(&Skipped) {
            self.graph.on_stop.push(Op::Hook(effect));
            self.note_if_halt_hook_is_idle(on);
        }
        let mut routes = Vec::new();
        for &outcome in outcomes {
            let call = self.then(Op::Hook(effect), End(outcome));
            routes.push((outcome, self.make_way(true, call)));
        }
        // Only a child that was running counts as halted when it is skipped.
        let unless_halted = (on == Trigger::Halt).then_some((Skipped, End(Skipped)));
        self.child_with(self.children[0], &routes, unless_halted)
    }

    fn note_if_halt_hook_is_idle(&mut self, on: Trigger) {
        if on == Trigger::Halt && self.count_children(Running) == 0 {
            self.notes.no_effect = Some(format!(
                "this hook is never called, because {}",
                Self::INSTANT
            ));
        } else if self.is_paused_from_above() {
            let problem = "a pause does not call this hook, so what it switches off would stay on; \
                           switch hardware in an action's `start` and `halt`";
            self.notes.no_effect = Some(problem.into());
        }
    }
}
