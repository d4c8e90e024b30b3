//! What a search says when it has found nothing wrong.

use std::fmt;

use bt_runtime::{Change, Node, Role};

use crate::Bound;
use crate::coverage::Covered;

/// The result of a search in which no claim failed. It is a proof only if it
/// [`is_exhaustive`](Self::is_exhaustive).
///
/// It displays its size, the bounds that cut it, and what never happened in it.
#[derive(Clone)]
pub struct Report {
    pub(crate) states: usize,
    /// The most ticks and halts that it took to reach a state.
    pub(crate) depth: usize,
    pub(crate) cuts: Vec<Bound>,
    pub(crate) nodes: Vec<Covered>,
    pub(crate) idle_events: Vec<String>,
}

impl Report {
    /// How many different states were visited.
    #[must_use]
    pub fn states(&self) -> usize {
        self.states
    }

    /// Whether no bound has left anything out.
    #[must_use]
    pub fn is_exhaustive(&self) -> bool {
        self.cuts.is_empty()
    }

    /// The bounds that have left something out.
    #[must_use]
    pub fn cut_by(&self) -> &[Bound] {
        &self.cuts
    }

    /// The nodes that never started, in source order and through subtrees.
    #[must_use]
    pub fn never_ran(&self) -> Vec<&'static Node> {
        self.never(Change::Started)
    }

    /// The nodes to which this never happened, but for those where the tree's shape rules it out.
    #[must_use]
    pub fn never(&self, change: Change) -> Vec<&'static Node> {
        let missed = self.missed(change);
        missed.map(|covered| covered.node).collect()
    }

    /// The names of the events that never changed a state.
    #[must_use]
    pub fn idle_events(&self) -> &[String] {
        &self.idle_events
    }

    fn missed(&self, change: Change) -> impl Iterator<Item = &Covered> {
        let nodes = self.nodes.iter();
        nodes.filter(move |it| it.node.can(change) && !it.heard.contains(change))
    }
}

/// Whether it says something about the world that a node has only ever ended in one way.
fn is_a_question(covered: &Covered) -> bool {
    let node = covered.node;
    covered.heard.contains(Change::Started)
        && (node.role() == Role::Condition || matches!(node.kind(), "guard" | "wait_until"))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, depth) = (self.states, self.depth);
        if self.is_exhaustive() {
            write!(f, "every claim holds in all {states} states, ")?;
        } else {
            let cuts: Vec<_> = self.cuts.iter().map(Bound::to_string).collect();
            let cuts = cuts.join(" and ");
            write!(
                f,
                "NOT EXHAUSTIVE: {cuts} cut the search at {states} states, "
            )?;
        }
        write!(f, "to a depth of {depth}")?;

        let never_ran = self.missed(Change::Started).filter(|it| it.is_within_reach);
        let never_failed = self.missed(Change::Failed).filter(|it| is_a_question(it));
        // A guard around work that has no end never succeeds, and nothing is wrong with that.
        let never_held = (self
            .missed(Change::Succeeded)
            .filter(|it| is_a_question(it)))
        .filter(|it| it.node.kind() != "guard");
        let lines = (never_ran.map(|it| ("never ran", it.node)))
            .chain(never_held.map(|it| ("never held", it.node)))
            .chain(never_failed.map(|it| ("never failed", it.node)));
        for (what, node) in lines {
            write!(f, "\n  {what}: {node}  {}:{}", node.file(), node.line())?;
        }
        let mut idle_events = self.idle_events.iter();
        idle_events.try_for_each(|name| write!(f, "\n  never changed anything: {name:?}"))
    }
}

// `unwrap_err` prints this.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
