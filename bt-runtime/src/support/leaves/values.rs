//! Taking a value out of what the closure of a `let` returns.

use core::marker::PhantomData;
use core::task::Poll;

use super::verdicts::Ran;
use crate::Status;
use crate::protocol::request::{Request, succeeded_if};
use crate::protocol::results::{CanFail, CannotFail};

/// What a closure has returned to a `let` whose type is `T`.
///
/// Rust tries an inherent method before that of a trait. So a result that can be exactly a `T` is
/// one, also where that has yet to be inferred, as for `Err(7)`, `list.collect()` or `todo!()`.
pub struct Offer<T, R>(pub(super) R, pub(super) PhantomData<T>);

#[expect(
    clippy::mismatching_type_param_order,
    reason = "both are meant to be one type"
)]
impl<T> Offer<T, T> {
    #[inline(always)]
    pub fn __given(self) -> Option<T> {
        Some(self.0)
    }

    #[inline(always)]
    pub fn __judged(self) -> (Option<T>, CannotFail) {
        (Some(self.0), CannotFail)
    }
}

impl<T> Offer<T, Poll<T>> {
    #[inline(always)]
    pub fn __polled(self) -> Poll<Option<T>> {
        self.0.map(Some)
    }
}

/// The methods of [`Offer`], for a result with an `Option` or a `Result` around the value.
pub trait Layered<T, R> {
    fn __given(self) -> Option<T>
    where
        R: Wraps<T>;

    #[inline(always)]
    fn __judged(self) -> (Option<T>, CanFail)
    where
        Self: Sized,
        R: Wraps<T>,
    {
        (self.__given(), CanFail)
    }

    fn __polled(self) -> Poll<Option<T>>
    where
        R: WrapsInTime<T>;
}

impl<T, R> Layered<T, R> for Offer<T, R> {
    #[inline(always)]
    fn __given(self) -> Option<T>
    where
        R: Wraps<T>,
    {
        self.0.unwrapped()
    }

    #[inline(always)]
    fn __polled(self) -> Poll<Option<T>>
    where
        R: WrapsInTime<T>,
    {
        self.0.unwrapped()
    }
}

#[diagnostic::on_unimplemented(
    message = "this must give a `{T}` for the `let`, and gives `{Self}`",
    label = "this gives `{Self}`",
    note = "give a `{T}`, or one in an `Option` or a `Result`, where `None` and `Err` are failure"
)]
pub trait Wraps<T> {
    fn unwrapped(self) -> Option<T>;
}

#[diagnostic::do_not_recommend]
impl<T> Wraps<T> for Option<T> {
    #[inline(always)]
    fn unwrapped(self) -> Option<T> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Wraps<T> for Result<T, E> {
    #[inline(always)]
    fn unwrapped(self) -> Option<T> {
        self.ok()
    }
}

#[diagnostic::on_unimplemented(
    message = "this action must give a `Poll<{T}>` for the `let`, and gives `{Self}`",
    label = "this gives `{Self}`",
    note = "give `Poll::Pending` while it runs, and then `Poll::Ready` of a `{T}`, or of one in an \
            `Option` or a `Result`; work that is done within the tick belongs in `effect(..)`"
)]
pub trait WrapsInTime<T> {
    fn unwrapped(self) -> Poll<Option<T>>;
}

#[diagnostic::do_not_recommend]
impl<T, R: Wraps<T>> WrapsInTime<T> for Poll<R> {
    #[inline(always)]
    fn unwrapped(self) -> Poll<Option<T>> {
        self.map(R::unwrapped)
    }
}

/// Keeps the value that a `cond` or an `effect` has returned, and says whether there was one.
#[inline(always)]
pub fn give<T, R>(
    given: &mut Option<T>,
    result: R,
    read: impl FnOnce(Offer<T, R>) -> Option<T>,
) -> bool {
    *given = read(Offer(result, PhantomData));
    given.is_some()
}

/// [`give`], with a result whose type says whether it could have failed.
#[inline(always)]
pub fn give_and_judge<T, R, F>(
    given: &mut Option<T>,
    result: R,
    read: impl FnOnce(Offer<T, R>) -> (Option<T>, F),
) -> Ran<F> {
    *given = read(Offer(result, PhantomData)).0;
    Ran::new(given.is_some())
}

/// Keeps the value that an `action` has returned, once that is ready.
#[inline(always)]
pub fn give_in_time<T, R>(
    given: &mut Option<T>,
    result: R,
    read: impl FnOnce(Offer<T, R>) -> Poll<Option<T>>,
) -> Status {
    let Poll::Ready(value) = read(Offer(result, PhantomData)) else {
        return Status::Running;
    };
    *given = value;
    succeeded_if(given.is_some())
}

/// Whether this answer ends the run of an action or a subtree.
#[inline(always)]
pub fn ends_run(request: Request, answer: Status) -> bool {
    matches!(request, Request::Start | Request::Tick) && !matches!(answer, Status::Running)
}

/// Whether a request is about the halt of an action that has in fact given its result. `is_replacing`
/// is left set only by a panic, which struck after that result and before the tree heard of it.
#[inline(always)]
pub fn has_ended(is_replacing: &mut bool, request: Request, stops_slowly: bool) -> bool {
    let is_asked_again = *is_replacing && stops_slowly && matches!(request, Request::Halt);
    core::mem::replace(is_replacing, is_asked_again)
        && matches!(request, Request::Halt | Request::HasStopped)
}

/// A run has every value that it names, so only a fault in the compiler leads here.
#[inline(always)]
#[track_caller]
pub fn lost_a_value() -> bool {
    if cfg!(debug_assertions) {
        unreachable!("a node was called without a value that it needs");
    }
    false
}

/// The answer of a leaf that lacks a value which it names. Upkeep reaches idle subtrees too.
#[inline(always)]
#[track_caller]
pub fn without_value(request: Request) -> Status {
    if matches!(request, Request::ResultInPause) {
        return Status::Running;
    }
    succeeded_if(
        !is_part_of_a_run(request) && !matches!(request, Request::Halt | Request::HasStopped)
            || lost_a_value(),
    )
}

/// The answer for a leaf that `new = ..` has not built. It is halted even if that closure has panicked.
#[inline(always)]
#[track_caller]
pub fn without_leaf(request: Request) -> Status {
    if matches!(request, Request::ResultInPause) {
        return Status::Running;
    }
    succeeded_if(!is_part_of_a_run(request) || lost_a_value())
}

#[inline(always)]
fn is_part_of_a_run(request: Request) -> bool {
    use bt_common::request::Request::{HasNext, IsIntact, ReadClock, Start, Tick};
    matches!(request, Start | Tick | HasNext | IsIntact | ReadClock)
}
