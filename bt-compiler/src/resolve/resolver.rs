//! What is known so far of the tree that is being read. The other files add the methods that read.

use std::collections::BTreeMap;
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};

use super::tree::{Blueprint, Call, CallId, Fragment, Item, Node, NodeId, Part, Value, ValueId};
use crate::arena::Arena;
use crate::diagnostics::{Diagnostics, Lint, Warning};
use crate::limits::MAX_NODES;

#[derive(Default)]
pub(super) struct Resolver {
    pub(super) item: Option<Item>,
    pub(super) names_context: bool,
    pub(super) nodes: Arena<NodeId, Node>,
    pub(super) calls: Arena<CallId, Call>,
    pub(super) values: Arena<ValueId, Value>,
    pub(super) scope: Scope,
    pub(super) parts: BTreeMap<NodeId, Part>,
    pub(super) lookup: Lookup,
    /// The nodes that count towards the limit but are not in `nodes`, such as those of a part that
    /// has a mistake in it.
    pub(super) unread_nodes: usize,
    /// Where the root goes, if this tree is being read as a part of another.
    pub(super) below: Option<Nesting>,
    pub(super) kind_words: Vec<Ident>,
    pub(super) plain_arguments: Vec<TokenStream>,
    /// What the patterns of the enclosing `switch` arms bind.
    pub(super) arm_bindings: Vec<Ident>,
    /// Whether a variable had a mistake, in which case an unknown `self.name` may well mean that
    /// variable.
    pub(super) lost_a_variable: bool,
    pub(super) diagnostics: Diagnostics,
    /// Whether an `#[allow]` covers a warning is known only once the whole tree is read.
    pub(super) warnings: Vec<Warning>,
}

/// The trees that the source which is being read inlines.
#[derive(Default)]
pub(super) struct Lookup {
    /// Each different tree, in the order in which they are first named.
    pub(super) wanted: Vec<syn::Path>,
    /// Each `inline` node, with the position of its tree in `wanted`.
    pub(super) uses: Vec<(NodeId, usize)>,
    /// The blueprint of each tree in `wanted`. Empty in the first reading.
    pub(super) found: Vec<Rc<Blueprint>>,
}

/// Where a list of nodes stands.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub(super) parent: Option<NodeId>,
    pub(super) level: usize,
}

impl Resolver {
    /// Forgets the nodes of a tree that is too large, which has been reported.
    pub(super) fn give_up(&mut self) {
        (self.nodes, self.calls, self.parts, self.warnings) = Default::default();
        (self.values, self.scope, self.lookup.uses) = Default::default();
        self.unread_nodes = MAX_NODES;
    }

    pub(super) fn warn(&mut self, node: NodeId, lint: Lint, span: Span, message: String) {
        self.warnings.push(Warning {
            lint,
            node,
            span,
            message,
        });
    }
}

/// What the resolver knows about names.
#[derive(Default)]
pub(super) struct Scope {
    /// The values that the node which is being read can see, the innermost last. With each, how many
    /// bindings of `switch` arms it hides if they have its name.
    pub(super) visible: Vec<(ValueId, usize)>,
    /// What closures have named that is not in sight, and may be a value of some other node.
    pub(super) unresolved: Vec<Ident>,
    /// The node that is being read comes after `let name: Type =`.
    pub(super) is_in_let: bool,
    /// Each `release = ..` that has not been read, since that waits until its value is in sight.
    pub(super) releases: Vec<(CallId, Fragment)>,
}
