//! The parameters, variables and leaves of a tree, which are saved as one tuple.
//!
//! A *holder* is the struct that has them: the tree itself, or for an `inline tree` the struct
//! that a caller stores. The compiler implements these traits for it, a line for each value.
//!
//! A *slot* holds a value for the length of a run. It is saved as a sequence of one or none,
//! since JSON would read `Some(None)` back as `None`, and TOML has no `None`. That of a `for_each`
//! holds a pair of the item's position and the item, and may then hold what was seen of the list.

#![expect(
    clippy::missing_errors_doc,
    reason = "the errors are those of the format"
)]

use core::fmt;
use core::marker::PhantomData;

use serde::de::{SeqAccess, Visitor};
use serde::ser::{SerializeSeq, SerializeTuple};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Finding;
use super::record::refusal;
use crate::support::{Round, Seen};

#[diagnostic::on_unimplemented(
    message = "this inline tree is saved with the tree that inlines it, but does not derive serde's traits",
    label = "its leaves are stored here",
    note = "add `#[derive(Serialize, Deserialize)]` to the `inline tree`"
)]
pub trait Holder {
    /// Reports what the state has to agree with. `root` is the number of this tree's first node.
    fn inspect(&self, root: u16, report: &mut Report<'_>);
}

/// Takes a finding and its node.
pub type Report<'a> = dyn FnMut(u16, Finding) + 'a;

#[diagnostic::on_unimplemented(
    message = "this inline tree is saved with the tree that inlines it, but does not derive serde's traits",
    label = "its leaves are stored here",
    note = "add `#[derive(Serialize, Deserialize)]` to the `inline tree`"
)]
pub trait SaveValues: Holder {
    const COUNT: usize;

    fn save<T: SerializeTuple>(&self, tuple: &mut T) -> Result<(), T::Error>;
}

#[diagnostic::on_unimplemented(
    message = "this inline tree is saved with the tree that inlines it, but does not derive serde's traits",
    label = "its leaves are stored here",
    note = "add `#[derive(Serialize, Deserialize)]` to the `inline tree`"
)]
pub trait LoadValues<'de>: Holder + Sized {
    const NAME: &'static str;
    const COUNT: usize;

    fn load<A: SeqAccess<'de>>(tuple: &mut Reader<A>) -> Result<Self, A::Error>;
}

/// `Serialize`, with a message for a leaf that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is saved with its tree, but does not implement `Serialize`",
    label = "the tree stores this",
    note = "derive `Serialize` for it, or keep it in the context",
    note = "a closure, a function, and a unit struct written as its bare name need no derive, unless `new = ..` builds it"
)]
pub trait SaveValue: Sized {
    fn save<T: SerializeTuple>(&self, tuple: &mut T) -> Result<(), T::Error>;

    fn save_slot<T: SerializeTuple>(slot: Option<&Self>, tuple: &mut T) -> Result<(), T::Error>;

    fn save_round<T: SerializeTuple>(
        slot: Option<&Round<Self>>,
        tuple: &mut T,
    ) -> Result<(), T::Error>;
}

#[diagnostic::do_not_recommend]
impl<V: Serialize> SaveValue for V {
    fn save<T: SerializeTuple>(&self, tuple: &mut T) -> Result<(), T::Error> {
        tuple.serialize_element(self)
    }

    fn save_slot<T: SerializeTuple>(slot: Option<&Self>, tuple: &mut T) -> Result<(), T::Error> {
        tuple.serialize_element(slot.as_slice())
    }

    fn save_round<T: SerializeTuple>(
        slot: Option<&Round<Self>>,
        tuple: &mut T,
    ) -> Result<(), T::Error> {
        tuple.serialize_element(&RoundSlot(slot))
    }
}

/// `Deserialize`, with a message for a leaf that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is loaded with its tree, but does not implement `Deserialize`",
    label = "the tree stores this",
    note = "derive `Deserialize` for it, or keep it in the context",
    note = "a closure, a function, and a unit struct written as its bare name need no derive, unless `new = ..` builds it"
)]
pub trait LoadValue<'de>: Sized {
    fn load<A: SeqAccess<'de>>(tuple: &mut Reader<A>) -> Result<Self, A::Error>;

    fn load_slot<A: SeqAccess<'de>>(tuple: &mut Reader<A>) -> Result<Option<Self>, A::Error>;

    fn load_round<A: SeqAccess<'de>>(
        tuple: &mut Reader<A>,
    ) -> Result<Option<Round<Self>>, A::Error>;
}

#[diagnostic::do_not_recommend]
impl<'de, V: Deserialize<'de>> LoadValue<'de> for V {
    fn load<A: SeqAccess<'de>>(Reader { tuple, name }: &mut Reader<A>) -> Result<Self, A::Error> {
        let value = tuple.next_element()?;
        value.ok_or_else(|| refusal(name, "the save is damaged: it has too few values"))
    }

    fn load_slot<A: SeqAccess<'de>>(tuple: &mut Reader<A>) -> Result<Option<Self>, A::Error> {
        Slot::load(tuple).map(|Slot(value)| value)
    }

    fn load_round<A: SeqAccess<'de>>(
        tuple: &mut Reader<A>,
    ) -> Result<Option<Round<Self>>, A::Error> {
        RoundSlot::load(tuple).map(|RoundSlot(round)| round)
    }
}

