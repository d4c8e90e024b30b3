//! A story as a test can write it down.

use std::fmt;

/// One step of a story, as [`Counterexample::steps`](crate::Counterexample::steps) gives it and
/// [`Explorer::play`](crate::Explorer::play) takes it.
///
/// It displays as the Rust that makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The event of this name happens.
    Event(String),
    /// The clock moves on to the end of the next timer.
    Wait,
    /// The tree is saved and loaded.
    Reload,
    /// The tree is saved, and loaded after a restart.
    Restart,
    /// In the next tick or halt, each scripted leaf that has a choice gives the answer at the next of
    /// these positions.
    Answers(Vec<usize>),
    /// One tick.
    Tick,
    /// This many ticks.
    Ticks(usize),
    /// One call of `halt`.
    Halt,
}

impl Step {
    /// [`Step::Event`], from any text.
    pub fn event(name: impl Into<String>) -> Self {
        Self::Event(name.into())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(name) => write!(f, "Step::event({name:?})"),
            Self::Answers(answers) => write!(f, "Step::Answers(vec!{answers:?})"),
            other => write!(f, "Step::{other:?}"),
        }
    }
}

/// Adds a step, and joins a tick to the ticks before it.
pub(crate) fn push(steps: &mut Vec<Step>, step: Step) {
    match (steps.as_mut_slice(), step) {
        ([.., Step::Answers(_), Step::Tick], Step::Tick) => steps.push(Step::Tick),
        ([.., last @ Step::Tick], Step::Tick) => *last = Step::Ticks(2),
        ([.., Step::Ticks(count)], Step::Tick) => *count += 1,
        (_, step) => steps.push(step),
    }
}
