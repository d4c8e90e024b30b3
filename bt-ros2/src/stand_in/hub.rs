//! Who is on the stand-in network, and the messages that wait for each.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use tokio::sync::Notify;

use crate::Qos;
use crate::interface::TypeName;
use crate::transport::{RequestId, Transport};
use crate::wire::Shape;

/// A node, as the network sees it.
#[derive(Default)]
pub(super) struct Peer {
    pub(super) name: String,
    bell: Notify,
    is_cut_off: AtomicBool,
}

impl Peer {
    pub(super) fn named(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    pub(super) fn ring(&self) {
        self.bell.notify_one();
    }

    pub(super) async fn rung(&self) {
        self.bell.notified().await;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Writer(Qos),
    Reader(Qos),
    Requester,
    Responder,
}

pub(super) type PortId = u128;

/// Messages with who sent them. Only a request has a number.
type Mail = VecDeque<(RequestId, Vec<u8>)>;

pub(super) struct Socket {
    pub(super) peer: Arc<Peer>,
    pub(super) name: String,
    pub(super) ty: TypeName,
    pub(super) role: Role,
    /// What has arrived, or for a writer what it keeps for latecomers.
    pub(super) mail: Mail,
}

impl Socket {
    /// Whether what this sends would get to `other`.
    fn reaches(&self, other: &Self) -> bool {
        let fits = match (self.role, other.role) {
            (Role::Writer(offered), Role::Reader(wanted)) => {
                offered.is_reliable >= wanted.is_reliable && offered.is_latched >= wanted.is_latched
            }
            (Role::Requester, Role::Responder) | (Role::Responder, Role::Requester) => true,
            _ => false,
        };
        let is_parted = [self, other]
            .iter()
            .any(|socket| socket.peer.is_cut_off.load(Relaxed));
        fits && self.name == other.name
            && self.ty == other.ty
            && (!is_parted || Arc::ptr_eq(&self.peer, &other.peer))
    }
}

#[derive(Default)]
pub(super) struct Hub {
    pub(super) definitions: HashMap<TypeName, Shape>,
    pub(super) peers: Vec<Weak<Peer>>,
    sockets: BTreeMap<PortId, Socket>,
    last_id: PortId,
}

impl Hub {
    pub(super) fn open(&mut self, socket: Socket) -> PortId {
        self.last_id += 1;
        self.change(|hub| drop(hub.sockets.insert(hub.last_id, socket)));
        self.last_id
    }

    pub(super) fn close(&mut self, id: PortId) {
        self.change(|hub| drop(hub.sockets.remove(&id)));
    }

    pub(super) fn set_reachable(&mut self, node: &dyn Transport, is_reachable: bool) {
        // Two nodes may bear one name, but each has its own copy of it.
        let is_node = |peer: &Arc<Peer>| std::ptr::eq(peer.name.as_str(), node.node_name());
        let peer = self.peers.iter().filter_map(Weak::upgrade).find(is_node);
        if let Some(peer) = peer {
            self.change(|_| peer.is_cut_off.store(!is_reachable, Relaxed));
        }
    }

    /// The sockets that `from` reaches.
    pub(super) fn audience(&self, from: PortId) -> Vec<PortId> {
        let reached = self
            .sockets
            .iter()
            .filter(|(_, to)| self.sockets[&from].reaches(to));
        reached.map(|(&id, _)| id).collect()
    }

    pub(super) fn deliver(&mut self, to: PortId, from: RequestId, message: &[u8]) {
        if let Some(socket) = self.sockets.get_mut(&to) {
            socket.mail.push_back((from, message.to_vec()));
            match socket.role {
                Role::Writer(Qos { depth, .. }) => {
                    let extra = socket
                        .mail
                        .len()
                        .saturating_sub(depth.unwrap_or(usize::MAX));
                    socket.mail.drain(..extra);
                }
                _ => socket.peer.ring(),
            }
        }
    }

    pub(super) fn take(&mut self, id: PortId) -> Option<(RequestId, Vec<u8>)> {
        let socket = self.sockets.get_mut(&id)?;
        if socket.mail.len() > 1 {
            socket.peer.ring();
        }
        socket.mail.pop_front()
    }

    /// Changes who reaches whom. A latched reader gets what a writer that is new to it has kept.
    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.latched_pairs();
        change(self);
        for (from, to) in self
            .latched_pairs()
            .into_iter()
            .filter(|pair| !before.contains(pair))
        {
            for (sender, message) in self.sockets[&from].mail.clone() {
                self.deliver(to, sender, &message);
            }
        }
        self.peers
            .retain(|peer| peer.upgrade().inspect(|peer| peer.ring()).is_some());
    }

    fn latched_pairs(&self) -> Vec<(PortId, PortId)> {
        let is_latched = |id: &PortId| matches!(self.sockets[id].role, Role::Writer(qos) | Role::Reader(qos) if qos.is_latched);
        let writers = self.sockets.keys().copied().filter(is_latched);
        writers
            .flat_map(|from| {
                self.audience(from)
                    .into_iter()
                    .filter(is_latched)
                    .map(move |to| (from, to))
            })
            .collect()
    }
}
