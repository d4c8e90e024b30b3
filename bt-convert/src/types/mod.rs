//! Gives every key and port a Rust type: the model's if there is one, or else a guess from all
//! of its uses.

mod cpp;
mod expr;
mod infer;
pub(crate) mod literal;
mod slots;

use std::collections::HashMap;

pub(crate) use self::expr::type_of;
pub(crate) use self::infer::infer;
use crate::link::ItemId;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Type {
    Bool,
    Int(Int),
    F32,
    F64,
    Text,
    List(Box<Type>),
    /// A type that only the user can write.
    Opaque(Opaque),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Int {
    pub(crate) signed: bool,
    pub(crate) bits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Opaque {
    /// A C++ type, with a short name for it.
    Cpp { name: String, spelling: String },
    /// Nothing is known about the values that pass through this key or port.
    Unknown { name: String, class: usize },
}

impl Type {
    pub(crate) const I64: Self = Self::Int(Int {
        signed: true,
        bits: 64,
    });

    pub(crate) fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub(crate) fn is_float(&self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether scripts compute with it. These are also the types that are `Copy`.
    pub(crate) fn is_scalar(&self) -> bool {
        self.is_float() || matches!(self, Self::Bool | Self::Int(_))
    }

    /// A type that holds the values of both.
    pub(crate) fn join(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Bool | Self::Int(_), Self::Bool | Self::Int(_)) => Self::I64,
            _ if self.is_scalar() && other.is_scalar() => Self::F64,
            _ => Self::Text,
        }
    }
}

pub(crate) struct Typed {
    pub(crate) ty: Type,
    pub(crate) is_guessed: bool,
    /// Whether a loop empties this list, as it does a `SharedQueue`, rather than going over a copy.
    pub(crate) is_queue: bool,
}

/// Something that has a type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Key(ItemId, String),
    Port { stub: usize, port: usize },
}

pub(crate) struct Types(HashMap<Holder, Typed>);

impl Types {
    /// The name must be one of the item's keys.
    pub(crate) fn key(&self, item: ItemId, name: &str) -> &Typed {
        &self.0[&Holder::Key(item, name.to_owned())]
    }

    pub(crate) fn port(&self, stub: usize, port: usize) -> &Typed {
        &self.0[&Holder::Port { stub, port }]
    }

    pub(crate) fn opaque(&self) -> impl Iterator<Item = &Opaque> {
        self.0.values().filter_map(|typed| match &typed.ty {
            Type::Opaque(opaque) => Some(opaque),
            Type::List(item) => match &**item {
                Type::Opaque(opaque) => Some(opaque),
                _ => None,
            },
            _ => None,
        })
    }
}
