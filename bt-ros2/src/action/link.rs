//! The worker's half of an action client: it carries the ledger's requests out and the news in.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::goal::{Fate, News, Request};
use super::ledger::Ledger;
use super::protocol::{GoalAnswer, GoalId, GoalInfo, Part, Parts, STATUS_QOS, State};
use crate::builtin_interfaces::Time;
use crate::timeouts::Moment;
use crate::transport::{Reader, Requester, Transport, batch};
use crate::wire::{decode, encode};
use crate::worker::{Endpoint, lock, logged};
use crate::{ActionType, Error, Qos};

/// How long a server may leave a probe unanswered after this process was suspended.
///
/// Other nodes give up on one that is suspended, and Fast DDS 3 sometimes fails to find its ports
/// again. No cancel gets through then, so the client joins the network anew.
const REJOIN_AFTER: Duration = Duration::from_secs(5);

pub(super) struct Link<A: ActionType> {
    transport: Arc<dyn Transport>,
    parts: Parts,
    ledger: Arc<Mutex<Ledger<A>>>,
    ports: Ports,
    server_count: usize,
    probe: Option<Probe>,
    suspensions: usize,
    /// When a suspension ended, until the server has answered again.
    resumed: Option<Instant>,
}

struct Ports {
    status: Box<dyn Reader>,
    feedback: Box<dyn Reader>,
    goals: Service,
    cancels: Service,
    results: Service,
}

impl Ports {
    fn open(transport: &dyn Transport, parts: &Parts) -> Result<Self, Error> {
        let service = |part: &Part| {
            let requester = transport.requester(&part.name, &part.ty)?;
            Ok::<_, Error>(Service {
                requester,
                asked: BTreeMap::new(),
            })
        };
        Ok(Self {
            status: transport.reader(&parts.status.name, &parts.status.ty, STATUS_QOS)?,
            // Only the latest feedback counts, and this matches a publisher of either reliability.
            feedback: transport.reader(
                &parts.feedback.name,
                &parts.feedback.ty,
                Qos::best_effort(),
            )?,
            goals: service(&parts.goal)?,
            cancels: service(&parts.cancel)?,
            results: service(&parts.result)?,
        })
    }

    fn services(&mut self) -> [&mut Service; 3] {
        [&mut self.goals, &mut self.cancels, &mut self.results]
    }
}

/// One of the action's three services.
struct Service {
    requester: Box<dyn Requester>,
    /// The goal that each unanswered request is about.
    asked: BTreeMap<i64, GoalId>,
}

impl Service {
    fn send(&mut self, id: GoalId, request: &impl serde::Serialize) -> Result<(), Error> {
        self.asked
            .insert(self.requester.send(&encode(request)?)?, id);
        Ok(())
    }

    fn replies(&mut self) -> Vec<(GoalId, Vec<u8>)> {
        let replies = batch(|| self.requester.take()).into_iter();
        replies
            .filter_map(|(number, reply)| Some((self.asked.remove(&number)?, reply)))
            .collect()
    }
}

/// A request for the result of a goal that does not exist, repeated until it is answered.
///
/// That the client has discovered a server does not mean that the server has discovered the client,
/// and until it has, it would take a goal and drop the reply. The result service is the last of the
/// parts that a client announces, so an answer from it vouches for all.
struct Probe {
    goal: GoalId,
    sent: Instant,
    pause: Duration,
}

impl Probe {
    const FIRST_PAUSE: Duration = Duration::from_millis(250);
    const LONGEST_PAUSE: Duration = Duration::from_secs(1);

    fn new(now: Instant) -> Self {
        Self {
            goal: GoalId::random(),
            sent: now,
            pause: Duration::ZERO,
        }
    }

    /// Says whether to send it now.
    fn is_due(&mut self, moment: &mut Moment) -> bool {
        let mut is_due = false;
        // The second round finds the new pause unfinished, which sets the alarm for its end.
        while moment.is_past(self.sent, self.pause) {
            self.sent = moment.now;
            self.pause = (2 * self.pause).clamp(Self::FIRST_PAUSE, Self::LONGEST_PAUSE);
            is_due = true;
        }
        is_due
    }
}

impl<A: ActionType> Link<A> {
    pub(super) fn new(
        transport: &Arc<dyn Transport>,
        parts: Parts,
        ledger: Arc<Mutex<Ledger<A>>>,
    ) -> Result<Self, Error> {
        Ok(Self {
            ports: Ports::open(&**transport, &parts)?,
            transport: Arc::clone(transport),
            parts,
            ledger,
            server_count: 0,
            probe: None,
            suspensions: transport.suspensions(),
            resumed: None,
        })
    }

