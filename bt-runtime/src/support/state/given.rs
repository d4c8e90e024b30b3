//! A copy of a parameter, from which a tree that can be saved makes its leaves again.

use super::comparing::compare_by_essence;

/// The copy is `None` after loading a save of format 1. No tick reads it, so it makes no
/// difference between two trees, and asks no trait of a float.
#[derive(Clone, Copy, Debug)]
pub struct Given<T>(pub Option<T>);

impl<T> Given<T> {
    #[expect(clippy::unused_self, reason = "no two differ")]
    fn essence(&self) {}
}

compare_by_essence!([T] Given<T>, if ());
