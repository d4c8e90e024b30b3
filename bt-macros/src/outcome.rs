//! The four results that a node can give its parent.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Outcome {
    Success,
    Failure,
    Skipped,
    Running,
}

impl Outcome {
    pub(crate) const ALL: [Self; 4] = [Self::Success, Self::Failure, Self::Skipped, Self::Running];

    /// What users' code can return.
    pub(crate) const STATUSES: [Self; 3] = [Self::Success, Self::Failure, Self::Running];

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
pub(crate) struct ByOutcome<T>([T; 4]);

/// A set of outcomes.
pub(crate) type Outcomes = ByOutcome<bool>;

impl<T> ByOutcome<T> {
    pub(crate) fn from_fn(value: impl FnMut(Outcome) -> T) -> Self {
        Self(Outcome::ALL.map(value))
    }
}

impl Outcomes {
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
