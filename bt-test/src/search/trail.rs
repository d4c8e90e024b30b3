//! The moves that have led to each state. Each points to the one before it, so paths share their
//! beginnings.

use crate::model::Move;

/// A move, with the answers that scripted leaves chose in it.
#[derive(Clone)]
pub(crate) struct Turn {
    pub(crate) next: Move,
    pub(crate) answers: Box<[usize]>,
}

/// A position in the [`Trail`].
#[derive(Clone, Copy)]
pub(super) struct Link(usize);

#[derive(Default)]
pub(super) struct Trail(Vec<(Option<Link>, Turn)>);

impl Trail {
    pub(super) fn push(&mut self, before: Option<Link>, turn: Turn) -> Link {
        self.0.push((before, turn));
        Link(self.0.len() - 1)
    }

    /// A path from its first move.
    pub(super) fn up_to(&self, last: Option<Link>) -> Vec<Turn> {
        let mut turns: Vec<_> = self.backwards(last).cloned().collect();
        turns.reverse();
        turns
    }

    /// Whether a path has made this move since its last tick or halt.
    pub(super) fn has_since_last_call(&self, last: Option<Link>, wanted: Move) -> bool {
        let moves = self.backwards(last).map(|turn| turn.next);
        moves.take_while(|it| !it.is_call()).any(|it| it == wanted)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }

    fn backwards(&self, last: Option<Link>) -> impl Iterator<Item = &Turn> {
        let links = std::iter::successors(last, |link| self.0[link.0].0);
        links.map(|link| &self.0[link.0].1)
    }
}
