//! What a leaf keeps of its goal, and so all that a save has.

use serde::{Deserialize, Serialize};

use super::protocol::GoalId;

/// It is saved as the identifier alone, whose version number has a bit to spare for the flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "GoalId", into = "GoalId")]
pub(super) struct Ticket {
    pub(super) id: GoalId,
    /// Until the leaf has seen the goal accepted, a server that does not know it never had it.
    pub(super) is_unanswered: bool,
}

/// A random UUID has the version 4 in the high half of this byte, so the bit is clear.
const FLAG_BYTE: usize = 6;
const UNANSWERED: u8 = 0x80;

impl Ticket {
    pub(super) fn new(id: GoalId) -> Self {
        Self {
            id,
            is_unanswered: true,
        }
    }
}

impl From<Ticket> for GoalId {
    fn from(
        Ticket {
            mut id,
            is_unanswered,
        }: Ticket,
    ) -> Self {
        if is_unanswered {
            id.uuid[FLAG_BYTE] |= UNANSWERED;
        }
        id
    }
}

impl TryFrom<GoalId> for Ticket {
    type Error = &'static str;

    fn try_from(mut id: GoalId) -> Result<Self, Self::Error> {
        let is_unanswered = id.uuid[FLAG_BYTE] & UNANSWERED != 0;
        id.uuid[FLAG_BYTE] &= !UNANSWERED;
        // To cancel it would be to cancel every goal of every client.
        if id == GoalId::ZERO {
            return Err("a goal's identifier cannot be zero");
        }
        Ok(Self { id, is_unanswered })
    }
}
