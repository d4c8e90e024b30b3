//! A server's goals and their states, and the replies that are owed. It does no input or output.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::action::protocol::{CancelCode, GoalAnswer, GoalId, GoalInfo, State, StatusList};
use crate::builtin_interfaces::Time;
use crate::transport::RequestId;
use crate::wire::{Blank, Shape, decode, encode};
use crate::worker::logged;

/// How long a result is kept for a client that comes back, as by default in Jazzy.
const RESULTS_KEPT_FOR: Duration = Duration::from_secs(900);
/// Each status lists every goal that is kept, so there is a limit.
const RESULTS_KEPT: usize = 1000;

/// Where a message goes.
#[derive(Clone, Copy)]
pub(super) enum Address {
    GoalAnswer(RequestId),
    CancelAnswer(RequestId),
    Result(RequestId),
    Feedback,
    Status,
}

/// A request that has not been answered, as it arrived.
pub(super) enum Incoming {
    Cancel(RequestId, GoalInfo),
    Result(RequestId, GoalId),
}

/// A goal that is neither accepted nor rejected.
pub(crate) struct Application {
    request: RequestId,
    pub(crate) id: GoalId,
}

pub(crate) struct Entry {
    info: GoalInfo,
    pub(crate) state: State,
    pub(crate) refuses_cancel: bool,
    pub(crate) cancels_requested: usize,
    pub(crate) kept_for: Duration,
    /// Requests for the result, while there is none.
    waiting: Vec<RequestId>,
    /// The reply to such a request, and when the goal ended.
    result: Option<(Vec<u8>, Instant)>,
}

pub(crate) struct Desk {
    pub(super) name: String,
    result_shape: Shape,
    pub(super) applications: VecDeque<(RequestId, Vec<u8>)>,
    pub(super) incoming: Vec<Incoming>,
    /// Until the goals of a save have been put back, nobody may be told that theirs is unknown.
    pub(crate) is_open: bool,
    /// ROS 2's time, as of the worker's last round.
    pub(super) stamp: Time,
    goals: Vec<Entry>,
    outbox: Vec<(Address, Vec<u8>)>,
    owes_status: bool,
}

impl Desk {
    pub(super) fn new(name: String, result_shape: Shape) -> Self {
        Self {
            name,
            result_shape,
            applications: VecDeque::new(),
            incoming: Vec::new(),
            is_open: false,
            stamp: Time::ZERO,
            goals: Vec::new(),
            outbox: Vec::new(),
            owes_status: false,
        }
    }

    pub(crate) fn entry(&mut self, id: GoalId) -> Option<&mut Entry> {
        self.goals.iter_mut().find(|goal| goal.info.id == id)
    }

    pub(super) fn active_count(&self) -> usize {
        self.goals
            .iter()
            .filter(|goal| !goal.state.is_final())
            .count()
    }

    /// The next goal to decide on. One that cannot be read, or is not new, is rejected here.
    pub(crate) fn next_application<G: DeserializeOwned>(&mut self) -> Option<(Application, G)> {
        loop {
            let (request, bytes) = self.applications.pop_front()?;
            match logged(&self.name, decode(&bytes)) {
                Some((id, goal)) if self.entry(id).is_none() => {
                    return Some((Application { request, id }, goal));
                }
                _ => self.answer(request, false),
            }
        }
    }

    pub(crate) fn decide(&mut self, application: &Application, accepts: bool) {
        self.answer(application.request, accepts);
        if accepts {
            self.admit(application.id);
        }
    }

    fn answer(&mut self, request: RequestId, is_accepted: bool) {
        self.post(
            Address::GoalAnswer(request),
            &GoalAnswer {
                is_accepted,
                stamp: self.stamp,
            },
        );
    }

    /// The goal's entry, which is made if there is none.
    pub(crate) fn admit(&mut self, id: GoalId) -> &mut Entry {
        let known = self.goals.iter().position(|goal| goal.info.id == id);
        let index = known.unwrap_or(self.goals.len());
        if known.is_none() {
            self.owes_status = true;
            self.goals.push(Entry {
                info: GoalInfo {
                    id,
                    stamp: self.stamp,
                },
                state: State::Accepted,
                refuses_cancel: false,
                cancels_requested: 0,
                kept_for: RESULTS_KEPT_FOR,
                waiting: Vec::new(),
                result: None,
            });
        }
        &mut self.goals[index]
    }

    pub(crate) fn execute(&mut self, id: GoalId) {
        if let Some(goal) = self.entry(id).filter(|goal| goal.state == State::Accepted) {
            goal.state = State::Executing;
            self.owes_status = true;
        }
    }

