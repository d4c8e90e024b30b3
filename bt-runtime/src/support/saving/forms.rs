//! Reading what is stored for a key, in each of the [forms](Form) that it can have.

use core::fmt;

use bt_common::progress::Bytes;
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, SeqAccess, VariantAccess, Visitor,
};
use serde::{Deserialize, Deserializer};

use super::draft::Draft;
use super::keys::{Form, Key, Name};
use super::lost::Salvage;
use super::unpack::Unpacked;

/// No tree that fits the stack is nested deeper, and a forged save must not overflow it.
const DEEPEST_SKIP: u16 = 256;

/// Takes what is stored for a key: a value, as a seed, or one of the two forms that only trees have.
pub(super) trait Receiver<'de>: DeserializeSeed<'de, Value = ()> {
    fn tree<A: VariantAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(Error::custom(MISMATCH))
    }

    fn part<A: VariantAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(Error::custom(MISMATCH))
    }
}

pub(super) const MISMATCH: &str =
    "the save has a tree of `bt!` where this tree has a value, or the reverse";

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

/// `Deserialize` under another name. As a bound, that trait would be ambiguous beside a user's own
/// `DeserializeOwned`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is loaded with its tree, but does not implement `Deserialize`"
)]
pub trait LoadValue<'de>: Sized {
    fn load<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

#[diagnostic::do_not_recommend]
impl<'de, V: Deserialize<'de>> LoadValue<'de> for V {
    fn load<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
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

/// Hands on the bytes of a tree's progress, which last no longer than that.
pub(super) struct ProgressReader<'a>(
    pub(super) Salvage<'a>,
    pub(super) &'a mut dyn FnMut(Bytes<'_>),
);

impl ProgressReader<'_> {
    fn take(self, progress: Bytes<'_>) {
        if let Some(lost) = self.0 {
            lost.borrow_mut().note_running(progress);
        }
        (self.1)(progress);
    }
}

impl<'de> DeserializeSeed<'de> for ProgressReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_bytes(self)
        }
    }
}

impl Visitor<'_> for ProgressReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the progress of a tree")
    }

    fn visit_str<E>(self, digits: &str) -> Result<(), E> {
        self.take(Bytes::hex(digits));
        Ok(())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.take(Bytes::plain(bytes));
        Ok(())
    }
}
