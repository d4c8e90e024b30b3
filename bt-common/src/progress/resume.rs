//! From the progress in a save to the state of a tree, which may have been patched since.

use core::cell::Cell;

use super::bytes::Bytes;
use super::doubts::Doubts;
use super::loss::{Loss, Refusal};
use super::notes::{Note, Notes};
use super::outline::Rows;
use super::pairing::{Link, Links, Rounds};
use super::running::Matcher;
use super::shape::Shape;
use crate::identity::Limit;
use crate::kinds::Keyword;
use crate::terms::{Fault, Fields, Loader, Term, View};

const UNREADABLE: Refusal = Refusal::Damaged(Fault::Tree("its progress cannot be read"));

/// The loading of one tree: first [`read`](Self::read), then its values, then [`finish`](Self::finish).
pub struct Resumption<'a> {
    shape: Shape<'a>,
    links: Links<'a>,
    /// Gives the `HZ` of a wrapping clock.
    rate: fn(usize) -> u32,
    is_patched: bool,
    /// The first loop with a note, and the last.
    loops: Option<(u16, u16)>,
}

impl<'a> Resumption<'a> {
    /// `links` has a blank one for each node.
    pub fn new(shape: Shape<'a>, links: &'a mut [Link], rate: fn(usize) -> u32) -> Self {
        Self {
            shape,
            links: Links(Cell::from_mut(links).as_slice_of_cells()),
            rate,
            is_patched: false,
            loops: None,
        }
    }

    /// `state` must be that of a new tree.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged or do not fit. After a loss the keepers are still known.
    pub fn read(&mut self, mut bytes: Bytes<'_>, state: &mut dyn Fields) -> Result<(), Refusal> {
        let fingerprint = bytes.array().ok_or(UNREADABLE)?;
        self.is_patched = u32::from_be_bytes(fingerprint) != self.shape.fingerprint;
        let (mut loader, mut notes) = (Loader::new(self.shape.table, state), Notes(bytes));
        if self.is_patched {
            self.link(&notes)?;
            self.translate(&notes, &mut loader)?;
        } else {
            for (node, saved) in &mut notes {
                self.take(node, saved, &mut loader)?;
            }
            notes.outline().ok_or(UNREADABLE)?;
        }
        loader.finish().map_err(|fault| self.blame(fault))?;
        if self.is_patched {
            let view = self.shape.table.view(state);
            self.check_uses(view)?;
            self.check_thresholds(view)?;
        }
        Ok(())
    }

    /// The node that takes over what an old one stored.
    pub fn heir(&self, old: u16) -> Option<u16> {
        self.find(old, |link| link.as_itself)
    }

    /// The node that takes over the value of an old one's `let`.
    pub fn heir_to_let(&self, old: u16) -> Option<u16> {
        self.find(old, |link| link.as_child)
    }

    fn find(&self, old: u16, origin: fn(Link) -> Option<u16>) -> Option<u16> {
        let mut nodes = self.shape.extent(0);
        if self.is_patched {
            nodes.find(|&node| origin(self.links.get(node)) == Some(old))
        } else {
            nodes.contains(&old).then_some(old)
        }
    }

    /// What is damage in the tree that made a save is a loss in a patched one.
    pub fn blame(&self, fault: Fault) -> Refusal {
        match fault {
            Fault::Node(node, problem) if self.is_patched => self.lose(node, problem),
            Fault::Tree(problem) if self.is_patched => self.lose(0, problem),
            _ => Refusal::Damaged(fault),
        }
    }

    pub fn lose(&self, node: u16, problem: &'static str) -> Refusal {
        Loss::of_new(self.shape.node(node), problem).into()
    }

