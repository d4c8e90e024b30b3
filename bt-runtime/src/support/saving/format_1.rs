//! Reading format 1, which knows a node by its number, and so opens only in a tree of the same shape.
//!
//! Its values are one tuple. A slot is a sequence of one value or none, and that of a `for_each`
//! holds a pair of the item's position and the item.

use core::fmt;
use core::marker::PhantomData;

use bt_common::terms::{Fields, Loader, Term};
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::load::{damaged, lacks, refusal};
use super::traits::agree;
use super::{Description, LoadValue, LoadValues, SavedTree};
use crate::support::leaves::items::{Round, Seen};

/// Those after `format`, in their order.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Shape,
    State,
    Timebases,
    Values,
}

impl Field {
    pub(super) const ALL: [Self; 4] = [Self::Shape, Self::State, Self::Timebases, Self::Values];
    const NAMES: [&'static str; 4] = ["shape", "state", "timebases", "values"];
}

pub(super) struct Reader<T: SavedTree> {
    seen: [bool; 4],
    state: T::State,
    values: Option<T::Values>,
}

impl<T: SavedTree> Reader<T> {
    pub(super) fn new() -> Self {
        Self {
            seen: [false; 4],
            state: T::IDLE,
            values: None,
        }
    }

    pub(super) fn field(&mut self, field: Field) -> FieldReader<'_, T> {
        FieldReader(self, field)
    }

    pub(super) fn finish<E: Error>(self) -> Result<T, E> {
        let Description { name, shape, .. } = T::DESCRIPTION;
        let missing = self.seen.iter().position(|seen| !seen);
        let (None, Some(values)) = (missing, self.values) else {
            return Err(lacks(name, Field::NAMES[missing.unwrap_or_default()]));
        };
        agree(shape.table.view(&self.state), &values).map_err(|fault| damaged(name, fault))?;
        let mut tree = T::idle_with(values);
        *tree.state_mut() = self.state;
        Ok(tree)
    }
}

pub(super) struct FieldReader<'a, T: SavedTree>(&'a mut Reader<T>, Field);

impl<'de, T: SavedTree<Values: LoadValues<'de>>> DeserializeSeed<'de> for FieldReader<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let (Self(reader, field), tree) = (self, T::DESCRIPTION);
        reader.seen[field as usize] = true;
        match field {
            Field::Shape => check_shape(tree, Deserialize::deserialize(deserializer)?),
            Field::State => deserializer.deserialize_seq(TermReader(tree, &mut reader.state)),
            Field::Timebases => deserializer.deserialize_seq(RateReader(tree, T::rate)),
            Field::Values => match Part::deserialize(deserializer) {
                // Until the shape has been read, these may be the values of some other tree.
                Err(error) if !reader.seen[Field::Shape as usize] => Err(refusal(tree.name, error)),
                values => values.map(|Part(values)| reader.values = Some(values)),
            },
        }
    }
}

fn check_shape<E: Error>(tree: &Description, (high, low): (u32, u32)) -> Result<(), E> {
    if (tree.fingerprints).contains(&(u64::from(high) << 32 | u64::from(low))) {
        return Ok(());
    }
    Err(refusal(
        tree.name,
        "the save has format 1, and is of a tree with another shape: \
         the nodes, their options or the things that are saved differ",
    ))
}

/// With the `HZ` of each wrapping clock, which the save must have too.
struct RateReader<'a>(&'a Description, fn(usize) -> u32);

impl<'de> Visitor<'de> for RateReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the `HZ` of each wrapping clock of `{}`", self.0.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut saved: A) -> Result<(), A::Error> {
        let (name, mut rates) = (self.0.name, (0..self.0.clocks).map(self.1));
        loop {
            match (saved.next_element::<u32>()?, rates.next()) {
                (None, None) => return Ok(()),
                (Some(saved), Some(hz)) if saved == hz => {}
                (Some(saved), Some(hz)) => {
                    return Err(refusal(
                        name,
                        format_args!("the save has an `HZ` of {saved}, and the clock has {hz}"),
                    ));
                }
                _ => return Err(damaged(name, "it has the wrong number of clocks")),
            }
        }
    }
}

struct TermReader<'a>(&'a Description, &'a mut dyn Fields);

impl<'de> Visitor<'de> for TermReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of what the nodes of `{}` know", self.0.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut terms: A) -> Result<(), A::Error> {
        let damaged = |fault| damaged(self.0.name, fault);
        let mut loader = Loader::new(self.0.shape.table, self.1);
        while let Some((node, term)) = terms.next_element::<(u16, Term)>()? {
            loader.take(node, term).map_err(damaged)?;
        }
        loader.finish().map_err(damaged)
    }
}

/// The tuple of values, with the name of the tree that is being loaded.
pub struct Tuple<A>(A, &'static str);

impl<'de, A: SeqAccess<'de>> Tuple<A> {
    fn next<V: Deserialize<'de>>(&mut self) -> Result<V, A::Error> {
        (self.0.next_element()?).ok_or_else(|| damaged(self.1, "it has too few values"))
    }

    pub fn value<V: LoadValue<'de>>(&mut self) -> Result<V, A::Error> {
        self.next().map(|Plain(value)| value)
    }

    pub fn slot<V: LoadValue<'de>>(&mut self) -> Result<Option<V>, A::Error> {
        self.next().map(|Slot(slot)| slot.map(|Plain(value)| value))
    }

    pub fn round<V: LoadValue<'de>>(&mut self) -> Result<Option<Round<V>>, A::Error> {
        let Slot(slot) = self.next()?;
        Ok(slot.map(|(index, Plain(item)): (u32, _)| {
            let index = usize::try_from(index).unwrap_or(usize::MAX);
            let seen = Seen::default();
            Round { index, item, seen }
        }))
    }

    /// Reads the values of an inline tree.
    pub fn part<H: LoadValues<'de>>(&mut self) -> Result<H, A::Error> {
        self.next().map(|Part(part)| part)
    }

    pub fn part_slot<H: LoadValues<'de>>(&mut self) -> Result<Option<H>, A::Error> {
        self.next().map(|Slot(slot)| slot.map(|Part(part)| part))
    }
}

struct Plain<V>(V);

impl<'de, V: LoadValue<'de>> Deserialize<'de> for Plain<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        V::load(deserializer).map(Self)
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
            return Err(Error::invalid_length(2, &self));
        }
        Ok(Self(first))
    }
}

struct Part<H>(H);

impl<'de, H: LoadValues<'de>> Deserialize<'de> for Part<H> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(H::COUNT, PartReader(PhantomData))
    }
}

struct PartReader<H>(PhantomData<H>);

impl<'de, H: LoadValues<'de>> Visitor<'de> for PartReader<H> {
    type Value = Part<H>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} values of `{}`", H::COUNT, H::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, tuple: A) -> Result<Part<H>, A::Error> {
        H::load_tuple(&mut Tuple(tuple, H::NAME)).map(Part)
    }
}
