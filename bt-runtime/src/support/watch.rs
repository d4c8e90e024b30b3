//! Reporting to an observer. Generated code is generic over [`Watch`], so it is compiled once
//! without any reports for `tick`, and once with them for `tick_with`.

use crate::{Change, Event, Node, Observer, Path, Status};

/// The parameter of `Behavior::tick_with`.
pub type AnyObserver<'a> = dyn Observer + 'a;

pub trait Watch {
    fn report(&mut self, node: u32, change: Change);

    /// Reports `node` as halted, and then each ancestor whose index is `from` or more.
    fn halted(&mut self, node: u32, from: u32);

    /// Calls `then` with the observer, if there is one, for the tree inside a `subtree` node.
    fn enter(
        &mut self,
        subtree: u32,
        then: impl FnOnce(Option<&mut AnyObserver<'_>>) -> Status,
    ) -> Status;
}

pub type Unobserved = [(); 0];

/// Only an empty array can be borrowed mutably for `'static`. A borrow of a local, even one of no
/// size, would keep the call that it is passed to from being a tail call.
#[inline(always)]
pub fn unobserved() -> &'static mut Unobserved {
    &mut []
}

impl Watch for Unobserved {
    #[inline(always)]
    fn report(&mut self, _: u32, _: Change) {}

    #[inline(always)]
    fn halted(&mut self, _: u32, _: u32) {}

    #[inline(always)]
    fn enter(
        &mut self,
        _: u32,
        then: impl FnOnce(Option<&mut AnyObserver<'_>>) -> Status,
    ) -> Status {
        then(None)
    }
}

pub struct Observed<'a>(pub &'static [Node], pub &'a mut AnyObserver<'a>);

impl Watch for Observed<'_> {
    #[inline]
    fn report(&mut self, node: u32, change: Change) {
        let path = Path::to(&self.0[node as usize]);
        self.1.observe(Event { path, change });
    }

    fn halted(&mut self, mut node: u32, from: u32) {
        loop {
            self.report(node, Change::Halted);
            let parent = self.0[node as usize].parent.into();
            if node == 0 || parent < from {
                return;
            }
            node = parent;
        }
    }

    fn enter(
        &mut self,
        subtree: u32,
        then: impl FnOnce(Option<&mut AnyObserver<'_>>) -> Status,
    ) -> Status {
        then(Some(&mut Inside {
            subtree: &self.0[subtree as usize],
            outer: self.1,
        }))
    }
}

/// Passes a subtree's events on, with the subtree's node at the front of each path.
struct Inside<'a> {
    subtree: &'static Node,
    outer: &'a mut dyn Observer,
}

impl Observer for Inside<'_> {
    fn observe(&mut self, event: Event<'_>) {
        let path = event.path.inside(self.subtree);
        self.outer.observe(Event { path, ..event });
    }
}