    pub(crate) fn feedback(&mut self, id: GoalId, feedback: &impl Serialize) {
        self.post(Address::Feedback, &(id, feedback));
    }

    /// A goal whose result cannot be written is aborted.
    pub(crate) fn end(&mut self, id: GoalId, state: State, result: &impl Serialize, now: Instant) {
        let (state, reply) = match logged(&self.name, encode(&(state, result))) {
            Some(reply) => (state, reply),
            None => (State::Aborted, self.blank_result(State::Aborted)),
        };
        if let Some(goal) = self.entry(id).filter(|goal| !goal.state.is_final()) {
            (goal.state, goal.result) = (state, Some((reply, now)));
            let waiting = mem::take(&mut goal.waiting).into_iter();
            self.incoming
                .extend(waiting.map(|request| Incoming::Result(request, id)));
            self.owes_status = true;
        }
    }

    pub(super) fn reject_applications(&mut self) {
        for (request, _) in mem::take(&mut self.applications) {
            self.answer(request, false);
        }
    }

    /// Nobody is left to work on the goals.
    pub(super) fn close(&mut self, now: Instant) {
        self.reject_applications();
        let (ids, shape): (Vec<_>, _) = (
            self.goals.iter().map(|goal| goal.info.id).collect(),
            self.result_shape.clone(),
        );
        for id in ids {
            self.end(id, State::Aborted, &Blank(&shape), now);
        }
    }

    /// Answers what can be answered. Says whether a goal's state has changed by that.
    pub(super) fn attend(&mut self, now: Instant) -> bool {
        if !self.is_open {
            return false;
        }
        self.forget_old_results(now);
        let mut was_canceled = false;
        for request in mem::take(&mut self.incoming) {
            match request {
                Incoming::Cancel(request, which) => was_canceled |= self.cancel(request, which),
                Incoming::Result(request, id) => self.give_result(request, id),
            }
        }
        if mem::take(&mut self.owes_status) {
            let status: StatusList = self
                .goals
                .iter()
                .map(|goal| (goal.info, goal.state))
                .collect();
            self.post(Address::Status, &status);
        }
        was_canceled
    }

    pub(crate) fn has_mail(&self) -> bool {
        self.owes_status || !self.outbox.is_empty() || !self.incoming.is_empty()
    }

    pub(super) fn take_outbox(&mut self) -> Vec<(Address, Vec<u8>)> {
        mem::take(&mut self.outbox)
    }

    fn forget_old_results(&mut self, now: Instant) {
        let mut left = self.goals.len() - self.active_count();
        self.goals.retain(|goal| {
            let Some((_, ended)) = goal.result else {
                return true;
            };
            left -= 1;
            left < RESULTS_KEPT && now - ended <= goal.kept_for
        });
    }

    fn give_result(&mut self, request: RequestId, id: GoalId) {
        let reply = match self.entry(id) {
            Some(Entry {
                result: Some((reply, _)),
                ..
            }) => reply.clone(),
            Some(goal) => return goal.waiting.push(request),
            None => self.blank_result(State::Unknown),
        };
        self.outbox.push((Address::Result(request), reply));
    }

    fn blank_result(&self, state: State) -> Vec<u8> {
        encode(&(state, Blank(&self.result_shape))).unwrap_or_default()
    }

    /// A request names one goal, or those accepted up to a time, or both. With neither it means all.
    fn cancel(&mut self, request: RequestId, which: GoalInfo) -> bool {
        let is_meant = |goal: GoalInfo| match (which.id, which.stamp) {
            (GoalId::ZERO, Time::ZERO) => true,
            (id, Time::ZERO) => goal.id == id,
            (id, stamp) => goal.id == id || goal.stamp <= stamp,
        };
        let mut canceling = Vec::new();
        for goal in self
            .goals
            .iter_mut()
            .filter(|goal| is_meant(goal.info) && !goal.state.is_final())
        {
            goal.cancels_requested += 1;
            if !goal.refuses_cancel {
                goal.state = State::Canceling;
                canceling.push(goal.info);
            }
        }
        let code = match self.entry(which.id) {
            _ if !canceling.is_empty() => CancelCode::Granted,
            Some(goal) if goal.state.is_final() => CancelCode::GoalHasEnded,
            None if which.id != GoalId::ZERO => CancelCode::UnknownGoal,
            _ => CancelCode::Refused,
        };
        self.post(Address::CancelAnswer(request), &(code as i8, &canceling));
        self.owes_status |= !canceling.is_empty();
        !canceling.is_empty()
    }

    fn post(&mut self, address: Address, message: &impl Serialize) {
        self.outbox
            .extend(logged(&self.name, encode(message)).map(|bytes| (address, bytes)));
    }
}
