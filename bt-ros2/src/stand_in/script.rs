//! The stand-in servers, which carry out what a test has planned.

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::plan::{Answer, Event, Plan};
use crate::action::protocol::State;
use crate::server::desk::{Application, Desk};
use crate::server::open_desk;
use crate::service::checked_type;
use crate::timeouts::Moment;
use crate::transport::{RequestId, Responder};
use crate::wire::{decode, encode};
use crate::worker::{Endpoint, lock, logged};
use crate::{ActionType, Error, Ros, ServiceType};

pub(super) type Log<E> = Arc<Mutex<Vec<E>>>;
/// The test's handle on a server owns its log, and the server ends with that.
type WeakLog<E> = Weak<Mutex<Vec<E>>>;
type Planner<A> = Box<dyn FnMut(&<A as ActionType>::Goal) -> Plan<A> + Send>;
type Respond<S> =
    Box<dyn FnMut(&<S as ServiceType>::Request) -> (<S as ServiceType>::Response, Duration) + Send>;

pub(super) struct ActionScript<A: ActionType> {
    desk: Arc<Mutex<Desk>>,
    planner: Planner<A>,
    works: Vec<Work<A>>,
    log: WeakLog<(Event, A::Goal)>,
}

/// One goal that has not ended.
struct Work<A: ActionType> {
    application: Application,
    goal: A::Goal,
    plan: Plan<A>,
    arrived: Instant,
    accepted: Option<Instant>,
    canceled: Option<Instant>,
    cancels_logged: usize,
    is_replaced: bool,
}

impl<A: ActionType> ActionScript<A> {
    pub(super) fn new(
        node: &Ros,
        name: &str,
        planner: Planner<A>,
        log: &Log<(Event, A::Goal)>,
    ) -> Result<Self, Error> {
        let desk = open_desk::<A>(node, name)?;
        lock(&desk).is_open = true;
        Ok(Self {
            desk,
            planner,
            works: Vec::new(),
            log: Arc::downgrade(log),
        })
    }
}

impl<A: ActionType> Work<A> {
    /// Accepts or rejects the goal if it is time to.
    fn answer(&mut self, desk: &mut Desk, moment: &mut Moment) -> Option<Event> {
        if self.accepted.is_some() || !moment.is_past(self.arrived, self.plan.answers_after) {
            return None;
        }
        let accepts = matches!(self.plan.answer, Answer::Accept(..));
        if !self.plan.loses_answer {
            desk.decide(&self.application, accepts);
        }
        if !accepts {
            return Some(Event::Rejected);
        }
        let entry = desk.admit(self.application.id);
        entry.refuses_cancel = self.plan.stops_after.is_none();
        entry.kept_for = self.plan.kept_for.unwrap_or(entry.kept_for);
        desk.execute(self.application.id);
        self.accepted = Some(moment.now);
        Some(Event::Accepted)
    }

    /// Goes on with an accepted goal, and says whether it has ended.
    fn proceed(
        &mut self,
        desk: &mut Desk,
        moment: &mut Moment,
        mut log: impl FnMut(Event, &A::Goal),
    ) -> bool {
        let id = self.application.id;
        let (Some(accepted), Answer::Accept(planned, result)) = (self.accepted, &self.plan.answer)
        else {
            return false;
        };
        while self.cancels_logged < desk.admit(id).cancels_requested {
            self.cancels_logged += 1;
            self.canceled.get_or_insert(moment.now);
            log(Event::CancelRequested, &self.goal);
        }
        for (_, feedback) in self
            .plan
            .feedback
            .extract_if(.., |(after, _)| moment.is_past(accepted, *after))
        {
            desk.feedback(id, &feedback);
        }
        let stop = self.canceled.zip(self.plan.stops_after);
        let (state, event) = if self.is_replaced {
            (State::Aborted, Event::Aborted)
        } else if moment.is_past(accepted, self.plan.takes) {
            (
                *planned,
                if *planned == State::Succeeded {
                    Event::Succeeded
                } else {
                    Event::Aborted
                },
            )
        } else if stop.is_some_and(|(since, braking)| moment.is_past(since, braking)) {
            (State::Canceled, Event::Canceled)
        } else {
            return false;
        };
        log(event, &self.goal);
        desk.end(id, state, result, moment.now);
        true
    }
}

impl<A: ActionType> Endpoint for ActionScript<A> {
    fn serve(&mut self, moment: &mut Moment) -> bool {
        let Some(log) = self.log.upgrade() else {
            return false;
        };
        let log = |event, goal: &A::Goal| lock(&log).push((event, goal.clone()));
        let desk = &mut *lock(&self.desk);
        while let Some((application, goal)) = desk.next_application() {
            log(Event::Requested, &goal);
            let plan = (self.planner)(&goal);
            if !matches!(plan.answer, Answer::Never) {
                let arrived = moment.now;
                self.works.push(Work {
                    application,
                    goal,
                    plan,
                    arrived,
                    accepted: None,
                    canceled: None,
                    cancels_logged: 0,
                    is_replaced: false,
                });
            }
        }
        let mut replacement = None;
        self.works.retain_mut(|work| {
            let answer = work
                .answer(desk, moment)
                .inspect(|&event| log(event, &work.goal));
            if answer == Some(Event::Accepted) && work.plan.aborts_earlier {
                replacement = Some(work.application.id);
            }
            answer != Some(Event::Rejected)
        });
        self.works.retain_mut(|work| {
            work.is_replaced = replacement.is_some_and(|id| id != work.application.id);
            !work.proceed(desk, moment, log)
        });
        if desk.has_mail() {
            // The desk's own endpoint has been served already, and needs another round.
            moment.alarm = Some(moment.now);
        }
        false
    }

    fn is_needed(&self) -> bool {
        self.log.strong_count() > 0
    }
}

pub(super) struct ServiceScript<S: ServiceType> {
    responder: Box<dyn Responder>,
    respond: Respond<S>,
    /// Each with when its request came, and how long it takes.
    responses: Vec<(RequestId, S::Response, Instant, Duration)>,
    log: WeakLog<S::Request>,
}

impl<S: ServiceType> ServiceScript<S> {
    pub(super) fn new(
        node: &Ros,
        name: &str,
        respond: Respond<S>,
        log: &Log<S::Request>,
    ) -> Result<Self, Error> {
        let responder = node
            .worker()
            .transport()
            .responder(name, &checked_type::<S>(node.worker())?)?;
        Ok(Self {
            responder,
            respond,
            responses: Vec::new(),
            log: Arc::downgrade(log),
        })
    }
}

impl<S: ServiceType> Endpoint for ServiceScript<S> {
    fn serve(&mut self, moment: &mut Moment) -> bool {
        while let Some((id, request)) = self.responder.take() {
            if let Some((request, log)) = logged(S::NAME, decode(&request)).zip(self.log.upgrade())
            {
                let (response, takes) = (self.respond)(&request);
                self.responses.push((id, response, moment.now, takes));
                lock(&log).push(request);
            }
        }
        for (id, response, ..) in self
            .responses
            .extract_if(.., |&mut (.., since, takes)| moment.is_past(since, takes))
        {
            let response = encode(&response).map_err(Error::from);
            logged(
                S::NAME,
                response.and_then(|response| self.responder.respond(id, &response)),
            );
        }
        false
    }

    fn is_needed(&self) -> bool {
        self.log.strong_count() > 0
    }
}
