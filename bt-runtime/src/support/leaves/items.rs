//! Taking the next item of a `for_each`, from a list that may have changed since the last one.
//!
//! A loop keeps only a position, so a list that shifts under it would have it pass over items. It
//! notices that by the length of the list, and by *marks*: the hashes of its item and of the next.

use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use crate::Status;
use crate::protocol::request::{Request, succeeded_if};

/// The longest list of unknown length that is counted to its end.
const MAX_COUNTED: usize = 1 << 16;
/// How far to look into any other, which may have no end.
const LOOK_AHEAD: usize = 32;

/// What a `for_each` keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Round<T> {
    pub index: usize,
    pub item: T,
    pub seen: Seen,
}

impl<T> Round<T> {
    /// The item, for a change that the list's items get too. Their marks are dropped, as out of date.
    pub fn item_to_change(&mut self) -> &mut T {
        (self.seen.item, self.seen.next) = (0, 0);
        &mut self.item
    }
}

/// The list as it was when an item was taken. A mark is 0 where there is no item, or no `Hash`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seen {
    pub(crate) length: u32,
    pub(crate) item: u32,
    pub(crate) next: u32,
}

impl Seen {
    pub const SHIFTED: Self = Self {
        length: u32::MAX,
        item: 0,
        next: 0,
    };
}

/// What a look at the list leaves to be stored.
pub enum Look<T> {
    Nothing,
    Item(Round<T>),
    Shift,
}

#[diagnostic::on_unimplemented(
    message = "`for_each` cannot make a `{T}` of an item that is a `{Self}`",
    label = "this gives items that are `{Self}`",
    note = "each item must be a `{T}`, or a reference to one if `{T}` is `Clone`"
)]
pub trait Item<T> {
    fn owned(self) -> T;

    fn borrowed(&self) -> &T;
}

#[diagnostic::do_not_recommend]
impl<T> Item<T> for T {
    #[inline(always)]
    fn owned(self) -> T {
        self
    }

    #[inline(always)]
    fn borrowed(&self) -> &T {
        self
    }
}

macro_rules! cloned_items {
    ($($reference:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Clone> Item<T> for $reference {
            #[inline(always)]
            fn owned(self) -> T {
                self.clone()
            }

            #[inline(always)]
            fn borrowed(&self) -> &T {
                self
            }
        }
    )*};
}

cloned_items!(&T, &mut T);

/// `Marks::<T>::__MARK` hashes a `T` that has `Hash`. Any other gets the constant of [`Unmarked`].
pub struct Marks<T>(PhantomData<T>);

impl<T: Hash> Marks<T> {
    pub const __MARK: fn(&T) -> u32 = |item| {
        let mut hasher = Fnv(0x811c_9dc5);
        item.hash(&mut hasher);
        hasher.0.max(1)
    };
}

pub trait Unmarked<T> {
    const __MARK: fn(&T) -> u32 = |_| 0;
}

impl<T> Unmarked<T> for Marks<T> {}

/// 32-bit FNV-1a, since `core` has no hasher that is not deprecated.
struct Fnv(u32);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }

    fn finish(&self) -> u64 {
        self.0.into()
    }
}

/// A list that can be gone through backwards has an order of its own, which a hash table has not.
#[diagnostic::on_unimplemented(
    message = "`{Self}` may have another order after the tree is loaded",
    label = "a save keeps only a position among these items",
    note = "give a list with an order of its own, whose iterator is a `DoubleEndedIterator`: \
            a slice, a `BTreeSet`, or a `Vec` that is collected and sorted"
)]
pub trait LastingOrder: IntoIterator {}

#[diagnostic::do_not_recommend]
impl<I: IntoIterator<IntoIter: DoubleEndedIterator>> LastingOrder for I {}

#[inline(always)]
pub fn in_a_lasting_order<I: LastingOrder>(items: I) -> I {
    items
}

/// The position of the item before the one that a request is about, and what was seen there.
#[inline(always)]
pub fn last_round<T>(request: Request, round: Option<&Round<T>>) -> Option<(usize, Seen)> {
    let last = round.filter(|_| !matches!(request, Request::Start))?;
    Some((last.index, last.seen))
}

#[inline(always)]
pub fn is_intact(last: Option<(usize, Seen)>) -> Status {
    succeeded_if(last.is_none_or(|(_, seen)| seen != Seen::SHIFTED))
}

/// A request, the [`last_round`], and what makes a mark.
type Question<T> = (Request, Option<(usize, Seen)>, fn(&T) -> u32);

/// Succeeds if there is a next item, and takes it unless that was only asked.
#[inline(always)]
pub fn give_item<T, I: Item<T>>(
    look: &mut Look<T>,
    (request, last, mark): Question<T>,
    items: impl IntoIterator<Item = I>,
) -> Status {
    let mut items = items.into_iter().fuse();
    // With nothing left in the list, nothing is passed over.
    let Some(first) = items.next() else {
        return Status::Failure;
    };
    let mark_of = |item: &Option<I>| item.as_ref().map_or(0, |item| mark(item.borrowed()));
    let (index, seen, before, wanted) = match last {
        None => (0, Seen::default(), 0, Some(first)),
        Some((index, seen)) => {
            let previous = (index.checked_sub(1)).map_or(Some(first), |skipped| items.nth(skipped));
            if previous.is_none() {
                *look = Look::Shift;
                return Status::Failure;
            }
            (
                index.saturating_add(1),
                seen,
                mark_of(&previous),
                items.next(),
            )
        }
    };
    let here = mark_of(&wanted);
    let next = items.next();
    let after = mark_of(&next);

    // Items may change where they stand, so only one that turns up elsewhere shows a shift.
    let may_have_moved = before != seen.item && seen.item != 0 && here != seen.next;
    let taken = usize::from(wanted.is_some());
    let later = match items.size_hint() {
        (at_least, Some(at_most)) if at_least == at_most && !may_have_moved => {
            Some(at_least.saturating_add(next.is_some().into()))
        }
        _ if may_have_moved && (before == seen.next || here == seen.item) => None,
        _ => count_unless(next.into_iter().chain(items), move |item| {
            may_have_moved && mark(item.borrowed()) == seen.item
        }),
    };
    let length = later.map(|later| {
        let length = index.saturating_add(taken).saturating_add(later);
        u32::try_from(length).unwrap_or(u32::MAX).min(u32::MAX - 1)
    });
    let Some(length) = length.filter(|&length| length >= seen.length) else {
        *look = Look::Shift;
        return Status::Failure;
    };

    let Some(item) = wanted else {
        return Status::Failure;
    };
    if !matches!(request, Request::HasNext) {
        let seen = Seen {
            length,
            item: here,
            next: after,
        };
        *look = Look::Item(Round {
            index,
            item: item.owned(),
            seen,
        });
    }
    Status::Success
}

/// How many items there are at least, or `None` if one of those that it looks at has moved.
///
/// A slice that has not changed never comes here, so it is kept out of the tick.
#[cold]
#[inline(never)]
fn count_unless<I>(
    items: impl Iterator<Item = I>,
    has_moved: impl Fn(&I) -> bool,
) -> Option<usize> {
    let (at_least, at_most) = items.size_hint();
    let limit = at_most.filter(|&count| count <= MAX_COUNTED);
    let mut looked_at = items.take(limit.unwrap_or(LOOK_AHEAD));
    let count = looked_at.try_fold(0, |count, item| (!has_moved(&item)).then_some(count + 1))?;
    Some(at_least.max(count))
}
