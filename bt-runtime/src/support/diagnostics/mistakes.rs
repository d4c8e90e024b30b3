//! Lets rustc find the mistakes that depend on types or on scopes, which the macro cannot see.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::Status;

/// The type of a statement in an action's closure.
///
/// Rust looks for a method that takes `self`, then one that takes `&self`, and then follows `Deref`.
pub struct Dropped<T>(PhantomData<T>);

pub fn dropped<T>(_: T) -> Dropped<T> {
    Dropped(PhantomData)
}

/// A call that never returns could be of any type, and would otherwise be taken for a `Status`.
impl Dropped<()> {
    pub fn dropped_status(self) {}
}

impl Dropped<Status> {
    #[deprecated(
        note = "this `;` drops a `Status`, so the action succeeds even if the work has failed or is still running; \
                give the `Status` as the closure's result, or write `let _ =` before it (`#[allow(dropped_status)]` silences this)"
    )]
    pub fn dropped_status(&self) {}
}

pub struct NoStatus;

impl NoStatus {
    pub fn dropped_status(&self) {}
}

impl<T> Deref for Dropped<T> {
    type Target = NoStatus;

    fn deref(&self) -> &NoStatus {
        &NoStatus
    }
}

/// The name of this type is the only text that rustc's error can be made to show.
pub struct GiveTheseLookAlikeConditionsLabels;

/// Accepts two paths only if they name one item. A closure that names a local variable is no `fn`,
/// and each function has a type of its own.
pub const fn same_condition<T>(one: T, _other: fn(GiveTheseLookAlikeConditionsLabels) -> T) -> T {
    one
}

/// What `subtree(Idle)` finds if `Idle` is a type and no value.
pub mod no_value {
    #[expect(
        non_upper_case_globals,
        reason = "no name of the user's should match it"
    )]
    pub const __found: super::NoValue = super::NoValue;
}

pub struct NoValue;

impl NoValue {
    /// Hides the method of [`Value`], and can never be called.
    pub fn __value<Tree>(self) -> Tree
    where
        (): Built<Tree>,
    {
        <()>::built()
    }
}

pub trait Value: Sized {
    fn __value(self) -> Self {
        self
    }
}

impl<T> Value for T {}

#[diagnostic::on_unimplemented(
    message = "this names a type, and `subtree` needs a value",
    label = "write `::new()` after this",
    note = "a `tree` item is built by its `new`, as in `subtree(Idle::new())`"
)]
pub trait Built<Tree> {
    fn built() -> Tree;
}
