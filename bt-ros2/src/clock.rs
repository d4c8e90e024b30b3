use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, UNIX_EPOCH};

use bt_runtime::Clock;
use serde::{Deserialize, Serialize};

use crate::builtin_interfaces::{self, Time};
use crate::subscription::{Inbox, Listening};
use crate::worker::{Worker, lock};
use crate::{Error, MessageType, Qos};

/// The time for a tree's timers: simulated if the parameter `use_sim_time` is true, and the
/// machine's otherwise. [`Ros::clock`](crate::Ros::clock) makes one, and clones read the same.
///
/// [`now`](Clock::now) is the time that has passed since the clock was made. Neither the first
/// message on `/clock` nor a jump back moves it, so neither expires or stalls a timer.
#[derive(Clone)]
pub struct RosClock(Source);

#[derive(Clone)]
enum Source {
    Machine {
        worker: Arc<Worker>,
        origin: Instant,
    },
    Simulation(Listening<Progress>),
}

#[derive(Clone, Serialize, Deserialize)]
struct ClockMessage(Time);

impl MessageType for ClockMessage {
    const NAME: &'static str = "rosgraph_msgs/msg/Clock";
}

#[derive(Default)]
struct Progress {
    /// Zero, to ROS 2, is a time that has not been set.
    latest: Time,
    /// The sum of the steps forward.
    passed: Duration,
}

impl Inbox for Progress {
    type Message = ClockMessage;

    fn receive(&mut self, message: Result<ClockMessage, Error>, _: Instant) {
        let since_zero = |time: Time| Duration::new(time.sec.try_into().unwrap_or(0), time.nanosec);
        if let Ok(ClockMessage(time)) = message {
            if self.latest != Time::ZERO {
                self.passed += since_zero(time).saturating_sub(since_zero(self.latest));
            }
            self.latest = time;
        }
    }
}

impl RosClock {
    pub(crate) fn new(worker: &Arc<Worker>, is_simulated: bool) -> Result<Self, Error> {
        Ok(Self(if is_simulated {
            Source::Simulation(Listening::new(
                worker,
                "/clock",
                Some(Qos::best_effort()),
                Progress::default(),
            )?)
        } else {
            Source::Machine {
                worker: Arc::clone(worker),
                origin: worker.now(),
            }
        }))
    }

    /// Whether the time is known, which simulated time is not until it has been heard.
    #[must_use]
    pub fn has_started(&self) -> bool {
        self.stamp() != Time::ZERO
    }

    /// The time as ROS 2 tells it, for a message's header.
    #[must_use]
    pub fn stamp(&self) -> Time {
        self.stamps().now()
    }

    pub(crate) fn stamps(&self) -> Stamps {
        Stamps(match &self.0 {
            Source::Simulation(progress) => Some(Arc::clone(&progress.inbox)),
            Source::Machine { .. } => None,
        })
    }
}

/// Tells ROS 2's time. Unlike a clock it does not keep the worker alive, so the worker may hold it.
pub(crate) struct Stamps(Option<Arc<Mutex<Progress>>>);

impl Stamps {
    pub(crate) fn now(&self) -> Time {
        if let Some(progress) = &self.0 {
            return lock(progress).latest;
        }
        let builtin_interfaces::Duration { sec, nanosec } =
            UNIX_EPOCH.elapsed().unwrap_or_default().into();
        Time { sec, nanosec }
    }
}

impl Clock for RosClock {
    fn now(&self) -> Duration {
        match &self.0 {
            Source::Machine { worker, origin } => worker.now() - *origin,
            Source::Simulation(progress) => progress.inbox().passed,
        }
    }
}

impl fmt::Debug for RosClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RosClock").field(&self.now()).finish()
    }
}
