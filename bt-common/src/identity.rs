//! What each node of a tree *is*, summed up in hashes by which a save finds it again after a patch.

use crate::digest::Digest;
use crate::kinds::Keyword;

/// Two hashes of a node and all below it, of 11 bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The hash of all that is written.
    pub text: u16,
    /// The hash of the names and the strings alone, which most small repairs leave as they are.
    pub gist: u16,
}

impl Mark {
    /// Ignores the two highest bits, in which a row of the outline keeps its flags.
    pub fn from_bytes([high, middle, low]: [u8; 3]) -> Self {
        Self {
            text: u16::from_be_bytes([high, middle]) >> 3 & 0x7ff,
            gist: u16::from_be_bytes([middle, low]) & 0x7ff,
        }
    }

    pub fn bits(self) -> u32 {
        u32::from(self.text) << 11 | u32::from(self.gist)
    }
}

/// What says how often a loop may go round, or how many children of a `parallel` must succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    None,
    Literal(u32),
    /// A constant or a stored value, which only the tree's values can tell.
    Value,
    Closure,
}

#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Identity<'a> {
    pub kind: Keyword,
    pub mark: Mark,
    /// An odd hash of its label, or else an even one of its `let`, pattern or score, or else 0.
    pub tag: u16,
    pub label: &'a str,
    /// The name of the node's type or function, or of the first thing that its closure calls.
    pub name: &'a str,
    pub is_closure: bool,
    /// A hash of what is between its parentheses.
    pub heading: u16,
    /// Whether the node is a *keeper*, which knows something while it is idle: a memory, or a value that it stores.
    pub is_keeper: bool,
    /// A hash of its own name, or else of that of the first leaf below it that acts.
    pub lead: u8,
    /// Hashes that tell a keeper from others like it: of the nodes above it, of the largest branch in
    /// which it is alone, and of what comes before it.
    pub surroundings: Option<[u8; 3]>,
    pub limit: Limit,
    /// Whether an `#[after]` names its own condition.
    pub proves: bool,
    /// Whether an `#[after]` names a condition at or below the node.
    pub holds_a_proof: bool,
    /// A number for each resource in its `#[uses]`.
    pub uses: &'a [u16],
}

impl Identity<'_> {
    /// What generated code fills in.
    pub const PLAIN: Self = Self {
        kind: Keyword::Success,
        mark: Mark { text: 0, gist: 0 },
        tag: 0,
        label: "",
        name: "",
        is_closure: false,
        heading: 0,
        is_keeper: false,
        lead: 0,
        surroundings: None,
        limit: Limit::None,
        proves: false,
        holds_a_proof: false,
        uses: &[],
    };
}

/// The [`Identity::tag`] of a node with this label.
pub fn tag_of_label(label: impl Iterator<Item = u8>) -> u16 {
    let add = |digest: Digest, byte| digest.bytes(&[byte]);
    label.fold(Digest::default(), add).short() | 1
}

pub fn is_label(tag: u16) -> bool {
    tag & 1 == 1
}
