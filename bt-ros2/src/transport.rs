//! What a node needs of a network: topics and services that carry bytes.
//!
//! `rcl` is one such network and `stand_in` is the other. Actions are built on top, so a test on
//! the stand-in runs the same code as a robot does.

use std::time::Instant;

use crate::interface::TypeName;
use crate::wire::Shape;
use crate::{Error, Qos};

/// One node's place on a network.
pub(crate) trait Transport: Send + Sync {
    /// The node's name with its namespace, after remapping.
    fn node_name(&self) -> &str;

    /// The time that timeouts and ages are measured on.
    fn now(&self) -> Instant;

    /// Makes `name` absolute, and remaps it. The four methods at the end do that themselves.
    fn resolve(&self, name: &str, kind: NameKind) -> Result<String, Error>;

    /// The network's definition of a message, which the program declares as `declared`.
    fn definition(&self, ty: &TypeName, declared: &Shape) -> Result<Shape, Error>;

    /// Ends the worker's sleep, or its next one if it is awake. Whatever arrives does that too.
    fn ring(&self);

    /// Changes each time that the process turns out to have been suspended for seconds.
    fn suspensions(&self) -> usize {
        0
    }

    /// A second place on the network, which no other node has heard of yet. What arrives there does
    /// not end the worker's sleep.
    fn rejoin(&self) -> Result<Box<dyn Transport>, Error> {
        Err(Error::Middleware(
            "this network cannot be joined again".into(),
        ))
    }

    fn writer(&self, topic: &str, ty: &TypeName, qos: Qos) -> Result<Box<dyn Writer>, Error>;
    fn reader(&self, topic: &str, ty: &TypeName, qos: Qos) -> Result<Box<dyn Reader>, Error>;
    fn requester(&self, service: &str, ty: &TypeName) -> Result<Box<dyn Requester>, Error>;
    fn responder(&self, service: &str, ty: &TypeName) -> Result<Box<dyn Responder>, Error>;
}

/// A remapping can be for one kind of name only. An action's name counts as a topic's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameKind {
    Topic,
    Service,
}

/// Tells one publisher or client from all others.
pub(crate) type Sender = [u8; 16];

/// Who made a request, and which of theirs it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RequestId {
    pub(crate) sender: Sender,
    pub(crate) number: i64,
}

pub(crate) trait Writer: Send + Sync {
    fn write(&self, message: &[u8]) -> Result<(), Error>;
    fn has_reader(&self) -> bool;
}

pub(crate) trait Reader: Send {
    fn take(&mut self) -> Option<(Sender, Vec<u8>)>;
}

/// The client of a service.
pub(crate) trait Requester: Send {
    /// Gives the number that the response will bear.
    fn send(&mut self, request: &[u8]) -> Result<i64, Error>;
    fn take(&mut self) -> Option<(i64, Vec<u8>)>;
    /// After a crash and a restart there are two, until the network gives up on the first.
    fn server_count(&self) -> usize;
}

/// The server of a service.
pub(crate) trait Responder: Send {
    fn take(&mut self) -> Option<(RequestId, Vec<u8>)>;
    fn respond(&mut self, request: RequestId, response: &[u8]) -> Result<(), Error>;
}

/// What `take` has to give, up to a limit, so that a flood on one topic does not hold up a cancel.
/// What is left keeps the worker from sleeping.
pub(crate) fn batch<T>(take: impl FnMut() -> Option<T>) -> Vec<T> {
    std::iter::from_fn(take).take(32).collect()
}
