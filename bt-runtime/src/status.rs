use core::fmt;

/// The result of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// The run is over, and did what it was for.
    Success,
    /// The run is over, and did not.
    Failure,
    /// The run goes on: tick again, or halt.
    Running,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Success => "Success",
            Self::Failure => "Failure",
            Self::Running => "Running",
        })
    }
}
