//! What a run came to. The leaf reads it in one of two ways, by whether it was halted.

use super::goal::Fate;
use super::run::Offer;
use crate::{ActionType, Reason};

/// How the goal of a halted leaf ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// It had not been sent yet, it never arrived, or the server rejected it.
    NeverStarted,
    /// The server cancelled it.
    Canceled,
    /// It succeeded before the cancel took effect, or in spite of it.
    Succeeded,
    /// The server aborted it.
    Aborted,
    /// The server does not know the goal any more, as after its restart.
    ServerLost,
    /// [`Timeouts::stop`](crate::Timeouts::stop) has passed, and the goal may still be running.
    DeadlinePassed,
}

pub(super) struct Ending<A: ActionType> {
    /// That of the current goal, unless it is not over.
    pub(super) fate: Option<Fate>,
    pub(super) result: Option<A::Result>,
    pub(super) gave_up: Option<Reason>,
    pub(super) left_strays: bool,
    /// Whether the goal was from before a restart.
    pub(super) was_in_doubt: bool,
    pub(super) second_chance: Option<Offer<A::Goal>>,
}

/// What a leaf that was not halted does next.
pub(super) enum Outcome<A: ActionType> {
    /// The result is missing if the server no longer keeps it.
    Succeed(Option<A::Result>),
    Fail(Reason, Option<A::Result>),
    OfferAgain(Offer<A::Goal>),
    /// The goal from before a restart has not done its work, so the leaf makes a new one.
    StartAfresh,
}

impl<A: ActionType> Ending<A> {
    /// `server_is_new` says that the server has never had a goal, and so has been restarted. Any
    /// other that has lost a goal may have finished it and forgotten, so that is not repeated.
    pub(super) fn into_outcome(self, server_is_new: bool) -> Outcome<A> {
        if let Some(offer) = self.second_chance {
            return Outcome::OfferAgain(offer);
        }
        let reason = match (self.fate, self.gave_up) {
            (Some(Fate::Succeeded), _) if self.result.is_none() => Reason::BadMessage,
            (Some(Fate::Succeeded | Fate::SucceededLongAgo), _) => {
                return Outcome::Succeed(self.result);
            }
            (_, Some(reason)) => reason,
            (Some(Fate::Lost), _) if !(self.was_in_doubt && server_is_new) => Reason::ServerLost,
            (Some(_), _) if self.was_in_doubt => return Outcome::StartAfresh,
            (Some(Fate::Unwritable), _) => Reason::BadMessage,
            (Some(Fate::Rejected), _) => Reason::Rejected,
            (Some(Fate::Aborted), _) => Reason::Aborted,
            (Some(Fate::NeverArrived) | None, _) => Reason::TimedOut,
            // A goal is withdrawn by a halt, which here was that of a clone of the tree.
            (Some(Fate::Canceled | Fate::Withdrawn | Fate::Lost), _) => Reason::Canceled,
        };
        Outcome::Fail(reason, self.result)
    }

    pub(super) fn stop(&self) -> Stop {
        match self.fate.filter(|_| !self.left_strays) {
            None => Stop::DeadlinePassed,
            Some(Fate::Withdrawn | Fate::Unwritable | Fate::NeverArrived | Fate::Rejected) => {
                Stop::NeverStarted
            }
            Some(Fate::Succeeded | Fate::SucceededLongAgo) => Stop::Succeeded,
            Some(Fate::Aborted) => Stop::Aborted,
            Some(Fate::Canceled) => Stop::Canceled,
            Some(Fate::Lost) => Stop::ServerLost,
        }
    }
}
