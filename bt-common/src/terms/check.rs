//! What must hold of a state as a whole, or a later tick could start an action twice, or lose one.
//!
//! A state is checked before it is saved too, so that every save that is written can be opened.

use core::fmt;

use super::table::{Entry, MayStop};
use super::term::Term;
use super::view::View;

/// Why some terms are not a state of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Node(u16, &'static str),
    Tree(&'static str),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(node, problem) => write!(f, "node {node} {problem}"),
            Self::Tree(problem) => f.write_str(problem),
        }
    }
}

/// Something about what a node stores, which the state has to agree with.
#[derive(Clone, Copy)]
pub enum Finding {
    /// The node's subtree has actions to halt, or to wait for.
    BusySubtree,
    /// The node lacks the value that it keeps for its own run.
    NoValue,
    /// The value that it gives to the nodes after it is not there.
    NothingGiven,
    /// The node has a value that lasts for its run.
    Value,
    /// The node's control has been moved out of the tree, for a call.
    LentControl,
}

const INTERRUPTED: &str = "was interrupted by a panic, and the tree has not been halted";

/// Whether a loader has to [`check`](View::check) a state that has this term. The other terms give a
/// sound state in any combination that the loader takes.
pub(super) fn can_conflict(term: Term) -> bool {
    term.holds_a_result()
        || matches!(
            term,
            Term::Stopping | Term::Finished | Term::Paused | Term::GaveResult
        )
}

impl View<'_> {
    /// # Errors
    ///
    /// If no sequence of ticks and halts could have left the tree as it is.
    pub fn check(self) -> Result<(), Fault> {
        self.try_each_entry(|node, entry| match self.problem_with(node, entry) {
            Some(problem) => Err(Fault::Node(node, problem)),
            None => Ok(()),
        })
    }

    /// # Errors
    ///
    /// If the state does not agree with the finding.
    pub fn check_finding(self, node: u16, finding: Finding) -> Result<(), Fault> {
        let problem = match finding {
            Finding::BusySubtree if !self.is_in_use(node) => "is idle, but its subtree is running",
            Finding::NoValue if self.is_in_use(node) => "is running without its value",
            Finding::Value if !self.is_in_use(node) => "is idle, but has the value of a run",
            Finding::LentControl => "is in the middle of a call",
            Finding::NothingGiven if self.has_gone_past(node) => {
                "has given no value to the nodes that run after it"
            }
            _ => return Ok(()),
        };
        Err(Fault::Node(node, problem))
    }

    pub(crate) fn is_in_use(self, node: u16) -> bool {
        self.is_in_a_run(node) || self.is_stopping(node)
    }

    /// Whether an action at or below a node is stopping.
    fn is_stopping(self, node: u16) -> bool {
        let mut nodes = [node].into_iter().chain(self.table.below(node));
        nodes.any(|node| self.flag(node, Term::Stopping) == Some(true))
    }

    /// Whether a node's parent has gone on to a later child.
    fn has_gone_past(self, node: u16) -> bool {
        let (table, parent) = (self.table, self.table.row(node).parent);
        let next = match self.place(parent) {
            Some(Term::BeforeChild(position)) if self.is_running(parent) => Some(position),
            _ => None,
        };
        let children = table
            .below(parent)
            .filter(|&it| table.row(it).parent == parent);
        let mut later = (0..).zip(children).filter(|&(_, child)| child > node);
        later.any(|(position, child)| {
            next == Some(position) || self.is_running(child) || self.is_stopping(child)
        })
    }

    fn problem_with(self, node: u16, entry: Entry) -> Option<&'static str> {
        let own_place = || self.is_running(node).then(|| self.place(node)).flatten();
        match entry {
            Entry::MidTick(numbers) => {
                let is_there = numbers.holds(|field| self.state.get(field))
                    && (self.table.parent(node)).is_none_or(|parent| self.is_running(parent));
                is_there.then_some(INTERRUPTED)
            }
            Entry::Open(bit) => {
                (self.state.get(bit) == 1 && !self.is_in_use(node)).then_some(INTERRUPTED)
            }
            // Below a pause, only the nodes that it halts can rest at `ToStart`.
            Entry::Place(Term::ToStart, _) => (self.is_in_a_run(node)
                && self.is_below_a_pause(node))
            .then_some("is running during a pause"),
            Entry::Flag(flag @ (Term::Stopping | Term::Finished | Term::Paused), ..)
                if self.flag(node, flag) == Some(true) =>
            {
                match flag {
                    Term::Stopping => (!self.may_be_stopping(node))
                        .then_some("is stopping, but nothing would wait for it"),
                    Term::Finished => (self.is_running(node)).then_some("has finished, but runs"),
                    _ => own_place().map(|_| "has paused a child that has not started"),
                }
            }
            // The flag decides whether a control that has to wait for its children gets a `halt`.
            Entry::Flag(Term::GaveResult, field, ..) => {
                let place = own_place().filter(|&place| place != Term::ToStart)?;
                (place.holds_a_result() != (self.state.get(field) == 1))
                    .then_some("disagrees about whether its control has given a result")
            }
            _ => None,
        }
    }

    fn may_be_stopping(self, leaf: u16) -> bool {
        let table = self.table;
        let mut child = None;
        for node in [leaf].into_iter().chain(table.ancestors(leaf)) {
            if !self.is_running(node) {
                child = Some(table.row(node));
                continue;
            }
            return match (self.place(node), child) {
                (Some(Term::ToStart), _) => self.is_below_a_pause(node),
                (_, None) => false,
                (Some(place), _) if place.holds_a_result() => true,
                (place, Some(child)) => match child.may_stop {
                    MayStop::AtTheEnd => false,
                    MayStop::WhileBlocked => place == Some(Term::Blocked),
                    // A parent's own places have lower numbers than those of its children.
                    MayStop::OnceDisplaced => self.number(node) < child.places.1,
                    MayStop::Always => true,
                },
            };
        }
        true
    }
}
