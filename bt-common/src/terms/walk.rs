//! Going through the nodes that can know something in one state, which in a large tree are few.

use super::table::{Entry, Row};
use super::view::View;
use crate::field::Field;

/// Visits the running nodes, their children, and those that know something even below an idle one.
/// A walk borrows no state, so that a loader can write between two steps.
pub(super) struct Walk {
    next: u16,
    /// The end of the last idle node whose parent is running.
    idle_until: u16,
    /// Most nodes have their place in [`Field::Main`], and each read would be a dynamic call.
    main: u32,
}

impl Walk {
    pub(super) fn new(view: View<'_>) -> Self {
        Self {
            next: 0,
            idle_until: 0,
            main: view.state.get(Field::Main),
        }
    }

    /// The next node, and whether it is running.
    #[inline]
    pub(super) fn step(&mut self, view: View<'_>) -> Option<(u16, bool)> {
        let (node, row) = (self.next, view.table.0.get(usize::from(self.next))?);
        if node >= self.idle_until {
            let get = |field| match field {
                Field::Empty => 0,
                Field::Main => self.main,
                Field::Bits(..) => view.state.get(field),
            };
            if row.places.holds(get) {
                self.next += 1;
                return Some((node, true));
            }
            self.idle_until = row.end;
        }
        self.next = row.next_lasting.min(self.idle_until);
        Some((node, false))
    }
}

impl Row<'_> {
    /// Whether the node keeps nothing but places, as most do. Places come first among the entries.
    pub(super) fn has_only_places(&self) -> bool {
        matches!(self.entries.last(), None | Some(Entry::Place(..)))
    }
}

impl View<'_> {
    /// The entries of each node that a [`Walk`] visits, until one gives an error.
    #[inline]
    pub(super) fn try_each_entry<E>(
        self,
        mut take: impl FnMut(u16, Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut walk = Walk::new(self);
        while let Some((node, is_running)) = walk.step(self) {
            let row = self.table.row(node);
            if is_running || !row.has_only_places() {
                row.entries
                    .iter()
                    .try_for_each(|&entry| take(node, entry))?;
            }
        }
        Ok(())
    }
}
