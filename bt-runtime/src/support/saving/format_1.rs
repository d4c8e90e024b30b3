//! Reading format 1, which knows a node by its number, and so opens only in a tree of the same shape.

use core::fmt;
use core::marker::PhantomData;

use bt_common::terms::{Fields, Loader, Term};
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::holder::LoadValues;
use super::record::{damaged, lacks, refusal};
use super::tree::{Description, SavedTree, agree};
use super::tuple::Tuple;

/// The fields of the record that follow `format`, in their order.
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
            Field::Values => match values(deserializer) {
                // Until the shape has been read, these may be the values of some other tree.
                Err(error) if !reader.seen[Field::Shape as usize] => Err(refusal(tree.name, error)),
                values => values.map(|values| reader.values = Some(values)),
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

/// Checks that a save has the tree's own `HZ` for each wrapping clock.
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

pub(super) fn values<'de, H: LoadValues<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<H, D::Error> {
    deserializer.deserialize_tuple(H::COUNT, TupleReader(PhantomData))
}

struct TupleReader<H>(PhantomData<H>);

impl<'de, H: LoadValues<'de>> Visitor<'de> for TupleReader<H> {
    type Value = H;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} values of `{}`", H::COUNT, H::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, tuple: A) -> Result<H, A::Error> {
        H::load_tuple(&mut Tuple(tuple, H::NAME))
    }
}
