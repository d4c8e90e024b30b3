use std::{fmt, iter, ptr};

use bt_runtime::{Behavior, Node};

use crate::diagram::{Dot, Mermaid};
use crate::text::{self, Detail, Source, Written};

/// A position in an [`Outline`]. A parent's is lower than its children's.
pub(crate) type NodeId = usize;

/// The shape of a tree, with the nodes of each subtree in their place.
///
/// It displays as indented text, and has [`mermaid`](Self::mermaid) and [`dot`](Self::dot).
///
/// ```
/// use bt_inspect::Outline;
/// use bt_runtime::prelude::*;
///
/// let tree = bt! { for u8 { fallback { "try": retry(3) { cond(|n| *n > 9) }, success } } };
/// assert_eq!(
///     Outline::of(&tree).to_string(),
///     "\
/// fallback
/// ├─ \"try\": retry(3)
/// │  └─ cond(|n| *n > 9)
/// └─ success
/// "
/// );
/// ```
#[derive(Clone, Debug)]
pub struct Outline {
    entries: Vec<Entry>,
    /// A hand-written `Behavior` may show no tree, or several.
    roots: Vec<NodeId>,
    top: Table,
    pub(crate) detail: Detail,
}

/// The nodes of one tree, by their index in it. An index has several only where a hand-written
/// `Behavior` holds more than one tree, and then the one that was last heard of is at the end.
type Table = Vec<Vec<NodeId>>;

#[derive(Clone, Debug)]
struct Entry {
    node: &'static Node,
    subtree: Option<NodeId>,
    parent: Option<NodeId>,
    depth: usize,
    children: Vec<NodeId>,
    /// What is inside a `subtree` node.
    inner: Table,
}

impl Outline {
    /// The outline of `tree`.
    ///
    /// Name the context if the tree's leaves would run on more than one: `Outline::of::<Robot>(&tree)`.
    #[must_use]
    pub fn of<C: ?Sized>(tree: &(impl Behavior<C> + ?Sized)) -> Self {
        let mut outline = Self::empty(Detail::default());
        tree.walk(&mut |visit| {
            outline.locate(visit.path.nodes());
        });
        outline
    }

    /// Sets how much of each node's source the text and the diagrams show.
    #[must_use]
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// The outline without what is inside its subtrees, for a diagram that would be too large.
    #[must_use]
    pub fn fold_subtrees(&self) -> Self {
        let mut folded = Self::empty(self.detail);
        for place in self.places() {
            if place.entry().subtree.is_none() {
                folded.locate([place.node()]);
            }
        }
        folded
    }

