//! Where a tree keeps the values of `let`, `for_each` and `new =`.
//!
//! Each value has an `Option`. The compiler nests those in [`Together`] where values can live at the
//! same time, and in [`Shared`] where they cannot. So Rust lays them out, and drops them, as it would
//! the variables of nested blocks.

use super::comparing::compare_by_essence;

pub trait ValueStore {
    const EMPTY: Self;

    fn is_empty(&self) -> bool;
}

impl<T> ValueStore for Option<T> {
    const EMPTY: Self = None;

    fn is_empty(&self) -> bool {
        self.is_none()
    }
}

/// Stands for the members that a store does not need.
impl ValueStore for () {
    const EMPTY: Self = ();

    fn is_empty(&self) -> bool {
        true
    }
}

/// Stores that take turns. An empty one is left as it is until another is needed, so comparisons
/// look past which one that is.
#[derive(Clone, Copy, Debug)]
pub struct Shared<T>(pub T);

macro_rules! stores {
    ($($member:ident $position:tt $turn:ident $enter:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct Together<$($member = ()),*>($(pub $member),*);

        impl<$($member: ValueStore),*> ValueStore for Together<$($member),*> {
            const EMPTY: Self = Self($($member::EMPTY),*);

            fn is_empty(&self) -> bool {
                $(self.$position.is_empty())&&*
            }
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Turn<$($member = ()),*> {
            $($turn($member),)*
        }

        impl<$($member: ValueStore),*> ValueStore for Shared<Turn<$($member),*>> {
            const EMPTY: Self = Self(Turn::At0(A::EMPTY));

            fn is_empty(&self) -> bool {
                match &self.0 {
                    $(Turn::$turn(store) => store.is_empty(),)*
                }
            }
        }

        impl<$($member: ValueStore),*> Shared<Turn<$($member),*>> {$(
            /// Makes it this member's turn, and drops whatever a panic has left in another.
            #[inline]
            pub fn $enter(&mut self) -> &mut $member {
                loop {
                    match self.0 {
                        Turn::$turn(ref mut store) => return store,
                        _ => self.0 = Turn::$turn($member::EMPTY),
                    }
                }
            }
        )*}
    };
}

stores! {
    A 0 At0 enter_0,
    B 1 At1 enter_1,
    C 2 At2 enter_2,
    D 3 At3 enter_3,
    E 4 At4 enter_4,
    F 5 At5 enter_5,
    G 6 At6 enter_6,
    H 7 At7 enter_7,
}

impl<T> Shared<T>
where
    Self: ValueStore,
{
    fn essence(&self) -> Option<&T> {
        (!self.is_empty()).then_some(&self.0)
    }
}

compare_by_essence!([T] Shared<T>, if T, where Self: ValueStore);
