//! Why a run ended. This is worked out once, as it ends, and `last_failure` and the page read that.

mod rule;

use bt_runtime::Cause;

use self::rule::{Child, deciding_child};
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
    let endings = children.clone().map(|id| Child {
        id,
        state: records[id].state,
        ended: records[id].ended,
    });
    let deciding = deciding_child(parent.node().kind(), result, &endings);
    let first = reasons.len();
    reasons.extend(deciding.map(Reason::Decided));
    if result == State::Failed {
        let also_failed =
            |&child: &NodeId| records[child].state == State::Failed && Some(child) != deciding;
        reasons.extend(children.filter(also_failed).map(Reason::AlsoFailed));
        reasons[first..].sort_by_key(|reason| reason.child().map(|child| records[child].ended));
    }
}
