//! The two messages of ROS 2's package of this name, which many others contain.

use serde::{Deserialize, Serialize};

/// A moment. [`RosClock::stamp`](crate::RosClock::stamp) gives the present one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Time {
    /// Whole seconds since 1970, or since a simulation began.
    pub sec: i32,
    /// Nanoseconds more.
    pub nanosec: u32,
}

impl Time {
    /// The stamp that ROS 2 reads as "not set" or "the latest".
    pub const ZERO: Self = Self { sec: 0, nanosec: 0 };
}

/// A length of time.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Duration {
    /// Whole seconds.
    pub sec: i32,
    /// Nanoseconds more.
    pub nanosec: u32,
}

/// One of more than 68 years is cut short.
impl From<std::time::Duration> for Duration {
    fn from(duration: std::time::Duration) -> Self {
        Self {
            sec: duration.as_secs().try_into().unwrap_or(i32::MAX),
            nanosec: duration.subsec_nanos(),
        }
    }
}
