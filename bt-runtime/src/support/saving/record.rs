//! What the readers and the writer of a save agree on, and how a reader words its errors.

use core::fmt::Display;

use serde::de::Error;

pub(super) const FORMAT: u32 = 2;
/// Some formats store this name, and a tree may be renamed.
pub(super) const RECORD: &str = "Tree";

pub(super) fn refusal<E: Error>(tree: &str, reason: impl Display) -> E {
    E::custom(format_args!("cannot load `{tree}`: {reason}"))
}

pub(super) fn damaged<E: Error>(tree: &str, fault: impl Display) -> E {
    refusal(tree, format_args!("the save is damaged: {fault}"))
}

pub(super) fn lacks<E: Error>(tree: &str, field: &str) -> E {
    damaged(tree, format_args!("it has no `{field}`"))
}
