//! Hearing a topic: its latest message, or all of them.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::interface::{Folder, TypeName};
use crate::timeouts::Moment;
use crate::transport::{NameKind, Reader, Sender, batch};
use crate::wire::decode;
use crate::worker::{Endpoint, Worker, lock};
use crate::{Error, MessageType, Qos};

/// What is kept of a topic's messages.
pub(crate) trait Inbox: Send + 'static {
    type Message: MessageType;

    fn receive(&mut self, message: Result<Self::Message, Error>, now: Instant);

    /// Says whether time alone has changed what a leaf sees.
    fn age(&mut self, _: &mut Moment) -> bool {
        false
    }
}

/// An inbox that the worker fills.
pub(crate) struct Listening<I> {
    pub(crate) inbox: Arc<Mutex<I>>,
    topic: Arc<str>,
    worker: Arc<Worker>,
}

impl<I: Inbox> Listening<I> {
    /// With no `qos`, it hears each publisher as well as that allows.
    pub(crate) fn new(
        worker: &Arc<Worker>,
        topic: &str,
        qos: Option<Qos>,
        inbox: I,
    ) -> Result<Self, Error> {
        let resolved = worker.transport().resolve(topic, NameKind::Topic)?;
        let ty = TypeName::parse(I::Message::NAME, Folder::Msg)?;
        worker.check::<I::Message>(&ty)?;
        let reader = |qos| worker.transport().reader(topic, &ty, qos);
        let inbox = Arc::new(Mutex::new(inbox));
        worker.adopt(Listener {
            reader: reader(qos.unwrap_or(Qos::reliable()))?,
            best_effort: qos
                .is_none()
                .then(|| reader(Qos::best_effort()))
                .transpose()?,
            reliable_senders: BTreeSet::new(),
            inbox: Arc::clone(&inbox),
        });
        Ok(Self {
            inbox,
            topic: resolved.into(),
            worker: Arc::clone(worker),
        })
    }

    pub(crate) fn inbox(&self) -> MutexGuard<'_, I> {
        lock(&self.inbox)
    }
}

impl<I> Clone for Listening<I> {
    fn clone(&self) -> Self {
        Self {
            inbox: Arc::clone(&self.inbox),
            topic: Arc::clone(&self.topic),
            worker: Arc::clone(&self.worker),
        }
    }
}

impl<I> fmt::Debug for Listening<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.topic.fmt(f)
    }
}

struct Listener<I> {
    reader: Box<dyn Reader>,
    /// A reliable reader does not hear a sensor, and a best-effort one can miss a message that is
    /// sent only once. So there may be one of each.
    best_effort: Option<Box<dyn Reader>>,
    /// Those whose messages the second reader would only repeat.
    reliable_senders: BTreeSet<Sender>,
    inbox: Arc<Mutex<I>>,
}

impl<I: Inbox> Endpoint for Listener<I> {
    fn serve(&mut self, moment: &mut Moment) -> bool {
        let mut messages = batch(|| self.reader.take());
        if let Some(reader) = &mut self.best_effort {
            self.reliable_senders
                .extend(messages.iter().map(|(sender, _)| sender));
            let heard = batch(|| reader.take()).into_iter();
            messages.extend(heard.filter(|(sender, _)| !self.reliable_senders.contains(sender)));
        }
        for (_, bytes) in &messages {
            let message = decode(bytes).map_err(Error::from);
            lock(&self.inbox).receive(message, moment.now);
        }
        lock(&self.inbox).age(moment) || !messages.is_empty()
    }

    fn is_needed(&self) -> bool {
        Arc::strong_count(&self.inbox) > 1
    }
}

/// Keeps the latest message of a topic. [`Ros::subscription`](crate::Ros::subscription) makes one,
/// and clones share it.
#[derive(Clone)]
pub struct Subscription<M>(Listening<Latest<M>>);

/// A message and its age.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Received<M> {
    /// The message.
    pub message: Arc<M>,
    /// The time since it arrived, on the machine's monotonic clock.
    pub age: Duration,
}

struct Latest<M> {
    message: Option<(Arc<M>, Instant)>,
    /// The lowest age at which a leaf that has found the message fresh would no longer.
    stale_at: Option<Duration>,
    error: Option<Error>,
}

impl<M: MessageType> Inbox for Latest<M> {
    type Message = M;

    fn receive(&mut self, message: Result<M, Error>, now: Instant) {
        match message {
            Ok(message) => {
                *self = Self {
                    message: Some((Arc::new(message), now)),
                    stale_at: None,
                    error: None,
                }
            }
            Err(error) => self.error = Some(error),
        }
    }

    fn age(&mut self, moment: &mut Moment) -> bool {
        self.message.as_ref().is_some_and(|&(_, arrived)| {
            self.stale_at
                .take_if(|age| moment.is_past(arrived, *age))
                .is_some()
        })
    }
}

impl<M: MessageType> Subscription<M> {
    pub(crate) fn new(worker: &Arc<Worker>, topic: &str, qos: Option<Qos>) -> Result<Self, Error> {
        let inbox = Latest {
            message: None,
            stale_at: None,
            error: None,
        };
        Listening::new(worker, topic, qos, inbox).map(Self)
    }

    /// The latest message, however old.
    #[must_use]
    pub fn latest(&self) -> Option<Received<M>> {
        let (message, arrived) = self.0.inbox().message.clone()?;
        Some(Received {
            message,
            age: self.0.worker.now() - arrived,
        })
    }

    /// The latest message, if it is younger than `max_age`.
    ///
    /// A sleeping host is woken when the message turns that old, so a guard on this notices a topic
    /// that has fallen silent. One that compares [`Received::age`] itself does not.
    #[must_use]
    pub fn fresh(&self, max_age: Duration) -> Option<Arc<M>> {
        let (mut inbox, now) = (self.0.inbox(), self.0.worker.now());
        let (message, _) = inbox
            .message
            .clone()
            .filter(|&(_, arrived)| now - arrived < max_age)?;
        if inbox.stale_at.is_none_or(|age| max_age < age) {
            inbox.stale_at = Some(max_age);
            self.0.worker.ring();
        }
        Some(message)
    }

    /// Why the last message to arrive could not be read, as when its text is not UTF-8.
    #[must_use]
    pub fn error(&self) -> Option<Error> {
        self.0.inbox().error.clone()
    }
}

/// Keeps every message of a topic, oldest first, until it is taken. It grows without a limit.
/// [`Ros::queue`](crate::Ros::queue) makes one, and clones share it.
#[derive(Clone)]
pub struct Queue<M>(Listening<VecDeque<M>>);

impl<M: MessageType> Inbox for VecDeque<M> {
    type Message = M;

    fn receive(&mut self, message: Result<M, Error>, _: Instant) {
        self.extend(crate::worker::logged(M::NAME, message));
    }
}

impl<M: MessageType> Queue<M> {
    pub(crate) fn new(worker: &Arc<Worker>, topic: &str) -> Result<Self, Error> {
        Listening::new(
            worker,
            topic,
            Some(Qos::reliable().keep_all()),
            VecDeque::new(),
        )
        .map(Self)
    }

    /// Takes the oldest message.
    #[must_use = "the message is gone from the queue"]
    pub fn pop(&self) -> Option<M> {
        self.0.inbox().pop_front()
    }

    /// How many messages are waiting.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.inbox().len()
    }

    /// Whether no message is waiting.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<M> fmt::Debug for Subscription<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subscription").field(&self.0).finish()
    }
}

impl<M> fmt::Debug for Queue<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Queue").field(&self.0).finish()
    }
}
