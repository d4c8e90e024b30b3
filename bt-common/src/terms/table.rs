//! Where one build of a tree keeps its terms.

use super::state::HALF_RANGE;
use super::term::Term;
use crate::field::{Field, Within};

/// A row for each node, in source order, with the nodes of inline trees among them.
#[derive(Clone, Copy)]
pub struct Table<'a>(pub &'a [Row<'a>]);

pub struct Row<'a> {
    /// The root names itself.
    pub parent: u16,
    /// The nearest node above it whose children run side by side.
    pub fork: Option<u16>,
    /// The places that are the node's own, or belong to a node below it.
    pub places: Within,
    pub may_stop: MayStop,
    /// The first node that is not below it.
    pub end: u16,
    /// The first later node that can know something while its parent is idle.
    pub next_lasting: u16,
    /// What the node keeps, in the order of its terms.
    pub entries: &'a [Entry],
}

/// When a node that was halted can still be stopping, although its parent is running. At any other
/// time the parent would start it again, or end, without waiting for it.
#[derive(Clone, Copy, Debug)]
pub enum MayStop {
    /// While the parent holds a result. The others include this.
    AtTheEnd,
    WhileBlocked,
    /// While the parent is blocked, or an earlier child runs.
    OnceDisplaced,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub enum Entry {
    /// One of the node's own places, with its number.
    Place(Term, u32),
    /// A term that holds while the field has this value.
    Flag(Term, Field, u32, Life),
    /// A count, with the greatest that it can be.
    Count(Term, Field, u32, Life),
    /// A count whose field holds what is left of the greatest count.
    Countdown(Term, Field, u32, Life),
    /// A timer on a `Clock`, by its first byte.
    Timer(usize, Life),
    Wrapping(WrappingTimer, Life),
    /// What a field holds while this is the last of its parent's children that runs. It needs no term.
    Implied(Field, u32),
    /// The node's open bit, which between ticks is set while it is in a run or is stopping.
    Open(Field),
    /// The `Paused` flag of a node that thaws its own timers. A pause above it implies that.
    FrozenByAPause(Field),
    /// Numbers that a field holds only during a tick, or after a panic has cut one short.
    MidTick(Within),
}

#[derive(Clone, Copy, Debug)]
pub struct WrappingTimer {
    pub end: Field,
    /// The second word of a wait whose length is computed, as the runtime's `Long` describes it.
    pub length: Option<Field>,
    /// 1 once a wait has begun, where the timer may be tested before that.
    pub armed: Option<Field>,
    /// Which of the tree's wrapping clocks it goes by.
    pub clock: usize,
}

/// When some bits mean something. At other times they are stale, or another branch's.
#[derive(Clone, Copy, Debug)]
pub enum Life {
    Always,
    /// While this node is running, at a place with a number from the first to the last.
    While(u16, u32, u32),
}

impl<'a> Table<'a> {
    /// Each entry, with its node.
    pub fn entries(self) -> impl Iterator<Item = (u16, &'a Entry)> + Clone {
        let rows = (0..).zip(self.0);
        rows.flat_map(|(node, row)| row.entries.iter().map(move |entry| (node, entry)))
    }

    pub fn row(self, node: u16) -> &'a Row<'a> {
        &self.0[usize::from(node)]
    }

    pub fn parent(self, node: u16) -> Option<u16> {
        (node > 0).then(|| self.row(node).parent)
    }

    pub fn ancestors(self, node: u16) -> impl Iterator<Item = u16> {
        core::iter::successors(self.parent(node), move |&node| self.parent(node))
    }

    /// Every node below one.
    pub fn below(self, node: u16) -> core::ops::Range<u16> {
        node + 1..self.row(node).end
    }

    /// What `pick` makes of the first of a node's entries that it takes.
    pub(super) fn find<T>(self, node: u16, pick: impl FnMut(Entry) -> Option<T>) -> Option<T> {
        self.row(node).entries.iter().copied().find_map(pick)
    }

    /// Whether a node has somewhere to keep a term.
    pub fn keeps(self, node: u16, term: Term) -> bool {
        self.row(node).entries.iter().any(|entry| match *entry {
            Entry::Place(own, _)
            | Entry::Flag(own, ..)
            | Entry::Count(own, ..)
            | Entry::Countdown(own, ..) => own.is_like(term),
            Entry::Timer(..) => term.is_of_an_exact_timer(),
            Entry::Wrapping(timer, _) => {
                let has_laps = term > Term::Length(HALF_RANGE);
                term.is_of_a_wrapping_timer() && (timer.length.is_some() || !has_laps)
            }
            _ => false,
        })
    }

    pub fn has_a_timer(self, node: u16) -> bool {
        self.keeps(node, Term::NeverEnds) || self.clock(node).is_some()
    }

    /// Which of the tree's wrapping clocks a node's timer goes by.
    pub fn clock(self, node: u16) -> Option<usize> {
        self.find(node, |entry| match entry {
            Entry::Wrapping(timer, _) => Some(timer.clock),
            _ => None,
        })
    }

    /// Where a loop keeps how many rounds or repairs it has left, and the most that it can have.
    pub fn budget(self, node: u16) -> Option<(Field, u32, Life)> {
        self.find(node, |entry| match entry {
            Entry::Count(Term::RoundsLeft(_) | Term::RepairsLeft(_), field, greatest, life) => {
                Some((field, greatest, life))
            }
            _ => None,
        })
    }

    /// The number of one of a node's own places.
    pub fn number_of(self, node: u16, place: Term) -> Option<u32> {
        self.find(node, |entry| match entry {
            Entry::Place(term, number) if term == place => Some(number),
            _ => None,
        })
    }
}
