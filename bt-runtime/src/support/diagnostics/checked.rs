//! Checks a leaf against a named context where the leaf is written, not where the tree is ticked.
//!
//! Each check returns its value as an associated type. When the check fails that type is unknown,
//! so rustc has nothing to say about later uses of the tree, and the mistake is reported once.
//! The trick needs a second implementation, which never applies: given only one, rustc would commit to
//! it before looking at its bounds.

use crate::support::leaves::closures::Amount;
use crate::support::nesting::inline::Inlined;
use crate::support::type_of::TypeOf;
use crate::{Action, Behavior, Clock, Condition, Control, Effect, SlowStop};

/// Gives `value` the type that `check` returns, without calling it, which a `const fn` could not.
/// The context is named here, since rustc would blame it if it were an argument of the check's trait.
#[inline(always)]
pub const fn checked_by<C: ?Sized, V, Checked: Itself<Type = V>>(
    value: V,
    _check: fn(V, TypeOf<C>) -> Checked,
) -> Checked::Type {
    value
}

pub trait Itself {
    type Type;
}

impl<T> Itself for T {
    type Type = T;
}

pub struct Fits;
pub struct Decoy;
pub trait Impossible {}

macro_rules! checks {
    ($(
        $check:ident<$($lifetime:lifetime,)? $($parameter:ident)?> where $subject:ident: $bound:path,
        $message:literal, $label:literal $(, $note:literal)*;
    )*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $check<$($lifetime,)? C: ?Sized, $($parameter,)? Implementation> {
            type Checked;

            fn checked(self, _: TypeOf<C>) -> Self::Checked;
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? V, C: ?Sized, $($parameter)?> $check<$($lifetime,)? C, $($parameter,)? Fits> for V
        where
            $subject: $bound,
        {
            type Checked = V;

            #[inline(always)]
            fn checked(self, _: TypeOf<C>) -> V {
                self
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? V: Impossible, C: ?Sized, $($parameter)?> $check<$($lifetime,)? C, $($parameter,)? Decoy> for V {
            type Checked = V;

            fn checked(self, _: TypeOf<C>) -> V {
                self
            }
        }
    )*};
}

#[cfg(feature = "serde")]
pub(crate) use checks;

checks! {
    AsCondition<> where V: Condition<C>,
    "`{Self}` is not a condition on `{C}`", "this needs to implement `Condition<{C}>`",
    "a condition only reads the context; work belongs in `effect(..)` or `action(..)`";

    AsEffect<> where V: Effect<C>,
    "`{Self}` is not an effect on `{C}`", "this needs to implement `Effect<{C}>`",
    "an effect is done within the tick; work that returns a `Status` belongs in `action(..)`";

    AsAction<> where V: Action<C>,
    "`{Self}` is not an action on `{C}`", "this needs to implement `Action<{C}>`",
    "a condition belongs in `cond(..)`, an effect in `effect(..)` and a tree in `subtree(..)`; \
            an `Action<{C}, StopsSlowly>` needs `, slow_stop` after it";

    AsSlowAction<> where V: SlowStop<C>,
    "`{Self}` does not say when it has stopped", "this needs to implement `Action<{C}, StopsSlowly>` and `SlowStop<{C}>`",
    "if its `halt` is over at once, remove `slow_stop`";

    AsBehavior<> where V: Behavior<C>,
    "`{Self}` is not a tree that runs on `{C}`", "this needs to implement `Behavior<{C}>`",
    "to give a subtree a part of the context, add `on = |ctx| &mut ctx.part`; \
            a `Box` needs the feature `alloc`";

    AsInlined<> where V: Inlined<C>,
    "this inline tree does not run on `{C}`", "this needs to be a tree `for {C}`",
    "to give it a part of the context, add `on = |ctx| &mut ctx.part`";

    AsControl<> where V: Control<C>,
    "`{Self}` is not a control node for `{C}`", "this needs to implement `Control<{C}>`";

    AsAmount<T> where V: Amount<C, T>,
    "expected `{T}`, found `{Self}`", "this needs to be a `{T}`, or a closure from `&mut {C}` to one";

    Timed<> where C: Clock,
    "this tree measures time, but its context `{C}` has no clock", "this node needs to know the time",
    "implement `Clock` for `{C}`";
}