/// The slot of a `for_each`. Like a [`Slot`], it is its own visitor.
struct RoundSlot<R>(Option<R>);

impl<V: Serialize> Serialize for RoundSlot<&Round<V>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(Some(2 * self.0.iter().len()))?;
        if let Some(Round { index, item, seen }) = self.0 {
            let too_far =
                |_| serde::ser::Error::custom("cannot save a `for_each` past its item 2^32");
            sequence.serialize_element(&(u32::try_from(*index).map_err(too_far)?, item))?;
            sequence.serialize_element(&(seen.length, seen.item, seen.next))?;
        }
        sequence.end()
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for RoundSlot<Round<V>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(None))
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for RoundSlot<Round<V>> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "a sequence of at most an item with its position, and what was seen of its list",
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Self, A::Error> {
        let Some((index, item)) = values.next_element::<(u32, V)>()? else {
            return Ok(self);
        };
        let seen = values
            .next_element()?
            .map(|(length, item, next)| Seen { length, item, next });
        if seen.is_some() && values.next_element::<(u32, u32, u32)>()?.is_some() {
            return Err(serde::de::Error::invalid_length(3, &self));
        }
        let index = usize::try_from(index).unwrap_or(usize::MAX);
        Ok(Self(Some(Round {
            index,
            item,
            seen: seen.unwrap_or_default(),
        })))
    }
}

/// It is its own visitor, while it is empty.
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
            return Err(serde::de::Error::invalid_length(2, &self));
        }
        Ok(Self(first))
    }
}

/// The tuple of values, with the name of the tree that is being loaded.
pub struct Reader<A> {
    tuple: A,
    name: &'static str,
}

impl<'de, A: SeqAccess<'de>> Reader<A> {
    /// Reads the values of an inline tree.
    pub fn part<H: LoadValues<'de>>(&mut self) -> Result<H, A::Error> {
        Loaded::load(self).map(|Loaded(part)| part)
    }

    pub fn part_slot<H: LoadValues<'de>>(&mut self) -> Result<Option<H>, A::Error> {
        Ok(Loaded::load_slot(self)?.map(|Loaded(part)| part))
    }
}

/// Writes the values of an inline tree.
pub fn save_part<H: SaveValues, T: SerializeTuple>(
    part: &H,
    tuple: &mut T,
) -> Result<(), T::Error> {
    tuple.serialize_element(&Saved(part))
}

pub fn save_part_slot<H: SaveValues, T: SerializeTuple>(
    slot: Option<&H>,
    tuple: &mut T,
) -> Result<(), T::Error> {
    SaveValue::save_slot(slot.map(Saved).as_ref(), tuple)
}

/// Writes a control, which is out of its slot only during its own call.
pub fn save_control<K: SaveValue, T: SerializeTuple>(
    slot: &Option<K>,
    tuple: &mut T,
) -> Result<(), T::Error> {
    (slot.as_ref())
        .ok_or_else(|| serde::ser::Error::custom("cannot save a tree during its own tick"))?
        .save(tuple)
}

pub(super) struct Saved<'a, H>(pub(super) &'a H);

impl<H: SaveValues> Serialize for Saved<'_, H> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(H::COUNT)?;
        self.0.save(&mut tuple)?;
        tuple.end()
    }
}

pub(super) struct Loaded<H>(pub(super) H);

impl<'de, H: LoadValues<'de>> Deserialize<'de> for Loaded<H> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(H::COUNT, Values(PhantomData))
    }
}

struct Values<H>(PhantomData<H>);

impl<'de, H: LoadValues<'de>> Visitor<'de> for Values<H> {
    type Value = Loaded<H>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} values of `{}`", H::COUNT, H::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, tuple: A) -> Result<Loaded<H>, A::Error> {
        let name = H::NAME;
        H::load(&mut Reader { tuple, name }).map(Loaded)
    }
}

/// `Subtree::is_busy` for a tree with no one type of context, which cannot ask `Behavior`.
pub trait KnownTree {
    fn __is_busy(&self, is_slow: bool) -> bool;
}

#[cfg(feature = "alloc")]
impl<T: KnownTree> KnownTree for alloc::boxed::Box<T> {
    fn __is_busy(&self, is_slow: bool) -> bool {
        T::__is_busy(self, is_slow)
    }
}

/// Method lookup comes to this, through one more `&`, for any type that is not a [`KnownTree`].
pub trait UnknownTree {
    fn __is_busy(&self, _: bool) -> bool {
        false
    }
}

impl<T> UnknownTree for &T {}
