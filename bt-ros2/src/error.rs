/// Why a goal or a service call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// No server was found within [`Timeouts::server`](crate::Timeouts::server), and nothing was
    /// sent.
    #[error("no server was found")]
    NoServer,
    /// The server did not accept the goal.
    #[error("the server rejected the goal")]
    Rejected,
    /// The server accepted the goal, and then gave up on it.
    #[error("the server aborted the goal")]
    Aborted,
    /// Someone else cancelled the goal.
    #[error("someone else cancelled the goal")]
    Canceled,
    /// The server does not know the goal any more, as after its restart, or has been away for longer
    /// than [`Timeouts::stop`](crate::Timeouts::stop).
    #[error("the server was lost")]
    ServerLost,
    /// The server did not answer within [`Timeouts::answer`](crate::Timeouts::answer), or a goal
    /// from before a restart did not end.
    #[error("the server did not answer in time")]
    TimedOut,
    /// An earlier goal of the client may still be running, so nothing was sent.
    #[error("an earlier goal may still be running")]
    Unconfirmed,
    /// The request could not be written, or the reply could not be read. The details go to the `log` crate.
    #[error("a message could not be written or read")]
    BadMessage,
}

/// Why a node or a client could not be made, or a message could not be published or read.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name of a node, a namespace, a topic, a service or an action breaks ROS 2's rules.
    #[error("`{name}` is not a valid ROS 2 name: {problem}")]
    Name {
        /// The name at fault.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The `NAME` of a declared type has the wrong form.
    #[error("the type name `{name}` must have the form `package/{kind}/Type`")]
    TypeName {
        /// The name at fault.
        name: &'static str,
        /// `msg`, `srv` or `action`.
        kind: &'static str,
    },
    /// A declared type does not fit ROS 2's definition.
    #[error(
        "`{declared}` does not fit `{name}`: {problem}. `ros2 interface show` prints the definition"
    )]
    TypeMismatch {
        /// The Rust type.
        declared: &'static str,
        /// The ROS 2 type.
        name: String,
        /// The first difference.
        problem: String,
    },
    /// ROS 2 is not set up, or cannot be loaded.
    #[error("cannot load ROS 2: {0}. Install Jazzy or Kilted, and source its `setup.bash`")]
    NoRos(String),
    /// The ROS 2 that is set up has this version of `rcl`, whose structs may be laid out otherwise.
    #[error(
        "this ROS 2 has `rcl` {0}, which `bt-ros2` does not know. Source the `setup.bash` of Jazzy (9.2) or Kilted (10.1)"
    )]
    UnknownRelease(String),
    /// A type is not installed.
    #[error(
        "cannot load the type `{name}`: {problem}. Check its name, install or build its package, and source that `setup.bash`"
    )]
    NoInterface {
        /// The ROS 2 type.
        name: String,
        /// What the system's loader said.
        problem: String,
    },
    /// A parameter's value does not have the type that was asked for.
    #[error("the parameter `{name}` has the wrong value: {problem}")]
    Parameter {
        /// The parameter.
        name: String,
        /// What was found, and what was expected.
        problem: String,
    },
    /// A message could not be written or read.
    #[error("{0}")]
    Message(String),
    /// ROS 2 refused or failed, in these words. A mistake in `--ros-args` ends up here.
    #[error("ROS 2 failed: {0}")]
    Middleware(String),
}

/// The message, since this is what `unwrap` and a `main` that returns the error print.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
