//! Calling the leaves of an `inline tree` from the tree that inlines it.
//!
//! The caller has the nodes in its own state machine. The leaves cannot move there, since they may
//! name what is private to their module. They stay in a struct of their own, and are called by
//! number. Each number is a constant, so an optimized build calls the leaf directly.

use core::time::Duration;

use super::control::{Child, ChildTable};
use crate::Status;
use crate::protocol::facts::Listener;
use crate::protocol::request::{Caller, Request};
use crate::support::observe::table::Visitor;
use crate::support::time::wrapping::Count;
use crate::support::type_of::TypeOf;

/// An `inline tree`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `inline tree`",
    label = "this cannot be inlined",
    note = "write `inline tree` where it is defined, or use it as a `subtree(..)`"
)]
pub trait Inline {
    /// All that the tree stores, but for its state.
    type Leaves;
    type Fingerprint;

    fn into_leaves(self, expected: Self::Fingerprint) -> Self::Leaves;

    /// In a tree that can be saved, the `HZ` of the wrapping clock that this node goes by. The node
    /// is the root, or that of a tree which this one inlines.
    fn rate(_root: usize) -> u32 {
        0
    }
}

/// Lets the type of a field name other types that it does not hold.
pub trait Pair {
    type First;
}

impl<A, B> Pair for (A, B) {
    type First = A;
}

/// Implemented by the macro that an `inline tree` defines beside its type, if there is one.
#[diagnostic::on_unimplemented(
    message = "this does not name an `inline tree` that can be inlined here",
    label = "its nodes cannot be looked up",
    note = "write `inline tree` where it is defined, or use it as a `subtree(..)`",
    note = "name the tree itself or a `use` of it: a type alias or a generic parameter hides its nodes",
    note = "trees cannot inline each other in a cycle: make one of them a `subtree` in a `Box`"
)]
pub trait Found {}

pub const fn demand_found<T: Found>() {}

/// The nodes are found by a macro and the leaves by a type. This shows that the two belong together.
pub struct Fingerprint<const HASH: u64>;

/// The leaves of an `inline tree`. Call 0 reads its clock, and the others are in its own order.
#[diagnostic::on_unimplemented(
    message = "this inline tree does not run on `{C}`",
    label = "this needs to be a tree `for {C}`",
    note = "to give it a part of the context, add `on = |ctx| &mut ctx.part`"
)]
pub trait Inlined<C: ?Sized> {
    /// A call that needs no context is given none, so that `on` is not evaluated for it.
    fn forward(
        &mut self,
        ctx: Option<&mut C>,
        call: u32,
        request: Request,
        caller: Caller<'_>,
    ) -> Reply;

    /// Reads the clock that has this call, without the leaves. Those of an `inline(new = ..)` are gone
    /// between its runs, while a `rate` or a `cooldown` goes on.
    fn clock(ctx: &mut C, call: u32) -> Reply {
        let _ = (ctx, call);
        Reply::Nothing
    }

    /// Visits what is inside one of its nodes, if that is a `subtree`.
    fn walk(&self, context: TypeOf<C>, node: usize, visit: &mut Visitor<'_>);

    /// Tells the listener of the tree's effects and subtrees, by the numbers of their nodes in this tree.
    fn tell<H: Listener>(&self, context: TypeOf<C>);

    /// [`Lent::drive`](super::control::Lent::drive) for the `control` that has this call. Its children borrow
    /// the whole of the calling tree, so these leaves are borrowed from that only for a moment.
    #[expect(clippy::too_many_arguments, reason = "most are only passed on")]
    fn drive<T>(
        call: u32,
        tree: &mut T,
        ctx: &mut C,
        request: Request,
        borrow: impl Fn(&mut T, &mut dyn FnMut(&mut Self)),
        children: impl ChildTable,
        is_running: impl Fn(&T, Child) -> bool,
        obey: impl FnMut(&mut T, &mut C, Request, u32) -> Status,
    ) -> Status {
        let _ = (call, tree, ctx, request, borrow, children, is_running, obey);
        Status::Failure
    }
}

/// `None`, as the context of a call that needs none.
#[inline(always)]
pub fn no_context<'a, C: ?Sized>(_: TypeOf<C>) -> Option<&'a mut C> {
    None
}

macro_rules! replies {
    ($($type:ident or $otherwise:expr,)*) => {
        /// What a call gave. Each variant and its method are named after the type that it holds.
        #[expect(non_camel_case_types, reason = "the compiler knows a call's type by its name")]
        #[derive(Clone, Copy)]
        pub enum Reply {
            Nothing,
            $($type($type),)*
        }

        /// Both sides were made from the same source, so the reply is always of the expected type.
        #[allow(non_snake_case)]
        pub mod reply_as {
            use super::{Count, Duration, Reply, Status};
            $(
                #[inline(always)]
                pub fn $type(reply: Reply) -> $type {
                    debug_assert!(matches!(reply, Reply::$type(_)), "a leaf of an inline tree has given no reply");
                    if let Reply::$type(value) = reply { value } else { $otherwise }
                }
            )*
        }
    };
}

replies! {
    Status or Status::Failure,
    bool or false,
    u32 or 0,
    f32 or 0.0,
    Duration or Duration::ZERO,
    Count or Count::UNREAD,
}

/// The leaves of an inline tree in the expression form, with the closure that builds their view
/// and calls them.
#[derive(Clone, Copy)]
pub struct ViewedLeaves<L, View, F> {
    pub leaves: L,
    /// A [`TypeOf`].
    pub view: View,
    pub send: F,
}

impl<C: ?Sized, V: ?Sized, L: Inlined<V>, F> Inlined<C> for ViewedLeaves<L, TypeOf<V>, F>
where
    F: FnMut(&mut C, &mut L, u32, Request, Caller<'_>) -> Reply,
{
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn forward(
        &mut self,
        ctx: Option<&mut C>,
        call: u32,
        request: Request,
        caller: Caller<'_>,
    ) -> Reply {
        match ctx {
            Some(ctx) => (self.send)(ctx, &mut self.leaves, call, request, caller),
            None => self.leaves.forward(None, call, request, caller),
        }
    }

    fn walk(&self, _: TypeOf<C>, node: usize, visit: &mut Visitor<'_>) {
        self.leaves.walk(self.view, node, visit);
    }

    fn tell<H: Listener>(&self, _: TypeOf<C>) {
        self.leaves.tell::<H>(self.view);
    }
}

/// A trait that nothing implements. A tree with `#[requires]` is a `Behavior` only for a context that
/// does, so that ticking one gets this message.
#[diagnostic::on_unimplemented(
    message = "`{T}` has `#[requires]`, so it can only be inlined",
    label = "nothing here proves what it requires",
    note = "write `inline(..)` in a tree that checks those conditions"
)]
pub trait MeetsRequirements<T> {}
