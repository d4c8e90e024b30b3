use std::time::Duration;
use std::{fmt, iter};

use bt_runtime::Node;

use crate::blame::Reason;
use crate::text::{self, STATE_WIDTH, Source, Written};
use crate::time::Time;
use crate::tracker::Record;
use crate::{Detail, Place, State};

/// Why a tree failed: the chain of nodes from its root to the one that decided, and beside the
/// chain each other choice that failed on the way.
///
/// It displays with a source line for each, and with their [notes](crate::note):
///
/// ```text
/// the tree failed at tick 31 because of timeout(30s)
///   failed     fallback  src/main.rs:12
///   failed     ├─ action(Plan)  (tick 1)  src/main.rs:13
///              │     note: no path to the dock
///   failed     └─ timeout(30s)  src/main.rs:14
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    time: Option<Time>,
    detail: Detail,
    /// The root is first, and each ending comes before those that led to it.
    endings: Vec<Ending>,
}

/// How one run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Ending {
    node: &'static Node,
    state: State,
    tick: u64,
    notes: Vec<String>,
    /// Positions in `endings`. The children are those that led to it, in the order that they ended.
    parent: Option<usize>,
    deciding_child: Option<usize>,
    last_child: Option<usize>,
}

impl Failure {
    /// `root` must have only just failed, so that the records below it are those of that run.
    pub(crate) fn trace(root: Place<'_>, records: &[Record], time: Option<Time>) -> Self {
        let mut failure = Self {
            time,
            detail: root.detail(),
            endings: Vec::new(),
        };
        failure.add(root, None, records);
        failure
    }

    fn add(&mut self, place: Place<'_>, parent: Option<usize>, records: &[Record]) -> usize {
        let (position, record) = (self.endings.len(), &records[place.id]);
        self.endings.push(Ending {
            node: place.node(),
            state: record.state,
            tick: record.tick,
            notes: record.notes.clone(),
            parent,
            deciding_child: None,
            last_child: None,
        });

        for &reason in &record.reasons {
            let Some(child) = reason.child().map(|child| place.other(child)) else {
                continue;
            };
            let added = Some(self.add(child, Some(position), records));
            self.endings[position].last_child = added;
            if matches!(reason, Reason::Decided(_)) {
                self.endings[position].deciding_child = added;
            }
        }
        position
    }

    /// The number of the tick that returned `Failure`.
    #[must_use]
    pub fn tick(&self) -> u64 {
        self.endings[0].tick
    }

    /// The time of that tick, if times are recorded. The wall's counts from the Unix epoch.
    #[must_use]
    pub fn time(&self) -> Option<Duration> {
        self.time.map(Time::reading)
    }

    /// Each node from the root down, with how it ended. Below an `inverter` that is success.
    pub fn chain(&self) -> impl Iterator<Item = (&'static Node, State)> {
        let next = |ending: &&Ending| Some(&self.endings[ending.deciding_child?]);
        iter::successors(self.endings.first(), next).map(|ending| (ending.node, ending.state))
    }

    /// The end of the chain: a leaf, or a node that decided by itself, as a `timeout` does.
    #[must_use]
    pub fn cause(&self) -> &'static Node {
        self.chain().fold(self.endings[0].node, |_, (node, _)| node)
    }

    /// The [`cause`](Self::cause), and that of each other choice that failed on the way: every
    /// child of a `fallback`, and both the task and the repair of a `recovery`.
    pub fn causes(&self) -> impl Iterator<Item = &'static Node> {
        let endings = self.endings.iter();
        endings.filter_map(|ending| ending.deciding_child.is_none().then_some(ending.node))
    }

    /// The [notes](crate::note) that were attached just before any of these nodes ended.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let notes = self.endings.iter().flat_map(|ending| &ending.notes);
        notes.map(String::as_str)
    }

    /// For an ending and each above it but the root, whether it is the last under its parent.
    fn is_last(&self, position: usize) -> impl Iterator<Item = bool> {
        let parent = |&position: &usize| self.endings[position].parent;
        iter::successors(Some(position), parent)
            .map_while(move |child| Some(self.endings[parent(&child)?].last_child == Some(child)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tick, cause) = (self.tick(), Written(self.cause(), self.detail));
        write!(f, "the tree failed at tick {tick} because of {cause}")?;
        for (position, ending) in self.endings.iter().enumerate() {
            let (state, written) = (ending.state, Written(ending.node, self.detail));
            let branches = text::branches(self.is_last(position));
            write!(f, "\n  {state:STATE_WIDTH$}  {branches}{written}")?;
            if ending.tick != tick {
                write!(f, "  (tick {})", ending.tick)?;
            }
            write!(f, "  {}", Source(ending.node))?;

            // A note stands where a child would, with the lines that pass it and none of its own.
            let below = iter::once(ending.last_child.is_none()).chain(self.is_last(position));
            let passing = text::branches(below)
                .replace("├─", "│ ")
                .replace("└─", "  ");
            for note in &ending.notes {
                write!(f, "\n  {:STATE_WIDTH$}  {passing}note: {note}", "")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}
