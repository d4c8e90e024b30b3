//! What a tree means: a graph for each node, what is known about it, and the state that they share.

use std::ops::Range;
use std::time::Duration;

use super::graph::{Graph, Halt, Next, Op, Overlap, Step, StepId, Test, WayId};
use super::state::{Counter, CounterId, Lifetime, Place, Timer, TimerId};
use crate::arena::Arena;
use crate::outcome::{Outcome, Outcomes};
use crate::resolve::{Amount, Clock, NodeId, Tree};

pub(crate) struct Machine {
    /// Whether the machine can also be in the states that only loading leads to.
    pub(crate) is_for_saving: bool,
    pub(crate) nodes: Arena<NodeId, Flow>,
    pub(crate) counters: Arena<CounterId, Counter>,
    pub(crate) timers: Arena<TimerId, Timer>,
    pub(crate) ways_for_hooks: Arena<WayId, WayForHooks>,
}

impl Machine {
    /// The nodes that the tree can ever start.
    pub(crate) fn reachable(&self) -> impl Iterator<Item = (NodeId, &Flow)> {
        self.nodes.iter().filter(|(_, flow)| flow.reachable)
    }

    /// A timer whose steps cannot be reached, as in `repeat(1, pause = 1s)`, needs no clock.
    pub(crate) fn uses(&self, timer: &Timer) -> bool {
        let flow = &self.nodes[timer.node];
        let uses_it = |(_, step): (_, &Step)| match step {
            Step::Do { op, .. } => matches!(op, Op::Time(..)),
            Step::Branch { test, .. } => matches!(test, Test::IsOver(_)),
            _ => false,
        };
        flow.reachable && flow.steps().any(uses_it)
    }

    /// Whether every tick must read a timer's clock for it, since that wraps and its node may not
    /// be ticked. A `cooldown` outlives its run, a control ticks what it likes, a branch is not
    /// ticked while its test runs, and a child that has to wait ends the tick before its siblings.
    pub(crate) fn must_keep_up(&self, timer: &Timer, tree: &Tree) -> bool {
        let leaves_unticked = |node: NodeId| {
            let (flow, mut children) = (&self.nodes[node], tree.nodes[node].children.iter());
            flow.forks
                && (flow.graph.work.is_some()
                    || flow.graph.overlap == Overlap::TestBesideBranch
                        && !tree
                            .extent(tree.nodes[node].children[0])
                            .contains(&timer.node.0)
                    || children.any(|&child| self.nodes[child].can(Outcome::Waiting)))
        };
        timer.clock == Clock::Wrapping
            && self.uses(timer)
            && (timer.lifetime == Lifetime::Tree || tree.ancestors(timer.node).any(leaves_unticked))
    }
}

/// One node's part of the machine.
#[expect(clippy::struct_excessive_bools, reason = "they are separate findings")]
#[derive(Default)]
pub(crate) struct Flow {
    pub(crate) graph: Graph,
    pub(crate) notes: Notes,
    /// The timers whose lifetime goes by this node.
    pub(crate) timers: Vec<TimerId>,
    /// Whether the tree can ever start this node.
    pub(crate) reachable: bool,
    /// Everything that can happen.
    pub(crate) possible: Reach,
    /// What can happen before the run has acted.
    pub(crate) before_acting: Reach,
    /// As `before_acting`, but a hook does not count as acting. `None` in a tree with no slow stop.
    pub(super) before_waiting: Option<Reach>,
    /// The results that it can give in its first tick without acting.
    pub(crate) at_a_glance: Outcomes,
    /// Whether it or anything below it has a place.
    pub(crate) rests: bool,
    /// Whether its children can be left running side by side.
    pub(crate) forks: bool,
    /// The slow stops at or below it. They are numbered in source order.
    pub(crate) slow_stops: Range<usize>,
    /// Whether the node can reach one of `slow_stops`.
    pub(crate) can_be_stopping: bool,
    /// What may still be in a run when its own run begins, outermost first.
    pub(crate) rivals: Vec<Rival>,
    /// The slow stops that must be over before it acts.
    pub(crate) waits_for: Vec<Range<usize>>,
}

impl Flow {
    pub(crate) fn can(&self, outcome: Outcome) -> bool {
        self.possible.outcomes.includes(outcome)
    }

