//! Reporting to an observer. Generated code is generic over [`Watch`], so it is compiled once
//! without any reports for `tick`, once with them for `tick_with`, and again for `tick_hosted`.

use crate::protocol::request::Caller;
use crate::protocol::why::Why;
use crate::{Cause, Change, Due, Event, Node, Observer, Path, Status};

/// The parameter of `Behavior::tick_with`.
pub type AnyObserver<'a> = dyn Observer + 'a;

pub trait Watch {
    fn report(&mut self, node: u32, change: Change);

    // Over half the statements of a tick are reports, so each change has a call that is quick to compile.
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn started(&mut self, node: u32) {
        self.report(node, Change::Started);
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn succeeded(&mut self, node: u32) {
        self.report(node, Change::Succeeded);
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn failed(&mut self, node: u32) {
        self.report(node, Change::Failed);
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn skipped(&mut self, node: u32) {
        self.report(node, Change::Skipped);
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn stopping(&mut self, node: u32) {
        self.report(node, Change::Stopping);
    }

    /// Reports `node` as halted, and then each ancestor whose index is `from` or more.
    fn halted(&mut self, node: u32, from: u32);

    /// Notes which node makes the halts that follow, and why.
    #[inline(always)]
    fn because(&mut self, _: u32, _: Why) {}

    /// Calls `then` with the caller as the tree inside a `subtree` node should see them.
    fn enter(&mut self, subtree: u32, then: impl FnOnce(Caller<'_>) -> Status) -> Status;

    /// The caller as an action or a control should see them, which is without the observer.
    #[inline(always)]
    fn caller(&mut self) -> Caller<'_> {
        Caller::plain()
    }

    /// Notes that this tick may have left more to do at once.
    #[inline(always)]
    fn tick_again(&mut self) {}

    /// Notes when a wait ends.
    #[inline(always)]
    fn wants(&mut self, _: impl FnOnce() -> Due) {}

    /// Finishes a tick with another method of the tree, which is kept out of its caller.
    #[inline(always)]
    fn apart<T, C: ?Sized, A>(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        rest: impl Rest<T, C, Self, A>,
        arguments: A,
    ) -> Status {
        rest(tree, ctx, self, arguments)
    }

    /// [`apart`](Self::apart), for a method that is seldom needed.
    #[inline(always)]
    fn far<T, C: ?Sized, A>(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        rest: impl Rest<T, C, Self, A>,
        arguments: A,
    ) -> Status {
        rest(tree, ctx, self, arguments)
    }
}

/// A method of a tree that does the rest of a tick. It is known by its type, and is no pointer.
pub trait Rest<T, C: ?Sized, W: ?Sized, A>: FnOnce(&mut T, &mut C, &mut W, A) -> Status {}

impl<T, C: ?Sized, W: ?Sized, A, F> Rest<T, C, W, A> for F where
    F: FnOnce(&mut T, &mut C, &mut W, A) -> Status
{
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
    fn enter(&mut self, _: u32, then: impl FnOnce(Caller<'_>) -> Status) -> Status {
        then(Caller::plain())
    }

    // The inner functions take no `self`, which would cost an instruction to pass.
    #[inline(always)]
    fn apart<T, C: ?Sized, A>(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        rest: impl Rest<T, C, Self, A>,
        arguments: A,
    ) -> Status {
        #[inline(never)]
        fn call<T, C: ?Sized, A>(
            tree: &mut T,
            ctx: &mut C,
            rest: impl Rest<T, C, Unobserved, A>,
            arguments: A,
        ) -> Status {
            rest(tree, ctx, unobserved(), arguments)
        }
        call(tree, ctx, rest, arguments)
    }

    #[inline(always)]
    fn far<T, C: ?Sized, A>(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        rest: impl Rest<T, C, Self, A>,
        arguments: A,
    ) -> Status {
        seldom::call(tree, ctx, rest, arguments)
    }
}

/// A module of its own is compiled apart from its callers. If they could see that a call always
/// gives `Running`, they would return that themselves, and need a stack frame to make the call.
mod seldom {
    use super::{Rest, Status, Unobserved, unobserved};

    #[cold]
    #[inline(never)]
    pub(super) fn call<T, C: ?Sized, A>(
        tree: &mut T,
        ctx: &mut C,
        rest: impl Rest<T, C, Unobserved, A>,
        arguments: A,
    ) -> Status {
        rest(tree, ctx, unobserved(), arguments)
    }
}

pub struct Observed<'a> {
    nodes: &'static [Node],
    observer: &'a mut AnyObserver<'a>,
    /// Slow stops end before anything else in a tick or a halt, so this is still `None` for them.
    halter: Option<(u32, Why)>,
}

impl<'a> Observed<'a> {
    #[inline(always)]
    pub fn new(nodes: &'static [Node], observer: &'a mut AnyObserver<'a>) -> Self {
        Self {
            nodes,
            observer,
            halter: None,
        }
    }

    #[inline]
    fn tell(&mut self, node: u32, change: Change, cause: Option<Cause>) {
        let path = Path::to(self.nodes, node as usize);
        self.observer.observe(Event {
            path,
            change,
            cause,
        });
    }

    fn cause_of_halt(&self, node: u32) -> Option<Cause> {
        let (by, why) = self.halter?;
        why.cause(self.nodes, by, node)
    }
}

impl Watch for Observed<'_> {
    #[inline]
    fn report(&mut self, node: u32, change: Change) {
        let cause = match change {
            Change::Stopping => self.cause_of_halt(node),
            _ => None,
        };
        self.tell(node, change, cause);
    }

    fn halted(&mut self, mut node: u32, from: u32) {
        let cause = self.cause_of_halt(node);
        loop {
            self.tell(node, Change::Halted, cause);
            match self.nodes[node as usize].above.map(u32::from) {
                Some(parent) if parent >= from => node = parent,
                _ => return,
            }
        }
    }

    #[inline]
    fn because(&mut self, node: u32, why: Why) {
        self.halter = Some((node, why));
    }

    fn enter(&mut self, subtree: u32, then: impl FnOnce(Caller<'_>) -> Status) -> Status {
        then(Caller::observed(&mut Inside {
            subtree: Path::to(self.nodes, subtree as usize),
            outer: self.observer,
        }))
    }
}

/// Passes a subtree's events on, with the subtree's node at the front of each path.
struct Inside<'a> {
    subtree: Path<'static>,
    outer: &'a mut dyn Observer,
}

impl Observer for Inside<'_> {
    fn observe(&mut self, event: Event<'_>) {
        let path = event.path.inside(self.subtree);
        self.outer.observe(Event { path, ..event });
    }
}
