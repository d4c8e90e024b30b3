//! Reading what is stored for a key, in each of the [forms](Form) that it can have.

use core::fmt;

use serde::Deserializer;
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, SeqAccess, VariantAccess, Visitor,
};

use super::entries::ValuesReader;
use super::keys::Form;
use super::load::{ProgressReader, Record, Salvage, TreeReader};
use super::unpack::Unpacked;
use super::{Draft, Key, LoadValue, LoadValues, Name, SavedTree};

/// No tree that fits the stack is nested deeper, and a forged save must not overflow it.
const DEEPEST_SKIP: u16 = 256;

/// As a seed, it reads a value. It may also take the two forms that only trees have.
pub(super) trait Receiver<'de>: DeserializeSeed<'de, Value = ()> {
    fn tree<A: VariantAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(Error::custom(MISMATCH))
    }

    fn part<A: VariantAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(Error::custom(MISMATCH))
    }
}

const MISMATCH: &str = "the save has a tree of `bt!` where this tree has a value, or the reverse";

/// Hands what is stored to a receiver, and says which form it had.
pub(super) struct Stored<R>(pub(super) R);

impl<'de, R: Receiver<'de>> DeserializeSeed<'de> for Stored<R> {
    type Value = Form;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Form, D::Error> {
        deserializer.deserialize_enum(Form::TYPE, Form::NAMES, self)
    }
}

impl<'de, R: Receiver<'de>> Visitor<'de> for Stored<R> {
    type Value = Form;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a stored value of a tree")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, stored: A) -> Result<Form, A::Error> {
        let (form, content) = stored.variant()?;
        match form {
            Form::Unchanged => content.unit_variant(),
            Form::Nothing => {
                (content.unit_variant()).and_then(|()| Unpacked(self.0).read_nothing())
            }
            Form::Value => content.newtype_variant_seed(self.0),
            Form::Packed => content.newtype_variant_seed(Unpacked(self.0)),
            Form::Tree => self.0.tree(content),
            Form::Part => self.0.part(content),
        }?;
        Ok(form)
    }
}

pub(super) struct ValueReader<'a, 'd, V>(pub(super) &'a mut Draft<'d, V>);

impl<'de, V: LoadValue<'de>> DeserializeSeed<'de> for ValueReader<'_, '_, V> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        V::load(deserializer).map(|value| self.0.set(value))
    }
}

impl<'de, V: LoadValue<'de>> Receiver<'de> for ValueReader<'_, '_, V> {}

/// A subtree was stored as a value if its type was generic then.
impl<'de, T: SavedTree<Values: LoadValues<'de>>> Receiver<'de> for Record<'_, '_, T> {
    fn tree<A: VariantAccess<'de>>(self, content: A) -> Result<(), A::Error> {
        content.newtype_variant_seed(TreeReader(self.0, self.1))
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

/// Passes over a value, at some depth of trees, and notes what was running in those.
#[derive(Clone, Copy)]
pub(super) struct Skipper<'a>(pub(super) Salvage<'a>, pub(super) u16);

impl<'de> DeserializeSeed<'de> for Skipper<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_ignored_any(IgnoredAny).map(drop)
    }
}

impl<'de> Receiver<'de> for Skipper<'_> {
    fn tree<A: VariantAccess<'de>>(self, content: A) -> Result<(), A::Error> {
        content.newtype_variant_seed(Skipped::Tree(self))
    }

    fn part<A: VariantAccess<'de>>(self, content: A) -> Result<(), A::Error> {
        content.newtype_variant_seed(Skipped::Values(self))
    }
}

enum Skipped<'a> {
    Tree(Skipper<'a>),
    Values(Skipper<'a>),
}

impl<'de> DeserializeSeed<'de> for Skipped<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self {
            Self::Tree(_) => deserializer.deserialize_tuple(2, self),
            Self::Values(_) => deserializer.deserialize_seq(self),
        }
    }
}

impl<'de> Visitor<'de> for Skipped<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tree that a patch has deleted")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        match self {
            Self::Tree(skipper) => {
                list.next_element_seed(ProgressReader(skipper.0, &mut |_| {}))?;
                list.next_element_seed(Self::Values(skipper))?;
            }
            Self::Values(Skipper(_, DEEPEST_SKIP)) => {
                return Err(Error::custom("the trees in the save are nested too deeply"));
            }
            Self::Values(Skipper(salvage, depth)) => {
                while list.next_element::<Key<Name>>()?.is_some() {
                    list.next_element_seed(Stored(Skipper(salvage, depth + 1)))?;
                }
            }
        }
        Ok(())
    }
}
