//! Calling the closures in a tree, and storing them as leaves.

use core::time::Duration;

use crate::Status;
use crate::protocol::request::{Caller, Request};

/// Calls a closure that reads. Passing it here tells Rust the type of its parameter.
#[inline(always)]
pub fn read<'a, C: ?Sized, R>(ctx: &'a C, closure: impl FnOnce(&'a C) -> R) -> R {
    closure(ctx)
}

/// Calls a closure that writes. Passing it here tells Rust the type of its parameter.
#[inline(always)]
pub fn write<'a, C: ?Sized, R>(ctx: &'a mut C, closure: impl FnOnce(&'a mut C) -> R) -> R {
    closure(ctx)
}

/// The context of a closure that is called on the spot. It is not `Copy`, so the closure that moves
/// it is `FnOnce` as those above are, and may return a borrow of what it captures.
pub struct Argument<T>(pub T);

/// An action made of one closure, so that its `start`, its `halt` and the rest share what they capture.
#[diagnostic::on_unimplemented(
    message = "this action does not run on `{C}`",
    label = "its closures need to take `&mut {C}`"
)]
pub trait Answering<C: ?Sized> {
    fn answer(&mut self, ctx: &mut C, request: Request, caller: Caller<'_>) -> Status;
}

impl<C: ?Sized, F: FnMut(&mut C, Request, Caller<'_>) -> Status> Answering<C> for F {
    #[inline(always)]
    fn answer(&mut self, ctx: &mut C, request: Request, caller: Caller<'_>) -> Status {
        self(ctx, request, caller)
    }
}

/// A count, a duration or a score: a `T`, or a function that gives one.
#[diagnostic::on_unimplemented(
    message = "expected `{T}`, found `{Self}`",
    label = "this needs to be a `{T}`, or a closure from `&mut {C}` to one"
)]
pub trait Amount<C: ?Sized, T> {
    fn amount(&mut self, ctx: &mut C) -> T;
}

macro_rules! fixed_amounts {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<C: ?Sized> Amount<C, $type> for $type {
            #[inline(always)]
            fn amount(&mut self, _: &mut C) -> $type {
                *self
            }
        }
    )*};
}

fixed_amounts!(u32, Duration, f32);

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T, F: FnMut(&mut C) -> T> Amount<C, T> for F {
    #[inline(always)]
    fn amount(&mut self, ctx: &mut C) -> T {
        self(ctx)
    }
}
