//! What is known of one goal, and which requests it is owed.
//!
//! A server keeps only the last 10 requests to each service, so a busy one can lose a request that
//! was delivered, and an outage can lose a reply. A goal is never sent twice, but the requests to
//! cancel it and for its result are repeated.

use std::mem;
use std::time::{Duration, Instant};

use super::protocol::{GoalId, State};
use super::ticket::Ticket;
use crate::timeouts::Moment;
use crate::{ActionType, Timeouts};

/// The time that a reply or a status is given to arrive, once there is a sign that it is due.
const SOON: Duration = Duration::from_secs(1);
/// A server that is only slow should get one cancel, so an unanswered one is given this long.
const CANCEL_PAUSE: Duration = Duration::from_secs(5);
/// A server that is still deciding on a goal says that it does not know it, just as one that has
/// lost the request does. It must go on saying so for this long to be believed.
const LONGEST_DECISION: Duration = Duration::from_secs(20);
/// With no sign of a loss, the result is asked for again after pauses that double within these.
const FIRST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// What the client asks of the server, about one goal.
pub(super) enum Request<G> {
    Goal(G),
    /// The server holds back its reply until the goal is over.
    Result,
    Cancel,
}

/// What the client learns about one goal.
#[derive(Clone)]
pub(super) enum News<R> {
    Accepted,
    /// The server's status has it in this state, which is `Unknown` if it is not listed.
    Listed(State),
    CancelAnswered,
    /// The server was asked for the result, and does not know the goal.
    Unknown,
    /// The result is missing if there is none, or it could not be read.
    Over(Fate, Option<R>),
}

/// How a goal came to be over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// No run wanted it any more before it was sent.
    Withdrawn,
    Unwritable,
    /// It was sent, and the server has never known it.
    NeverArrived,
    Rejected,
    Succeeded,
    /// The status says that it succeeded, but the server no longer keeps the result.
    SucceededLongAgo,
    Aborted,
    Canceled,
    /// It was accepted, and the server does not know it now.
    Lost,
}

impl Fate {
    pub(super) fn of(state: State) -> Option<Self> {
        match state {
            State::Succeeded => Some(Self::Succeeded),
            State::Canceled => Some(Self::Canceled),
            State::Aborted => Some(Self::Aborted),
            State::Unknown | State::Accepted | State::Executing | State::Canceling => None,
        }
    }
}

