//! What a tree knows about the trees that it inlines.
//!
//! A *part* is one use of an `inline tree`. Its nodes and calls are in the caller's lists, straight
//! after the `inline` node and that node's own call, which holds the part's leaves:
//!
//! ```text
//! node 0  guard(is_clear)         call 3
//! node 1    inline(Pick::new())   call 0
//! node 2      sequence                       written in `Pick`
//! node 3        action(Reach)     call 1     written in `Pick`, as its call 0
//! node 4        action(Grip)      call 2     written in `Pick`, as its call 1
//! ```

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;

use crate::diagnostics::Diagnostics;
use crate::resolve::tree::blueprint::{Blueprint, Caption, spelt_out};
use crate::resolve::tree::{
    Call, CallId, Claim, ConditionName, Fact, Item, Kind, Node, NodeId, Origin, Part, ROOT, Tree,
};

/// A tree that can be compiled only once the trees that it inlines have been looked up.
pub(crate) struct PendingTree {
    pub(crate) source: TokenStream,
    /// Each different tree that it inlines, without generic arguments.
    pub(crate) wanted: Vec<syn::Path>,
    /// `None` for the expression form.
    pub(crate) item: Option<Item>,
}

impl Node {
    /// The `inline` node that brought it into this tree, if one did.
    pub(crate) fn part(&self) -> Option<NodeId> {
        match self.origin {
            Origin::Inlined { part, .. } => Some(part),
            _ => None,
        }
    }

    /// Where the node is written, such as "on line 12 of `Pick`".
    pub(crate) fn whereabouts(&self) -> String {
        match &self.origin {
            Origin::Alone | Origin::Caller(None) => format!("on line {}", self.line()),
            Origin::Caller(Some(tree)) => format!("on line {} of `{tree}`", self.line()),
            Origin::Inlined { tree, line, .. } => format!("on line {line} of {tree}"),
        }
    }
}

impl Item {
    /// Whether it can only be inlined.
    pub(crate) fn needs_a_caller(&self) -> bool {
        self.inline.as_ref().is_some_and(|it| it.needs_a_caller)
    }

    pub(crate) fn requires(&self) -> &[Claim] {
        self.inline.as_ref().map_or(&[], |inline| &inline.requires)
    }
}

impl ConditionName {
    /// The name as it was written, whichever tree it belongs to.
    pub(crate) fn written(&self) -> &Self {
        match self {
            Self::Inlined(_, name) => name,
            own => own,
        }
    }

    /// What a name means when it is written in a part.
    pub(crate) fn within(self, part: Option<NodeId>) -> Self {
        let Some(part) = part else { return self };
        // A blueprint is text, and does not say which macro wrote a name.
        let name = match self.written() {
            Self::Path(path) => Self::Path(path.text.clone().into()),
            label => label.clone(),
        };
        Self::Inlined(part, Box::new(name))
    }
}

impl Tree {
    pub(crate) fn is_inlinable(&self) -> bool {
        self.item.as_ref().is_some_and(|item| item.inline.is_some())
    }

    /// Whether the Rust of a node is kept among the leaves of an inline tree, and not in this one.
    pub(crate) fn is_forwarded(&self, node: NodeId) -> bool {
        self.is_inlinable() || self.nodes[node].part().is_some()
    }

    /// What the tree may take for granted on every tick.
    pub(crate) fn assumed(&self) -> Vec<Fact> {
        let scoped = self.scoped_names();
        let required = self.item.iter().flat_map(Item::requires);
        let facts = required.flat_map(|Claim { fact, .. }| {
            let names = scoped(ROOT, vec![fact.name.clone()]).into_iter();
            names.map(|name| Fact {
                name,
                held: fact.held,
            })
        });
        facts.collect()
    }

    /// The node that would stand here if every part were written in place.
    pub(crate) fn in_place(&self, node: NodeId) -> NodeId {
        match self.nodes[node].kind {
            Kind::Inline(_) => self.in_place(self.nodes[node].children[0]),
            _ => node,
        }
    }

    /// The parent that a node would have if every part were written in place.
    pub(crate) fn parent_in_place(&self, node: NodeId) -> Option<NodeId> {
        self.ancestors(node)
            .find(|&above| !matches!(self.nodes[above].kind, Kind::Inline(_)))
    }

    /// The calls whose Rust is written in this tree.
    pub(crate) fn own_calls(&self) -> impl Iterator<Item = (CallId, &Call)> {
        let calls = self.calls.iter();
        calls.filter(|(_, call)| self.nodes[call.node].part().is_none())
    }

    /// The parts whose `inline` node is written in this tree.
    pub(crate) fn own_parts(&self) -> impl Iterator<Item = &Part> {
        let parts = self.parts.iter();
        parts.filter_map(|(&node, part)| self.nodes[node].part().is_none().then_some(part))
    }

    /// The part that this tree itself inlines, and that has a node somewhere inside it.
    pub(crate) fn outermost_part(&self, node: NodeId) -> Option<&Part> {
        let parts = std::iter::successors(self.nodes[node].part(), |&at| self.nodes[at].part());
        self.parts.get(&parts.last()?)
    }

    /// Given the names that a condition has where it is written, gives all that it has here. A
    /// part's names are its own, but it shares its caller's conditions of the names it requires.
    pub(crate) fn scoped_names(&self) -> impl Fn(NodeId, Vec<ConditionName>) -> Vec<ConditionName> {
        let mut required_by: HashMap<&ConditionName, Vec<NodeId>> = HashMap::new();
        for &part in self.parts.keys() {
            let claims = self.nodes[part].attributes.claims.iter();
            for claim in claims.filter(|claim| claim.required_by.is_some()) {
                required_by.entry(&claim.fact.name).or_default().push(part);
            }
        }
        move |node, mut written| {
            for name in &mut written {
                *name = name.clone().within(self.nodes[node].part());
            }
            let mut names = Vec::new();
            while let Some(name) = written.pop() {
                let parts = required_by.get(&name).into_iter().flatten();
                written.extend(parts.map(|&part| name.clone().within(Some(part))));
                names.push(name);
            }
            names
        }
    }
}

impl Blueprint {
    /// `None` unless the tree is an `inline tree`. It must have been checked.
    pub(crate) fn of(tree: &Tree, diagnostics: &Diagnostics) -> Option<Self> {
        let item = tree.item.as_ref()?;
        let source = spelt_out(item.inline.as_ref()?.source.clone()).to_string();
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        for inlined in &tree.blueprints {
            inlined.fingerprint.hash(&mut hasher);
        }

        let mut kinds = tree.nodes.values().map(|node| &node.kind);
        let is_sound =
            diagnostics.errors.is_empty() && !kinds.any(|kind| matches!(kind, Kind::Invalid));
        let own = tree.nodes.values().filter(|node| node.part().is_none());
        let captions = own.map(|node| Caption {
            line: node.line(),
            arguments: node.arguments.clone(),
            pattern: node.pattern.clone(),
        });
        let warnings = diagnostics.warnings.iter();
        Some(Self {
            fingerprint: hasher.finish(),
            size: tree.size,
            source: is_sound.then_some(source),
            file: item.name.span().file(),
            captions: captions.collect(),
            warned: warnings.map(|given| (given.node.0, given.lint)).collect(),
            inlined: tree.blueprints.clone(),
        })
    }
}