    fn receive(&mut self, now: Instant) {
        let (name, ledger) = (&self.parts.name, &self.ledger);
        for (_, status) in batch(|| self.ports.status.take()) {
            if let Some(status) = logged(name, decode(&status)) {
                lock(ledger).hear_status(status, now);
            }
        }
        for (id, reply) in self.ports.goals.replies() {
            if let Some(GoalAnswer { is_accepted, .. }) = logged(name, decode(&reply)) {
                let news = if is_accepted {
                    News::Accepted
                } else {
                    News::Over(Fate::Rejected, None)
                };
                lock(ledger).hear(id, &news, now);
            }
        }
        for (_, message) in batch(|| self.ports.feedback.take()) {
            if let Some((id, feedback)) = logged(name, decode(&message)) {
                lock(ledger).hear_feedback(id, feedback);
            }
        }
        for (id, reply) in self.ports.results.replies() {
            if self.probe.take_if(|probe| probe.goal == id).is_some() {
                self.resumed = None;
                lock(ledger).connect(now);
                continue;
            }
            // The state is read by itself, so that the goal is over even if its result is unreadable.
            let news = decode(&reply)
                .ok()
                .and_then(Fate::of)
                .map_or(News::Unknown, |fate| {
                    News::Over(
                        fate,
                        logged(name, decode::<(State, _)>(&reply)).map(|(_, result)| result),
                    )
                });
            lock(ledger).hear(id, &news, now);
        }
        // Whether a cancel was granted or refused, only the result says that the goal is over.
        for (id, _) in self.ports.cancels.replies() {
            lock(ledger).hear(id, &News::CancelAnswered, now);
        }
    }

    fn recover_from_suspension(&mut self, moment: &mut Moment) {
        let suspensions = self.transport.suspensions();
        if mem::replace(&mut self.suspensions, suspensions) != suspensions && self.server_count > 0
        {
            (self.probe, self.resumed) = (Some(Probe::new(moment.now)), Some(moment.now));
        }
        if self
            .resumed
            .take_if(|at| moment.is_past(*at, REJOIN_AFTER))
            .is_none()
        {
            return;
        }
        let name = &self.parts.name;
        log::warn!(
            "{name}: the server has not answered since this process was suspended; joining the network again"
        );
        let ports = (self.transport.rejoin()).and_then(|anew| Ports::open(&*anew, &self.parts));
        if let Some(ports) = logged(name, ports) {
            (self.ports, self.server_count, self.probe) = (ports, 0, None);
            lock(&self.ledger).disconnect(moment.now);
        }
    }

    fn follow_servers(&mut self, moment: &mut Moment) {
        let counts = self
            .ports
            .services()
            .map(|service| service.requester.server_count());
        let count = counts.into_iter().min().unwrap_or(0);
        let before = mem::replace(&mut self.server_count, count);
        if count == 0 && before > 0 {
            log::warn!("{}: the server has gone away", self.parts.name);
            self.probe = None;
            lock(&self.ledger).disconnect(moment.now);
        } else if count > before {
            self.probe = Some(Probe::new(moment.now));
            lock(&self.ledger).disconnect(moment.now);
        }
        if let Some(probe) = &mut self.probe
            && probe.is_due(moment)
        {
            logged(
                &self.parts.name,
                self.ports.results.send(probe.goal, &probe.goal),
            );
        }
    }

    fn send(&mut self, id: GoalId, request: &Request<A::Goal>, now: Instant) {
        let sent = match request {
            Request::Goal(goal) => self.ports.goals.send(id, &(id, goal)),
            Request::Result => self.ports.results.send(id, &id),
            Request::Cancel => self.ports.cancels.send(
                id,
                &GoalInfo {
                    id,
                    stamp: Time::ZERO,
                },
            ),
        };
        if let (None, Request::Goal(_)) = (logged(&self.parts.name, sent), request) {
            lock(&self.ledger).hear(id, &News::Over(Fate::Unwritable, None), now);
        }
    }
}

impl<A: ActionType> Endpoint for Link<A> {
    fn serve(&mut self, moment: &mut Moment) -> bool {
        self.receive(moment.now);
        self.recover_from_suspension(moment);
        self.follow_servers(moment);
        loop {
            let requests = lock(&self.ledger).advance(moment);
            if requests.is_empty() {
                break;
            }
            for (id, request) in requests {
                self.send(id, &request, moment.now);
            }
        }
        let mut ledger = lock(&self.ledger);
        let probe = self.probe.as_ref().map(|probe| probe.goal);
        for service in self.ports.services() {
            service
                .asked
                .retain(|_, id| Some(*id) == probe || ledger.awaits_news_of(*id));
        }
        ledger.take_changed()
    }

    fn is_needed(&self) -> bool {
        Arc::strong_count(&self.ledger) > 1 || lock(&self.ledger).owes_cancel()
    }
}
