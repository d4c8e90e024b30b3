//! Loading all the values of a holder.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, SeqAccess, VariantAccess, Visitor};

use super::draft::Draft;
use super::entries::{Entries, Loading};
use super::forms::{MISMATCH, Receiver};
use super::tree::Holder;
use super::tuple::Tuple;

pub trait LoadValues<'de>: Holder + Sized {
    const NAME: &'static str;
    const VARIABLES: &'static [&'static str];
    /// How many values the holder has in format 1.
    const COUNT: usize;

    /// Reads the entries into the draft, which it builds if that is empty.
    fn load<A: SeqAccess<'de>>(
        draft: &mut Draft<'_, Self>,
        entries: &mut Entries<'_, A>,
    ) -> Result<(), A::Error>;

    fn load_tuple<A: SeqAccess<'de>>(tuple: &mut Tuple<A>) -> Result<Self, A::Error>;

    /// Empties the slots and builds the leaves anew, for a tree that has lost its place.
    fn start_afresh(&mut self);
}

/// Reads the values of a holder, whose first node has this number.
pub(super) struct ValuesReader<'a, 'd, H>(
    pub(super) &'a mut Draft<'d, H>,
    pub(super) &'a Loading<'a>,
    pub(super) u16,
);

impl<'de, H: LoadValues<'de>> DeserializeSeed<'de> for ValuesReader<'_, '_, H> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, H: LoadValues<'de>> Visitor<'de> for ValuesReader<'_, '_, H> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the values of `{}`", H::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        let Self(draft, loading, root) = self;
        let mut entries = Entries::new(list, loading, root, H::VARIABLES);
        H::load(draft, &mut entries)?;
        entries.end()
    }
}

pub(super) struct PartReader<'a, 'd, H>(pub(super) ValuesReader<'a, 'd, H>);

impl<'de, H> DeserializeSeed<'de> for PartReader<'_, '_, H> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, _: D) -> Result<(), D::Error> {
        Err(Error::custom(MISMATCH))
    }
}

impl<'de, H: LoadValues<'de>> Receiver<'de> for PartReader<'_, '_, H> {
    fn part<A: VariantAccess<'de>>(self, content: A) -> Result<(), A::Error> {
        content.newtype_variant_seed(self.0)
    }
}
