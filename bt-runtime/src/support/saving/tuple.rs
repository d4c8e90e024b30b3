//! The values of a holder in format 1, which are one tuple.
//!
//! A slot is a sequence of one value or none. The slot of a `for_each` holds a pair of the item's
//! position and the item.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::record::damaged;
use crate::support::leaves::items::{Round, Seen};

pub trait TupleWay<'de, V> {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<V, D::Error>;
}

/// The values that are still to be read, and the name of their tree.
pub struct Tuple<A>(pub(super) A, pub(super) &'static str);

impl<'de, A: SeqAccess<'de>> Tuple<A> {
    fn next<V: Deserialize<'de>>(&mut self) -> Result<V, A::Error> {
        (self.0.next_element()?).ok_or_else(|| damaged(self.1, "it has too few values"))
    }

    pub fn value<V, W: TupleWay<'de, V>>(&mut self, _: W) -> Result<V, A::Error> {
        self.next().map(|read: Read<V, W>| read.0)
    }

    pub fn slot<V, W: TupleWay<'de, V>>(&mut self, _: W) -> Result<Option<V>, A::Error> {
        self.next()
            .map(|Slot(slot)| slot.map(|read: Read<V, W>| read.0))
    }

    pub fn round<V, W: TupleWay<'de, V>>(&mut self, _: W) -> Result<Option<Round<V>>, A::Error> {
        let Slot(slot) = self.next()?;
        Ok(slot.map(|(index, Read(item, _)): (u32, Read<V, W>)| {
            let index = usize::try_from(index).unwrap_or(usize::MAX);
            Round::new(index, item, Seen::default())
        }))
    }
}

/// A value that was read in the way `W`.
struct Read<V, W>(V, PhantomData<W>);

impl<'de, V, W: TupleWay<'de, V>> Deserialize<'de> for Read<V, W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        W::read(deserializer).map(|value| Self(value, PhantomData))
    }
}

/// An empty slot serves as the visitor that reads one.
struct Slot<V>(Option<V>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Slot<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(None))
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for Slot<V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence of at most one value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Self, A::Error> {
        let first = values.next_element()?;
        if first.is_some() && values.next_element::<V>()?.is_some() {
            return Err(Error::invalid_length(2, &self));
        }
        Ok(Self(first))
    }
}
