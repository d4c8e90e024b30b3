//! Which steps of a node can be reached and which results it can give, given its children's.

use super::flow::{Chooser, Flow, Graph, Next, Op, Step, StepId, Test, Until};
use crate::arena::Arena;
use crate::outcome::{Outcome, Outcomes};
use crate::syntax::NodeId;

/// An over-estimate: what it leaves out cannot happen.
pub(crate) struct Reach {
    pub(crate) steps: Arena<StepId, bool>,
    pub(crate) outcomes: Outcomes,
}

impl Reach {
    pub(crate) fn contains(&self, next: Next) -> bool {
        match next {
            Next::Step(step) => self.steps[step],
            Next::End(outcome) => self.outcomes[outcome],
            Next::Resting => self.outcomes[Outcome::Running],
        }
    }
}

/// How far a run is followed.
#[derive(Clone, Copy)]
enum Horizon<'a> {
    WholeRun,
    /// These two take what a node may remember from what is possible in a whole run.
    UntilItActs(&'a Reach),
    FirstTickUntilItActs(&'a Reach),
}

pub(super) fn analyse(graph: Graph, flows: &Arena<NodeId, Flow>) -> Flow {
    let possible = explore(&graph, flows, Horizon::WholeRun);
    let before_acting = explore(&graph, flows, Horizon::UntilItActs(&possible));
    let at_a_glance = explore(&graph, flows, Horizon::FirstTickUntilItActs(&possible)).outcomes;
    Flow {
        graph,
        reachable: false,
        possible,
        before_acting,
        at_a_glance,
    }
}

fn explore(graph: &Graph, flows: &Arena<NodeId, Flow>, horizon: Horizon<'_>) -> Reach {
    let mut reach = Reach {
        steps: graph.steps.map(|_| false),
        outcomes: Outcomes::default(),
    };
    let has_later_ticks = !matches!(horizon, Horizon::FirstTickUntilItActs(_));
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
    if let Horizon::UntilItActs(earlier_runs) | Horizon::FirstTickUntilItActs(earlier_runs) =
        horizon
    {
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
                pending.extend(
                    (outcome == Outcome::Running && has_later_ticks).then_some(graph.resume),
                );
            }
            Next::Step(id) => {
                reach.steps[id] = true;
                let step = &graph.steps[id];
                if matches!(horizon, Horizon::WholeRun) || !step.acts() {
                    pending.extend(
                        successors(step, flows, horizon)
                            .into_iter()
                            .chain(remembered_by(step)),
                    );
                }
            }
        }
    }
    reach
}

fn successors(step: &Step, flows: &Arena<NodeId, Flow>, horizon: Horizon<'_>) -> Vec<Next> {
    let is_first_tick = matches!(horizon, Horizon::FirstTickUntilItActs(_));
    match *step {
        Step::Child { child, on, at_once } => {
            let outcomes = match horizon {
                Horizon::WholeRun => flows[child].possible.outcomes,
                Horizon::UntilItActs(_) => flows[child].before_acting.outcomes,
                Horizon::FirstTickUntilItActs(_) => flows[child].at_a_glance,
            };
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
        Step::Branch { yes, no, .. } => vec![yes, no],
        Step::Do { then, .. } | Step::Goto(then) => vec![then],
        Step::Choose {
            by: Chooser::Arm(_),
            ref targets,
        } => targets.clone(),
        Step::Choose {
            by: Chooser::Memory(_),
            ref targets,
        } => vec![targets[0]],
        Step::Wait { until, .. } if is_first_tick || matches!(until, Until::Never) => {
            vec![Next::End(Outcome::Running)]
        }
        Step::Wait { then, .. } => vec![Next::End(Outcome::Running), then],
        Step::Work(_) | Step::Control(_) => Outcome::STATUSES.map(Next::End).to_vec(),
    }
}