    /// Every node in source order, with a subtree's nodes straight after its `subtree` node.
    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let mut unseen: Vec<NodeId> = self.roots.iter().rev().copied().collect();
        iter::from_fn(move || {
            let id = unseen.pop()?;
            unseen.extend(self.children(id).iter().rev());
            Some(self.place(id))
        })
    }

    /// The tree as a Mermaid flowchart, which GitHub and GitLab draw in a `mermaid` code block.
    ///
    /// By default Mermaid refuses more than 500 edges. For a larger tree, use
    /// [`fold_subtrees`](Self::fold_subtrees) or [`dot`](Self::dot).
    #[must_use]
    pub fn mermaid(&self) -> impl fmt::Display {
        Mermaid(self)
    }

    /// The tree in Graphviz's DOT language.
    #[must_use]
    pub fn dot(&self) -> impl fmt::Display {
        Dot(self)
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    pub(crate) fn children(&self, id: NodeId) -> &[NodeId] {
        &self.entries[id].children
    }

    pub(crate) fn place(&self, id: NodeId) -> Place<'_> {
        Place { outline: self, id }
    }

    /// Finds the node at the end of `path`. One that is new joins the outline, since a
    /// hand-written `Behavior` may swap the tree inside it, or report nodes that it does not walk.
    pub(crate) fn locate(&mut self, path: impl IntoIterator<Item = &'static Node>) -> NodeId {
        let find_or_add = |subtree, node| {
            let known = self.find(subtree, node);
            Some(known.unwrap_or_else(|| self.add(subtree, node)))
        };
        let last = path.into_iter().fold(None, find_or_add);
        last.expect("a path has at least one node")
    }

    fn empty(detail: Detail) -> Self {
        Self {
            entries: Vec::new(),
            roots: Vec::new(),
            top: Table::new(),
            detail,
        }
    }

    fn table(&self, subtree: Option<NodeId>) -> &Table {
        subtree.map_or(&self.top, |id| &self.entries[id].inner)
    }

    fn table_mut(&mut self, subtree: Option<NodeId>) -> &mut Table {
        subtree.map_or(&mut self.top, |id| &mut self.entries[id].inner)
    }

    fn find(&mut self, subtree: Option<NodeId>, node: &'static Node) -> Option<NodeId> {
        let candidates = self.table(subtree).get(node.index())?;
        // A constant table may be at more than one address, so that is only a short cut.
        let found = candidates.iter().rposition(|&id| {
            let known = self.entries[id].node;
            ptr::eq(known, node) || known == node
        })?;
        let candidates = &mut self.table_mut(subtree)[node.index()];
        candidates[found..].rotate_left(1);
        candidates.last().copied()
    }

    fn add(&mut self, subtree: Option<NodeId>, node: &'static Node) -> NodeId {
        let id = self.entries.len();
        let parent = node
            .parent()
            .and_then(|index| self.table(subtree).get(index)?.last().copied())
            .or(subtree);

        let siblings = parent.map_or(&self.roots[..], |parent| self.children(parent));
        let position =
            siblings.partition_point(|&id| self.entries[id].node.index() <= node.index());
        match parent {
            Some(parent) => self.entries[parent].children.insert(position, id),
            None => self.roots.insert(position, id),
        }

        let table = self.table_mut(subtree);
        table.resize(table.len().max(node.index() + 1), Vec::new());
        table[node.index()].push(id);
        self.entries.push(Entry {
            node,
            subtree,
            parent,
            depth: parent.map_or(0, |parent| self.entries[parent].depth + 1),
            children: Vec::new(),
            inner: Table::new(),
        });
        id
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.places()
            .try_for_each(|place| writeln!(f, "{}{place}", place.branches()))
    }
}

/// One node of an [`Outline`]. A tree that is a subtree twice has two places for each of its nodes.
///
/// It displays as the node is written, on one line, in the outline's [`Detail`].
#[derive(Clone, Copy)]
pub struct Place<'a> {
    outline: &'a Outline,
    pub(crate) id: NodeId,
}

impl<'a> Place<'a> {
    /// The node's kind, arguments, label and source line.
    #[must_use]
    pub fn node(self) -> &'static Node {
        self.entry().node
    }

    /// The place above it. For the root of a subtree, that is the `subtree` node.
    #[must_use]
    pub fn parent(self) -> Option<Self> {
        Some(self.outline.place(self.entry().parent?))
    }

    /// How many places are above it.
    #[must_use]
    pub fn depth(self) -> usize {
        self.entry().depth
    }

    /// Another place of the same outline.
    pub(crate) fn other(self, id: NodeId) -> Self {
        self.outline.place(id)
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        let ids = self.entry().children.iter();
        ids.map(move |&id| self.outline.place(id))
    }

    /// Each `subtree` node on the way, outermost first, and then the node itself.
    pub(crate) fn path(self) -> Vec<&'static Node> {
        let subtree = |place: &Self| Some(self.outline.place(place.entry().subtree?));
        let mut path: Vec<_> = iter::successors(Some(self), subtree)
            .map(Self::node)
            .collect();
        path.reverse();
        path
    }

    /// The lines that join it to the rest of the tree, in indented text.
    pub(crate) fn branches(self) -> String {
        let is_last =
            |place: Self| Some(place.parent()?.entry().children.last() == Some(&place.id));
        text::branches(self.and_ancestors().map_while(is_last))
    }

    pub(crate) fn and_ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |place| place.parent())
    }

    pub(crate) fn detail(self) -> Detail {
        self.outline.detail
    }

    fn entry(self) -> &'a Entry {
        &self.outline.entries[self.id]
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Written(self.node(), self.detail()).fmt(f)
    }
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} at {}", Source(self.node()))
    }
}
