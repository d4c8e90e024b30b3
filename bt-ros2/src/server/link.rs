//! The worker's half of an action server: it carries requests to the desk, and its replies out.

use std::sync::{Arc, Mutex};

use super::desk::{Address, Desk, Incoming};
use crate::action::protocol::{Part, Parts, STATUS_QOS};
use crate::clock::Stamps;
use crate::timeouts::Moment;
use crate::transport::{Responder, Writer, batch};
use crate::wire::decode;
use crate::worker::{Endpoint, lock, logged};
use crate::{Error, Qos, Ros};

pub(super) struct Link {
    name: String,
    desk: Arc<Mutex<Desk>>,
    stamps: Stamps,
    status: Box<dyn Writer>,
    feedback: Box<dyn Writer>,
    goals: Box<dyn Responder>,
    cancels: Box<dyn Responder>,
    results: Box<dyn Responder>,
    is_closed: bool,
}

impl Link {
    pub(super) fn new(ros: &Ros, parts: &Parts, desk: Arc<Mutex<Desk>>) -> Result<Self, Error> {
        let transport = ros.worker().transport();
        let service = |part: &Part| transport.responder(&part.name, &part.ty);
        Ok(Self {
            name: parts.name.clone(),
            desk,
            stamps: ros.clock()?.stamps(),
            status: transport.writer(&parts.status.name, &parts.status.ty, STATUS_QOS)?,
            feedback: transport.writer(
                &parts.feedback.name,
                &parts.feedback.ty,
                Qos::reliable(),
            )?,
            goals: service(&parts.goal)?,
            cancels: service(&parts.cancel)?,
            results: service(&parts.result)?,
            is_closed: false,
        })
    }
}

impl Endpoint for Link {
    fn serve(&mut self, moment: &mut Moment) -> bool {
        self.is_closed = Arc::strong_count(&self.desk) == 1;
        let applications = batch(|| self.goals.take());
        let cancels = batch(|| self.cancels.take()).into_iter();
        let results = batch(|| self.results.take()).into_iter();

        let mut desk = lock(&self.desk);
        let mut changed = !applications.is_empty();
        desk.stamp = self.stamps.now();
        desk.applications.extend(applications);
        desk.incoming.extend(
            cancels.filter_map(|(request, bytes)| {
                Some(Incoming::Cancel(request, decode(&bytes).ok()?))
            }),
        );
        desk.incoming.extend(
            results.filter_map(|(request, bytes)| {
                Some(Incoming::Result(request, decode(&bytes).ok()?))
            }),
        );
        if self.is_closed {
            desk.close(moment.now);
        }
        changed |= desk.attend(moment.now);
        let outbox = desk.take_outbox();
        drop(desk);

        for (address, message) in outbox {
            let sent = match address {
                Address::GoalAnswer(request) => self.goals.respond(request, &message),
                Address::CancelAnswer(request) => self.cancels.respond(request, &message),
                Address::Result(request) => self.results.respond(request, &message),
                Address::Feedback => self.feedback.write(&message),
                Address::Status => self.status.write(&message),
            };
            logged(&self.name, sent);
        }
        changed
    }

    fn is_needed(&self) -> bool {
        !self.is_closed
    }
}
