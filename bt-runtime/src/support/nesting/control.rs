//! Running a `control`, whose value and whose children are both inside the tree.

use bt_common::field::Field;

use crate::control::sealed::Sealed;
use crate::protocol::request::{Caller, Request};
use crate::support::state::fields::State;
use crate::support::state::place::Place;
use crate::{Children, Control, Status};

/// Where a child keeps its place, and the range of the bits of the slow stops in it.
pub type Child = (Field, u32, u32);

/// Gives a control's children. As a type, it makes their number a constant in the control's own code.
pub trait ChildTable: Fn() -> &'static [Child] {}

impl<F: Fn() -> &'static [Child]> ChildTable for F {}

impl<P: Place, const BYTES: usize, T> State<P, BYTES, T> {
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn has_run(&self, (place, first, end): Child) -> bool {
        self.get(place) != 0 || first < end && self.any(first, end - 1)
    }
}

/// The slot in a tree that holds a control.
///
/// The control's children may reach any other part of the tree (by pre-empting they halt a
/// later branch), so they borrow all of it, and the control is moved out for the length of a call.
pub trait Lent<C: ?Sized>: Sized {
    /// Starts or ticks the control that `exchange` swaps out of the tree.
    fn drive_as<T, const STARTS: bool>(
        tree: &mut T,
        ctx: &mut C,
        exchange: impl Fn(&mut T, &mut Self),
        children: impl ChildTable,
        is_running: impl Fn(&T, Child) -> bool,
        obey: impl FnMut(&mut T, &mut C, Request, u32) -> Status,
    ) -> Status;

    /// [`drive_as`](Self::drive_as), for a caller that learns only from the request whether to start.
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn drive<T>(
        tree: &mut T,
        ctx: &mut C,
        request: Request,
        exchange: impl Fn(&mut T, &mut Self),
        children: impl ChildTable,
        is_running: impl Fn(&T, Child) -> bool,
        obey: impl FnMut(&mut T, &mut C, Request, u32) -> Status,
    ) -> Status {
        match request {
            Request::Start => {
                Self::drive_as::<T, true>(tree, ctx, exchange, children, is_running, obey)
            }
            _ => Self::drive_as::<T, false>(tree, ctx, exchange, children, is_running, obey),
        }
    }

    /// Passes on the result of a tick, and tells the caller what a running control wants.
    fn heed(&mut self, ctx: &C, status: Status, caller: Caller<'_>) -> Status;

    fn halt(&mut self, ctx: &mut C);

    fn reset(&mut self);
}

impl<C: ?Sized, K: Control<C>> Lent<C> for Option<K> {
    // Inlining is not forced and `STARTS` is known early, so the control's code has this one caller
    // and is inlined here however long it is.
    #[inline]
    fn drive_as<T, const STARTS: bool>(
        tree: &mut T,
        ctx: &mut C,
        exchange: impl Fn(&mut T, &mut Self),
        children: impl ChildTable,
        is_running: impl Fn(&T, Child) -> bool,
        obey: impl FnMut(&mut T, &mut C, Request, u32) -> Status,
    ) -> Status {
        let mut control = None;
        exchange(tree, &mut control);
        let mut loan = Loan {
            tree,
            exchange,
            control,
        };
        let Some(control) = &mut loan.control else {
            return Status::Failure;
        };
        let mut children = ChildList {
            tree: &mut *loan.tree,
            children,
            is_running,
            obey,
        };
        if STARTS {
            control.start(ctx, &mut children)
        } else {
            control.tick(ctx, &mut children)
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn heed(&mut self, ctx: &C, status: Status, mut caller: Caller<'_>) -> Status {
        if let (Some(control), Some(wish)) = (self, caller.listens_after(status)) {
            wish.wants(control.next_tick_due(ctx));
        }
        status
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn halt(&mut self, ctx: &mut C) {
        if let Some(control) = self {
            control.halt(ctx);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn reset(&mut self) {
        if let Some(control) = self {
            control.reset();
        }
    }
}

/// `mem::swap` copies raw bytes, which hides the control's fields from the optimizer.
#[inline(always)]
pub fn swap<K>(slot: &mut Option<K>, lent: &mut Option<K>) {
    // With this test, the control's fields are read only once it is known to be there.
    if slot.is_some() || lent.is_some() {
        *lent = core::mem::replace(slot, lent.take());
    }
}

/// Puts a control back when its call is over, also by a panic.
struct Loan<'a, T, K, S: Fn(&mut T, &mut Option<K>)> {
    tree: &'a mut T,
    exchange: S,
    control: Option<K>,
}

impl<T, K, S: Fn(&mut T, &mut Option<K>)> Drop for Loan<'_, T, K, S> {
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn drop(&mut self) {
        (self.exchange)(self.tree, &mut self.control);
    }
}

struct ChildList<'a, T, L, R, O> {
    tree: &'a mut T,
    children: L,
    is_running: R,
    obey: O,
}

impl<T, L: ChildTable, R, O> ChildList<'_, T, L, R, O> {
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    #[track_caller]
    #[expect(clippy::cast_possible_truncation, reason = "a tree has few nodes")]
    fn checked(&self, index: usize) -> u32 {
        let len = (self.children)().len();
        assert!(
            index < len,
            "child {index} is out of range: the control has {len}"
        );
        index as u32
    }
}

impl<T, L: ChildTable, R, O> Sealed for ChildList<'_, T, L, R, O> {}

impl<T, C: ?Sized, L: ChildTable, R, O> Children<C> for ChildList<'_, T, L, R, O>
where
    R: Fn(&T, Child) -> bool,
    O: FnMut(&mut T, &mut C, Request, u32) -> Status,
{
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn len(&self) -> usize {
        (self.children)().len()
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    #[track_caller]
    fn is_running(&self, index: usize) -> bool {
        self.checked(index);
        (self.is_running)(self.tree, (self.children)()[index])
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    #[track_caller]
    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        let index = self.checked(index);
        (self.obey)(self.tree, ctx, Request::Tick, index)
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    #[track_caller]
    fn halt(&mut self, index: usize, ctx: &mut C) {
        let index = self.checked(index);
        (self.obey)(self.tree, ctx, Request::Halt, index);
    }
}
