use std::fmt;
use std::time::Duration;

use crate::ActionType;
use crate::action::protocol::State;

/// What has happened to a goal, in a stand-in server's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// It has arrived.
    Requested,
    /// The server has begun to work on it.
    Accepted,
    /// The server will not work on it.
    Rejected,
    /// A request to cancel it has arrived.
    CancelRequested,
    /// It has ended as planned.
    Succeeded,
    /// It has ended as planned, or another goal has ended it.
    Aborted,
    /// It has ended by a cancel.
    Canceled,
}

/// What a stand-in server does with one goal. Everything takes no time unless it is given some.
#[must_use]
pub struct Plan<A: ActionType> {
    pub(super) answer: Answer<A::Result>,
    pub(super) answers_after: Duration,
    pub(super) loses_answer: bool,
    pub(super) takes: Duration,
    pub(super) feedback: Vec<(Duration, A::Feedback)>,
    /// `None` if a cancel is refused.
    pub(super) stops_after: Option<Duration>,
    pub(super) aborts_earlier: bool,
    pub(super) kept_for: Option<Duration>,
}

pub(super) enum Answer<R> {
    Never,
    Reject,
    /// With the state that the goal ends in if it is left alone, and its result however it ends.
    Accept(State, R),
}

impl<A: ActionType> Plan<A> {
    /// The goal succeeds. It has this result also if it is cancelled.
    pub fn succeed(result: A::Result) -> Self {
        Self::new(Answer::Accept(State::Succeeded, result))
    }

    /// The goal is accepted, and then aborted.
    pub fn abort(result: A::Result) -> Self {
        Self::new(Answer::Accept(State::Aborted, result))
    }

    /// The goal is rejected.
    pub fn reject() -> Self {
        Self::new(Answer::Reject)
    }

    /// The request is lost, and gets no answer.
    pub fn lose_request() -> Self {
        Self::new(Answer::Never)
    }

    fn new(answer: Answer<A::Result>) -> Self {
        Self {
            answer,
            answers_after: Duration::ZERO,
            loses_answer: false,
            takes: Duration::ZERO,
            feedback: Vec::new(),
            stops_after: Some(Duration::ZERO),
            aborts_earlier: false,
            kept_for: None,
        }
    }

    /// The work takes this long from the acceptance. `Duration::MAX` is for ever.
    pub fn after(self, takes: Duration) -> Self {
        Self { takes, ..self }
    }

    /// Publishes `feedback` this long after the acceptance.
    pub fn feedback(mut self, after: Duration, feedback: A::Feedback) -> Self {
        self.feedback.push((after, feedback));
        self
    }

    /// The server takes this long to accept or reject the goal.
    pub fn answer_after(self, answers_after: Duration) -> Self {
        Self {
            answers_after,
            ..self
        }
    }

    /// The client never hears that the goal was accepted or rejected.
    pub fn lose_answer(self) -> Self {
        Self {
            loses_answer: true,
            ..self
        }
    }

    /// A cancel takes this long. Work that is done sooner ends as planned.
    pub fn stop_after(self, braking: Duration) -> Self {
        Self {
            stops_after: Some(braking),
            ..self
        }
    }

    /// A cancel is refused.
    pub fn refuse_cancel(self) -> Self {
        Self {
            stops_after: None,
            ..self
        }
    }

    /// Accepting the goal aborts those that are running, as in Nav2.
    pub fn abort_earlier(self) -> Self {
        Self {
            aborts_earlier: true,
            ..self
        }
    }

    /// The server forgets the goal this long after its end. Kilted's servers do after 10 seconds.
    pub fn forget_after(self, kept_for: Duration) -> Self {
        Self {
            kept_for: Some(kept_for),
            ..self
        }
    }
}

impl<A: ActionType> fmt::Debug for Plan<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("takes", &self.takes)
            .finish_non_exhaustive()
    }
}
