use core::fmt;
use core::hash::{Hash, Hasher};

use bt_common::field::Field;
use bt_common::kinds::Role;

use crate::Change;

/// One row of a tree's constant table: a node as it is written in the source.
///
/// Every tree has the methods `nodes()`, which is the table in source order with the root first,
/// and `running_nodes()`. An item also has the table as the constant `NODES`. Both stop at a
/// `subtree` or an `inline`; [`Behavior::walk`](crate::Behavior::walk) goes on into it.
///
/// A node displays as it is written, without its children: `"dock": timeout(30s)`.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub(crate) index: u16,
    pub(crate) parent: u16,
    pub(crate) role: Role,
    pub(crate) kind: &'static str,
    pub(crate) arguments: &'static str,
    pub(crate) label: Option<&'static str>,
    pub(crate) pattern: Option<&'static str>,
    pub(crate) file: &'static str,
    pub(crate) line: u32,
    /// One bit for each `Change` that an observer may hear of it.
    pub(crate) changes: u8,
    /// The node is running while its parent is and this field holds a number in this range.
    pub(crate) places: (Field, u16, u16),
    /// The node's run also goes on while one of the bits in this range is set.
    pub(crate) slow_stops: Option<(u16, u16)>,
    /// The row of the node above it, in the table that has the nodes of inline trees too.
    pub(crate) above: Option<u16>,
    /// The row there of the `inline` node that has brought it in.
    pub(crate) inlined_at: Option<u16>,
    /// The number by which a trace is known to be of this tree. Only the first row has it.
    pub(crate) tree_id: u32,
}

// Each use of an inline tree has its own copy of the rows. Those are equal, as a subtree's are.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.as_written() == other.as_written()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_written().hash(state);
    }
}

impl Node {
    fn as_written(&self) -> impl Eq + Hash {
        let position = (self.index, self.parent, self.line, self.file);
        (
            position,
            self.kind,
            self.arguments,
            self.label,
            self.pattern,
        )
    }

    /// The position in its tree's table.
    #[must_use]
    pub const fn index(&self) -> usize {
        self.index as usize
    }

    /// The parent's position in the same table, which is before this one. The root has none.
    #[must_use]
    pub const fn parent(&self) -> Option<usize> {
        match self.index {
            0 => None,
            _ => Some(self.parent as usize),
        }
    }

    /// The family that its kind belongs to.
    #[must_use]
    pub const fn role(&self) -> Role {
        self.role
    }

    /// The word that names its kind, such as `"reactive_sequence"`.
    #[must_use]
    pub const fn kind(&self) -> &'static str {
        self.kind
    }

    /// The source between its parentheses, on one line. It is empty if there is none.
    #[must_use]
    pub const fn arguments(&self) -> &'static str {
        self.arguments
    }

    /// The text of its `"label":`.
    #[must_use]
    pub const fn label(&self) -> Option<&'static str> {
        self.label
    }

    /// The source before its `=>`: the pattern of an arm, a score or a weight.
    #[must_use]
    pub const fn pattern(&self) -> Option<&'static str> {
        self.pattern
    }

    /// Whether an observer may ever hear this of the node, as far as the compiler can tell from the
    /// tree. It takes any leaf to be able to give any result.
    ///
    /// A node that nothing leads to cannot be `Started`, and one that always ends in the tick in
    /// which it starts cannot be `Halted`.
    #[must_use]
    pub const fn can(&self, change: Change) -> bool {
        self.changes & change.bit() != 0
    }

    /// The source file of its tree, as `file!()` gives it.
    #[must_use]
    pub const fn file(&self) -> &'static str {
        self.file
    }

    /// The source line of its kind, counted from 1.
    #[must_use]
    pub const fn line(&self) -> u32 {
        self.line
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.label {
            write!(f, "{label:?}: ")?;
        }
        f.write_str(self.kind)?;
        if !self.arguments.is_empty() {
            write!(f, "({})", self.arguments)?;
        }
        Ok(())
    }
}
