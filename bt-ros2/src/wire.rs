//! Messages as bytes, in the format that ROS 2 calls CDR.
//!
//! The format has the values of the fields in order, each aligned to its own size, and neither
//! names nor types. So a type is compared with ROS 2's definition beforehand, by its [`Shape`].

mod read;
mod shape;
#[cfg(test)]
mod tests;
mod trace;
mod write;

use std::fmt::Display;

pub(crate) use read::decode;
pub(crate) use shape::{Blank, Field, Kind, Primitive, Shape};
pub(crate) use write::encode;

/// What every message begins with: plain CDR, little-endian.
const HEADER: [u8; 4] = [0, 1, 0, 0];

/// Why a value could not be written or read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct WireError(String);

impl WireError {
    fn unsupported(what: &str) -> Self {
        Self(format!("a ROS 2 message cannot hold {what}"))
    }
}

impl serde::ser::Error for WireError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl serde::de::Error for WireError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl From<WireError> for crate::Error {
    fn from(error: WireError) -> Self {
        Self::Message(error.0)
    }
}