pub(super) enum Stage<A: ActionType> {
    Unsent(A::Goal),
    /// It has been neither accepted nor rejected. A cancel now could overtake it and be ignored.
    Sent,
    Live,
    Over(Fate, Option<A::Result>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cancel {
    NotWanted,
    Owed,
    Sent(Instant),
    /// The server has granted or refused it.
    Answered,
}

pub(super) struct Goal<A: ActionType> {
    pub(super) id: GoalId,
    pub(super) stage: Stage<A>,
    /// When it began to wait for a server, or for its answer.
    pub(super) since: Instant,
    pub(super) was_accepted: bool,
    cancel: Cancel,
    /// When to ask for the result.
    ask_at: Option<Instant>,
    ask_pause: Duration,
    /// How the server's status says that it has ended.
    listed_fate: Option<Fate>,
    unknown_since: Option<Instant>,
    /// How long the server must go on not knowing it.
    unknown_for: Duration,
}

impl<A: ActionType> Goal<A> {
    pub(super) fn new(goal: A::Goal, now: Instant) -> Self {
        Self::at(GoalId::random(), Stage::Unsent(goal), now)
    }

    /// A goal that the client had no record of, as after a restart. It may still be running, so it
    /// is cancelled, and the server is asked what became of it.
    pub(super) fn in_doubt(ticket: Ticket, now: Instant) -> Self {
        let stage = if ticket.is_unanswered {
            Stage::Sent
        } else {
            Stage::Live
        };
        Self {
            was_accepted: !ticket.is_unanswered,
            cancel: Cancel::Owed,
            ask_at: Some(now),
            unknown_for: SOON,
            ..Self::at(ticket.id, stage, now)
        }
    }

    fn at(id: GoalId, stage: Stage<A>, now: Instant) -> Self {
        Self {
            id,
            stage,
            since: now,
            was_accepted: false,
            cancel: Cancel::NotWanted,
            ask_at: None,
            ask_pause: FIRST_PAUSE,
            listed_fate: None,
            unknown_since: None,
            unknown_for: LONGEST_DECISION,
        }
    }

    pub(super) fn fate(&self) -> Option<Fate> {
        match self.stage {
            Stage::Over(fate, _) => Some(fate),
            _ => None,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.fate().is_some()
    }

    /// Whether the server may be working on it.
    pub(super) fn is_out(&self) -> bool {
        matches!(self.stage, Stage::Sent | Stage::Live)
    }

    pub(super) fn owes_cancel(&self) -> bool {
        matches!(self.cancel, Cancel::Owed | Cancel::Sent(_)) && self.is_out()
    }

    /// No run wants the goal any more. Saying so twice does not cancel it twice.
    pub(super) fn disown(&mut self) {
        if let Stage::Unsent(_) = self.stage {
            self.stage = Stage::Over(Fate::Withdrawn, None);
        } else if self.cancel == Cancel::NotWanted {
            self.cancel = Cancel::Owed;
        }
    }

    /// A server has appeared: the same one after an outage, or another in its place.
    pub(super) fn ask_again(&mut self, now: Instant) {
        self.unknown_since = None;
        if let Stage::Live = self.stage {
            self.ask_by(now);
        }
        if let Cancel::Sent(_) = self.cancel {
            self.cancel = Cancel::Owed;
        }
    }

    fn ask_by(&mut self, latest: Instant) {
        self.ask_at = Some(self.ask_at.map_or(latest, |at| at.min(latest)));
    }

    pub(super) fn hear(&mut self, news: News<A::Result>, now: Instant) {
        if !self.is_out() {
            return;
        }
        match news {
            News::Listed(State::Unknown) if self.was_accepted => self.ask_by(now + SOON),
            News::Listed(State::Unknown) => {}
            // The answer to the goal may have been lost, and the status says as much.
            News::Listed(state) => {
                self.accept(now);
                if state.is_final() {
                    self.listed_fate = Fate::of(state);
                    self.ask_by(now + SOON);
                }
            }
            News::Accepted => self.accept(now),
            News::CancelAnswered => self.cancel = Cancel::Answered,
            News::Unknown => self.hear_unknown(now),
            News::Over(fate, result) => self.stage = Stage::Over(fate, result),
        }
    }

    fn accept(&mut self, now: Instant) {
        if let Stage::Sent = self.stage {
            (self.stage, self.was_accepted) = (Stage::Live, true);
            (self.unknown_since, self.unknown_for) = (None, SOON);
            self.ask_pause = FIRST_PAUSE;
            self.ask_by(now);
        }
    }

    /// One such reply proves little. It may be older than the acceptance, or have overtaken a status
    /// that says how the goal ended.
    fn hear_unknown(&mut self, now: Instant) {
        if now - *self.unknown_since.get_or_insert(now) < self.unknown_for {
            return self.ask_by(now + SOON);
        }
        let fate = match self.listed_fate {
            Some(Fate::Succeeded) => Fate::SucceededLongAgo,
            Some(fate) => fate,
            None if self.was_accepted => Fate::Lost,
            None => Fate::NeverArrived,
        };
        self.stage = Stage::Over(fate, None);
    }

    /// The goal to send, if it has not been sent.
    pub(super) fn send(&mut self, timeouts: Timeouts, now: Instant) -> Option<Request<A::Goal>> {
        match mem::replace(&mut self.stage, Stage::Sent) {
            Stage::Unsent(goal) => {
                (self.since, self.ask_at) = (now, now.checked_add(timeouts.answer));
                Some(Request::Goal(goal))
            }
            stage => {
                self.stage = stage;
                None
            }
        }
    }

    /// The next request that is owed about a goal that has been sent.
    pub(super) fn follow_up(&mut self, moment: &mut Moment) -> Option<Request<A::Goal>> {
        if !self.is_out() {
            return None;
        }
        let is_cancel_due = match self.cancel {
            Cancel::Owed => self.was_accepted && self.listed_fate.is_none(),
            Cancel::Sent(at) => moment.is_past(at, CANCEL_PAUSE),
            Cancel::NotWanted | Cancel::Answered => false,
        };
        if is_cancel_due {
            self.cancel = Cancel::Sent(moment.now);
            return Some(Request::Cancel);
        }
        if !moment.is_past(self.ask_at?, Duration::ZERO) {
            return None;
        }
        self.ask_at = Some(
            moment.now
                + if self.listed_fate.is_some() {
                    SOON
                } else {
                    self.ask_pause
                },
        );
        self.ask_pause = LONGEST_PAUSE.min(2 * self.ask_pause);
        Some(Request::Result)
    }
}
