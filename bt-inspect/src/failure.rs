use std::{fmt, iter};

use bt_runtime::Node;

use crate::text::{STATE_WIDTH, Source, Written};
use crate::tracker::Record;
use crate::{Place, State};

/// Why a tree failed: the chain of nodes from its root to the one that decided.
///
/// It displays with a source line for each:
///
/// ```text
/// the tree failed at tick 31 because of timeout(30s)
///   failed     sequence  src/main.rs:12
///   failed     └─ timeout(30s)  src/main.rs:14
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    tick: u64,
    chain: Vec<(&'static Node, State)>,
}

impl Failure {
    /// `root` must have only just failed, so that the records below it are those of that run.
    pub(crate) fn trace(root: Place<'_>, records: &[Record]) -> Self {
        let chain = iter::successors(Some(root), |&place| deciding_child(place, records));
        Self {
            tick: records[root.id].tick,
            chain: chain
                .map(|place| (place.node(), records[place.id].state))
                .collect(),
        }
    }

    /// The number of the tick that returned `Failure`.
    #[must_use]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Each node from the root down, with how it ended. Below an `inverter` that is success.
    pub fn chain(&self) -> impl Iterator<Item = (&'static Node, State)> {
        self.chain.iter().copied()
    }

    /// The end of the chain: a leaf, or a node that decided by itself, as a `timeout` does.
    #[must_use]
    pub fn cause(&self) -> &'static Node {
        self.chain[self.chain.len() - 1].0
    }
}

/// The child whose result gave `parent` its own, unless the parent decided by itself.
fn deciding_child<'a>(parent: Place<'a>, records: &[Record]) -> Option<Place<'a>> {
    let Record { state, started, .. } = records[parent.id];
    let record = |child: &Place<'_>| &records[child.id];
    let in_this_run = parent
        .children()
        .filter(|child| record(child).started > started);
    let last_to_end_as = |states: &[State]| {
        let children = in_this_run.clone();
        children
            .filter(|child| states.contains(&record(child).state))
            .max_by_key(|child| record(child).ended)
    };
    let last_finished_if = |state| {
        last_to_end_as(&[State::Succeeded, State::Failed])
            .filter(|child| record(child).state == state)
    };

    match (parent.node().kind(), state) {
        (_, State::Skipped) => last_to_end_as(&[State::Skipped]),
        ("if_skipped", _) => last_to_end_as(&[state, State::Skipped]),
        ("inverter", State::Failed) => last_finished_if(State::Succeeded),
        ("inverter", _) => last_finished_if(State::Failed),
        // Its own effect ends it with success.
        ("repeat_while", State::Succeeded) => None,
        // The catch runs last, and has no say in the result.
        ("try_catch", State::Failed) => in_this_run
            .clone()
            .find(|child| record(child).state == state),
        // Other children may finish after the one that counts.
        ("parallel" | "parallel_all", _) => last_to_end_as(&[state]),
        _ => last_finished_if(state),
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tick, cause) = (self.tick, Written(self.cause()));
        write!(f, "the tree failed at tick {tick} because of {cause}")?;
        for (depth, (node, state)) in self.chain().enumerate() {
            let branch = if depth == 0 { "" } else { "└─ " };
            let (indent, written, source) = (3 * depth, Written(node), Source(node));
            write!(
                f,
                "\n  {state:STATE_WIDTH$}  {branch:>indent$}{written}  {source}"
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}
