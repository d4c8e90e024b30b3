//! One run of one leaf.
//!
//! A run is *winding down* once it wants none of its goals: it was halted, it gave up waiting, or
//! its current goal is over. It *is over* when all its goals are, or when it has been winding down
//! for [`Timeouts::stop`]. So a leaf neither stops nor fails while it may still be moving the robot.

use std::mem;
use std::time::{Duration, Instant};

use super::ending::Ending;
use super::goal::{Fate, Goal, Stage};
use crate::timeouts::Moment;
use crate::{ActionType, Reason, Timeouts};

/// The pause before a goal that was rejected is offered again.
const OFFER_PAUSE: Duration = Duration::from_millis(500);
/// A goal that is aborted this soon after the one that it replaced was aborted with it.
const TOGETHER: Duration = Duration::from_secs(1);

/// What the ledger knows of the server.
#[derive(Clone, Copy)]
pub(super) enum Contact {
    /// A server is known to hear the client, and to be heard by it.
    Connected,
    NoneSince(Instant),
}

/// A goal as the user gave it, which may take more than one identifier to get through.
pub(super) struct Offer<G> {
    pub(super) goal: G,
    pub(super) first_made: Instant,
    pub(super) not_before: Instant,
}

impl<G> Offer<G> {
    pub(super) fn new(goal: G, now: Instant) -> Self {
        Self {
            goal,
            first_made: now,
            not_before: now,
        }
    }
}

pub(super) struct Run<A: ActionType> {
    pub(super) current: Goal<A>,
    /// The goals that `current` takes the place of, for as long as they are not over.
    earlier: Vec<Goal<A>>,
    /// The latest about `current` that the leaf has not taken yet.
    pub(super) feedback: Option<A::Feedback>,
    /// Whether `current` is kept from the server, since the host has had no chance to save it.
    pub(super) is_held: bool,
    /// Whether a halted leaf has been kept waiting for an ending that was ready.
    pub(super) was_held_back: bool,
    /// `None` in a run that only finds out what became of a goal from before a restart.
    offer: Option<Offer<A::Goal>>,
    /// When the last of the earlier goals ended, until `current` gives a sign of life.
    replaced_at: Option<Instant>,
    winding_down_since: Option<Instant>,
    gave_up: Option<Reason>,
    deadline_passed: bool,
}

impl<A: ActionType> Run<A> {
    pub(super) fn new(offer: Offer<A::Goal>) -> Self {
        let current = Goal::new(offer.goal.clone(), offer.not_before);
        Self {
            is_held: true,
            offer: Some(offer),
            ..Self::of(current)
        }
    }

    /// A run that is winding down from the start, and whose deadline counts from `since`.
    pub(super) fn in_doubt(goal: Goal<A>, since: Instant) -> Self {
        Self {
            winding_down_since: Some(since),
            ..Self::of(goal)
        }
    }

    fn of(current: Goal<A>) -> Self {
        Self {
            current,
            earlier: Vec::new(),
            feedback: None,
            is_held: false,
            was_held_back: false,
            offer: None,
            replaced_at: None,
            winding_down_since: None,
            gave_up: None,
            deadline_passed: false,
        }
    }

    pub(super) fn goals(&mut self) -> impl Iterator<Item = &mut Goal<A>> {
        self.earlier.iter_mut().chain([&mut self.current])
    }

    /// One goal at a time waits for an answer, which keeps them in order at the server. A goal that
    /// has just succeeded can be replaced too, or the leaf would succeed at the wrong place.
    pub(super) fn takes_replacement(&self) -> bool {
        match self.current.stage {
            Stage::Live => self.winding_down_since.is_none(),
            Stage::Over(Fate::Succeeded | Fate::SucceededLongAgo, _) => {
                self.gave_up.is_none() && !self.deadline_passed
            }
            _ => false,
        }
    }

    pub(super) fn replace(&mut self, goal: A::Goal, now: Instant) {
        let old = mem::replace(self, Self::new(Offer::new(goal, now)));
        self.earlier = old.into_unfinished();
    }

    /// The leaf has been started again without having seen this run end.
    pub(super) fn put_in_doubt(&mut self, now: Instant) {
        self.offer = None;
        self.wind_down(now);
    }

    pub(super) fn hear_feedback(&mut self, feedback: A::Feedback) {
        // A goal from before a restart is only being wound up.
        self.feedback = self.offer.is_some().then_some(feedback);
        self.replaced_at = None;
    }

    pub(super) fn may_send(&self, moment: &mut Moment) -> bool {
        !self.is_held
            && self
                .offer
                .as_ref()
                .is_some_and(|offer| moment.is_past(offer.not_before, Duration::ZERO))
    }

