//! From a state to its progress.

use super::bytes::Writer;
use super::notes::{Note, has_a_rate};
use super::outline::{DETAILED, EXTRA, OPEN, TAGGED};
use super::shape::Shape;
use crate::identity::{Identity, Limit};
use crate::kinds::{Family, Keyword};
use crate::terms::{Fields, Term};

/// Why the outline lists a node.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Listing {
    is_open: bool,
    /// A note or a value has its number.
    is_mentioned: bool,
    /// The node has a memory or a value, which has to be found again also if it is idle.
    keeps_something: bool,
    has_next_child: bool,
    /// The parent's run depends on what this node has done.
    has_done_its_part: bool,
}

impl Listing {
    /// The save has a value that the node stores.
    pub fn stores(&mut self) {
        (self.is_mentioned, self.keeps_something) = (true, true);
    }

    /// The save has a value that lasts for the node's run.
    pub fn runs_with(&mut self) {
        self.is_mentioned = true;
    }

    /// The save has the value of the node's `let`.
    pub fn has_given(&mut self) {
        (self.is_mentioned, self.has_done_its_part) = (true, true);
    }
}

impl Shape<'_> {
    /// `listings` has an entry for each node, and has been told of the values. `rate` gives the `HZ`
    /// of a wrapping clock, and `total` the count of a loop whose limit is a value.
    pub fn write(
        self,
        state: &dyn Fields,
        listings: &mut [Listing],
        rate: fn(usize) -> u32,
        total: &dyn Fn(u16) -> Option<u32>,
        out: &mut Writer<'_>,
    ) {
        let view = self.table.view(state);
        out.bytes(&self.fingerprint.to_be_bytes());
        view.for_each_term(&mut |node, term| {
            let note = match term {
                Term::RoundsLeft(_) | Term::RepairsLeft(_) => return,
                _ if has_a_rate(term) => {
                    Note::Counted(term, self.table.clock(node).map_or(0, rate))
                }
                _ => Note::Term(term),
            };
            note.write(node, out);
            self.list(node, term, listings);
        });
        let listings = core::cell::Cell::from_mut(listings).as_slice_of_cells();
        let listing = |node: u16| listings[usize::from(node)].get();
        for node in self.descend(|node| listing(node).is_open) {
            if let Some(rounds) = self.rounds(state, node, total) {
                rounds.write(node, out);
                listings[usize::from(node)].set(Listing {
                    is_mentioned: true,
                    ..listing(node)
                });
            }
        }
        let mut outline = Outline {
            shape: self,
            listing,
            out,
        };
        if listing(0).is_open {
            outline.open(0);
        }
        outline.keepers();
    }

    fn list(self, node: u16, term: Term, listings: &mut [Listing]) {
        let listing = &mut listings[usize::from(node)];
        listing.is_mentioned = true;
        match term {
            Term::Finished | Term::Tried => listing.has_done_its_part = true,
            _ if term.is_place() || term == Term::Stopping => {
                for node in [node].into_iter().chain(self.table.ancestors(node)) {
                    listings[usize::from(node)].is_open = true;
                }
            }
            _ => {
                listing.keeps_something |= self.node(node).kind.remembers();
                listing.has_next_child |= matches!(term, Term::NextChild(_));
            }
        }
    }

    fn rounds(
        self,
        state: &dyn Fields,
        node: u16,
        total: &dyn Fn(u16) -> Option<u32>,
    ) -> Option<Note> {
        let &Identity { kind, limit, .. } = self.node(node);
        let total = match limit {
            _ if kind == Keyword::Parallel => return None,
            Limit::None => return None,
            Limit::Literal(total) => Some(total),
            Limit::Value => total(node),
            Limit::Closure => None,
        };
        // A loop that keeps no count never gets past its first round.
        let left = match self.table.budget(node) {
            Some((field, _, life)) => self
                .table
                .view(state)
                .is_alive(life)
                .then(|| state.get(field))?,
            None => total?.saturating_sub(kind.first_round()),
        };
        Some(Note::Rounds { left, total })
    }
}

struct Outline<'a, 'w, L> {
    shape: Shape<'a>,
    listing: L,
    out: &'a mut Writer<'w>,
}

