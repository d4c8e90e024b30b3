//! Comparing and hashing a type by less than all that it holds.

/// Implements each trait of comparison, and `Hash`, by the type's method `essence`. The type after
/// `if` must have that same trait.
macro_rules! compare_by_essence {
    ([$($generics:tt)*] $type:ty, if $needed:ty $(, where $($bounds:tt)*)?) => {
        impl<$($generics)*> PartialEq for $type where $needed: PartialEq, $($($bounds)*)? {
            fn eq(&self, other: &Self) -> bool {
                self.essence() == other.essence()
            }
        }

        impl<$($generics)*> Eq for $type where $needed: Eq, $($($bounds)*)? {}

        #[allow(clippy::non_canonical_partial_ord_impl, reason = "the type may lack `Ord`")]
        impl<$($generics)*> PartialOrd for $type where $needed: PartialOrd, $($($bounds)*)? {
            fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
                self.essence().partial_cmp(&other.essence())
            }
        }

        impl<$($generics)*> Ord for $type where $needed: Ord, $($($bounds)*)? {
            fn cmp(&self, other: &Self) -> core::cmp::Ordering {
                self.essence().cmp(&other.essence())
            }
        }

        impl<$($generics)*> core::hash::Hash for $type where $needed: core::hash::Hash, $($($bounds)*)? {
            fn hash<Hasher: core::hash::Hasher>(&self, hasher: &mut Hasher) {
                self.essence().hash(hasher);
            }
        }
    };
}

pub(super) use compare_by_essence;
