//! Checks a leaf against a named context where the leaf is written, not where the tree is ticked.
//!
//! Each check returns its value as an associated type. When the check fails that type is unknown,
//! so rustc has nothing to say about later uses of the tree, and the mistake is reported once.

use super::{Amount, TypeOf};
use crate::{Action, Behavior, Clock, Condition, Control, Effect};

macro_rules! checks {
    ($($check:ident<$($parameter:ident),*> where $subject:ident: $bound:path;)*) => {$(
        pub trait $check<C: ?Sized, $($parameter),*> {
            type Checked;

            fn checked(self) -> Self::Checked;
        }

        impl<V, C: ?Sized, $($parameter),*> $check<C, $($parameter),*> for V
        where
            $subject: $bound,
        {
            type Checked = V;

            #[inline(always)]
            fn checked(self) -> V {
                self
            }
        }
    )*};
}

checks! {
    AsCondition<> where V: Condition<C>;
    AsEffect<> where V: Effect<C>;
    AsAction<> where V: Action<C>;
    AsBehavior<> where V: Behavior<C>;
    AsControl<> where V: Control<C>;
    AsAmount<T> where V: Amount<C, T>;
    Timed<> where C: Clock;
}

#[inline(always)]
pub fn timed<C: ?Sized, T: Timed<C>>(_: TypeOf<C>, tree: T) -> T::Checked {
    tree.checked()
}
