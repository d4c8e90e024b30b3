//! Every name that generated code uses. It is not API, and changes with the compiler.
//!
//! Even the names from `core` come through here, so that nothing in the user's scope can shadow them.

pub use core::cmp::Ord;
pub use core::convert::identity;
pub use core::default::Default;
pub use core::marker::Sized;
pub use core::ops::ControlFlow::{self, Break, Continue};
pub use core::ops::{Fn, FnMut};
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, str, u8, u16, u32, usize};
pub use core::task::Waker;
pub use core::time::Duration;
pub use core::{file, panic};

pub use bt_common::field::{Cell, Field, Within};
pub use bt_common::terms;
pub use bt_macros::compile;

pub use crate::__with_serde as with_serde;
pub use crate::__with_trace as with_trace;
pub use crate::Change::{Failed, Skipped, Succeeded};
pub use crate::Status::{Failure, Running, Success};
pub use crate::protocol::request::{
    Caller, Request, Upkeep, Wish, goes_round, is_failure, is_success, keep_order, running_if,
    succeeded_if,
};
pub use crate::protocol::results::{
    ActionResult, CanFail, CannotFail, EffectResult, Fallibility, Function,
};
pub use crate::protocol::timers;
pub use crate::protocol::trace;
pub use crate::protocol::why::Why;
pub use crate::support::diagnostics::checked::{
    AsAction, AsAmount, AsBehavior, AsCondition, AsControl, AsEffect, AsInlined, AsSlowAction,
    Decoy, Fits, Impossible, Itself, Timed, checked_by,
};
pub use crate::support::diagnostics::facts;
pub use crate::support::diagnostics::mistakes::{
    Built, Dropped, GiveTheseLookAlikeConditionsLabels, NoStatus, NoValue, Value, dropped,
    no_value, same_condition,
};
pub use crate::support::leaves::choice::{
    drawn, favoured, highest, key, leads, offset, position_in, takes_no_part,
};
pub use crate::support::leaves::closures::{Amount, Answering, Argument, read, write};
#[cfg(feature = "task-storage")]
pub use crate::support::leaves::fixed_task::{Fixed, FixedTask, PinnedStorage, fixed_task};
pub use crate::support::leaves::items::{
    Item, LastingOrder, Look, Round, give_item, in_a_lasting_order, is_intact, last_round,
};
pub use crate::support::leaves::marks::{Marks, Unmarked};
pub use crate::support::leaves::script;
pub use crate::support::leaves::task::{
    FutureSlot, LocalTask, Polled, Task, TaskFuture, TaskOutput, WithStd, boxed, finished,
};
pub use crate::support::leaves::values::{
    Layered, Offer, Wraps, WrapsInTime, ends_run, give, give_and_judge, give_in_time, has_ended,
    lost_a_value, without_leaf, without_value,
};
pub use crate::support::leaves::verdicts::{
    NeverFails, Ran, Unwraps, Verdict, judge, must_not_fail, must_not_fail_when_run, must_unwrap,
};
pub use crate::support::nesting::control::{Child, ChildTable, Lent, swap};
pub use crate::support::nesting::inline::{
    Fingerprint, Found, Inline, Inlined, MeetsRequirements, Pair, Reply, ViewedLeaves,
    demand_found, no_context, reply_as,
};
pub use crate::support::nesting::subtree::{Subtree, Viewed, keep_up};
pub use crate::support::observe::hosted::{Hosted, lent_by};
pub use crate::support::observe::rows;
pub use crate::support::observe::table::{RunningNodes, Visitor, no_subtrees};
pub use crate::support::observe::watch::{
    AnyObserver, Observed, Rest, Unobserved, Watch, unobserved,
};
#[cfg(feature = "serde")]
pub use crate::support::saving;
pub use crate::support::state::cells::Cells;
pub use crate::support::state::fields::{State, spend};
pub use crate::support::state::given::Given;
pub use crate::support::state::place::{
    Below8, Below16, Below32, Below64, Below128, Below256, Place,
};
pub use crate::support::state::value_stores::{Shared, Together, Turn, ValueStore};
pub use crate::support::time::long::Long;
pub use crate::support::time::now::Now;
pub use crate::support::time::wrapping::{
    Count, Rate, UnknownRate, count, in_whole_counts, misfit,
};
pub use crate::support::type_of::TypeOf;
pub use crate::{
    Action, Behavior, Clock, Condition, Control, Due, Effect, Host, Node, Role, SlowStop, Status,
    StopsSlowly, WrappingClock,
};

/// A context in a method's signature, where clippy would ask for a slice in place of a `Vec`.
pub type Context<C> = C;

/// Marks a type parameter that a tree does not store, without affecting `Send` or `Sync`.
pub type Unstored<T> = core::marker::PhantomData<fn() -> *const T>;

/// The value of an [`Unstored`].
#[must_use]
pub const fn unstored<T: ?Sized>() -> Unstored<T> {
    core::marker::PhantomData
}

/// Expands to its first block if this crate has the feature `serde`, and else to its second. The
/// compiler cannot tell, and a `cfg` in generated code would ask the user's crate.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ({ $($with:tt)* } else { $($without:tt)* }) => { $($with)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ({ $($with:tt)* } else { $($without:tt)* }) => { $($without)* };
}

/// Expands to its input if this crate has the feature `trace`, as [`with_serde`] does.
#[cfg(feature = "trace")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "trace"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($($code:tt)*) => {};
}
