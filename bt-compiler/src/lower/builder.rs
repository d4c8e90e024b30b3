//! Writing one node's graph. Each method takes where to go afterwards and returns where to go to
//! do it, so a rule reads from the node's end back to its start.

use std::ops::Range;

use super::graph::{Chooser, Graph, Halt, Next, Op, Step, Test, Until};
use super::machine::{Flow, Machine, Notes};
use super::state::{Counter, CounterId, CounterName, Lifetime, Place};
use crate::outcome::{ByOutcome, Outcome};
use crate::resolve::{Amount, HaltOrder, NodeId, Tree};

pub(super) struct Builder<'a> {
    /// Complete for everything below this node.
    pub(super) machine: &'a mut Machine,
    pub(super) tree: &'a Tree,
    pub(super) node: NodeId,
    pub(super) children: &'a [NodeId],
    /// Whether a branch that this node is a rival of can be stopping when it is ticked.
    may_wait: bool,
    pub(super) graph: Graph,
    pub(super) notes: Notes,
}

impl<'a> Builder<'a> {
    /// The reason in a warning about a node whose child cannot run.
    pub(super) const INSTANT: &'static str =
        "its child always finishes in the tick in which it starts";

    pub(super) fn new(
        machine: &'a mut Machine,
        tree: &'a Tree,
        node: NodeId,
        may_wait: bool,
    ) -> Self {
        Self {
            machine,
            tree,
            node,
            children: &tree.nodes[node].children,
            may_wait,

            graph: Graph::default(),
            notes: Notes::default(),
        }
    }

    pub(super) fn flow(&self, child: NodeId) -> &Flow {
        &self.machine.nodes[child]
    }

    pub(super) fn count_children(&self, outcome: Outcome) -> usize {
        self.children
            .iter()
            .filter(|&&child| self.flow(child).can(outcome))
            .count()
    }

    pub(super) fn step(&mut self, step: Step) -> Next {
        Next::Step(self.graph.steps.push(step))
    }

    pub(super) fn begin(&mut self, then: Next) -> Next {
        self.step(Step::Begin(then))
    }

    /// Ticks a child. A result that is not listed becomes the node's own.
    pub(super) fn child(&mut self, child: NodeId, routes: &[(Outcome, Next)]) -> Next {
        self.child_with(child, routes, None)
    }

    pub(super) fn child_with(
        &mut self,
        child: NodeId,
        routes: &[(Outcome, Next)],
        mut at_once: Option<(Outcome, Next)>,
    ) -> Next {
        let mut on = ByOutcome::from_fn(Next::End);
        // What cannot run gives every result at once.
        let always = at_once.take_if(|_| !self.flow(child).can(Outcome::Running));
        for &(outcome, next) in routes.iter().chain(&always) {
            on[outcome] = next;
        }
        let at_once =
            at_once.filter(|&(outcome, next)| self.flow(child).can(outcome) && on[outcome] != next);
        self.step(Step::Child { child, on, at_once })
    }

    pub(super) fn branch(&mut self, test: Test, yes: Next, no: Next) -> Next {
        self.step(Step::Branch { test, yes, no })
    }

    pub(super) fn then(&mut self, op: Op, then: Next) -> Next {
        self.step(Step::Do { op, then })
    }

    pub(super) fn choose(&mut self, by: Chooser, targets: Vec<Next>) -> Next {
        self.step(Step::Choose { by, targets })
    }

    pub(super) fn wait(&mut self, place: Place, until: Until, then: Next) -> Next {
        self.step(Step::Wait {
            place,
            until,
            gives: Outcome::Running,
            then,
        })
    }

    /// Goes on at once if the test gives `answer`, and otherwise on the first tick in which it does.
    pub(super) fn when(&mut self, place: Place, test: Test, answer: bool, then: Next) -> Next {
        let wait = self.wait(place, Until::Gives(test, answer), then);
        let (yes, no) = if answer { (then, wait) } else { (wait, then) };
        self.branch(test, yes, no)
    }

    pub(super) fn halt_child(&mut self, position: usize, then: Next) -> Next {
        self.halt(position..position + 1, then)
    }

    pub(super) fn halt_children(&mut self, then: Next) -> Next {
        if !self.forks() {
            return self.halt(0..self.children.len(), then);
        }
        (0..self.children.len())
            .rev()
            .fold(then, |next, position| self.halt_child(position, next))
    }

    fn halt(&mut self, children: Range<usize>, then: Next) -> Next {
        self.step(Step::Halt {
            halt: self.halt_of(children),
            then,
        })
    }

    pub(super) fn halt_of(&self, children: Range<usize>) -> Halt {
        Halt {
            parent: self.node,
            children,
            after_way_for: None,
        }
    }

    pub(super) fn forks(&self) -> bool {
        self.graph
            .overlap
            .forks(self.children.iter().map(|&child| self.flow(child).rests))
    }

    /// `preemption` fills in the halts, once it knows the rivals.
    pub(super) fn make_way(&mut self, for_hook: bool, then: Next) -> Next {
        self.step(Step::MakeWay {
            halts: Vec::new(),
            for_hook,
            then,
        })
    }

    /// What comes before a call that acts. Returns that, and the wait at `place` if there is one.
    pub(super) fn act(&mut self, place: Place, call: Next) -> (Next, Option<Next>) {
        if !self.may_wait {
            return (self.make_way(false, call), None);
        }
        let mut wait = None;
        let first = self.looping(|builder, again| {
            let put_off = builder.step(Step::Wait {
                place,
                until: Until::NextTick,
                gives: Outcome::Waiting,
                then: again,
            });
            wait = Some(put_off);
            let test = builder.branch(Test::RivalIsStopping, put_off, call);
            builder.make_way(false, test)
        });
        (first, wait)
    }

