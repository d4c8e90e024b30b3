//! Making sure that a patched tree repeats no finished step, and passes over none that was owed.
//!
//! A step that is found again must be on the same side of the running one as before. A step that is
//! not found may have been deleted or mended, which is harmless. But it may also have been mended
//! and moved, so a step that has gone from one side and a new one on the other are a doubt.

use super::loss::{HAS_MOVED, IS_GONE, Loss, MAY_HAVE_MOVED};
use super::outline::Row;
use super::running::{Matcher, only};
use crate::kinds::{Family, Keyword};
use crate::terms::Term;

/// Which children of a node have finished, in the save and in the tree.
#[derive(Clone, Copy)]
enum Passed {
    /// The first so many children: in the save, and in the tree.
    Before(usize, usize),
    /// The children that have the term `Finished` or `Tried`.
    Flagged,
}

impl<'a> Matcher<'a> {
    /// Judges the children of a node, which have been paired.
    pub(super) fn judge_children(&mut self, row: Row<'a>, number: u16) -> Result<(), Loss> {
        let terms = || self.notes.terms_of(row.number);
        let before_child = terms().find_map(|term| match term {
            Term::BeforeChild(position) => usize::try_from(position).ok(),
            _ => None,
        });
        let next_child = terms().find_map(|term| match term {
            Term::NextChild(position) => usize::try_from(position).ok(),
            _ => None,
        });
        let open = row.children().position(|child| child.is_open);
        let is_decided = terms().any(Term::holds_a_result) | self.keeps_roles(row, number)?;
        let node = self.shape.node(number);
        self.demand_no_proof(
            number,
            is_decided && node.holds_a_proof && row.mark != node.mark,
        )?;

        if row.kind == Keyword::PipelineSequence {
            self.demand_no_proof_of_earlier_stages(row, number)?;
        }

        match row.kind.family() {
            Family::Steps => {
                let current = open.or(before_child).filter(|_| row.is_open);
                for old in current.into_iter().chain(next_child) {
                    let new = self.next_child(row, number, old);
                    let position = u16::try_from(new).unwrap_or(u16::MAX);
                    self.links.change(number, |it| it.next_child = position);
                    self.compare(row, number, Passed::Before(old, new))?;
                }
                Ok(())
            }
            Family::Together => {
                self.pair_the_last_two(row, number);
                self.compare(row, number, Passed::Flagged)
            }
            Family::Roles if row.kind != Keyword::Control => {
                let tests = usize::from(open.is_some_and(|open| open > 0));
                self.compare(row, number, Passed::Before(tests, tests))
            }
            _ => self.compare(row, number, Passed::Before(0, 0)),
        }
    }

    /// A pipeline ticks every child that it has reached, also while an earlier one is running. So its
    /// proofs rest on those earlier ones having succeeded before, as they were then written.
    fn demand_no_proof_of_earlier_stages(&self, row: Row<'a>, number: u16) -> Result<(), Loss> {
        let old = |child| row.children().find(|it| it.id == self.links.get(child).row);
        let position = |child| self.position_of(child, number);
        let open = row.children().filter(|child| child.is_open);
        let reached = open.filter_map(position).max().unwrap_or(0);
        for child in self.shape.children(number).take(reached) {
            let node = self.shape.node(child);
            // Rows that come later have lower ids.
            let has_succeeded = old(child).is_some_and(|old| {
                old.mark == node.mark && row.children().any(|it| it.is_open && it.id < old.id)
            });
            self.demand_no_proof(child, node.holds_a_proof && !has_succeeded)?;
        }
        Ok(())
    }

    /// Refuses a child that now has another job. Says whether the node's course rests on how its
    /// children have ended, which the save does not have for each.
    fn keeps_roles(&self, row: Row<'a>, number: u16) -> Result<bool, Loss> {
        let counts = (row.children().count(), self.shape.children(number).count());
        let mut is_decided = false;
        for (old, child) in row.children().enumerate() {
            let Some(new) = self.position_of(child, number) else {
                continue;
            };
            let is_kept = match row.kind {
                // A control knows its children by their positions.
                Keyword::Control => old == new && counts.0 <= counts.1,
                Keyword::TryCatch if child.is_open => {
                    is_decided |= old + 1 == counts.0;
                    (old + 1 == counts.0) == (new + 1 == counts.1)
                }
                kind if kind.family() == Family::Roles => !child.is_open || old == new,
                _ => true,
            };
            if !is_kept {
                return Err(Loss::of_old(row, "has a child that now has another role"));
            }
        }
        let has_finished = |child: Row<'_>| self.is_flagged(child);
        Ok(is_decided || row.kind.family() == Family::Together && row.children().any(has_finished))
    }

    fn position_of(&self, child: Row<'_>, parent: u16) -> Option<usize> {
        (self.shape.children(parent)).position(|node| self.links.get(node).row == child.id)
    }

