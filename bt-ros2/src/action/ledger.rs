//! Every run of every leaf that shares a client.
//!
//! A run is filed under the identifier of its current goal, which is all that its leaf holds.
//! Identifiers are random and never used again, so no news of one goal can reach another.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::time::Instant;

use super::ending::Ending;
use super::goal::{Fate, Goal, News, Request};
use super::protocol::{GoalId, State, StatusList};
use super::run::{Contact, Offer, Run};
use super::ticket::Ticket;
use crate::timeouts::Moment;
use crate::{ActionType, Reason, Timeouts};

const WRITTEN_OFF_KEPT: usize = 100;

pub(super) struct Ledger<A: ActionType> {
    runs: BTreeMap<GoalId, Run<A>>,
    /// Goals that may be running, although their run is over.
    strays: Vec<Goal<A>>,
    /// Goals that are taken never to have arrived. One that turns up after all is cancelled.
    written_off: VecDeque<GoalId>,
    /// The latest, once a server has had a goal.
    status: Option<StatusList>,
    timeouts: Timeouts,
    contact: Contact,
    /// Whether a leaf could see something new since the host was last woken.
    changed: bool,
    pub(super) last_failure: Option<Reason>,
}

/// The leaves' side.
impl<A: ActionType> Ledger<A> {
    pub(super) fn new(timeouts: Timeouts, now: Instant) -> Self {
        Self {
            runs: BTreeMap::new(),
            strays: Vec::new(),
            written_off: VecDeque::new(),
            status: None,
            timeouts,
            contact: Contact::NoneSince(now),
            changed: false,
            last_failure: None,
        }
    }

    pub(super) fn start(&mut self, offer: Offer<A::Goal>) -> Ticket {
        self.file(Run::new(offer))
    }

    /// Gives a run a new goal, and returns the ticket that it goes by from now on.
    pub(super) fn replace(&mut self, id: GoalId, goal: A::Goal, now: Instant) -> Ticket {
        let Some(mut run) = self.runs.remove(&id) else {
            return self.start(Offer::new(goal, now));
        };
        run.replace(goal, now);
        self.file(run)
    }

    /// The ticket's run. One from before a restart is opened here.
    pub(super) fn run(&mut self, ticket: Ticket, now: Instant) -> &mut Run<A> {
        // The deadline is for the goal to stop, and does not count the search for its server.
        let found_by = now
            .checked_add(self.timeouts.server)
            .filter(|_| !self.is_connected());
        self.runs.entry(ticket.id).or_insert_with(|| {
            let mut goal = Goal::in_doubt(ticket, now);
            if let Some(status) = &self.status {
                goal.hear(News::Listed(state_in(status, ticket.id)), now);
            }
            Run::in_doubt(goal, found_by.unwrap_or(now))
        })
    }

    pub(super) fn has_run(&self, id: GoalId) -> bool {
        self.runs.contains_key(&id)
    }

    /// Removes a run if it is over.
    pub(super) fn take_ending(&mut self, id: GoalId, now: Instant) -> Option<Ending<A>> {
        self.runs.get(&id).filter(|run| run.is_over())?;
        let (ending, strays) = self.runs.remove(&id)?.end(self.timeouts, now);
        self.strays.extend(strays);
        Some(ending)
    }

    /// Whether a run is over, and its goal has done its work or may have.
    pub(super) fn must_not_repeat(&self, id: GoalId) -> bool {
        self.runs
            .get(&id)
            .is_some_and(|run| run.must_not_repeat(self.server_is_new()))
    }

    /// [`take_ending`](Self::take_ending) for a leaf that was halted. An ending that must not be
    /// repeated is held back once, since a pause asks for it only before the next such call.
    pub(super) fn take_stop(&mut self, id: GoalId, now: Instant) -> Option<Ending<A>> {
        if self.must_not_repeat(id)
            && !mem::replace(&mut self.runs.get_mut(&id)?.was_held_back, true)
        {
            return None;
        }
        self.take_ending(id, now)
    }

    pub(super) fn call_off_all(&mut self, now: Instant) {
        self.runs.values_mut().for_each(|run| run.call_off(now));
        self.changed = true;
    }

    pub(super) fn has_strays(&self) -> bool {
        !self.strays.is_empty() || self.runs.values().any(Run::has_strays)
    }

    pub(super) fn is_connected(&self) -> bool {
        matches!(self.contact, Contact::Connected)
    }

