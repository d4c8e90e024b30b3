//! What the closure of an effect or an action may return.

use crate::Status;

pub struct CanFail;
pub struct CannotFail;

pub trait Fallibility {
    const CAN_FAIL: bool;
}

impl Fallibility for CanFail {
    const CAN_FAIL: bool = true;
}

impl Fallibility for CannotFail {
    const CAN_FAIL: bool = false;
}

#[diagnostic::on_unimplemented(
    message = "an effect cannot return `{Self}`",
    label = "this returns `{Self}`",
    note = "an effect is done within the tick, and returns `()`, `bool` or a `Result` of those; \
            work that returns a `Status` belongs in `action(..)`, and a future in `task(..)`"
)]
pub trait EffectResult {
    /// [`CanFail`] or [`CannotFail`].
    type Fallibility: Fallibility;

    fn succeeded(self) -> bool;
}

#[diagnostic::on_unimplemented(
    message = "an action cannot return `{Self}`",
    label = "this returns `{Self}`",
    note = "an action returns `Status`, `bool`, `()`, a `Result` of those or `Option<Status>`; \
            a future belongs in `task(..)`"
)]
pub trait ActionResult {
    fn status(self) -> Status;
}

/// The type `!` of `todo!()`, which stable Rust lets one write only as a return type.
type Never = <fn() -> ! as Function>::Output;

pub trait Function {
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

macro_rules! finished_result {
    ($($type:ty, $fallibility:ty: |$value:pat_param| $succeeded:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl EffectResult for $type {
            type Fallibility = $fallibility;

            #[inline(always)]
            fn succeeded(self) -> bool {
                let $value = self;
                $succeeded
            }
        }

        #[diagnostic::do_not_recommend]
        impl ActionResult for $type {
            #[inline(always)]
            fn status(self) -> Status {
                if self.succeeded() { Status::Success } else { Status::Failure }
            }
        }
    )*};
}

finished_result! {
    (), CannotFail: |()| true;
    bool, CanFail: |succeeded| succeeded;
}

#[diagnostic::do_not_recommend]
impl EffectResult for Never {
    type Fallibility = CannotFail;

    fn succeeded(self) -> bool {
        self
    }
}

#[diagnostic::do_not_recommend]
impl ActionResult for Never {
    fn status(self) -> Status {
        self
    }
}

#[diagnostic::do_not_recommend]
impl ActionResult for Status {
    #[inline(always)]
    fn status(self) -> Status {
        self
    }
}

#[diagnostic::do_not_recommend]
impl ActionResult for Option<Status> {
    #[inline(always)]
    fn status(self) -> Status {
        self.unwrap_or(Status::Failure)
    }
}

#[diagnostic::do_not_recommend]
impl<T: EffectResult, E> EffectResult for Result<T, E> {
    type Fallibility = CanFail;

    #[inline(always)]
    fn succeeded(self) -> bool {
        self.is_ok_and(T::succeeded)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ActionResult, E> ActionResult for Result<T, E> {
    #[inline(always)]
    fn status(self) -> Status {
        self.map_or(Status::Failure, T::status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ok_means_its_contents_and_err_is_failure() {
        assert!(Ok::<(), ()>(()).succeeded());
        assert!(!Ok::<bool, ()>(false).succeeded());
        assert!(!Err::<bool, ()>(()).succeeded());
        assert_eq!(Ok::<_, ()>(Status::Running).status(), Status::Running);
        assert_eq!(Ok::<_, ()>(false).status(), Status::Failure);
        assert_eq!(Err::<Status, ()>(()).status(), Status::Failure);
    }
}
