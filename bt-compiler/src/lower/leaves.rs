//! The rules for nodes that hand their work to the user's code, and for leaves that only wait.

use super::builder::Builder;
use super::graph::Next::{self, End};
use super::graph::{OnPause, Op, Overlap, Step, Test, Until};
use super::state::{CounterName, Lifetime, Place};
use crate::outcome::ByOutcome;
use crate::outcome::Outcome::{self, Failure, Running, Success, Waiting};
use crate::resolve::{CallId, Purpose};

impl Builder<'_> {
    pub(super) fn effect(&mut self, effect: CallId) -> Next {
        let run = self.branch(Test::Succeeds(effect), End(Success), End(Failure));
        let begin = self.begin(run);
        self.act(Place::Dormant, begin).0
    }

    pub(super) fn work(&mut self, work: CallId) -> Next {
        self.graph.work = Some(work);
        // A subtree restarts its own actions.
        self.graph.restarts = self.machine.is_for_saving
            && !matches!(self.tree.calls[work].purpose, Purpose::Subtree);
        let call = self.step(Step::Work(work));
        let begin = self.begin(call);
        let (start, wait) = self.act(Place::Dormant, begin);
        let start = self.start_again_after_a_pause(start, wait);
        self.graph.result_in_pause = (self.is_paused_from_above()
            && self.tree.calls[work].is_slow_action())
        .then(|| self.counter(CounterName::Result, 2, Lifetime::At(Place::Dormant)));
        self.set(self.graph.result_in_pause, 0, start)
    }

    pub(super) fn control(&mut self, call: CallId) -> Next {
        (self.graph.work, self.graph.overlap) = (Some(call), Overlap::Free);
        let problem = "this child can be skipped, but a `control` needs a `Status` from it";
        self.notes.needs_status = Some((self.children.len(), problem.into()));

        let waited = (self.count_children(Waiting) > 0)
            .then(|| self.counter(CounterName::Waited, 1, Lifetime::Run));
        let gave_result = self
            .has_slow_child()
            .then(|| self.counter(CounterName::GaveResult, 1, Lifetime::Stop));
        let mut on = ByOutcome::from_fn(End);
        for outcome in [Success, Failure] {
            let end = self.set(gave_result, 0, End(outcome));
            let ending = self.ending(outcome, end);
            on[outcome] = self.set(gave_result, 1, ending);
        }
        self.graph
            .on_stop
            .extend(gave_result.map(|flag| Op::Set(flag, 0)));
        if let Some(flag) = waited {
            let pass_on = self.set(waited, 0, End(Waiting));
            on[Running] = self.branch(Test::Equals(flag, 0), End(Running), pass_on);
        }
        let halts = (0..self.children.len())
            .map(|position| self.halt_of(position..position + 1))
            .collect();
        let mut first = self.step(Step::Control {
            call,
            on,
            halts,
            waited,
            gave_result,
        });
        for flag in [waited, gave_result] {
            first = self.set(flag, 0, first);
        }
        let begin = self.begin(first);
        self.start_again_after_a_pause(begin, None)
    }

    /// `dormant` is the wait before `start`, if the node has one already.
    fn start_again_after_a_pause(&mut self, start: Next, dormant: Option<Next>) -> Next {
        if self.is_paused_from_above()
            && let Next::Step(wait) =
                dormant.unwrap_or_else(|| self.wait(Place::Dormant, Until::NextTick, start))
        {
            self.graph.on_pause = OnPause::HaltAndWait(wait);
            self.note_if_a_pause_repeats_steps();
        }
        start
    }

    /// A pause cannot keep the place inside a subtree or a control, and so halts it whole.
    fn note_if_a_pause_repeats_steps(&mut self) {
        let Some(call) = self.graph.work.map(|call| &self.tree.calls[call]) else {
            return;
        };
        let keep_its_place = match call.purpose {
            _ if call.may_restart => return,
            Purpose::Subtree => "make it an `inline tree` and write `inline(..)`",
            Purpose::Control => "put `pause_while` around each of its children",
            _ => return,
        };
        let node = self.tree.nodes[self.node].mention();
        self.notes.error = Some((
            format!(
                "after a pause of the `pause_while` above it, {node} would start over and repeat the steps that it has finished"
            ),
            format!(
                "to keep its place, {keep_its_place}; if it may start over, add `restart_after_pause` to its arguments"
            ),
        ));
    }

    pub(super) fn forever(&mut self) -> Next {
        self.wait(Place::Forever, Until::Never, End(Running))
    }

    /// Goes on in the first tick, this one included, in which the condition gives `answer`.
    pub(super) fn wait_until(&mut self, condition: CallId, answer: bool, then: Next) -> Next {
        self.when(Place::Watching, Test::Holds(condition), answer, then)
    }

    /// The placeholder for a node with a mistake. It reaches each child, so that their Rust is checked,
    /// and may give any status.
    pub(super) fn invalid(&mut self) -> Next {
        self.notes.is_mistake = true;
        let unknown = Test::Equals(self.counter(CounterName::Unknown, 0, Lifetime::Tick), 0);
        let running = self.wait(Place::Forever, Until::NextTick, End(Success));
        let finished = self.branch(unknown, End(Failure), End(Success));
        let end = self.branch(unknown, finished, running);
        self.children.iter().rev().fold(end, |next, &child| {
            let routes = Outcome::ENDINGS.map(|outcome| (outcome, next));
            let tick = self.child(child, &routes);
            self.branch(unknown, next, tick)
        })
    }
}