    pub(super) fn server_is_new(&self) -> bool {
        self.status.is_none()
    }

    fn file(&mut self, run: Run<A>) -> Ticket {
        let id = run.current.id;
        self.runs.insert(id, run);
        Ticket::new(id)
    }
}

/// The server's side.
impl<A: ActionType> Ledger<A> {
    /// A server that was not there before has answered.
    pub(super) fn connect(&mut self, now: Instant) {
        self.contact = Contact::Connected;
        self.changed = true;
        self.goals().for_each(|goal| goal.ask_again(now));
    }

    /// Nothing is sent from now until the next [`connect`](Self::connect). The goals stay as they
    /// are, since a server that is out of reach may well go on with them.
    pub(super) fn disconnect(&mut self, now: Instant) {
        if self.is_connected() {
            self.contact = Contact::NoneSince(now);
            self.changed = true;
        }
    }

    pub(super) fn hear(&mut self, id: GoalId, news: &News<A::Result>, now: Instant) {
        if matches!(news, News::Accepted) {
            self.revive(id, now);
        }
        let mut never_arrived = false;
        for goal in self.goals().filter(|goal| goal.id == id && goal.is_out()) {
            goal.hear(news.clone(), now);
            never_arrived = goal.fate() == Some(Fate::NeverArrived);
        }
        if never_arrived {
            self.written_off.push_front(id);
            self.written_off.truncate(WRITTEN_OFF_KEPT);
        }
        self.strays.retain(|goal| !goal.is_over());
        self.changed = true;
    }

    /// The status lists the goals of every client.
    pub(super) fn hear_status(&mut self, status: StatusList, now: Instant) {
        for (goal, _) in status.iter().filter(|(_, state)| !state.is_final()) {
            self.revive(goal.id, now);
        }
        let mut changed = false;
        for goal in self.goals() {
            let was_accepted = goal.was_accepted;
            goal.hear(News::Listed(state_in(&status, goal.id)), now);
            changed |= goal.was_accepted != was_accepted;
        }
        self.changed |= changed;
        self.status = Some(status);
    }

    fn revive(&mut self, id: GoalId, now: Instant) {
        if self.written_off.contains(&id) {
            self.written_off.retain(|&other| other != id);
            self.strays.push(Goal::in_doubt(
                Ticket {
                    id,
                    is_unanswered: false,
                },
                now,
            ));
            self.changed = true;
        }
    }

    pub(super) fn hear_feedback(&mut self, id: GoalId, feedback: A::Feedback) {
        if let Some(run) = self.runs.get_mut(&id) {
            run.hear_feedback(feedback);
            self.changed = true;
        }
    }

    /// Acts on the timeouts, and returns the requests to send now.
    pub(super) fn advance(&mut self, moment: &mut Moment) -> Vec<(GoalId, Request<A::Goal>)> {
        let (is_connected, is_blocked) = (self.is_connected(), self.has_strays());
        let mut requests = Vec::new();
        for (&id, run) in &mut self.runs {
            if is_connected && !is_blocked && run.may_send(moment) {
                requests.extend(
                    run.current
                        .send(self.timeouts, moment.now)
                        .map(|request| (id, request)),
                );
            }
            let was_over = run.is_over();
            run.advance(self.contact, is_blocked, self.timeouts, moment);
            self.changed |= run.is_over() != was_over;
        }
        for goal in self.goals().filter(|_| is_connected) {
            while let Some(request) = goal.follow_up(moment) {
                requests.push((goal.id, request));
            }
        }
        requests
    }

    pub(super) fn take_changed(&mut self) -> bool {
        mem::take(&mut self.changed)
    }

    pub(super) fn awaits_news_of(&mut self, id: GoalId) -> bool {
        self.written_off.contains(&id) || self.goals().any(|goal| goal.id == id && goal.is_out())
    }

    pub(super) fn owes_cancel(&mut self) -> bool {
        self.goals().any(|goal| goal.owes_cancel())
    }

    fn goals(&mut self) -> impl Iterator<Item = &mut Goal<A>> {
        self.runs
            .values_mut()
            .flat_map(Run::goals)
            .chain(&mut self.strays)
    }
}

fn state_in(status: &StatusList, id: GoalId) -> State {
    let listed = status.iter().find(|(goal, _)| goal.id == id);
    listed.map_or(State::Unknown, |&(_, state)| state)
}
