//! Calling a `subtree`, also one that runs on a view whose type nobody has written down.

use core::marker::PhantomData;

use super::{AnyObserver, Visitor};
use crate::{Behavior, Status};

/// What a tree asks of a subtree.
#[derive(Clone, Copy)]
pub enum Request {
    Tick,
    Halt,
    Reset,
}

/// Every call of a subtree goes through this one trait, so that rustc finds the same fault in each
/// and reports it once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree that runs on `{C}`",
    label = "this needs to implement `Behavior<{C}>`",
    note = "to give a subtree a part of the context, add `on = |ctx| &mut ctx.part`; \
            a `Box` needs the feature `alloc`"
)]
pub trait Subtree<C: ?Sized> {
    /// Only the status of a tick means anything.
    fn answer(
        &mut self,
        ctx: &mut C,
        request: Request,
        observer: Option<&mut AnyObserver<'_>>,
    ) -> Status;

    fn walk(&self, context: TypeOf<C>, visit: &mut Visitor<'_>);
}

impl<C: ?Sized, B: Behavior<C>> Subtree<C> for B {
    #[cfg_attr(optimized, inline(always))]
    fn answer(
        &mut self,
        ctx: &mut C,
        request: Request,
        observer: Option<&mut AnyObserver<'_>>,
    ) -> Status {
        match (request, observer) {
            (Request::Tick, None) => return self.tick(ctx),
            (Request::Tick, Some(observer)) => return self.tick_with(ctx, observer),
            (Request::Halt, None) => self.halt(ctx),
            (Request::Halt, Some(observer)) => self.halt_with(ctx, observer),
            (Request::Reset, _) => self.reset(ctx),
        }
        Status::Failure
    }

    fn walk(&self, _: TypeOf<C>, visit: &mut Visitor<'_>) {
        Behavior::walk(self, visit);
    }
}

/// Carries a type from where Rust can infer it to where it is needed.
pub struct TypeOf<T: ?Sized>(PhantomData<fn() -> *const T>);

impl<T: ?Sized> Clone for TypeOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for TypeOf<T> {}

impl<T: ?Sized> TypeOf<T> {
    pub const UNKNOWN: Self = Self(PhantomData);

    #[cfg_attr(optimized, inline(always))]
    pub fn is_that_of(self, value: &mut T) -> &mut T {
        value
    }
}

/// A subtree of the expression form, with the closure that builds its view and calls it.
pub struct Viewed<B, V: ?Sized, F> {
    pub tree: B,
    pub view: TypeOf<V>,
    pub send: F,
}

impl<B: Clone, V: ?Sized, F: Clone> Clone for Viewed<B, V, F> {
    fn clone(&self) -> Self {
        Self {
            tree: self.tree.clone(),
            view: self.view,
            send: self.send.clone(),
        }
    }
}

impl<B: Copy, V: ?Sized, F: Copy> Copy for Viewed<B, V, F> {}

impl<C: ?Sized, V: ?Sized, B: Behavior<V>, F> Behavior<C> for Viewed<B, V, F>
where
    F: FnMut(&mut C, &mut B, Request, Option<&mut AnyObserver<'_>>) -> Status,
{
    #[cfg_attr(optimized, inline(always))]
    fn tick(&mut self, ctx: &mut C) -> Status {
        (self.send)(ctx, &mut self.tree, Request::Tick, None)
    }

    #[cfg_attr(optimized, inline(always))]
    fn halt(&mut self, ctx: &mut C) {
        (self.send)(ctx, &mut self.tree, Request::Halt, None);
    }

    fn reset(&mut self, ctx: &mut C) {
        (self.send)(ctx, &mut self.tree, Request::Reset, None);
    }

    fn is_running(&self) -> bool {
        self.tree.is_running()
    }

    fn tick_with(&mut self, ctx: &mut C, observer: &mut AnyObserver<'_>) -> Status {
        (self.send)(ctx, &mut self.tree, Request::Tick, Some(observer))
    }

    fn halt_with(&mut self, ctx: &mut C, observer: &mut AnyObserver<'_>) {
        (self.send)(ctx, &mut self.tree, Request::Halt, Some(observer));
    }

    fn walk(&self, visit: &mut Visitor<'_>) {
        Behavior::walk(&self.tree, visit);
    }
}
