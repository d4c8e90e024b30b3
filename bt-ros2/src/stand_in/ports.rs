//! A node's place on the stand-in network.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::hub::{Hub, Peer, PortId, Role, Socket};
use crate::interface::{TypeName, is_word};
use crate::transport::{
    NameKind, Reader, RequestId, Requester, Responder, Sender, Transport, Writer,
};
use crate::wire::Shape;
use crate::worker::lock;
use crate::{Error, Qos};

pub(super) struct Member {
    hub: Arc<Mutex<Hub>>,
    pub(super) peer: Arc<Peer>,
    /// With no `/` at its end, and so empty for the root.
    namespace: String,
}

/// `absolute`, if it keeps ROS 2's rules. `written` is what it was made from.
fn valid(absolute: String, written: &str) -> Result<String, Error> {
    if absolute.split('/').skip(1).all(is_word) {
        return Ok(absolute);
    }
    let problem = "each part must be letters, digits and underscores, and not begin with a digit";
    Err(Error::Name {
        name: written.into(),
        problem: problem.into(),
    })
}

impl Member {
    pub(super) fn join(hub: &Arc<Mutex<Hub>>, namespace: &str, name: &str) -> Result<Self, Error> {
        let namespace = match namespace.strip_prefix('/').unwrap_or(namespace) {
            "" => String::new(),
            relative => valid(format!("/{relative}"), namespace)?,
        };
        let peer = Arc::new(Peer::named(valid(format!("{namespace}/{name}"), name)?));
        lock(hub).peers.push(Arc::downgrade(&peer));
        Ok(Self {
            hub: Arc::clone(hub),
            peer,
            namespace,
        })
    }

    fn open(&self, name: &str, ty: &TypeName, role: Role) -> Result<Box<Port>, Error> {
        let name = self.resolve(name, NameKind::Topic)?;
        let socket = Socket {
            peer: Arc::clone(&self.peer),
            name,
            ty: ty.clone(),
            role,
            mail: VecDeque::new(),
        };
        let id = lock(&self.hub).open(socket);
        Ok(Box::new(Port {
            hub: Arc::clone(&self.hub),
            id,
            requests_sent: 0,
        }))
    }
}

impl Transport for Member {
    fn node_name(&self) -> &str {
        &self.peer.name
    }

    fn now(&self) -> Instant {
        tokio::time::Instant::now().into_std()
    }

    fn resolve(&self, name: &str, _: NameKind) -> Result<String, Error> {
        let absolute = match name.strip_prefix("~/") {
            Some(private) => format!("{}/{private}", self.peer.name),
            None if name.starts_with('/') => name.into(),
            None => format!("{}/{name}", self.namespace),
        };
        valid(absolute, name)
    }

    fn definition(&self, ty: &TypeName, declared: &Shape) -> Result<Shape, Error> {
        let mut hub = lock(&self.hub);
        Ok(hub
            .definitions
            .entry(ty.clone())
            .or_insert_with(|| declared.clone())
            .clone())
    }

    fn ring(&self) {
        self.peer.ring();
    }

    fn writer(&self, topic: &str, ty: &TypeName, qos: Qos) -> Result<Box<dyn Writer>, Error> {
        Ok(self.open(topic, ty, Role::Writer(qos))?)
    }

    fn reader(&self, topic: &str, ty: &TypeName, qos: Qos) -> Result<Box<dyn Reader>, Error> {
        Ok(self.open(topic, ty, Role::Reader(qos))?)
    }

    fn requester(&self, service: &str, ty: &TypeName) -> Result<Box<dyn Requester>, Error> {
        Ok(self.open(service, ty, Role::Requester)?)
    }

    fn responder(&self, service: &str, ty: &TypeName) -> Result<Box<dyn Responder>, Error> {
        Ok(self.open(service, ty, Role::Responder)?)
    }
}

struct Port {
    hub: Arc<Mutex<Hub>>,
    id: PortId,
    requests_sent: i64,
}

impl Port {
    fn broadcast(&self, number: i64, message: &[u8], also_to: Option<PortId>) {
        let mut hub = lock(&self.hub);
        for to in hub.audience(self.id).into_iter().chain(also_to) {
            hub.deliver(
                to,
                RequestId {
                    sender: self.id.to_le_bytes(),
                    number,
                },
                message,
            );
        }
    }
}

impl Writer for Port {
    fn write(&self, message: &[u8]) -> Result<(), Error> {
        // A writer's own mail is its history.
        self.broadcast(0, message, Some(self.id));
        Ok(())
    }

    fn has_reader(&self) -> bool {
        self.server_count() > 0
    }
}

impl Reader for Port {
    fn take(&mut self) -> Option<(Sender, Vec<u8>)> {
        Responder::take(self).map(|(from, message)| (from.sender, message))
    }
}

impl Requester for Port {
    fn send(&mut self, request: &[u8]) -> Result<i64, Error> {
        self.requests_sent += 1;
        self.broadcast(self.requests_sent, request, None);
        Ok(self.requests_sent)
    }

    fn take(&mut self) -> Option<(i64, Vec<u8>)> {
        Responder::take(self).map(|(request, response)| (request.number, response))
    }

    fn server_count(&self) -> usize {
        lock(&self.hub).audience(self.id).len()
    }
}

impl Responder for Port {
    fn take(&mut self) -> Option<(RequestId, Vec<u8>)> {
        lock(&self.hub).take(self.id)
    }

    fn respond(&mut self, request: RequestId, response: &[u8]) -> Result<(), Error> {
        let (mut hub, client) = (lock(&self.hub), PortId::from_le_bytes(request.sender));
        if hub.audience(self.id).contains(&client) {
            hub.deliver(client, request, response);
        }
        Ok(())
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        lock(&self.hub).close(self.id);
    }
}