    fn is_flagged(&self, child: Row<'_>) -> bool {
        let mut terms = self.notes.terms_of(child.number);
        !child.is_open && terms.any(|term| matches!(term, Term::Finished | Term::Tried))
    }

    /// Where the steps to come begin, given where they began. New steps on the border are run,
    /// unless one of them may be a finished step that was mended.
    fn next_child(&self, row: Row<'a>, number: u16, old: usize) -> usize {
        let position = |child| self.position_of(child, number);
        let current = row.children().nth(old).filter(|child| child.is_open);
        let passed = row.children().take(old).map(position);
        current.and_then(position).unwrap_or_else(|| {
            if passed.clone().all(|position| position.is_some()) {
                return passed.flatten().max().map_or(0, |last| last + 1);
            }
            let owed = row.children().skip(old).filter_map(position).min();
            owed.unwrap_or_else(|| self.shape.children(number).count())
        })
    }

    /// Side by side, order says nothing. But if one finished child has gone and one has come, it is
    /// safe to take the new one for finished: at worst a step that was never owed is left out.
    fn pair_the_last_two(&self, row: Row<'a>, number: u16) {
        let gone = row
            .children()
            .filter(|&it| self.position_of(it, number).is_none());
        let come = self
            .shape
            .children(number)
            .filter(|&it| self.links.is_free(it));
        if let (Some(gone), Some(come)) = (only(gone), only(come))
            && self.is_flagged(gone)
        {
            self.links.change(come, |link| {
                (link.row, link.as_child) = (gone.id, gone.number);
            });
        }
    }

    fn compare(&mut self, row: Row<'a>, number: u16, passed: Passed) -> Result<(), Loss> {
        let was_passed = |matcher: &Self, position, child| match passed {
            Passed::Before(old, _) => position < old,
            Passed::Flagged => matcher.is_flagged(child),
        };
        for (position, new) in self.shape.children(number).enumerate() {
            let id = self.links.get(new).row;
            let old = row.children().enumerate().find(|(_, child)| child.id == id);
            let was = old.map(|(position, child)| was_passed(self, position, child));
            let is_passed = match passed {
                Passed::Before(_, new) => position < new,
                Passed::Flagged => was == Some(true),
            };
            if was.is_some_and(|was| was != is_passed) {
                return Err(Loss::of_old(row, HAS_MOVED));
            }
            let (node, old) = (self.shape.node(new), old.map(|(_, child)| child));
            let has_changed = old.is_none_or(|old| old.mark != node.mark && !old.is_open);
            self.demand_no_proof(new, is_passed && has_changed && node.holds_a_proof)?;
            if old.is_none_or(|old| !self.is_the_same_step(old, new)) {
                self.doubts.has_new_passed |= is_passed;
                self.doubts.has_new_owed |= !is_passed && row.kind.family() != Family::Alternatives;
            }
        }
        for (position, child) in row.children().enumerate() {
            let new = self.links.partner(child.id, self.shape.children(number));
            if new.is_some_and(|new| self.is_the_same_step(child, new)) {
                continue;
            }
            if !was_passed(self, position, child) {
                self.doubts.gone_owed = Some(row);
            } else if self.has_strayed(child, new) {
                return Err(Loss::of_old(row, HAS_MOVED));
            } else {
                self.doubts.gone_passed = Some(row);
            }
        }
        Ok(())
    }

    /// A label vouches only for a leaf, since steps may have left or joined a node with children.
    fn is_the_same_step(&self, old: Row<'_>, new: u16) -> bool {
        let node = self.shape.node(new);
        let is_labelled = !node.label.is_empty() && old.tag == node.tag;
        old.is_open
            || old.mark.gist == node.mark.gist
            || is_labelled && self.shape.extent(new).len() == 1
    }

    /// Whether the text of a step turns up in some new or changed part, other than its own place.
    fn has_strayed(&self, step: Row<'_>, place: Option<u16>) -> bool {
        let is_suspect = |node| Some(node) != place && !self.links.get(node).is_above_suspicion;
        (self.shape.descend(is_suspect)).any(|node| self.shape.node(node).mark == step.mark)
    }

    /// Weighs the doubts, once every level has been seen.
    pub(super) fn verdict(&self) -> Result<(), Loss> {
        let doubts = &self.doubts;
        let repeated = doubts.gone_passed.filter(|_| doubts.has_new_owed);
        let passed_over = doubts.gone_owed.filter(|_| doubts.has_new_passed);
        if let Some(parent) = repeated.or(passed_over) {
            return Err(Loss::of_old(parent, MAY_HAVE_MOVED));
        }
        let has_more_gone = doubts.gone_passed.or(doubts.gone_owed).is_some()
            || doubts.has_another_heading
            || doubts.are_several_rewritten;
        match doubts.rewritten {
            Some(leaf) if has_more_gone || self.has_strayed(leaf, None) => {
                Err(Loss::of_old(leaf, IS_GONE))
            }
            _ => Ok(()),
        }
    }
}
