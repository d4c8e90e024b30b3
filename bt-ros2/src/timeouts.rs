use std::time::{Duration, Instant};

/// How long a client waits for its server.
///
/// They run on the machine's monotonic clock, also in a tree on simulated time. `Duration::MAX`
/// waits for ever. To limit how long a goal may run, put its leaf under a `timeout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Timeouts {
    pub(crate) server: Duration,
    pub(crate) answer: Duration,
    pub(crate) stop: Duration,
    activation: Option<Duration>,
}

impl Timeouts {
    /// The defaults.
    pub const fn new() -> Self {
        let default = Duration::from_secs(5);
        Self {
            server: default,
            answer: default,
            stop: Duration::MAX,
            activation: None,
        }
    }

    /// How long a goal or a call waits for a server to be found. The default is 5 seconds.
    pub const fn server(self, server: Duration) -> Self {
        Self { server, ..self }
    }

    /// How long a server may take to accept or reject a goal, or to reply to a call. The default
    /// is 5 seconds.
    pub const fn answer(self, answer: Duration) -> Self {
        Self { answer, ..self }
    }

    /// How long a leaf waits for a goal that it has cancelled to reach a final state, or for a
    /// server that has gone away with its goal. The default is for ever.
    ///
    /// After this deadline the tree goes on, although the goal may still be running.
    pub const fn stop(self, stop: Duration) -> Self {
        Self { stop, ..self }
    }

    /// How long a goal that is rejected is offered again, twice a second.
    ///
    /// A server of Nav2 rejects every goal until it has been activated. So for the types of
    /// `nav2_msgs` the default is the [`server`](Self::server) timeout, and for others it is zero.
    pub const fn activation(self, activation: Duration) -> Self {
        Self {
            activation: Some(activation),
            ..self
        }
    }

    pub(crate) fn activation_of(self, type_name: &str) -> Duration {
        let default = type_name.starts_with("nav2_msgs/").then_some(self.server);
        self.activation.or(default).unwrap_or_default()
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self::new()
    }
}

/// The present moment, which also notes the soonest deadline that it was asked about and that is
/// still to come. So whoever checks a deadline has also arranged to be back in time for it.
#[derive(Debug)]
pub(crate) struct Moment {
    pub(crate) now: Instant,
    pub(crate) alarm: Option<Instant>,
}

impl Moment {
    pub(crate) fn at(now: Instant) -> Self {
        Self { now, alarm: None }
    }

    /// Whether `wait` has gone by since `since`.
    pub(crate) fn is_past(&mut self, since: Instant, wait: Duration) -> bool {
        let Some(deadline) = since.checked_add(wait) else {
            return false;
        };
        if deadline > self.now {
            self.alarm = Some(self.alarm.map_or(deadline, |alarm| alarm.min(deadline)));
        }
        deadline <= self.now
    }
}