impl<L: Fn(u16) -> Listing> Outline<'_, '_, L> {
    fn open(&mut self, number: u16) {
        let node = self.shape.node(number);
        let has_number = (self.listing)(number).is_mentioned || node.is_keeper;
        self.out.bytes(&[DETAILED | OPEN | node.kind as u8]);
        self.mark(node, has_number);
        if node.tag != 0 {
            self.out.number(node.label.len());
            match node.label {
                "" => self.tag(node),
                label => self.out.bytes(label.as_bytes()),
            }
        }
        if has_number {
            self.out.number(number);
        }
        if node.kind.is_named() {
            (self.out).number(node.name.len() * 2 + usize::from(node.is_closure));
            self.out.bytes(node.name.as_bytes());
        }
        if node.kind.has_a_heading() {
            self.out.bytes(&node.heading.to_be_bytes());
        }
        if node.kind.family() != Family::Leaf {
            self.children(number, node.kind.family());
        }
    }

    fn children(&mut self, parent: u16, family: Family) {
        let (shape, children) = (self.shape, self.shape.children(parent));
        let mut open = children.clone().filter(|&it| (self.listing)(it).is_open);
        let has_a_label_of_its_own = |child: u16| {
            let is_alike = |&other: &u16| shape.node(other).tag == shape.node(child).tag;
            !shape.node(child).label.is_empty() && children.clone().filter(is_alike).count() == 1
        };
        let is_abridged =
            family == Family::Alternatives && open.clone().all(has_a_label_of_its_own);
        if is_abridged {
            self.out.number(open.by_ref().count() * 2 + 1);
        } else if family != Family::Decorator {
            self.out.number(children.clone().count() * 2);
        }
        for child in children {
            match (self.listing)(child) {
                Listing { is_open: true, .. } => self.open(child),
                _ if is_abridged => {}
                listing if listing.has_done_its_part => self.closed(child, false),
                _ => self.brief(child),
            }
        }
    }

    /// Lists each keeper that has something, and with it those that could be taken for it.
    fn keepers(&mut self) {
        let bit = |node: &Identity<'_>| {
            let lead = if node.kind.remembers() { 0 } else { node.lead };
            1_u64 << ((node.kind as u8).wrapping_add(lead) % 64)
        };
        let (shape, mut classes, mut kinds) = (self.shape, 0, 0_u64);
        for number in shape
            .extent(0)
            .filter(|&it| (self.listing)(it).keeps_something)
        {
            classes |= bit(shape.node(number));
            kinds |= 1 << shape.node(number).kind as u8;
        }
        if kinds == 0 {
            return;
        }
        for (number, node) in shape.extent(0).zip(shape.nodes) {
            if kinds >> node.kind as u8 & 1 == 1 && node.is_keeper && classes & bit(node) != 0 {
                self.closed(number, true);
            }
        }
    }

    fn closed(&mut self, number: u16, as_keeper: bool) {
        let node = self.shape.node(number);
        let surroundings = node.surroundings.filter(|_| as_keeper);
        self.out.bytes(&[DETAILED | node.kind as u8]);
        self.mark(node, surroundings.is_some());
        self.tag(node);
        let listing = (self.listing)(number);
        (self.out).number(number * 2 + u16::from(listing.keeps_something));
        self.out.bytes(&[node.lead]);
        if let Some(surroundings) = surroundings {
            self.out.bytes(&surroundings);
        }
        if node.kind.remembers_a_child() {
            let are_listed = as_keeper && listing.has_next_child && !listing.is_open;
            let children = self.shape.children(number).filter(|_| are_listed);
            self.out.number(children.clone().count());
            children.for_each(|child| self.brief(child));
        }
    }

    fn brief(&mut self, number: u16) {
        let node = self.shape.node(number);
        self.mark(node, false);
        self.tag(node);
    }

    fn mark(&mut self, node: &Identity<'_>, has_extra: bool) {
        let [_, high, middle, low] = node.mark.bits().to_be_bytes();
        let flags = if has_extra { EXTRA } else { 0 } | if node.tag == 0 { 0 } else { TAGGED };
        self.out.bytes(&[flags | high, middle, low]);
    }

    fn tag(&mut self, node: &Identity<'_>) {
        if node.tag != 0 {
            self.out.bytes(&node.tag.to_be_bytes());
        }
    }
}
