//! Why a run ended. This is worked out once, as it ends, and `last_failure` and the page read that.

use bt_runtime::{Cause, Node};

use crate::outline::NodeId;
use crate::tracker::Record;
use crate::{Place, State};

/// One part of why a step was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The last result of this child gave the node its own.
    Decided(NodeId),
    /// This child failed in the run too, and did not decide.
    AlsoFailed(NodeId),
    // The rest are those of an interruption, as in `Cause`.
    Caller,
    Ending(NodeId, State),
    Choice(NodeId),
    Rival(NodeId),
    Pause(NodeId),
}

impl Reason {
    /// Finds the place that `cause` names, from the place of a node that it has interrupted.
    pub(crate) fn of_halt(halted: Place<'_>, cause: Cause) -> Option<Self> {
        let ancestors = || halted.and_ancestors().skip(1);
        let above = |node| Some(ancestors().find(|place| place.node() == node)?.id);
        Some(match cause {
            Cause::Caller => Self::Caller,
            Cause::Ending(node, result) => Self::Ending(above(node)?, State::after(result)?),
            Cause::Choice(node) => Self::Choice(above(node)?),
            Cause::Pause(node) => Self::Pause(above(node)?),
            Cause::Rival(node) => {
                let mut branches = ancestors().flat_map(Place::children);
                Self::Rival(branches.find(|place| place.node() == node)?.id)
            }
            _ => return None,
        })
    }

    /// The child that it names, if it is the reason for a result.
    pub(crate) fn child(self) -> Option<NodeId> {
        match self {
            Self::Decided(child) | Self::AlsoFailed(child) => Some(child),
            _ => None,
        }
    }
}

/// How a node's result follows from those of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    /// It has the result of the child that finished last, unless it decided by itself.
    Last,
    /// It has the opposite of its child's result.
    Opposite,
    /// It fails because of the first child that failed. What runs after that has no say.
    FirstFailure,
    /// It counts results, so other children may finish after the one that decides.
    Count,
    /// It has its child's result, or one of its own for a child that is skipped.
    ReplacesSkip,
    /// It fails when its child does, and succeeds by itself.
    OnlyFailure,
    /// Like `Last`, but it fails by itself if it has just halted its child, having no other to try.
    Choice,
}

impl Rule {
    fn of(node: &Node) -> Self {
        match node.kind() {
            "inverter" => Self::Opposite,
            "try_catch" => Self::FirstFailure,
            "parallel" | "parallel_all" => Self::Count,
            "if_skipped" => Self::ReplacesSkip,
            "repeat_while" | "for_each" => Self::OnlyFailure,
            "utility" => Self::Choice,
            _ => Self::Last,
        }
    }
}

/// Adds the children that led `parent` to `result`, in the order in which they ended.
pub(crate) fn explain_result(
    parent: Place<'_>,
    result: State,
    records: &[Record],
    reasons: &mut Vec<Reason>,
) {
    let is_in_run = |&child: &NodeId| records[child].started > records[parent.id].started;
    let children = parent.children().map(|child| child.id).filter(is_in_run);
    if children.clone().next().is_none() {
        return;
    }
    let deciding = deciding_child(Rule::of(parent.node()), result, &children, records);
    let first = reasons.len();
    reasons.extend(deciding.map(Reason::Decided));
    if result == State::Failed {
        let also_failed =
            |&child: &NodeId| records[child].state == State::Failed && Some(child) != deciding;
        reasons.extend(children.filter(also_failed).map(Reason::AlsoFailed));
        reasons[first..].sort_by_key(|reason| reason.child().map(|child| records[child].ended));
    }
}

/// The one of `children` whose result gave their parent its own, unless it decided by itself.
fn deciding_child(
    rule: Rule,
    result: State,
    children: &(impl Iterator<Item = NodeId> + Clone),
    records: &[Record],
) -> Option<NodeId> {
    let ended = |&child: &NodeId| records[child].ended;
    let is = |state| move |&child: &NodeId| records[child].state == state;
    let last_to_end_as = |states: &[State]| {
        let candidates = children
            .clone()
            .filter(|&child| states.contains(&records[child].state));
        candidates.max_by_key(ended)
    };
    let last_finished_if =
        |state| last_to_end_as(&[State::Succeeded, State::Failed]).filter(is(state));

    match (rule, result) {
        (_, State::Skipped) | (Rule::Count, _) => last_to_end_as(&[result]),
        (Rule::ReplacesSkip, _) => last_to_end_as(&[result, State::Skipped]),
        (Rule::Opposite, State::Failed) => last_finished_if(State::Succeeded),
        (Rule::Opposite, _) => last_finished_if(State::Failed),
        (Rule::OnlyFailure, State::Succeeded) => None,
        (Rule::Choice, State::Failed) => {
            last_to_end_as(&[State::Failed, State::Halted, State::Stopping])
                .filter(is(State::Failed))
        }
        (Rule::FirstFailure, State::Failed) => {
            children.clone().filter(is(State::Failed)).min_by_key(ended)
        }
        _ => last_finished_if(result),
    }
}
