//! Finding the open nodes of a save in a patched tree, from the root down.

use super::doubts::Doubts;
use super::loss::{IS_GONE, Loss};
use super::notes::Notes;
use super::outline::{Row, Rows};
use super::pairing::{GIST, Level, Links, Looks, Needs, Rounds, TAG, TEXT, clue};
use super::shape::{Shape, Siblings};
use crate::identity::{Mark, is_label};
use crate::kinds::{Family, Keyword};

const BEFORE: u128 = clue(0);
const AFTER: u128 = clue(1);

const BY_LABEL: [Level; 2] = [
    Level::twins(TAG | TEXT, Needs::Label),
    Level::one(TAG, Needs::Label),
];
const BY_TEXT: [Level; 2] = [
    Level::twins(TAG | TEXT, Needs::Nothing),
    Level::one(TAG | TEXT | BEFORE | AFTER, Needs::Nothing),
];
/// One neighbour tells twins apart only if none has gone, since the other may have taken its place.
const BY_NEIGHBOUR: [Level; 2] = [
    Level::one(TAG | TEXT | BEFORE, Needs::Nothing),
    Level::one(TAG | TEXT | AFTER, Needs::Nothing),
];
const BY_LESS: [Level; 3] = [
    Level::twins(TEXT, Needs::Nothing),
    Level::twins(TAG | GIST, Needs::Nothing),
    Level::one(TAG, Needs::Tag),
];

/// Finds what has become of the nodes of a save.
pub(super) struct Matcher<'a> {
    pub(super) shape: Shape<'a>,
    pub(super) links: Links<'a>,
    pub(super) notes: Notes<'a>,
    pub(super) doubts: Doubts<'a>,
}

impl<'a> Matcher<'a> {
    /// Pairs siblings, and follows each open one down.
    pub(super) fn follow(
        &mut self,
        old: &Rows<'a>,
        new: &Siblings<'a>,
        is_abridged: bool,
    ) -> Result<(), Loss> {
        self.pair_siblings(old, new, is_abridged);
        for row in old.clone().filter(|row| row.is_open) {
            if self.links.partner(row.id, new.clone()).is_none() {
                let found = (!is_abridged).then(|| self.mended(row, old, new)).flatten();
                let node = found.ok_or_else(|| Loss::of_old(row, IS_GONE))?;
                self.links.change(node, |link| link.row = row.id);
            }
        }
        for node in new.clone() {
            let row = old.clone().find(|row| row.id == self.links.get(node).row);
            self.links.change(node, |link| {
                link.as_child = row.and_then(|row| row.number);
                link.is_above_suspicion =
                    row.map_or(is_abridged, |row| row.mark == self.shape.node(node).mark);
            });
            if let Some(row) = row.filter(|row| row.is_open) {
                self.enter(row, node)?;
            }
        }
        Ok(())
    }

    fn pair_siblings(&self, old: &Rows<'a>, new: &Siblings<'a>, is_abridged: bool) {
        let shape = self.shape;
        let rows = with_neighbours(old.clone().map(|row| (row.id, row.mark, row.tag)));
        let nodes = (new.clone()).map(move |it| (it, shape.node(it).mark, shape.node(it).tag));
        let nodes = with_neighbours(nodes);
        self.links.pair(&rows, &nodes, &BY_LABEL);
        if is_abridged {
            return;
        }
        self.links.pair(&rows, &nodes, &BY_TEXT);
        if new.clone().count() >= old.clone().count() {
            self.links.pair(&rows, &nodes, &BY_NEIGHBOUR);
        }
        self.links.pair(&rows, &nodes, &BY_LESS);
    }

    /// The node that an open row has become, if it looks like none: the one that has most of it.
    fn mended(&self, row: Row<'a>, old: &Rows<'a>, new: &Siblings<'a>) -> Option<u16> {
        let free = new.clone().filter(|&node| self.links.is_free(node));
        let partner = |row: Row<'_>| self.links.partner(row.id, new.clone());
        let unpaired = old.clone().filter(|&it| partner(it).is_none()).count();
        let around = only(free.clone().filter(|&it| self.inside(row, it).is_some()));
        if around.is_some() && unpaired == 1 {
            return around;
        }
        let is_leaf = row.kind.family() == Family::Leaf;
        let candidates = free.clone().filter(|&it| {
            let node = self.shape.node(it);
            // A score or a pattern may have been edited too, which only children can outweigh.
            let is_retagged = row.tag != 0 && row.tag != node.tag;
            node.kind == row.kind && !(is_retagged && (is_leaf || is_label(row.tag)))
        });
        let mut witnesses = row
            .below()
            .filter(|it| !it.is_open || it.children().count() == 0);
        let is_in = |witness: Row<'_>, candidate| {
            let mut extent = self.shape.extent(candidate);
            extent.any(|node| self.shape.node(node).mark == witness.mark)
        };
        let score = |candidate: u16| {
            let node = self.shape.node(candidate);
            let found = witnesses.clone().filter(|&it| is_in(it, candidate)).count();
            let has_its_name = row.kind.is_named() && row.name.spell(node.name);
            // A closure can be mended to call anything, so what it calls does not tell it from another.
            let is_called_alike = has_its_name || is_leaf && row.is_closure && node.is_closure;
            found + usize::from(is_called_alike) + usize::from(row.heading == Some(node.heading))
        };
        let highest = candidates.clone().map(score).max()?;
        let best = only(candidates.clone().filter(|&it| score(it) == highest))?;

