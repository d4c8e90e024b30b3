//! Calling the closures in a tree, and storing them as leaves.

use core::time::Duration;

use crate::{Action, Status};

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

/// Which method of an action is being called.
#[derive(Clone, Copy)]
pub enum Phase {
    Start,
    Tick,
    Halt,
}

/// An action made of one closure, so that its three phases share what they capture.
#[derive(Clone, Copy)]
pub struct Phased<F>(pub F);

impl<C: ?Sized, F: FnMut(&mut C, Phase) -> Status> Action<C> for Phased<F> {
    #[inline(always)]
    fn start(&mut self, ctx: &mut C) -> Status {
        self.0(ctx, Phase::Start)
    }

    #[inline(always)]
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.0(ctx, Phase::Tick)
    }

    #[inline(always)]
    fn halt(&mut self, ctx: &mut C) {
        self.0(ctx, Phase::Halt);
    }
}

/// A count or a duration: a `T`, or a function that gives one.
#[diagnostic::on_unimplemented(
    message = "expected `{T}`, found `{Self}`",
    label = "this needs to be a `{T}`, or a closure from `&mut {C}` to one"
)]
pub trait Amount<C: ?Sized, T> {
    fn amount(&mut self, ctx: &mut C) -> T;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized> Amount<C, u32> for u32 {
    #[inline(always)]
    fn amount(&mut self, _: &mut C) -> u32 {
        *self
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized> Amount<C, Duration> for Duration {
    #[inline(always)]
    fn amount(&mut self, _: &mut C) -> Duration {
        *self
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T, F: FnMut(&mut C) -> T> Amount<C, T> for F {
    #[inline(always)]
    fn amount(&mut self, ctx: &mut C) -> T {
        self(ctx)
    }
}
