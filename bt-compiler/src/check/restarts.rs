//! The trap of halting first: an earlier child that works, and then passes the tick on.
//!
//! ```text
//! reactive_sequence { effect(Beep), action(Drive) }
//! ```
//!
//! On every tick `Drive` is halted to make way for `Beep`, and is then started again. With neither
//! `halt_first` nor `halt_after`, such a tree is refused.
//!
//! Only rustc knows whether an effect can fail. So where the trap is reached only if one does, that
//! effect is noted, and generated code demands that it cannot.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::diagnostics::Diagnostics;
use crate::lower::{Machine, Next, Op, Overlap, Step, Test, Until};
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::request::Request;
use crate::resolve::{Amount, NodeId, Role, Tree};

/// What a run has done so far, on a path that starts no action. The greater one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    None,
    /// The node whose effect or hook has been called.
    By(NodeId),
    /// The effect that was the last to fail.
    FailedAt(NodeId),
}

impl Work {
    fn then(self, later: Self) -> Self {
        match (self, later) {
            (_, Self::FailedAt(_)) | (Self::None, _) => later,
            _ => self,
        }
    }
}

/// How far a run is followed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Horizon {
    FirstTick,
    WholeRun,
}

/// Each result that a node can give without starting an action, with what it has done by then.
type Endings = Rc<BTreeSet<(Outcome, Work)>>;

struct Search<'a> {
    tree: &'a Tree,
    machine: &'a Machine,
    known: HashMap<(NodeId, Horizon), Endings>,
}

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    let known = HashMap::new();
    let mut search = Search {
        tree,
        machine,
        known,
    };
    for (parent, flow) in machine.reachable() {
        // An inlined node has been checked where it is written.
        if flow.notes.order_is_unsaid && tree.nodes[parent].part().is_none() {
            for (child, victim) in displacers(parent, tree, machine) {
                search.check_child(parent, child, victim, diagnostics);
            }
        }
    }
}

/// Each child that can be ticked while a sibling is running, with one such sibling.
fn displacers(parent: NodeId, tree: &Tree, machine: &Machine) -> Vec<(NodeId, NodeId)> {
    let children = tree.nodes[parent].children.iter().copied();
    let children: Vec<_> = children.filter(|&it| machine.nodes[it].reachable).collect();
    let runners = children.iter().copied().rev();
    let runners: Vec<_> = runners
        .filter(|&it| machine.nodes[it].can_stay_in_a_run())
        .collect();
    let can_come_before =
        |child: NodeId, other: NodeId| match [child, other].map(|it| tree.nodes[it].score) {
            [None, _] => child < other,
            [Some(Amount::Literal(own)), Some(Amount::Literal(rival))] => own > rival,
            _ => child != other,
        };
    let victim = |child| runners.iter().find(|&&other| can_come_before(child, other));
    let pairs = children
        .into_iter()
        .map(|child| Some((child, *victim(child)?)));
    pairs.flatten().collect()
}

/// How to keep a child from working on the ticks that it passes on.
fn best_cure(tree: &Tree, parent: NodeId, child: NodeId) -> &'static str {
    let mut values = tree.nodes[parent].values.iter();
    if values.any(|&value| tree.values[value].source == child) {
        "move the `let` to a `sequence` around this, so that its value is made once, or make it with a `cond` if it only reads"
    } else if tree.nodes[child].is_subtree() {
        "a `subtree` counts as work even if it begins with a condition, so ask with a `cond` first, or make it an `inline`"
    } else {
        "ask with a `cond` first, so that it works only when it takes over"
    }
}

