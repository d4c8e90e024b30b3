use std::fmt;

use bt_runtime::Change;

/// What a node last did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    // The replay page reads these numbers.
    /// It has not started yet.
    #[default]
    Idle = 0,
    /// A run has started and not ended.
    Running = 1,
    /// Its last run ended in success.
    Succeeded = 2,
    /// Its last run ended in failure.
    Failed = 3,
    /// Its last run was skipped.
    Skipped = 4,
    /// Its last run was interrupted.
    Halted = 5,
}

impl State {
    pub(crate) const ALL: [Self; 6] = [
        Self::Idle,
        Self::Running,
        Self::Succeeded,
        Self::Failed,
        Self::Skipped,
        Self::Halted,
    ];

    /// A kind of change that a later runtime adds leads to no state, and is passed over.
    pub(crate) fn after(change: Change) -> Option<Self> {
        match change {
            Change::Started => Some(Self::Running),
            Change::Succeeded => Some(Self::Succeeded),
            Change::Failed => Some(Self::Failed),
            Change::Skipped => Some(Self::Skipped),
            Change::Halted => Some(Self::Halted),
            _ => None,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
            Self::Halted => "halted",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
