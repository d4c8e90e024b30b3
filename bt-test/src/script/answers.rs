//! What a script can have a leaf answer.

use std::time::Duration;

use bt_runtime::__private::Reply;
use bt_runtime::__private::script::Purpose;
use bt_runtime::Status;

use super::table::is_same;

/// One answer of a scripted leaf. Each variant converts from what it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// For a condition or an effect, or for an action that ends at once.
    Bool(bool),
    /// For an action, a task or a subtree.
    Status(Status),
    /// A count, a draw, how many items a `for_each` has, or the position of an arm of a `switch`.
    Number(u32),
    /// A score, a weight or an inertia.
    Score(f32),
    /// The length of a wait.
    Duration(Duration),
    /// The arm of a `switch` that has this pattern.
    Arm(&'static str),
}

/// Every answer that a leaf could give, each time that it is asked. It can only be explored.
#[derive(Clone, Copy, Debug)]
pub struct Anything;

/// Any of the answers in a list, each time that the leaf is asked. It can only be explored.
#[derive(Clone, Copy, Debug)]
pub struct AnyOf<L>(pub L);

/// What [`Script::set`](crate::Script::set) takes: one [`Answer`], an array or a `Vec` of them to give
/// in turn, [`AnyOf`] or [`Anything`].
#[derive(Clone, Debug)]
pub struct Answers(pub(super) Plan);

#[derive(Clone, Debug)]
pub(super) enum Plan {
    /// The last is repeated.
    InTurn(Vec<Answer>),
    AnyOf(Vec<Answer>),
    Anything,
}

macro_rules! conversions {
    ($($variant:ident($type:ty),)*) => {$(
        impl From<$type> for Answer {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

conversions! {
    Bool(bool),
    Status(Status),
    Number(u32),
    Score(f32),
    Duration(Duration),
    Arm(&'static str),
}

impl<A: Into<Answer>> From<A> for Answers {
    fn from(answer: A) -> Self {
        [answer].into()
    }
}

impl<A: Into<Answer>, const N: usize> From<[A; N]> for Answers {
    fn from(answers: [A; N]) -> Self {
        Vec::from(answers).into()
    }
}

impl<A: Into<Answer>> From<Vec<A>> for Answers {
    fn from(answers: Vec<A>) -> Self {
        Self(Plan::InTurn(answers.into_iter().map(A::into).collect()))
    }
}

impl<L: IntoIterator<Item: Into<Answer>>> From<AnyOf<L>> for Answers {
    fn from(AnyOf(answers): AnyOf<L>) -> Self {
        Self(Plan::AnyOf(answers.into_iter().map(Into::into).collect()))
    }
}

impl From<Anything> for Answers {
    fn from(_: Anything) -> Self {
        Self(Plan::Anything)
    }
}

impl Plan {
    /// The answers as the twin takes them, or `None` if one does not fit the call.
    pub(super) fn replies(&self, purpose: Purpose) -> Option<Vec<Reply>> {
        let reply = |answer: &Answer| answer.reply(purpose);
        match self {
            Self::InTurn(answers) | Self::AnyOf(answers) => answers.iter().map(reply).collect(),
            Self::Anything => every_answer(purpose)?.iter().map(reply).collect(),
        }
    }
}

impl Answer {
    fn reply(self, purpose: Purpose) -> Option<Reply> {
        let status = |yes| {
            if yes {
                Status::Success
            } else {
                Status::Failure
            }
        };
        Some(match (purpose, self) {
            (Purpose::Condition | Purpose::Effect, Self::Bool(yes)) => Reply::bool(yes),
            (Purpose::Condition | Purpose::Effect, Self::Status(status))
                if status != Status::Running =>
            {
                Reply::bool(status == Status::Success)
            }
            (Purpose::Work { .. }, Self::Bool(yes)) => Reply::Status(status(yes)),
            (Purpose::Work { .. }, Self::Status(status)) => Reply::Status(status),
            (Purpose::Number | Purpose::Items, Self::Number(number)) => Reply::u32(number),
            (Purpose::Score, Self::Score(score)) => Reply::f32(score),
            (Purpose::Duration, Self::Duration(length)) => Reply::Duration(length),
            (Purpose::Selector(arms), Self::Number(arm)) if (arm as usize) < arms.len() => {
                Reply::u32(arm)
            }
            (Purpose::Selector(arms), Self::Arm(pattern)) => {
                Reply::u32((0..).zip(arms).find(|(_, arm)| is_same(arm, pattern))?.0)
            }
            _ => return None,
        })
    }
}

/// `None` for a number or a score, of which there are too many to try.
fn every_answer(purpose: Purpose) -> Option<Vec<Answer>> {
    Some(match purpose {
        Purpose::Condition | Purpose::Effect => vec![true.into(), false.into()],
        // `Running` is first because it ends the tick, and a try that is of no use gives first answers.
        Purpose::Work { .. } => [Status::Running, Status::Success, Status::Failure]
            .map(Answer::from)
            .into(),
        Purpose::Duration => [Duration::from_secs(1), Duration::ZERO]
            .map(Answer::from)
            .into(),
        Purpose::Selector(arms) => (0..)
            .zip(arms)
            .map(|(arm, _)| Answer::Number(arm))
            .collect(),
        Purpose::Number | Purpose::Items | Purpose::Score | Purpose::Hook | Purpose::Inline => {
            return None;
        }
    })
}

/// What a message says that a call takes.
pub(super) fn wanted(purpose: Purpose) -> String {
    let wanted = match purpose {
        Purpose::Condition | Purpose::Effect => "`true` or `false`",
        Purpose::Work { .. } => "a `Status`",
        Purpose::Number => "a `u32`, or `AnyOf` some",
        Purpose::Items => "its number of items as a `u32`, or `AnyOf` some",
        Purpose::Score => "an `f32`, or `AnyOf` some",
        Purpose::Duration => "a `Duration`",
        Purpose::Selector(arms) => return format!("one of the arms {arms:?}, or its position"),
        Purpose::Hook => "no answer, since a hook's result is ignored",
        Purpose::Inline => "no answer, since its leaves have their own",
    };
    wanted.to_owned()
}
