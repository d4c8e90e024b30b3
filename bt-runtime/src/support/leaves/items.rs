//! Taking the next item of a `for_each`, from a list that may have changed since the last one.
//!
//! A loop keeps only a position, so a list that shifts under it would have it pass over items. It
//! notices that by the length of the list, and by *marks*: the hashes of its item and of the next.

use super::marks::Mark;
use crate::Status;
use crate::protocol::request::{Request, keep_order, succeeded_if};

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
    /// Set by a look at the list that found a shift, until the loop has asked why it got no item.
    pub has_shifted: bool,
}

impl<T> Round<T> {
    #[inline(always)]
    pub(crate) fn new(index: usize, item: T, seen: Seen) -> Self {
        Self {
            index,
            item,
            seen,
            has_shifted: false,
        }
    }

    /// The item, for a change that the list's items get too. Their marks are dropped, as out of date.
    pub fn item_to_change(&mut self) -> &mut T {
        (self.seen.item, self.seen.next) = (0, 0);
        &mut self.item
    }
}

/// The list as it was when an item was taken. A mark is 0 where there is no item, or no `Hash`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seen {
    pub(crate) length: usize,
    pub(crate) item: u32,
    pub(crate) next: u32,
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
pub fn is_intact<T>(round: Option<&Round<T>>) -> Status {
    succeeded_if(round.is_some_and(|round| !round.has_shifted))
}

/// A request, the [`last_round`], and what makes a mark.
type Question<T> = (Request, Option<(usize, Seen)>, Mark<T>);

/// Succeeds if there is a next item, and takes it unless that was only asked.
#[inline(always)]
pub fn give_item<T, I: Item<T>>(
    look: &mut Look<T>,
    (request, last, mark): Question<T>,
    items: impl IntoIterator<Item = I>,
) -> Status {
    let mut items = items.into_iter();
    let exact = exact_length(&items);
    let mark = move |item: &I| mark(item.borrowed());
    let mut shifted = || {
        *look = Look::Shift;
        Status::Failure
    };
    let (index, seen, before) = match last {
        None if matches!(request, Request::Start) => (0, Seen::default(), None),
        None => return Status::Failure,
        Some((index, seen)) => match advance(&mut items, index) {
            (Some(previous), _) => (index.wrapping_add(1), seen, mark(&previous)),
            // With nothing left in the list, nothing is passed over.
            (None, true) => return Status::Failure,
            (None, false) => return shifted(),
        },
    };
    if exact.is_some_and(|length| length < seen.length) {
        return shifted();
    }
    let Some(item) = items.next() else {
        let has_shrunk = exact.is_none() && index < seen.length;
        return if has_shrunk {
            shifted()
        } else {
            Status::Failure
        };
    };
    let here = mark(&item).unwrap_or(0);
    let next = items.next().map(|next| mark(&next).unwrap_or(0));

    // Items may change where they stand, so only one that turns up elsewhere shows a shift.
    let mut sought = None;
    if let Some(before) = before.filter(|&before| before != seen.item) {
        keep_order();
        if seen.item != 0 && here != seen.next {
            if before == seen.next || here == seen.item || next == Some(seen.item) {
                return shifted();
            }
            sought = Some(seen.item);
        }
    }
    let mut later = usize::from(next.is_some());
    if next.is_some() && (sought.is_some() || exact.is_none()) {
        let has_moved = |other: &I| sought.is_some() && mark(other) == sought;
        let Some(others) = count_unless(items, has_moved) else {
            return shifted();
        };
        later = others.saturating_add(1);
    }
    let length = exact.unwrap_or(index.saturating_add(later).saturating_add(1));
    if length < seen.length {
        return shifted();
    }

    if !matches!(request, Request::HasNext) {
        let seen = Seen {
            length,
            item: here,
            next: next.unwrap_or(0),
        };
        *look = Look::Item(Round::new(index, item.owned(), seen));
    }
    Status::Success
}

#[inline(always)]
fn exact_length(items: &impl Iterator) -> Option<usize> {
    let (at_least, at_most) = items.size_hint();
    at_most.filter(|&at_most| at_most == at_least)
}

/// Takes the items up to `index`. It gives the last of them, and whether the list has none at all.
#[inline(always)]
fn advance<I: Iterator>(items: &mut I, index: usize) -> (Option<I::Item>, bool) {
    if let Some(length) = exact_length(items) {
        return (items.nth(index), length == 0);
    }
    match (items.next(), index.checked_sub(1)) {
        (None, _) => (None, true),
        (first, None) => (first, false),
        (_, Some(skipped)) => (items.nth(skipped), false),
    }
}

/// How many items there are at least, or `None` if one of those that it looks at has moved.
#[inline(always)]
fn count_unless<I>(
    items: impl Iterator<Item = I>,
    has_moved: impl Fn(&I) -> bool,
) -> Option<usize> {
    let (at_least, at_most) = items.size_hint();
    let limit = at_most.filter(|&count| count <= MAX_COUNTED);
    let mut count = 0;
    for item in items.take(limit.unwrap_or(LOOK_AHEAD)) {
        if has_moved(&item) {
            return None;
        }
        count += 1;
    }
    Some(at_least.max(count))
}
