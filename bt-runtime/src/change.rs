/// What an [`Event`](crate::Event) reports. A run ends with exactly one of `Succeeded`, `Failed`, `Skipped` and
/// `Halted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change {
    /// A run began.
    Started,
    /// The run ended in success.
    Succeeded,
    /// The run ended in failure.
    Failed,
    /// The run ended with neither, and the parent passes over the node.
    Skipped,
    /// The run was interrupted.
    Halted,
    /// The run was interrupted, and an action in it has not yet come to a stop.
    ///
    /// The run is not over: `Halted` follows when it is, which may be in a later tick or halt. A
    /// stop that is immediate is reported by `Halted` alone.
    Stopping,
}

impl Change {
    /// The bit for this change in a `Node`, where the compiler writes them in this order too.
    pub(crate) const fn bit(self) -> u8 {
        match self {
            Self::Started => 1,
            Self::Succeeded => 2,
            Self::Failed => 4,
            Self::Skipped => 8,
            Self::Halted => 16,
            Self::Stopping => 32,
        }
    }
}
