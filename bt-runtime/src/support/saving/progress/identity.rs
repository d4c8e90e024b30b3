//! What each node of a tree is, as the compiler has summed it up.

use super::Kind;
use super::terms::Table;

/// Two hashes of a node and all below it, of 11 bits each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    /// Of all that is written.
    pub text: u16,
    /// Of the names and the strings alone, which most small repairs leave as they are.
    pub gist: u16,
}

impl Mark {
    /// It passes over the two highest bits, which a row has for its flags.
    pub(super) fn from_bytes([high, middle, low]: [u8; 3]) -> Self {
        Self {
            text: u16::from_be_bytes([high, middle]) >> 3 & 0x7ff,
            gist: u16::from_be_bytes([middle, low]) & 0x7ff,
        }
    }

    pub(super) fn bits(self) -> u32 {
        u32::from(self.text) << 11 | u32::from(self.gist)
    }
}

/// What says how often a loop may go round, or how many children of a `parallel` must succeed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    None,
    Literal(u32),
    /// A constant or a stored value, which only the tree's values can tell.
    Value,
    Closure,
}

#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Identity {
    pub kind: Kind,
    /// The number of the first node that is not below this one.
    pub end: u16,
    pub mark: Mark,
    /// An odd hash of its label, or else an even one of its `let`, pattern or score, or else 0.
    pub tag: u16,
    pub label: &'static str,
    /// Of its type or function, or of the first thing that its closure calls.
    pub name: &'static str,
    pub is_closure: bool,
    /// A hash of what is between its parentheses.
    pub heading: u16,
    /// Whether it can know something while it is idle: a memory, or a value that it stores.
    pub is_keeper: bool,
    /// A hash of its own name, or else of that of the first leaf below it that acts.
    pub lead: u8,
    /// For telling a keeper from its twins: hashes of the nodes above it, of the largest branch in
    /// which it is alone, and of what comes before it.
    pub surroundings: Option<[u8; 3]>,
    pub limit: Limit,
    /// Whether an `#[after]` names its own condition.
    pub proves: bool,
    /// Whether one names a condition at or below it.
    pub holds_a_proof: bool,
    /// A number for each resource in its `#[uses]`.
    pub uses: &'static [u16],
}

impl Identity {
    /// What generated code fills in.
    pub const PLAIN: Self = Self {
        kind: Kind::Success,
        end: 0,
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

/// One build of a tree.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub table: Table<'a>,
    pub nodes: &'a [Identity],
    pub fingerprint: u32,
}

impl<'a> Shape<'a> {
    pub(super) fn node(self, node: u16) -> &'a Identity {
        &self.nodes[usize::from(node)]
    }

    /// A node and all below it.
    pub(super) fn extent(self, node: u16) -> core::ops::Range<u16> {
        node..self.node(node).end
    }

    pub(super) fn children(self, parent: u16) -> Siblings<'a> {
        Siblings(self.nodes, parent + 1..self.node(parent).end)
    }

    pub(super) fn root(self) -> Siblings<'a> {
        Siblings(self.nodes, self.extent(0))
    }

    /// The nodes that pass a test, and whose ancestors all do.
    pub(super) fn descend(self, test: impl Fn(u16) -> bool) -> impl Iterator<Item = u16> {
        let mut next = 0;
        core::iter::from_fn(move || {
            loop {
                let (node, end) = (next, self.nodes.get(usize::from(next))?.end);
                if test(node) {
                    next += 1;
                    return Some(node);
                }
                next = end;
            }
        })
    }
}

#[derive(Clone)]
pub(super) struct Siblings<'a>(&'a [Identity], core::ops::Range<u16>);

impl Iterator for Siblings<'_> {
    type Item = u16;

    fn next(&mut self) -> Option<u16> {
        let node = self.1.next()?;
        self.1.start = self.0[usize::from(node)].end;
        Some(node)
    }
}

/// The compiler's hash of a text: the high bytes of its FNV-1a, once more multiplied.
pub(super) fn hash(text: impl Iterator<Item = u8>) -> [u8; 2] {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let mixed = (text.fold(0xcbf2_9ce4_8422_2325, step)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [first, second, ..] = mixed.to_be_bytes();
    [first, second]
}

pub(super) fn is_label(tag: u16) -> bool {
    tag & 1 == 1
}
