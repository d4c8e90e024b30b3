//! Results whose type says whether they could have been a failure, for the checks that need to know.

use core::marker::PhantomData;

use crate::protocol::results::{CanFail, CannotFail, EffectResult, Fallibility};

/// Whether a call has succeeded. `F` is a [`Fallibility`].
pub struct Ran<F>(bool, PhantomData<F>);

impl<F> Ran<F> {
    #[inline(always)]
    pub fn new(succeeded: bool) -> Self {
        Self(succeeded, PhantomData)
    }
}

/// A [`Ran`], as a method returns it that cannot name which.
pub trait Verdict {
    const CAN_FAIL: bool;

    fn succeeded(self) -> bool;
}

impl<F: Fallibility> Verdict for Ran<F> {
    const CAN_FAIL: bool = F::CAN_FAIL;

    #[inline(always)]
    fn succeeded(self) -> bool {
        self.0
    }
}

#[inline(always)]
pub fn judge<R: EffectResult>(result: R) -> Ran<R::Fallibility> {
    Ran::new(result.succeeded())
}

#[diagnostic::on_unimplemented(
    message = "this effect can fail and so pass the tick on, after a later branch has been halted to make way for it",
    label = "that branch would be started again on every tick",
    note = "ask with a `cond` first, and have the effect give `()`, or just the value of its `let`",
    note = "or add `halt_after` to the node that pre-empts, to halt only once this branch has taken over; \
            or `halt_first`, if the restart is meant"
)]
pub trait NeverFails<C: ?Sized = ()> {}

#[diagnostic::do_not_recommend]
impl NeverFails for Ran<CannotFail> {}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, F: FnMut(&mut C) -> R, R> NeverFails<C> for F where
    R: EffectResult<Fallibility = CannotFail>
{
}

#[inline(always)]
pub fn must_not_fail<V: NeverFails>(verdict: V) -> V {
    verdict
}

/// [`must_not_fail`] for an effect that is stored. Only a function can say that it never fails.
#[inline(always)]
pub const fn must_not_fail_when_run<C: ?Sized, E: NeverFails<C>>(effect: E) -> E {
    effect
}

#[diagnostic::on_unimplemented(
    message = "a claim names this condition, but it gives exactly the type of its `let`, and so succeeds whatever it gives",
    label = "its success proves nothing",
    note = "have it give an `Option` or a `Result` of that type, or have the claim name a `cond` or a `guard` that tests the value"
)]
pub trait Unwraps {}

#[diagnostic::do_not_recommend]
impl Unwraps for Ran<CanFail> {}

#[inline(always)]
pub fn must_unwrap<V: Unwraps>(verdict: V) -> V {
    verdict
}
