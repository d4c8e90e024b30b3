//! Service calls, as futures for `task`.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tokio::sync::oneshot;

use crate::interface::{Folder, TypeName};
use crate::timeouts::Moment;
use crate::transport::{NameKind, Requester};
use crate::wire::{decode, encode};
use crate::worker::{Endpoint, Worker, lock, logged};
use crate::{Error, Reason, ServiceType, Timeouts};

/// Calls a service. [`Ros::service_client`](crate::Ros::service_client) makes one, and clones
/// share it.
pub struct ServiceClient<S: ServiceType> {
    outbox: Arc<Mutex<Vec<Unsent<S>>>>,
    name: Arc<str>,
    worker: Arc<Worker>,
}

struct Unsent<S: ServiceType> {
    request: S::Request,
    caller: Caller<S>,
}

struct Caller<S: ServiceType> {
    reply: oneshot::Sender<Result<S::Response, Reason>>,
    waits_since: Instant,
}

impl<S: ServiceType> Caller<S> {
    fn tell(self, reply: Result<S::Response, Reason>) {
        // The call may have been dropped since.
        let _ = self.reply.send(reply);
    }
}

impl<S: ServiceType> ServiceClient<S> {
    pub(crate) fn new(worker: &Arc<Worker>, name: &str, timeouts: Timeouts) -> Result<Self, Error> {
        let this = Self {
            outbox: Arc::default(),
            name: worker.transport().resolve(name, NameKind::Service)?.into(),
            worker: Arc::clone(worker),
        };
        worker.adopt(Link {
            requester: worker
                .transport()
                .requester(name, &checked_type::<S>(worker)?)?,
            name: Arc::clone(&this.name),
            timeouts,
            outbox: Arc::clone(&this.outbox),
            sent: Vec::new(),
        });
        Ok(this)
    }

    /// Sends `request` once a server is there, and gives its response. It needs no particular
    /// executor, and borrows nothing, so a `task` can return it.
    ///
    /// ROS 2 cannot take a request back. Dropping the future withdraws one that is still waiting
    /// for a server, and otherwise only discards the response.
    ///
    /// # Errors
    ///
    /// [`Reason::NoServer`], [`Reason::TimedOut`], [`Reason::ServerLost`] or
    /// [`Reason::BadMessage`].
    pub fn call(
        &self,
        request: S::Request,
    ) -> impl Future<Output = Result<S::Response, Reason>> + Send + use<S> {
        let client = self.clone();
        async move {
            let (reply, response) = oneshot::channel();
            let caller = Caller {
                reply,
                waits_since: client.worker.now(),
            };
            lock(&client.outbox).push(Unsent { request, caller });
            client.worker.ring();
            response.await.unwrap_or(Err(Reason::ServerLost))
        }
    }
}

impl<S: ServiceType> Clone for ServiceClient<S> {
    fn clone(&self) -> Self {
        Self {
            outbox: Arc::clone(&self.outbox),
            name: Arc::clone(&self.name),
            worker: Arc::clone(&self.worker),
        }
    }
}

impl<S: ServiceType> fmt::Debug for ServiceClient<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServiceClient").field(&self.name).finish()
    }
}

/// The name of `S`, if its two parts fit the network's definition.
pub(crate) fn checked_type<S: ServiceType>(worker: &Worker) -> Result<TypeName, Error> {
    let ty = TypeName::parse(S::NAME, Folder::Srv)?;
    worker.check::<S::Request>(&ty.part("Request"))?;
    worker.check::<S::Response>(&ty.part("Response"))?;
    Ok(ty)
}

struct Link<S: ServiceType> {
    requester: Box<dyn Requester>,
    name: Arc<str>,
    timeouts: Timeouts,
    outbox: Arc<Mutex<Vec<Unsent<S>>>>,
    /// Each with the number of its request.
    sent: Vec<(i64, Caller<S>)>,
}

impl<S: ServiceType> Link<S> {
    fn send(
        &mut self,
        Unsent {
            request,
            mut caller,
        }: Unsent<S>,
        now: Instant,
    ) {
        let sent = encode(&request)
            .map_err(Error::from)
            .and_then(|request| self.requester.send(&request));
        caller.waits_since = now;
        match logged(&self.name, sent) {
            Some(number) => self.sent.push((number, caller)),
            None => caller.tell(Err(Reason::BadMessage)),
        }
    }
}

impl<S: ServiceType> Endpoint for Link<S> {
    fn serve(&mut self, moment: &mut Moment) -> bool {
        let is_found = self.requester.server_count() > 0;
        while let Some((number, response)) = self.requester.take() {
            for (_, caller) in self.sent.extract_if(.., |(sent, _)| *sent == number) {
                caller.tell(logged(&self.name, decode(&response)).ok_or(Reason::BadMessage));
            }
        }

        let is_due = |call: &mut Unsent<S>| {
            is_found || moment.is_past(call.caller.waits_since, self.timeouts.server)
        };
        let due: Vec<_> = lock(&self.outbox).extract_if(.., is_due).collect();
        for call in due {
            if !is_found {
                call.caller.tell(Err(Reason::NoServer));
            } else if !call.caller.reply.is_closed() {
                self.send(call, moment.now);
            }
        }

        self.sent.retain(|(_, caller)| !caller.reply.is_closed());
        // A server that is away may be back, or its reply may be on the way, so it gets some time.
        let patience = if is_found {
            self.timeouts.answer
        } else {
            self.timeouts.answer.min(self.timeouts.server)
        };
        let is_late =
            |(_, caller): &mut (_, Caller<S>)| moment.is_past(caller.waits_since, patience);
        for (_, caller) in self.sent.extract_if(.., is_late) {
            caller.tell(Err(if is_found {
                Reason::TimedOut
            } else {
                Reason::ServerLost
            }));
        }
        // Each call wakes its own task.
        false
    }

    fn is_needed(&self) -> bool {
        Arc::strong_count(&self.outbox) > 1
    }
}
