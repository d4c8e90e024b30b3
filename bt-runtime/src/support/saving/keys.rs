//! The words of a save's list of values, in which each key is followed by what is stored for it.
//!
//! A text format stores the name of a variant and a binary one its position, so neither may ever
//! change. New variants go at the end.

use core::fmt;

use bt_common::digest::Digest;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize};

/// What a value is to its tree. The numbers are of nodes.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key<N> {
    Parameter(N),
    Variable(N),
    Leaf(u16),
    Count(u16),
    Duration(u16),
    Inertia(u16),
    Score(u16),
    /// What `new = ..` has built, or the item of a `for_each`.
    Slot(u16),
    /// How far a `for_each` has come.
    Round(u16),
    Let(u16),
    /// A `let` that is owed a call of its `release`.
    Held(u16),
}

impl<N> Key<N> {
    pub(super) fn node_mut(&mut self) -> Option<&mut u16> {
        match self {
            Self::Parameter(_) | Self::Variable(_) => None,
            Self::Leaf(node)
            | Self::Count(node)
            | Self::Duration(node)
            | Self::Inertia(node)
            | Self::Score(node)
            | Self::Slot(node)
            | Self::Round(node)
            | Self::Let(node)
            | Self::Held(node) => Some(node),
        }
    }

    pub(super) fn lasts_for_a_run(&self) -> bool {
        matches!(
            self,
            Self::Slot(_) | Self::Round(_) | Self::Let(_) | Self::Held(_)
        )
    }
}

/// How a value is stored. Each form can be skipped by a reader that does not know the value's type.
#[derive(Clone, Copy, Deserialize)]
#[serde(variant_identifier, rename_all = "snake_case")]
pub(super) enum Form {
    /// A variable that is as the source makes it, and is listed so that it is not taken for new.
    Unchanged,
    /// `None` or `()`, which TOML cannot write.
    Nothing,
    /// The value as it writes itself, in a format that says what it holds.
    Value,
    /// The value as tokens, in a format that may not say what it holds.
    Packed,
    /// The progress and the values of a subtree.
    Tree,
    /// The values of an inline tree.
    Part,
}

impl Form {
    pub(super) const TYPE: &'static str = "Stored";
    pub(super) const NAMES: &'static [&'static str] =
        &["unchanged", "nothing", "value", "packed", "tree", "part"];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The name of a parameter or a variable in a save, as a hash, since there is nowhere to keep text.
#[derive(Clone, Copy)]
pub struct Name(Digest);

impl Name {
    pub fn is(self, name: &str) -> bool {
        self.0 == Digest::of(name)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self(Digest::default()))
    }
}

impl Visitor<'_> for Name {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a parameter or a variable")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self, E> {
        Ok(Self(Digest::of(name)))
    }
}
