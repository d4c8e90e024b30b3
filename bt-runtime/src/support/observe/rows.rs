//! Building a tree's table of nodes, as a constant.
//!
//! The compiler writes each node as a tuple of literals, which rustc checks several times as quickly
//! as calls. What follows from the node above is worked out here, and only if the table is used.

use bt_common::field::Field;

pub use self::Detail::{Label, Pattern, Root, RootOfPart, SlowStops};
pub use crate::Role::{Action, Composite, Condition, Constant, Decorator, Effect, Subtree};
use crate::{Node, Role};

type Text = &'static str;

/// The row above, and then the kind, arguments, line, role, changes and places of a [`Node`].
pub type Row = (u16, Text, Text, u32, Role, u8, Field, u16, u16);

/// What only a few nodes have.
#[derive(Clone, Copy)]
pub enum Detail {
    Root {
        file: Text,
        tree_id: u32,
    },
    /// The node is the root of an inline tree.
    RootOfPart {
        file: Text,
    },
    Label(Text),
    Pattern(Text),
    SlowStops(u16, u16),
}

const BLANK: Node = Node {
    index: 0,
    parent: 0,
    role: Constant,
    kind: "",
    arguments: "",
    label: None,
    pattern: None,
    file: "",
    line: 0,
    changes: 0,
    places: (Field::Empty, 1, 0),
    slow_stops: None,
    above: None,
    inlined_at: None,
    tree_id: 0,
};

/// Each of the `details` comes after the number of its row, and they are in the order of the rows.
pub const fn table<const N: usize>(rows: &[Row], mut details: &[(usize, Detail)]) -> [Node; N] {
    let mut nodes = [BLANK; N];
    // Each tree counts its own nodes, so that an inline tree's are the same in any caller. A tree's
    // count is kept at the row of its root.
    let mut counts = [0; N];
    let mut row = 0;
    while row < N {
        let (above, kind, arguments, line, role, changes, field, first, last) = rows[row];
        let Node {
            index: parent,
            file,
            inlined_at,
            ..
        } = nodes[above as usize];
        let places = (field, first, last);
        let mut node = Node {
            parent,
            role,
            kind,
            arguments,
            file,
            line,
            changes,
            places,
            above: Some(above),
            inlined_at,
            ..BLANK
        };
        while let [(of, detail), rest @ ..] = details
            && *of == row
        {
            match *detail {
                Root { file, tree_id } => {
                    (node.file, node.tree_id, node.above) = (file, tree_id, None);
                }
                RootOfPart { file } => {
                    (node.file, node.parent, node.inlined_at) = (file, 0, Some(above));
                }
                Label(label) => node.label = Some(label),
                Pattern(pattern) => node.pattern = Some(pattern),
                SlowStops(first, last) => node.slow_stops = Some((first, last)),
            }
            details = rest;
        }
        let root = match node.inlined_at {
            Some(inline) => inline as usize + 1,
            None => 0,
        };
        node.index = counts[root];
        counts[root] += 1;
        nodes[row] = node;
        row += 1;
    }
    nodes
}

/// The `N` nodes of a table that no `inline` has brought in.
pub const fn own<const N: usize>(mut nodes: &[Node]) -> [Node; N] {
    let mut own = [BLANK; N];
    while let [node, rest @ ..] = nodes {
        if node.inlined_at.is_none() {
            own[node.index as usize] = *node;
        }
        nodes = rest;
    }
    own
}
