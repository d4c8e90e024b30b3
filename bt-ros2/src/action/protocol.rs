//! What an action is made of: three services and two topics, and the messages around the user's.

use serde::{Deserialize, Serialize};

use crate::builtin_interfaces::Time;
use crate::interface::{Folder, TypeName};
use crate::transport::NameKind;
use crate::wire::Shape;
use crate::worker::Worker;
use crate::{ActionType, Error, Qos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "UUID")]
pub(crate) struct GoalId {
    pub(crate) uuid: [u8; 16],
}

impl GoalId {
    /// In a cancel, this stands for every goal of every client.
    pub(crate) const ZERO: Self = Self { uuid: [0; 16] };

    pub(crate) fn random() -> Self {
        Self {
            uuid: uuid::Uuid::new_v4().into_bytes(),
        }
    }
}

/// A goal's state, by its number in `action_msgs/msg/GoalStatus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "i8", into = "i8")]
pub(crate) enum State {
    Unknown,
    Accepted,
    Executing,
    Canceling,
    Succeeded,
    Canceled,
    Aborted,
}

impl State {
    pub(crate) fn is_final(self) -> bool {
        matches!(self, Self::Succeeded | Self::Canceled | Self::Aborted)
    }
}

impl From<i8> for State {
    fn from(number: i8) -> Self {
        use State::{Aborted, Accepted, Canceled, Canceling, Executing, Succeeded, Unknown};
        let known = [Accepted, Executing, Canceling, Succeeded, Canceled, Aborted];
        known
            .into_iter()
            .find(|&state| state as i8 == number)
            .unwrap_or(Unknown)
    }
}

impl From<State> for i8 {
    fn from(state: State) -> Self {
        state as Self
    }
}

/// A goal and the time of its acceptance. A request to cancel is one of these.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GoalInfo {
    pub(crate) id: GoalId,
    pub(crate) stamp: Time,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct GoalAnswer {
    pub(crate) is_accepted: bool,
    pub(crate) stamp: Time,
}

/// The return codes of `action_msgs/srv/CancelGoal`.
#[derive(Clone, Copy)]
pub(crate) enum CancelCode {
    Granted,
    Refused,
    UnknownGoal,
    GoalHasEnded,
}

/// The message on the status topic, which lists every goal that the server remembers.
pub(crate) type StatusList = Vec<(GoalInfo, State)>;

/// As in ROS 2's own clients and servers, so that a newcomer gets the latest status.
pub(crate) const STATUS_QOS: Qos = Qos::reliable().latched().depth(1);

/// The name and the type of one of the five parts.
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) ty: TypeName,
}

pub(crate) struct Parts {
    /// The action's own name, remapped.
    pub(crate) name: String,
    pub(crate) result_shape: Shape,
    pub(crate) goal: Part,
    pub(crate) cancel: Part,
    pub(crate) result: Part,
    pub(crate) feedback: Part,
    pub(crate) status: Part,
}

impl Parts {
    /// Those of the action `name`, if `A` fits the network's definition.
    pub(crate) fn checked<A: ActionType>(worker: &Worker, name: &str) -> Result<Self, Error> {
        let name = worker.transport().resolve(name, NameKind::Topic)?;
        let ty = TypeName::parse(A::NAME, Folder::Action)?;
        worker.check::<A::Goal>(&ty.part("Goal"))?;
        let result_shape = worker.check::<A::Result>(&ty.part("Result"))?;
        worker.check::<A::Feedback>(&ty.part("Feedback"))?;
        let part = |part, ty| Part {
            name: format!("{name}/_action/{part}"),
            ty,
        };
        Ok(Self {
            goal: part("send_goal", ty.part("SendGoal")),
            cancel: part(
                "cancel_goal",
                TypeName::parse("action_msgs/srv/CancelGoal", Folder::Srv)?,
            ),
            result: part("get_result", ty.part("GetResult")),
            feedback: part("feedback", ty.part("FeedbackMessage")),
            status: part(
                "status",
                TypeName::parse("action_msgs/msg/GoalStatusArray", Folder::Msg)?,
            ),
            name,
            result_shape,
        })
    }
}
