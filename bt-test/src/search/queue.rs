//! The work that is waiting, cheapest first.

use std::collections::{BTreeMap, VecDeque};

use crate::model::Move;

/// The length of a story. Ticks come first, so of two that have as many the simpler one is told.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    /// With the halts.
    pub(super) ticks: usize,
    pub(super) other_moves: usize,
}

impl Cost {
    pub(super) fn after(mut self, next: Move) -> Self {
        if next.is_call() {
            self.ticks += 1;
        } else {
            self.other_moves += 1;
        }
        self
    }
}

/// Few different costs are waiting at a time, so a line for each is faster than a heap.
pub(super) struct Queue<J> {
    lines: BTreeMap<Cost, VecDeque<J>>,
    /// Lines that have run empty, whose memory serves again.
    spare: Vec<VecDeque<J>>,
    len: usize,
}

impl<J> Queue<J> {
    pub(super) fn new() -> Self {
        Self {
            lines: BTreeMap::new(),
            spare: Vec::new(),
            len: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn push(&mut self, cost: Cost, job: J) {
        let line = self.lines.entry(cost);
        line.or_insert_with(|| self.spare.pop().unwrap_or_default())
            .push_back(job);
        self.len += 1;
    }

    pub(super) fn pop(&mut self) -> Option<J> {
        let mut cheapest = self.lines.first_entry()?;
        let job = cheapest.get_mut().pop_front();
        if cheapest.get().is_empty() {
            self.spare.push(cheapest.remove());
        }
        self.len -= 1;
        job
    }
}