    /// Gives each running loop what is left of its count, which `total` knows if that is a value.
    ///
    /// # Errors
    ///
    /// If that cannot be known, or the loop is already past its count.
    pub fn finish(
        &self,
        state: &mut dyn Fields,
        total: &dyn Fn(u16) -> Option<u32>,
    ) -> Result<(), Refusal> {
        let nodes = match self.loops {
            _ if self.is_patched => self.shape.extent(0),
            Some((first, last)) => first..last + 1,
            None => 0..0,
        };
        for node in nodes {
            let (identity, rounds) = (self.shape.node(node), self.links.get(node).rounds);
            if identity.limit == Limit::None {
                continue;
            }
            let view = self.shape.table.view(&*state);
            let budget = self.shape.table.budget(node);
            let Some((field, greatest, _)) = budget.filter(|it| view.is_alive(it.2)) else {
                continue;
            };
            let total = match identity.limit {
                Limit::Literal(total) => Some(total),
                Limit::Value => total(node),
                _ => None,
            };
            // A round that has begun is finished, also if it is one too many.
            let may_overrun = identity.kind != Keyword::Recovery && view.is_running(node + 1);
            let left = match (rounds, total) {
                (Rounds::Left(left) | Rounds::Of(left, _), None) => Some(left),
                (Rounds::Left(left), Some(total)) => {
                    (total.checked_sub(identity.kind.first_round())).map(|most| left.min(most))
                }
                (Rounds::First | Rounds::Of(..), Some(total)) => {
                    (total.checked_sub(rounds.spent())).or((may_overrun && total > 0).then_some(0))
                }
                _ => return Err(self.lose(node, "was running without a count, and now has one")),
            };
            let left = left.ok_or_else(|| self.lose(node, "has gone past its new count"))?;
            if left > greatest {
                return Err(self.blame(Fault::Node(node, "has a count that is too high")));
            }
            state.set(field, left);
        }
        Ok(())
    }

    fn link(&self, notes: &Notes<'_>) -> Result<(), Refusal> {
        let outline = notes.clone().outline().and_then(Rows::of_outline);
        let (root, keepers) = outline.ok_or(UNREADABLE)?;
        let mut matcher = Matcher {
            shape: self.shape,
            links: self.links,
            notes: notes.clone(),
            doubts: Doubts::default(),
        };
        let running = matcher.follow(&root, &self.shape.root(), false);
        let running = running.and_then(|()| matcher.verdict());
        if running.is_err() {
            (self.links.0.iter()).for_each(|link| link.set(Link::BLANK));
        }
        let kept = matcher.find_keepers(&keepers);
        Ok(running.and(kept).and_then(|()| matcher.verdict())?)
    }

    /// Gives the loader the notes, under their new numbers and in their new order.
    fn translate(&mut self, notes: &Notes<'_>, loader: &mut Loader<'_>) -> Result<(), Refusal> {
        let is_needed = |term: Term| term.is_place() || term == Term::Stopping;
        let mut needed = notes
            .clone()
            .filter(|it| it.1.term().is_some_and(is_needed));
        if needed.any(|(old, _)| self.heir(old).is_none()) {
            return Err(self.lose(0, "has lost a node that was waiting"));
        }
        // The loader wants the places of all nodes, and then each node's other terms in their order.
        let phase = |saved: Note| match saved.term() {
            Some(term) if term.is_place() => 0,
            Some(Term::Stopping) => 1,
            Some(Term::Finished | Term::Tried) => 2,
            _ => 3,
        };
        let places = self.shape.extent(0).map(|node| (node, 0));
        let others = (self.shape.extent(0)).flat_map(|node| [(node, 1), (node, 2), (node, 3)]);
        for (node, wanted) in places.chain(others) {
            let link = self.links.get(node);
            let Some(old) = (if wanted == 2 {
                link.as_child
            } else {
                link.as_itself
            }) else {
                continue;
            };
            for (_, saved) in notes
                .clone()
                .filter(|it| it.0 == old && phase(it.1) == wanted)
            {
                if let Some(saved) = self.fit(node, saved)? {
                    self.take(node, saved, loader)?;
                }
            }
        }
        Ok(())
    }

