/// The quality of service of a publisher or a subscription.
///
/// A subscription hears a publisher only if that offers at least what it asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Qos {
    pub(crate) is_reliable: bool,
    pub(crate) is_latched: bool,
    /// How many messages are kept, or `None` for all.
    pub(crate) depth: Option<usize>,
}

impl Qos {
    /// A message that is lost on the way is sent again. The last 10 are kept, as is ROS 2's default.
    pub const fn reliable() -> Self {
        Self {
            is_reliable: true,
            is_latched: false,
            depth: Some(10),
        }
    }

    /// A message that is lost on the way stays lost, as suits a sensor.
    pub const fn best_effort() -> Self {
        Self {
            is_reliable: false,
            ..Self::reliable()
        }
    }

    /// A late subscriber gets the messages that are kept. ROS 2 calls this *transient local*.
    pub const fn latched(self) -> Self {
        Self {
            is_latched: true,
            ..self
        }
    }

    /// Keeps the last `depth` messages, and at least one.
    pub const fn depth(self, depth: usize) -> Self {
        Self {
            depth: Some(if depth == 0 { 1 } else { depth }),
            ..self
        }
    }

    pub(crate) const fn keep_all(self) -> Self {
        Self {
            depth: None,
            ..self
        }
    }
}
