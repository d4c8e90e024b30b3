use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Weak};

use crate::interface::{Folder, TypeName};
use crate::timeouts::Moment;
use crate::transport::{NameKind, Writer};
use crate::wire::encode;
use crate::worker::{Endpoint, Worker};
use crate::{Error, MessageType, Qos};

/// Publishes on a topic. [`Ros::publisher`](crate::Ros::publisher) makes one, and clones share it.
#[derive(Clone)]
pub struct Publisher<M: MessageType> {
    writer: Arc<dyn Writer>,
    topic: Arc<str>,
    message: PhantomData<fn(M)>,
    _worker: Arc<Worker>,
}

impl<M: MessageType> Publisher<M> {
    pub(crate) fn new(worker: &Arc<Worker>, topic: &str, qos: Qos) -> Result<Self, Error> {
        let resolved = worker.transport().resolve(topic, NameKind::Topic)?;
        let ty = TypeName::parse(M::NAME, Folder::Msg)?;
        worker.check::<M>(&ty)?;
        let writer = Arc::from(worker.transport().writer(topic, &ty, qos)?);
        worker.adopt(Audience {
            writer: Arc::downgrade(&writer),
            has_reader: false,
        });
        Ok(Self {
            writer,
            topic: resolved.into(),
            message: PhantomData,
            _worker: Arc::clone(worker),
        })
    }

    /// Sends `message` to the subscribers that have been discovered, without waiting for them.
    ///
    /// # Errors
    ///
    /// If the message cannot be written, as when a sequence is longer than its bound.
    #[expect(
        clippy::needless_pass_by_value,
        reason = "a message is usually made in the call"
    )]
    pub fn publish(&self, message: M) -> Result<(), Error> {
        self.writer.write(&encode(&message)?)
    }

    /// Whether a subscriber to the topic has been discovered.
    #[must_use]
    pub fn has_subscriber(&self) -> bool {
        self.writer.has_reader()
    }
}

impl<M: MessageType> fmt::Debug for Publisher<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Publisher").field(&self.topic).finish()
    }
}

/// Wakes the host when the first subscriber comes, or the last one goes.
struct Audience {
    writer: Weak<dyn Writer>,
    has_reader: bool,
}

impl Endpoint for Audience {
    fn serve(&mut self, _: &mut Moment) -> bool {
        let has_reader = self
            .writer
            .upgrade()
            .is_some_and(|writer| writer.has_reader());
        std::mem::replace(&mut self.has_reader, has_reader) != has_reader
    }

    fn is_needed(&self) -> bool {
        self.writer.strong_count() > 0
    }
}