    /// What a note becomes. The loader passes over a term that has nowhere to go, which is right
    /// only if the patched tree would not have acted on it.
    fn fit(&self, node: u16, saved: Note) -> Result<Option<Note>, Refusal> {
        let (table, next_child) = (self.shape.table, self.links.get(node).next_child);
        let Some(term) = saved.term() else {
            return Ok(Some(saved));
        };
        let is_needed = match term {
            Term::BeforeChild(_) => {
                return Ok(Some(Note::Term(Term::BeforeChild(next_child.into()))));
            }
            Term::NextChild(_) => {
                let is_there = self.shape.children(node).nth(next_child.into()).is_some();
                return Ok(is_there.then_some(Note::Term(Term::NextChild(next_child.into()))));
            }
            _ if table.keeps(node, term) => false,
            Term::HasFailed => return self.fit(node, Note::Term(Term::HasRun)),
            Term::Finished | Term::Tried | Term::HasRun => true,
            Term::Paused => self.shape.node(node).kind == Keyword::PauseWhile,
            Term::Failures(_) => self.shape.node(node).kind != Keyword::RoundRobin,
            _ => {
                (term.is_of_an_exact_timer() || term.is_of_a_wrapping_timer())
                    && table.has_a_timer(node)
            }
        };
        if is_needed {
            return Err(self.lose(node, "knew something that it now has no way to keep"));
        }
        Ok(Some(saved))
    }

    #[inline]
    fn take(&mut self, node: u16, saved: Note, loader: &mut Loader<'_>) -> Result<(), Refusal> {
        if !self.shape.extent(0).contains(&node) {
            return Err(Refusal::Damaged(Fault::Node(node, "does not exist")));
        }
        let term = match saved {
            Note::Term(term) => term,
            Note::Counted(term, hz) => {
                if (self.shape.table.clock(node)).is_some_and(|clock| (self.rate)(clock) != hz) {
                    return Err(self.lose(node, "has a timer of a clock with another `HZ`"));
                }
                term
            }
            Note::Rounds { left, total } => {
                if total.is_some_and(|total| left > total) {
                    let fault = Fault::Node(node, "has a count that is too high");
                    return Err(Refusal::Damaged(fault));
                }
                let rounds = total.map_or(Rounds::Left(left), |total| Rounds::Of(left, total));
                self.links.change(node, |link| link.rounds = rounds);
                let (first, last) = self.loops.unwrap_or((node, node));
                self.loops = Some((first.min(node), last.max(node)));
                return Ok(());
            }
        };
        loader.take(node, term).map_err(|fault| self.blame(fault))
    }

    /// The tree's proof is about the states that it can come to by itself.
    fn check_uses(&self, view: View<'_>) -> Result<(), Refusal> {
        let uses = |node| self.shape.node(node).uses;
        let in_use = |from| {
            (from..self.shape.extent(0).end)
                .filter(|&it| !uses(it).is_empty() && view.is_in_use(it))
        };
        for node in in_use(0) {
            let mut others = in_use(self.shape.extent(node).end);
            if others.any(|other| uses(other).iter().any(|it| uses(node).contains(it))) {
                let problem = "would be in a run together with another node that uses its resource";
                return Err(self.lose(node, problem));
            }
        }
        Ok(())
    }

    /// A `parallel` that has not counted a finished child could wait for it for ever.
    fn check_thresholds(&self, view: View<'_>) -> Result<(), Refusal> {
        for node in self.shape.descend(|node| self.links.get(node).is_open) {
            let identity = self.shape.node(node);
            let is_as_it_was = self.links.get(node).is_above_suspicion;
            if identity.kind != Keyword::Parallel || identity.limit == Limit::None || is_as_it_was {
                continue;
            }
            let (mut finished, mut counted) = (0, 0);
            view.for_each_term(&mut |of, term| match term {
                Term::Finished if self.shape.table.parent(of) == Some(node) => finished += 1,
                Term::Successes(count) | Term::Failures(count) if of == node => counted += count,
                _ => {}
            });
            if counted < finished {
                return Err(self.lose(node, "now counts results that the save has not counted"));
            }
        }
        Ok(())
    }
}
