//! How far a `for_each` has come, which a save has beside its item.

use crate::support::leaves::items::{Round, Seen};

/// The index of the item, and what was seen of the list.
type Position = (usize, u32, u32, u32);

pub fn position_of<T>(round: &Round<T>) -> Position {
    let Seen { length, item, next } = round.seen;
    // A list is only checked for being shorter, so a length that is too small does no harm.
    let length = u32::try_from(length).unwrap_or(u32::MAX);
    (round.index, length, item, next)
}

pub fn round_at<T>(position: Option<Position>, value: Option<T>) -> Option<Round<T>> {
    let (index, length, item, next) = position?;
    let length = usize::try_from(length).unwrap_or(0);
    value.map(|value| Round::new(index, value, Seen { length, item, next }))
}
