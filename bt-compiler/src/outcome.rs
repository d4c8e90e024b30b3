//! The results that a node can give its parent.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Outcome {
    Success,
    Failure,
    Skipped,
    Running,
    /// `Running`, because a leaf has to wait for another branch to stop. Each node passes it up at
    /// once, as far as the node whose branch that is.
    Waiting,
}

impl Outcome {
    pub(crate) const ALL: [Self; 5] = [
        Self::Success,
        Self::Failure,
        Self::Skipped,
        Self::Running,
        Self::Waiting,
    ];

    /// The outcomes that end a run.
    pub(crate) const ENDINGS: [Self; 3] = [Self::Success, Self::Failure, Self::Skipped];

    /// What users' code can return.
    pub(crate) const STATUSES: [Self; 3] = [Self::Success, Self::Failure, Self::Running];

    pub(crate) fn is_running(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }

    pub(crate) fn inverted(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            other => other,
        }
    }
}

/// One `T` for each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByOutcome<T>([T; 5]);

/// A set of outcomes.
pub(crate) type Outcomes = ByOutcome<bool>;

impl<T> ByOutcome<T> {
    pub(crate) fn from_fn(value: impl FnMut(Outcome) -> T) -> Self {
        Self(Outcome::ALL.map(value))
    }

    pub(crate) fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }
}

impl Outcomes {
    /// `Waiting` is one way of `Running`, and counts as that too.
    pub(crate) fn includes(self, outcome: Outcome) -> bool {
        self[outcome] || outcome == Outcome::Running && self[Outcome::Waiting]
    }

    pub(crate) fn members(self) -> impl Iterator<Item = Outcome> {
        Outcome::ALL
            .into_iter()
            .filter(move |&outcome| self[outcome])
    }
}

impl<T> Index<Outcome> for ByOutcome<T> {
    type Output = T;

    fn index(&self, outcome: Outcome) -> &T {
        &self.0[outcome as usize]
    }
}

impl<T> IndexMut<Outcome> for ByOutcome<T> {
    fn index_mut(&mut self, outcome: Outcome) -> &mut T {
        &mut self.0[outcome as usize]
    }
}
