//! Which steps of a node can be reached and which results it can give, given its children's.

use super::graph::{Chooser, Graph, Next, OnPause, Op, Step, Test, Until};
use super::machine::{Flow, Machine, Reach};
use crate::arena::Arena;
use crate::outcome::{Outcome, Outcomes};
use crate::resolve::{NodeId, ROOT, Tree};

/// How far a run is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Horizon {
    WholeRun,
    UntilItActs,
    /// Until it makes a call that would wait for a rival to stop.
    UntilItWaits,
    FirstTickUntilItActs,
}

impl Horizon {
    fn ends_at(self, step: &Step) -> bool {
        match (self, step) {
            (Self::WholeRun, _) => false,
            (Self::UntilItWaits, Step::MakeWay { for_hook, .. }) => !for_hook,
            (_, step) => matches!(step, Step::MakeWay { .. }),
        }
    }

    fn outcomes(self, flow: &Flow) -> Outcomes {
        match self {
            Self::WholeRun => flow.possible.outcomes,
            Self::UntilItActs => flow.before_acting.outcomes,
            Self::UntilItWaits => {
                flow.before_waiting
                    .as_ref()
                    .unwrap_or(&flow.possible)
                    .outcomes
            }
            Self::FirstTickUntilItActs => flow.at_a_glance,
        }
    }
}

/// Fills in what follows from a node's graph and from its children.
pub(super) fn analyse(node: NodeId, machine: &mut Machine, tree: &Tree) {
    let nodes = &machine.nodes;
    let graph = &nodes[node].graph;
    let possible = explore(graph, nodes, Horizon::WholeRun, None);
    let until = |horizon| explore(graph, nodes, horizon, Some(&possible));
    let before_acting = until(Horizon::UntilItActs);
    let before_waiting = (!nodes[ROOT].slow_stops.is_empty()).then(|| until(Horizon::UntilItWaits));
    let at_a_glance = until(Horizon::FirstTickUntilItActs).outcomes;
    let flow = &mut machine.nodes[node];
    (flow.possible, flow.before_acting) = (possible, before_acting);
    (flow.before_waiting, flow.at_a_glance) = (before_waiting, at_a_glance);

    let (flow, children) = (&machine.nodes[node], &tree.nodes[node].children);
    let reached = flow.children_in(&flow.possible, node, tree);
    let reached = || reached.iter().map(|&child| &machine.nodes[child]);
    let rests = flow.can(Outcome::Running) || reached().any(|child| child.rests);
    let forks = rests
        && flow
            .graph
            .overlap
            .forks(children.iter().map(|&child| machine.nodes[child].rests));
    let is_slow = children.is_empty() && !flow.slow_stops.is_empty() && flow.graph.work.is_some();
    let can_be_stopping = is_slow || reached().any(|child| child.can_be_stopping);
    let flow = &mut machine.nodes[node];
    (flow.rests, flow.forks, flow.can_be_stopping) = (rests, forks, can_be_stopping);
}

/// What a node may remember is taken from what is possible in `earlier_runs`.
fn explore(
    graph: &Graph,
    machine: &Arena<NodeId, Flow>,
    horizon: Horizon,
    earlier_runs: Option<&Reach>,
) -> Reach {
    let mut reach = Reach {
        steps: graph.steps.map(|_| false),
        outcomes: Outcomes::default(),
    };
    let has_later_ticks = horizon != Horizon::FirstTickUntilItActs;
    let memory = graph.steps.values().find_map(|step| match step {
        Step::Choose {
            by: Chooser::Memory(counter),
            targets,
        } => Some((*counter, targets)),
        _ => None,
    });
    let remembered_by = |step: &Step| match (step, memory) {
        (
            Step::Do {
                op: Op::Set(counter, value),
                ..
            },
            Some((memory, targets)),
        ) if *counter == memory => Some(targets[*value as usize]),
        _ => None,
    };

    let mut pending = vec![graph.start];
    if let Some(earlier_runs) = earlier_runs {
        pending.extend(
            graph
                .steps
                .iter()
                .filter(|(id, _)| earlier_runs.steps[*id])
                .filter_map(|(_, step)| remembered_by(step)),
        );
    }
    while let Some(next) = pending.pop() {
        match next {
            _ if reach.contains(next) => {}
            Next::Resting => {}
            Next::End(outcome) => {
                reach.outcomes[outcome] = true;
                pending.extend((outcome.is_running() && has_later_ticks).then_some(graph.resume));
            }
            Next::Step(id) => {
                reach.steps[id] = true;
                let step = &graph.steps[id];
                if let (Step::Work(_) | Step::Control { .. }, OnPause::HaltAndWait(wait)) =
                    (step, graph.on_pause)
                {
                    pending.extend(has_later_ticks.then_some(Next::Step(wait)));
                }
                if !horizon.ends_at(step) {
                    pending.extend(
                        successors(step, machine, horizon)
                            .into_iter()
                            .chain(remembered_by(step)),
                    );
                }
            }
        }
    }
    reach
}

fn successors(step: &Step, machine: &Arena<NodeId, Flow>, horizon: Horizon) -> Vec<Next> {
    let is_first_tick = horizon == Horizon::FirstTickUntilItActs;
    match *step {
        Step::Child { child, on, at_once } => {
            let outcomes = horizon.outcomes(&machine[child]);
            let routes = outcomes.members().flat_map(|outcome| {
                let at_once = at_once
                    .filter(|(special, _)| *special == outcome)
                    .map(|(_, next)| next);
                [
                    at_once,
                    Some(on[outcome]).filter(|_| at_once.is_none() || !is_first_tick),
                ]
            });
            routes.flatten().collect()
        }
        Step::Branch {
            test: Test::Revisits(..),
            no,
            ..
        } => vec![no],
        Step::Choose {
            by: Chooser::Memory(_),
            ref targets,
        } => vec![targets[0]],
        Step::Wait { until, gives, .. } if is_first_tick || matches!(until, Until::Never) => {
            vec![Next::End(gives)]
        }
        Step::Wait { gives, then, .. } => vec![Next::End(gives), then],
        Step::Work(_) => Outcome::STATUSES.map(Next::End).to_vec(),
        Step::Control { on, .. } => Outcome::STATUSES.map(|status| on[status]).to_vec(),
        _ => step.targets(),
    }
}