    /// Says whether the run was not winding down already.
    pub(super) fn wind_down(&mut self, now: Instant) -> bool {
        self.goals().for_each(Goal::disown);
        let begins = self.winding_down_since.is_none();
        self.winding_down_since.get_or_insert(now);
        begins
    }

    /// Ends the run for good, whatever the server answers.
    pub(super) fn call_off(&mut self, now: Instant) {
        if self.wind_down(now) {
            self.gave_up = Some(Reason::Canceled);
        }
    }

    /// Acts on what has been heard, and on each timeout that has passed.
    pub(super) fn advance(
        &mut self,
        contact: Contact,
        is_blocked: bool,
        timeouts: Timeouts,
        moment: &mut Moment,
    ) {
        if !self.earlier.is_empty() {
            self.replaced_at = Some(moment.now);
        }
        self.earlier.retain(|goal| !goal.is_over());
        if let Stage::Live = self.current.stage {
            // Nav2 aborts a goal that has been replaced, but other servers would run both.
            self.earlier.iter_mut().for_each(Goal::disown);
        }
        if self.winding_down_since.is_none() {
            self.gave_up = self
                .patience(contact, is_blocked, timeouts)
                .filter(|&(since, wait, _)| moment.is_past(since, wait))
                .map(|(_, _, reason)| reason);
            if self.gave_up.is_some() || self.current.is_over() {
                self.wind_down(moment.now);
            }
        }
        if let (Some(since), false) = (self.winding_down_since, self.is_over()) {
            // The wait for a lost server has been the wait for its goal.
            self.deadline_passed =
                self.gave_up == Some(Reason::ServerLost) || moment.is_past(since, timeouts.stop);
        }
    }

    /// From when and for how long the current goal may stay as it is, and why the run fails then.
    fn patience(
        &self,
        contact: Contact,
        is_blocked: bool,
        timeouts: Timeouts,
    ) -> Option<(Instant, Duration, Reason)> {
        let since = self.current.since;
        match (&self.current.stage, contact) {
            (Stage::Unsent(_), Contact::NoneSince(_)) => {
                Some((since, timeouts.server, Reason::NoServer))
            }
            (Stage::Unsent(_), _) if is_blocked => {
                Some((since, timeouts.server, Reason::Unconfirmed))
            }
            (Stage::Sent, _) => Some((since, timeouts.answer, Reason::TimedOut)),
            (Stage::Live, Contact::NoneSince(lost)) => {
                Some((lost, timeouts.stop.max(timeouts.server), Reason::ServerLost))
            }
            _ => None,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.deadline_passed || self.all_goals_are_over()
    }

    pub(super) fn must_not_repeat(&self, server_is_new: bool) -> bool {
        let has_worked = match self.current.fate() {
            Some(Fate::Succeeded | Fate::SucceededLongAgo) => true,
            Some(Fate::Lost) => !(self.offer.is_none() && server_is_new),
            _ => false,
        };
        has_worked && self.is_over()
    }

    /// Whether the run is over, and one of its goals is not.
    pub(super) fn has_strays(&self) -> bool {
        self.deadline_passed && !self.all_goals_are_over()
    }

    fn all_goals_are_over(&self) -> bool {
        self.current.is_over() && self.earlier.iter().all(Goal::is_over)
    }

    /// The offer to make once more, if its end says more about the server than about the goal.
    fn second_chance(&mut self, timeouts: Timeouts, now: Instant) -> Option<Offer<A::Goal>> {
        let offer = self.offer.take().filter(|_| self.gave_up.is_none())?;
        let ended_at = self.winding_down_since.unwrap_or(now);
        let not_before = match self.current.fate()? {
            Fate::Rejected if now - offer.first_made < timeouts.activation_of(A::NAME) => {
                now + OFFER_PAUSE
            }
            // Nav2's `DockRobot` aborts both goals when one replaces another.
            Fate::Aborted if ended_at < self.replaced_at? + TOGETHER => now,
            _ => return None,
        };
        Some(Offer {
            not_before,
            ..offer
        })
    }

    /// Takes a run that is over apart, into its ending and the goals that have outlived it.
    pub(super) fn end(mut self, timeouts: Timeouts, now: Instant) -> (Ending<A>, Vec<Goal<A>>) {
        let ending = Ending {
            was_in_doubt: self.offer.is_none(),
            second_chance: self.second_chance(timeouts, now),
            fate: self.current.fate(),
            gave_up: self.gave_up,
            left_strays: self.has_strays(),
            result: match &mut self.current.stage {
                Stage::Over(_, result) => result.take(),
                _ => None,
            },
        };
        (ending, self.into_unfinished())
    }

    fn into_unfinished(mut self) -> Vec<Goal<A>> {
        self.earlier.push(self.current);
        self.earlier.retain(Goal::is_out);
        self.earlier
    }
}
