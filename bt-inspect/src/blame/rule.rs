//! Which child gave a node its result.
//!
//! The compiler's tests include this file, to hold it to their reference interpreter. So it uses
//! nothing else of this crate but `State`.

use super::State;

/// How a node's result follows from those of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    /// It has the result of the child that finished last, unless it decided by itself.
    Last,
    /// It has the opposite of its child's result.
    Opposite,
    /// It fails because of the first child that failed. What runs after that has no say.
    FirstFailure,
    /// It counts results, so other children may finish after the one that decides.
    Count,
    /// It has its child's result, or one of its own for a child that is skipped.
    ReplacesSkip,
    /// It fails when its child does, and succeeds by itself.
    OnlyFailure,
    /// Like `Last`, but it fails by itself if it has just halted its child, having no other to try.
    Choice,
}

impl Rule {
    fn of(kind: &str) -> Self {
        match kind {
            "inverter" => Self::Opposite,
            "try_catch" => Self::FirstFailure,
            "parallel" | "parallel_all" => Self::Count,
            "if_skipped" => Self::ReplacesSkip,
            "repeat_while" | "for_each" => Self::OnlyFailure,
            "utility" => Self::Choice,
            _ => Self::Last,
        }
    }
}

/// A child that has run in its parent's run.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub id: usize,
    pub state: State,
    /// Orders the children by when they last ended, or began to stop.
    pub ended: u64,
}

/// The child whose result gave a node of this kind its own, unless the node decided by itself.
pub(super) fn deciding_child(
    kind: &str,
    result: State,
    children: &(impl Iterator<Item = Child> + Clone),
) -> Option<usize> {
    let is = |state| move |child: &Child| child.state == state;
    let last_to_end_as = |states: &[State]| {
        let candidates = children
            .clone()
            .filter(|child| states.contains(&child.state));
        candidates.max_by_key(|child| child.ended)
    };
    let last_finished_if =
        |state| last_to_end_as(&[State::Succeeded, State::Failed]).filter(is(state));

    let child = match (Rule::of(kind), result) {
        (_, State::Skipped) | (Rule::Count, _) => last_to_end_as(&[result]),
        (Rule::ReplacesSkip, _) => last_to_end_as(&[result, State::Skipped]),
        (Rule::Opposite, State::Failed) => last_finished_if(State::Succeeded),
        (Rule::Opposite, _) => last_finished_if(State::Failed),
        (Rule::OnlyFailure, State::Succeeded) => None,
        (Rule::Choice, State::Failed) => {
            last_to_end_as(&[State::Failed, State::Halted, State::Stopping])
                .filter(is(State::Failed))
        }
        (Rule::FirstFailure, State::Failed) => children
            .clone()
            .filter(is(State::Failed))
            .min_by_key(|child| child.ended),
        _ => last_finished_if(result),
    };
    child.map(|child| child.id)
}