    pub(super) fn halts_first(&mut self, order: HaltOrder) -> bool {
        self.notes.order_is_unsaid = order == HaltOrder::Unsaid;
        order != HaltOrder::After
    }

    /// The route of `Waiting` in a node that pre-empts. It goes further up only if the child has to
    /// wait for the sake of an outer one.
    pub(super) fn end_of_waiting(&mut self, child: NodeId) -> (Outcome, Next) {
        let mut next = Next::End(Outcome::Running);
        if self.may_wait && self.flow(child).can(Outcome::Waiting) {
            next = self.branch(Test::RivalIsStopping, Next::End(Outcome::Waiting), next);
        }
        (Outcome::Waiting, next)
    }

    pub(super) fn has_slow_child(&self) -> bool {
        self.children
            .iter()
            .any(|&child| self.flow(child).can_be_stopping)
    }

    /// Goes to `stopping` if anything below this node is still stopping.
    pub(super) fn unless_stopping(&mut self, stopping: Next, then: Next) -> Next {
        if !self.has_slow_child() {
            return then;
        }
        self.branch(Test::IsStopping(self.node), stopping, then)
    }

    /// Returns `Running` because a child is stopping, and goes to `again` on the next tick.
    pub(super) fn blocked(&mut self, again: Next) -> Next {
        self.wait(Place::Blocked, Until::NextTick, again)
    }

    /// A child that was halted is not ticked until it has stopped.
    pub(super) fn unless_child_is_stopping(
        &mut self,
        child: NodeId,
        blocked: Option<Next>,
        tick: Next,
    ) -> Next {
        let Some(blocked) = blocked.filter(|_| self.flow(child).can_be_stopping) else {
            return tick;
        };
        let unless_running = self.branch(Test::IsRunning(child), tick, blocked);
        self.branch(Test::IsStopping(child), unless_running, tick)
    }

    /// Builds steps that can go back to their own beginning, which `body` is given.
    pub(super) fn looping(&mut self, body: impl FnOnce(&mut Self, Next) -> Next) -> Next {
        let head = self.graph.steps.push(Step::Goto(Next::Resting));
        let first = body(self, Next::Step(head));
        self.graph.steps[head] = Step::Goto(first);
        first
    }

    pub(super) fn counter(&mut self, name: CounterName, max: u32, lifetime: Lifetime) -> CounterId {
        let node = self.node;
        self.machine.counters.push(Counter {
            node,
            name,
            owner: node,
            lifetime,
            max,
        })
    }

    /// Sets a counter, if there is one.
    pub(super) fn set(&mut self, counter: Option<CounterId>, value: u32, then: Next) -> Next {
        counter.map_or(then, |counter| self.then(Op::Set(counter, value), then))
    }

    pub(super) fn budget(
        &mut self,
        name: CounterName,
        amount: Amount<u32>,
        lifetime: Lifetime,
    ) -> Budget {
        let counter = match amount {
            Amount::Literal(0) => None,
            Amount::Literal(max) => Some(self.counter(name, max, lifetime)),
            Amount::Computed(_) => Some(self.counter(name, u32::MAX, lifetime)),
        };
        Budget { amount, counter }
    }

    /// What a node needs in order to be skipped if every child was. Most need nothing.
    pub(super) fn skip_tally(&mut self, lifetime: Lifetime) -> SkipTally {
        SkipTally(
            (self.count_children(Outcome::Skipped) == self.children.len())
                .then(|| self.counter(CounterName::AnyUnskipped, 1, lifetime)),
        )
    }
}

/// How many more times something may happen.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    amount: Amount<u32>,
    counter: Option<CounterId>,
}

impl Budget {
    pub(super) fn fill(self, builder: &mut Builder<'_>, then: Next) -> Next {
        match (self.counter, self.amount) {
            (None, _) => then,
            (Some(counter), Amount::Literal(count)) => builder.then(Op::Set(counter, count), then),
            (Some(counter), Amount::Computed(call)) => builder.then(Op::Load(counter, call), then),
        }
    }

    pub(super) fn spend(self, builder: &mut Builder<'_>, allowed: Next, used_up: Next) -> Next {
        self.counter.map_or(used_up, |counter| {
            builder.branch(Test::Spend(counter), allowed, used_up)
        })
    }
}

/// Whether any child was not skipped.
#[derive(Clone, Copy)]
pub(super) struct SkipTally(Option<CounterId>);

impl SkipTally {
    /// For a node that is never skipped.
    pub(super) const NONE: Self = Self(None);

    pub(super) fn clear(self, builder: &mut Builder<'_>, then: Next) -> Next {
        builder.set(self.0, 0, then)
    }

    pub(super) fn mark(self, builder: &mut Builder<'_>, then: Next) -> Next {
        builder.set(self.0, 1, then)
    }

    pub(super) fn end(self, builder: &mut Builder<'_>, unless_skipped: Outcome) -> Next {
        let end = Next::End(unless_skipped);
        self.0.map_or(end, |marked| {
            builder.branch(Test::Equals(marked, 0), Next::End(Outcome::Skipped), end)
        })
    }
}

/// A child's position as a counter holds it.
pub(crate) fn number(index: usize) -> u32 {
    index.try_into().expect("a tree has at most 10,000 nodes")
}