    /// The steps that can be reached, in roughly the order of execution.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (StepId, &Step)> {
        let Graph {
            steps, rule_steps, ..
        } = &self.graph;
        let order = (0..*rule_steps)
            .rev()
            .chain((*rule_steps..steps.len()).rev());
        let reached = order.map(StepId).filter(|&id| self.possible.steps[id]);
        reached.map(|id| (id, &steps[id]))
    }

    /// The node's own places, in order.
    pub(crate) fn places(&self) -> Vec<Place> {
        let mut places = Vec::from_iter(self.forks.then_some(Place::Working));
        places.extend(self.steps().filter_map(|(_, step)| match step {
            Step::Wait { place, .. } => Some(*place),
            Step::Work(_) => Some(Place::Working),
            Step::Control { .. } => Some(Place::Finishing),
            _ => None,
        }));
        if self.graph.restarts && places.contains(&Place::Working) {
            places.push(Place::Restarting);
        }
        places.sort_unstable();
        places
    }

    /// Whether it can be in a run between two ticks, which a leaf that only waits to start is not.
    pub(crate) fn can_stay_in_a_run(&self) -> bool {
        self.can(Outcome::Running) && self.places() != [Place::Dormant]
    }

    /// The children that it ticks in the steps that `reach` contains.
    pub(crate) fn children_in(&self, reach: &Reach, node: NodeId, tree: &Tree) -> Vec<NodeId> {
        let steps = self.steps().filter(|(id, _)| reach.steps[*id]);
        let children = steps.flat_map(|(_, step)| match step {
            Step::Child { child, .. } => std::slice::from_ref(child),
            Step::Control { .. } => &tree.nodes[node].children,
            _ => &[],
        });
        children.copied().collect()
    }
}

/// The steps and the results of one node that something can come to. It is an over-estimate: what
/// it leaves out cannot happen.
#[derive(Default)]
pub(crate) struct Reach {
    pub(crate) steps: Arena<StepId, bool>,
    pub(crate) outcomes: Outcomes,
}

impl Reach {
    pub(crate) fn contains(&self, next: Next) -> bool {
        match next {
            Next::Step(step) => self.steps[step],
            Next::End(outcome) => self.outcomes[outcome],
            Next::Resting => self.outcomes.includes(Outcome::Running),
        }
    }
}

/// The other children of an ancestor that pre-empts, as a node below it sees them.
#[derive(Clone, Copy)]
pub(crate) struct Rival {
    /// The ancestor, and the position of its child that the node is in.
    pub(crate) meeting: NodeId,
    pub(crate) branch: usize,
    pub(crate) halt_first: bool,
    /// No step has halted the other children yet.
    pub(crate) may_be_running: bool,
    /// No step has waited for the other children yet.
    pub(crate) may_be_stopping: bool,
    /// What is on the way down from the ancestor to the node's parent.
    pub(crate) across: Across,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Across {
    /// If the node returns `Running`, so does the branch.
    Nothing,
    Fork,
    /// A control may also tick the node again in the same tick.
    Control,
}

/// A hook is an effect, so rivals that are halted first are halted before it is called.
pub(crate) struct WayForHooks {
    /// What is about to be halted is at or below this node.
    pub(crate) top: NodeId,
    /// The nodes there that have a hook.
    pub(crate) hooks: Vec<NodeId>,
    /// The halts to make first, if one of `hooks` is running.
    pub(crate) halts: Vec<Halt>,
}

/// What later stages should say about a node, which only its kind can know.
#[derive(Default)]
pub(crate) struct Notes {
    /// Whether the node is a placeholder for one that could not be read, and so gets the benefit of
    /// every doubt.
    pub(crate) is_mistake: bool,
    /// Why the node does not do what its name suggests.
    pub(crate) no_effect: Option<String>,
    /// Why the node is wrong where it stands, and the cure.
    pub(crate) error: Option<(String, String)>,
    /// Whether the node pre-empts, and has neither `halt_first` nor `halt_after`.
    pub(crate) order_is_unsaid: bool,
    /// The duration among its arguments.
    pub(crate) length: Option<Amount<Duration>>,
    /// A skip may begin here.
    pub(crate) skips: bool,
    /// How many of its first children must not be skipped, and what to say if one is.
    pub(crate) needs_status: Option<(usize, String)>,
    /// The child on which it depends whether the others are ticked, if not the one before each.
    pub(crate) decider: Option<NodeId>,
    pub(crate) to_check_again: ToCheckAgain,
}

/// How to have a node check its conditions on every tick.
#[derive(Clone, Copy)]
pub(crate) enum ToCheckAgain {
    AddEveryTick,
    /// The word of another kind.
    Use(&'static str),
}

impl Default for ToCheckAgain {
    fn default() -> Self {
        Self::Use("reactive_sequence")
    }
}
