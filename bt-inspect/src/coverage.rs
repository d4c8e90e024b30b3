use std::fmt;

use bt_runtime::Role;

use crate::text::{STATE_WIDTH, Source};
use crate::tracker::{Counts, Tracker};
use crate::{Outline, Place, State};

/// How often each node has started, succeeded, failed and been halted.
///
/// The `never_` lists leave out what a node's kind rules out: a `cond` is never halted, and a
/// `force_success` never fails. It displays as a table.
///
/// ```
/// use bt_inspect::Inspector;
/// use bt_runtime::prelude::*;
///
/// let mut tree = Inspector::new(bt! {
///     for bool { fallback { cond(|is_open| *is_open), "open it": effect(|is_open| *is_open = true) } }
/// });
///
/// tree.tick(&mut true);
/// let coverage = tree.coverage();
/// assert_eq!(coverage.never_started()[0].node().label(), Some("open it"));
///
/// tree.tick(&mut false);
/// let coverage = tree.coverage();
/// assert!(coverage.never_started().is_empty(), "{coverage}");
/// ```
#[derive(Clone, Debug)]
pub struct Coverage {
    outline: Outline,
    counts: Vec<Counts>,
}

const COLUMNS: [(&str, State); 4] = [
    ("started", State::Running),
    ("succeeded", State::Succeeded),
    ("failed", State::Failed),
    ("halted", State::Halted),
];

impl Coverage {
    pub(crate) fn new(tracker: &Tracker) -> Self {
        Self {
            outline: tracker.outline.clone(),
            counts: tracker.records.iter().map(|record| record.counts).collect(),
        }
    }

    /// Adds the counts of `other`, so that scenarios which each build the tree afresh count as one.
    /// The nodes of a different tree are listed after these.
    pub fn merge(&mut self, other: &Self) {
        for place in other.outline.places() {
            let id = self.outline.locate(place.path());
            self.counts.resize(self.outline.len(), Counts::default());
            for (sum, count) in self.counts[id].iter_mut().zip(other.counts[place.id]) {
                *sum += count;
            }
        }
    }

    /// The nodes that never started.
    #[must_use]
    pub fn never_started(&self) -> Vec<Place<'_>> {
        self.never(State::Running)
    }

    /// The nodes that never succeeded.
    #[must_use]
    pub fn never_succeeded(&self) -> Vec<Place<'_>> {
        self.never(State::Succeeded)
    }

    /// The nodes that never failed.
    #[must_use]
    pub fn never_failed(&self) -> Vec<Place<'_>> {
        self.never(State::Failed)
    }

    /// The nodes that were never halted.
    #[must_use]
    pub fn never_halted(&self) -> Vec<Place<'_>> {
        self.never(State::Halted)
    }

    fn never(&self, state: State) -> Vec<Place<'_>> {
        let is_missing = |&place: &Place<'_>| self.count(place, state) == Some(0);
        self.outline.places().filter(is_missing).collect()
    }

    /// There is no count of what the node cannot do.
    fn count(&self, place: Place<'_>, state: State) -> Option<u64> {
        let count = self.counts[place.id][state as usize];
        (count > 0 || may_reach(place, state)).then_some(count)
    }
}

/// Errs towards yes, so that no gap is hidden.
fn may_reach(place: Place<'_>, state: State) -> bool {
    let node = place.node();
    let is_endless = node.arguments().split(',').next() == Some("forever");
    match (state, node.kind()) {
        (State::Halted, _) => may_outlast_a_tick(place),
        (
            State::Succeeded,
            "failure" | "running" | "force_failure" | "keep_running_until_failure",
        )
        | (State::Failed, "success" | "running" | "force_success" | "sleep") => false,
        (State::Succeeded, "repeat") | (State::Failed, "retry") => !is_endless,
        _ => true,
    }
}

fn may_outlast_a_tick(place: Place<'_>) -> bool {
    let node = place.node();
    let waits_by_itself = match (node.role(), node.kind()) {
        (Role::Condition | Role::Effect, _) | (_, "success" | "failure") => return false,
        (_, "sequence" | "fallback") => node.arguments().contains("stepwise"),
        (_, kind) => matches!(
            kind,
            "control"
                | "delay"
                | "keep_running_until_failure"
                | "rate"
                | "repeat"
                | "repeat_while"
                | "retry"
        ),
    };
    // What is left of the leaves is actions, and subtrees that do not show their nodes.
    let is_leaf = place.children().next().is_none();
    waits_by_itself || is_leaf || place.children().any(may_outlast_a_tick)
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, _) in COLUMNS {
            write!(f, "{heading:>STATE_WIDTH$} ")?;
        }
        writeln!(f, " node")?;

        for place in self.outline.places() {
            for (_, state) in COLUMNS {
                match self.count(place, state) {
                    None => write!(f, "{:>STATE_WIDTH$} ", "-"),
                    Some(0) => write!(f, "{:>STATE_WIDTH$} ", "never"),
                    Some(count) => write!(f, "{count:>STATE_WIDTH$} "),
                }?;
            }
            writeln!(f, " {}{place}  {}", place.branches(), Source(place.node()))?;
        }

        for (_, state) in COLUMNS {
            let counts = self
                .outline
                .places()
                .filter_map(|place| self.count(place, state));
            let possible = counts.count();
            let covered = possible - self.never(state).len();
            write!(f, "{:>STATE_WIDTH$} ", format!("{covered}/{possible}"))?;
        }
        writeln!(f, " covered")
    }
}
