//! Why a save does not fit a tree.

use core::fmt;

use super::bytes::Bytes;
use super::outline::Row;
use crate::identity::Identity;
use crate::kinds::Keyword;
use crate::terms::Fault;

#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// No tree would have written the save.
    Damaged(Fault),
    /// Another tree has written it, and this one cannot go on from there.
    Lost(Loss),
}

impl From<Loss> for Refusal {
    fn from(loss: Loss) -> Self {
        Self::Lost(loss)
    }
}

/// A node, and what became of it. It has a copy of the names, since the save is soon gone.
#[derive(Clone, Copy)]
pub struct Loss {
    caption: [u8; 96],
    length: u8,
    problem: &'static str,
}

pub(super) const IS_GONE: &str =
    "was running, and is gone or cannot be told from another node; a label would tell";
pub(super) const HAS_MOVED: &str =
    "has steps that have changed places, so one would be repeated or passed over";
pub(super) const MAY_HAVE_MOVED: &str =
    "has steps that may have been mended or may have changed places; labels would tell";

impl Loss {
    /// The loss of a node in the save. A node with no name of its own is known by what ran in it.
    pub(super) fn of_old(row: Row<'_>, problem: &'static str) -> Self {
        let mut loss = Self::about(row.kind, row.label, row.name, problem);
        let has_a_name = |row: &Row<'_>| !(row.label.is_empty() && row.name.is_empty());
        if let Some(inner) = row.below().find(has_a_name).filter(|_| !has_a_name(&row)) {
            loss.push(" around ".bytes());
            loss.describe(inner.kind, inner.label, inner.name);
        }
        loss
    }

    /// A loss at a node of the tree that is being loaded.
    pub(super) fn of_new(node: &Identity<'_>, problem: &'static str) -> Self {
        let [label, name] = [node.label, node.name].map(|text| Bytes::plain(text.as_bytes()));
        Self::about(node.kind, label, name, problem)
    }

    fn about(kind: Keyword, label: Bytes<'_>, name: Bytes<'_>, problem: &'static str) -> Self {
        let mut loss = Self {
            caption: [0; 96],
            length: 0,
            problem,
        };
        loss.describe(kind, label, name);
        loss
    }

    fn describe(&mut self, kind: Keyword, label: Bytes<'_>, name: Bytes<'_>) {
        self.push("`".bytes());
        if !label.is_empty() {
            self.push("\"".bytes().chain(label).chain("\": ".bytes()));
        }
        self.push(kind.word().bytes());
        if !name.is_empty() {
            self.push("(".bytes().chain(name).chain(")".bytes()));
        }
        self.push("`".bytes());
    }

    fn push(&mut self, text: impl Iterator<Item = u8>) {
        for (room, byte) in self.caption[self.length.into()..].iter_mut().zip(text) {
            *room = byte;
            self.length += 1;
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A long caption may have been cut inside a character.
        for chunk in self.caption[..self.length.into()].utf8_chunks() {
            f.write_str(chunk.valid())?;
        }
        write!(f, " {}", self.problem)
    }
}

impl fmt::Debug for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
