//! What an interpreted tree runs against: leaves that answer, a clock, and a record of it all.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::outcome::Outcome;
use crate::plan::Cause;
use crate::resolve::{Amount, CallId, NodeId, Purpose, Tree};

/// One call of a tree's public methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Tick,
    Halt,
    Reset,
}

/// What a tree asks of a condition, an effect, an action, a subtree or a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Check,
    Run,
    Start,
    Tick,
    Halt,
    /// Answered by success once the stop is over.
    Stopped,
    Reset,
}

/// The twin of the runtime's `Due`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Due {
    NextTick,
    After(Duration),
    OnChange,
}

/// What a control asks of one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Tick,
    Halt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Started(NodeId),
    /// A tick reaches a node, to start or to resume it.
    Reached(NodeId),
    Returned(NodeId, Outcome),
    Stopping(NodeId),
    Halted(NodeId),
    Called(CallId, Request, Outcome),
    Computed(CallId, u32),
    /// A `for_each` takes an item, or only asks whether there is another, with the answer.
    Took(CallId, bool),
    Peeked(CallId, bool),
    /// The leaves of an `inline(new = ..)` are built.
    Built(CallId),
    /// The value that a call has made is dropped, other than by being replaced.
    Dropped(CallId),
    /// What a control is told about a child: whether it is running, or the result of its tick.
    Running(NodeId, bool),
    Result(NodeId, Outcome),
}

/// The user's code.
pub(super) trait Leaves {
    /// The answer to a halt or a reset is not used.
    fn answer(&mut self, call: CallId, request: Request) -> Outcome;

    /// A count, a number of milliseconds, or the index of an arm.
    fn number(&mut self, call: CallId) -> u32;

    /// `score` and `due` may be called any number of times, so they must not change what comes later.
    fn score(&self, call: CallId) -> f32;

    fn due(&self, call: CallId) -> Due;

    /// All that a control does in one tick, by the index of the child.
    fn orders(&mut self, control: CallId) -> Vec<(Order, usize)>;
}

/// Something that runs a tree: the reference, or planned code.
pub(super) trait Interpreter<L> {
    fn world(&mut self) -> &mut World<L>;

    /// Only a tick has a result.
    fn obey(&mut self, command: Command) -> Option<Outcome>;

    /// Whether a node is in a run, which one that is stopping is.
    fn is_running(&self, node: NodeId) -> bool;

    /// When the tick after the last one is due. The reference says so only where the language does.
    fn due(&self) -> Option<Due>;
}

pub(super) struct World<L> {
    pub(super) leaves: L,
    pub(super) now: Duration,
    pub(super) events: Vec<Event>,
    /// Of each run that was interrupted. A rival is named by its branch, as an observer hears it.
    pub(super) causes: Vec<(NodeId, Cause)>,
    /// The calls that have given a value, if they give any, since they were last released.
    pub(super) made: BTreeSet<CallId>,
}

impl<L: Leaves> World<L> {
    pub(super) fn new(leaves: L) -> Self {
        Self {
            leaves,
            now: Duration::ZERO,
            events: Vec::new(),
            causes: Vec::new(),
            made: BTreeSet::new(),
        }
    }

    pub(super) fn call(&mut self, call: CallId, request: Request) -> Outcome {
        let answer = self.leaves.answer(call, request);
        self.events.push(Event::Called(call, request, answer));
        if answer == Outcome::Success
            && !matches!(request, Request::Halt | Request::Stopped | Request::Reset)
        {
            self.made.insert(call);
        }
        answer
    }

    pub(super) fn take_item(&mut self, items: CallId) -> bool {
        let is_there = self.leaves.answer(items, Request::Check) == Outcome::Success;
        self.events.push(Event::Took(items, is_there));
        self.made.extend(is_there.then_some(items));
        is_there
    }

    pub(super) fn has_next_item(&mut self, items: CallId) -> bool {
        let is_there = self.leaves.answer(items, Request::Check) == Outcome::Success;
        self.events.push(Event::Peeked(items, is_there));
        is_there
    }

    /// Whether a list that gives no item has come to its end.
    pub(super) fn is_intact(&mut self, items: CallId) -> bool {
        self.leaves.answer(items, Request::Check) == Outcome::Success
            || self.leaves.answer(items, Request::Stopped) == Outcome::Success
    }

    pub(super) fn build(&mut self, call: CallId) {
        self.events.push(Event::Built(call));
        self.made.insert(call);
    }

    pub(super) fn release(&mut self, call: CallId) {
        if self.made.remove(&call) {
            self.events.push(Event::Dropped(call));
        }
    }

    pub(super) fn work(&mut self, call: CallId, starts: bool) -> Outcome {
        self.call(
            call,
            if starts {
                Request::Start
            } else {
                Request::Tick
            },
        )
    }

    pub(super) fn reset_leaves(&mut self, tree: &Tree) {
        for (id, call) in tree.calls.iter() {
            if matches!(call.purpose, Purpose::Subtree | Purpose::Control) {
                self.call(id, Request::Reset);
            }
        }
    }

    pub(super) fn holds(&mut self, condition: CallId) -> bool {
        self.call(condition, Request::Check) == Outcome::Success
    }

    pub(super) fn number(&mut self, call: CallId) -> u32 {
        let number = self.leaves.number(call);
        self.events.push(Event::Computed(call, number));
        number
    }

    pub(super) fn count(&mut self, amount: Amount<u32>) -> u32 {
        match amount {
            Amount::Literal(count) => count,
            Amount::Computed(call) => self.number(call),
        }
    }

    pub(super) fn score(&self, amount: Amount<f32>) -> f32 {
        match amount {
            Amount::Literal(score) => score,
            Amount::Computed(call) => self.leaves.score(call),
        }
    }

    /// The position of the weight that a number from `call` falls on.
    pub(super) fn draw(&mut self, call: CallId, weights: &[f32]) -> usize {
        let sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += f64::from(weight.min(f32::MAX));
            Some(*sum)
        });
        let sums: Vec<_> = sums.collect();
        let mark = f64::from(self.number(call)) / 2_f64.powi(32) * sums[sums.len() - 1];
        sums.partition_point(|&sum| sum <= mark)
    }

    pub(super) fn has_stopped(&mut self, call: CallId) -> bool {
        self.call(call, Request::Stopped) == Outcome::Success
    }

    pub(super) fn duration(&mut self, amount: Amount<Duration>) -> Duration {
        match amount {
            Amount::Literal(length) => length,
            Amount::Computed(call) => Duration::from_millis(self.number(call).into()),
        }
    }
}