impl Search<'_> {
    fn check_child(
        &mut self,
        parent: NodeId,
        child: NodeId,
        victim: NodeId,
        diagnostics: &mut Diagnostics,
    ) {
        let (tree, overlap) = (self.tree, self.machine.nodes[parent].graph.overlap);
        let passes = match overlap {
            Overlap::Preempts { passes, .. } => passes,
            _ => Failure,
        };
        let mut ways_to_pass = |horizon| {
            let endings = self.endings(child, horizon);
            let passing = endings
                .iter()
                .filter(|(outcome, _)| [passes, Skipped].contains(outcome));
            passing.map(|&(_, work)| work).collect::<Vec<_>>()
        };
        let is_by_failure = |work: &Work| matches!(work, Work::FailedAt(_));
        let at_once = ways_to_pass(Horizon::FirstTick);
        let worker = at_once.iter().find_map(|work| match *work {
            Work::By(worker) => Some(worker),
            _ => None,
        });
        let verb = if passes == Success { "succeed" } else { "fail" };
        let problem = if let Some(worker) = worker {
            format!(
                "this node can call {} and then pass the tick on",
                tree.nodes[worker].mention()
            )
        } else if !overlap.contends() && ways_to_pass(Horizon::WholeRun).iter().all(is_by_failure) {
            format!("this node cannot {verb} without first doing its work")
        } else {
            let failed = at_once.iter().filter_map(|work| match *work {
                Work::FailedAt(effect) => Some(effect),
                _ => None,
            });
            return diagnostics.deferred.must_not_fail.extend(failed);
        };
        let (victim, kind) = (tree.nodes[victim].mention(), &tree.nodes[parent].word);
        let cure = best_cure(tree, parent, child);
        diagnostics.error(
            &tree.nodes[child].word,
            format!("{problem}, so `{kind}` would halt {victim} and start it again on every tick"),
            format!(
                "{cure}; or write `{kind}(halt_after)` to halt only once it has taken over, or \
                 `{kind}(halt_first)` if the restart is meant"
            ),
        );
    }

    fn endings(&mut self, node: NodeId, horizon: Horizon) -> Endings {
        if let Some(known) = self.known.get(&(node, horizon)) {
            return known.clone();
        }
        let flow = &self.machine.nodes[node];
        let (mut endings, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![(flow.graph.start, Work::None)];
        while let Some((next, work)) = pending.pop() {
            match next {
                _ if !flow.possible.contains(next) => {}
                Next::End(outcome) if outcome.is_running() => {
                    // Whatever passes on while this node runs must halt it, which calls its hook.
                    let halted = if flow.graph.has_halt_hook() {
                        work.then(Work::By(node))
                    } else {
                        work
                    };
                    endings.insert((outcome, halted));
                    pending.extend(
                        (horizon == Horizon::WholeRun).then_some((flow.graph.resume, work)),
                    );
                }
                Next::End(outcome) => drop(endings.insert((outcome, work))),
                Next::Step(step) if seen.insert((step, work)) => {
                    let onward = self.successors(node, &flow.graph.steps[step], horizon);
                    pending.extend(
                        onward
                            .into_iter()
                            .map(|(next, more)| (next, work.then(more))),
                    );
                }
                _ => {}
            }
        }
        self.known
            .entry((node, horizon))
            .or_insert(Rc::new(endings))
            .clone()
    }

    fn successors(&mut self, node: NodeId, step: &Step, horizon: Horizon) -> Vec<(Next, Work)> {
        let quietly =
            |targets: Vec<Next>| targets.into_iter().map(|next| (next, Work::None)).collect();
        match *step {
            Step::Work(_) => Vec::new(),
            Step::Child { child, on, at_once } => {
                let mut onward = Vec::new();
                for &(outcome, work) in &*self.endings(child, horizon) {
                    let at_once = at_once.filter(|(special, _)| *special == outcome);
                    onward.extend(at_once.map(|(_, next)| (next, work)));
                    if at_once.is_none() || horizon == Horizon::WholeRun {
                        onward.push((on[outcome], work));
                    }
                }
                onward
            }
            // A control may give any result, after any of its children or none.
            Step::Control { on, .. } => {
                let mut done = vec![Work::None];
                for &child in &self.tree.nodes[node].children {
                    done.extend(self.endings(child, horizon).iter().map(|&(_, work)| work));
                }
                let ends = |work| Outcome::STATUSES.map(|status| (on[status], work));
                done.into_iter().flat_map(ends).collect()
            }
            Step::Branch {
                test: Test::Succeeds(_),
                yes,
                no,
            } => {
                let is_leaf = self.tree.nodes[node].role == Role::Effect;
                let failed = if is_leaf {
                    Work::FailedAt(node)
                } else {
                    Work::By(node)
                };
                vec![(yes, Work::By(node)), (no, failed)]
            }
            // A list that changes under its loop is no part of a steady tick.
            Step::Branch {
                test: Test::Answers(_, Request::IsIntact),
                yes,
                ..
            } => quietly(vec![yes]),
            Step::Branch {
                test: Test::Revisits(_),
                no,
                ..
            } => quietly(vec![no]),
            Step::Do {
                op: Op::Hook(_),
                then,
            } => vec![(then, Work::By(node))],
            Step::Wait { until, .. }
                if horizon == Horizon::FirstTick || matches!(until, Until::Never) =>
            {
                quietly(vec![Next::End(Running)])
            }
            Step::Wait { then, .. } => quietly(vec![Next::End(Running), then]),
            _ => quietly(step.targets()),
        }
    }
}