        // Rows that come earlier have higher ids.
        let is_in_place = (old.clone())
            .all(|other| partner(other).is_none_or(|node| (other.id > row.id) == (node < best)));
        let is_unrivalled = unpaired == 1 || highest > 0 && free.count() >= unpaired;
        let is_whole = !is_leaf && witnesses.all(|it| is_in(it, best));
        (is_whole || is_in_place && is_unrivalled).then_some(best)
    }

    /// The node below `outer` that is an open row, if a patch has put others around it.
    fn inside(&self, row: Row<'a>, outer: u16) -> Option<u16> {
        let (shape, is_other_kind) = (self.shape, self.shape.node(outer).kind != row.kind);
        let find = |is_alike: &dyn Fn(u16) -> bool| {
            let below = shape.extent(outer).skip(1);
            only(below.filter(|&it| shape.node(it).kind == row.kind && is_alike(it)))
        };
        let mark = |node| shape.node(node).mark;
        let is_only_decorated = is_other_kind && mark(outer).gist == row.mark.gist;
        let has_most_children = |node| {
            let is_there = |old: &Row<'_>| {
                shape
                    .children(node)
                    .any(|it| mark(it).gist == old.mark.gist)
            };
            2 * row.children().filter(is_there).count() > row.children().count()
        };
        let inner = find(&|it| mark(it) == row.mark)
            .or_else(|| find(&|it| is_only_decorated && mark(it).gist == row.mark.gist))
            .or_else(|| find(&|it| is_other_kind && has_most_children(it)))?;
        let mut around = shape.table.ancestors(inner).take_while(|&it| it >= outer);
        (around.all(|it| shape.node(it).kind.can_be_put_around())).then_some(inner)
    }

    /// Takes an open row for a node that has been paired with it, and goes on below.
    fn enter(&mut self, mut row: Row<'a>, mut number: u16) -> Result<(), Loss> {
        let is_gone = Loss::of_old(row, IS_GONE);
        if let Some(inner) = self.inside(row, number) {
            self.put_around(number, inner)?;
            number = inner;
        }
        let node = self.shape.node(number);
        while row.kind != node.kind {
            let child = row.children().next().filter(|child| child.is_open);
            row = (child.filter(|_| row.kind.can_be_taken_away())).ok_or(is_gone)?;
        }
        self.links.change(number, |link| {
            (link.as_itself, link.is_open) = (row.number, true);
        });

        let has_its_label = !row.label.is_empty() && row.label.spell(node.label);
        let has_its_name = !row.kind.is_named() || row.name.spell(node.name);
        if !(has_its_label || has_its_name || row.is_closure && node.is_closure) {
            return Err(is_gone);
        }
        if row.kind.family() == Family::Leaf {
            let is_alike = has_its_name && row.mark.gist == node.mark.gist;
            if !(has_its_label || is_alike) {
                self.doubts.is_rewritten(row);
            }
            return Ok(());
        }
        if row.heading.is_some_and(|heading| heading != node.heading) {
            self.demand_no_proof(number, node.proves)?;
            self.doubts.has_another_heading |= !has_its_label;
        }
        let children = self.shape.children(number);
        self.follow(&row.children(), &children, row.is_abridged)?;
        self.judge_children(row, number)
    }

    /// Opens the new nodes from `outer` down to the parent of `inner`.
    fn put_around(&mut self, outer: u16, inner: u16) -> Result<(), Loss> {
        let shape = self.shape;
        for around in shape.table.ancestors(inner).take_while(|&it| it >= outer) {
            self.links.change(around, |link| {
                (link.is_open, link.rounds) = (true, Rounds::First);
            });
            let kind = shape.node(around).kind;
            for child in shape.children(around) {
                if shape.extent(child).end <= inner && kind.family() == Family::Steps {
                    self.demand_no_proof(child, shape.node(child).holds_a_proof)?;
                    self.doubts.has_new_passed = true;
                } else if !shape.extent(child).contains(&inner) && kind != Keyword::ReactiveFallback
                {
                    self.doubts.has_new_owed = true;
                }
            }
        }
        Ok(())
    }

    pub(super) fn demand_no_proof(&self, node: u16, proves: bool) -> Result<(), Loss> {
        let problem = "is new or has changed, so what an `#[after]` needs of it may not have held";
        if proves {
            return Err(Loss::of_new(self.shape.node(node), problem));
        }
        Ok(())
    }
}

pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn with_neighbours<T>(
    siblings: impl Iterator<Item = (T, Mark, u16)> + Clone,
) -> impl Iterator<Item = (T, Looks)> + Clone {
    let clues = (siblings.clone()).map(|(_, mark, _)| (mark.text ^ mark.gist).to_le_bytes()[0]);
    let neighbours = ([0].into_iter().chain(clues.clone())).zip(clues.skip(1).chain([0]));
    (siblings.zip(neighbours))
        .map(|((id, mark, tag), (before, after))| (id, Looks::new(mark, tag, &[before, after])))
}
