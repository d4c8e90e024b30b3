//! A copy of a parameter, from which a tree that can be saved makes its leaves again.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

/// It is `None` in a tree that comes from a save of format 1. No tick reads it, so it makes no
/// difference between two trees, and asks no trait of a float.
#[derive(Clone, Copy, Debug)]
pub struct Given<T>(pub Option<T>);

impl<T> PartialEq for Given<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Given<T> {}

impl<T> PartialOrd for Given<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Given<T> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<T> Hash for Given<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
