//! Giving each value its store. Those that never live together share one.
//!
//! Only rustc knows how large a value is, so a store is a type. In
//!
//! ```text
//! sequence { let a: A = .., for_each(b: B in ..) { .. }, sequence { let c: C = .., .. } }
//! ```
//!
//! `a` lives beside each of the others, and the store is `Together(a, Shared(b, c))`.

use crate::lower::{Machine, Overlap};
use crate::resolve::{NodeId, ROOT, Tree, ValueId};

/// How many members the runtime's `Together` and `Shared` have.
const MAX_MEMBERS: usize = 8;
/// Each level takes a few of the 128 steps that rustc allows itself in looking into a type.
const MAX_DEPTH: usize = 10;

pub(crate) enum ValueStore {
    Value(ValueId),
    Group(Sharing, Vec<ValueStore>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Together,
    Shared,
}

impl ValueStore {
    /// The store for the values that are written in a tree. Those of an inline tree stay with its
    /// leaves.
    pub(crate) fn of(tree: &Tree, machine: &Machine) -> Option<Self> {
        tree.item.as_ref()?;
        tree.own_values().next()?;
        Some(below(ROOT, tree, machine)?.shallow(MAX_DEPTH).narrowed())
    }

    /// Adds to `paths` the groups around each value, from the outermost, and its position in each.
    pub(crate) fn paths(&self, path: &mut Path, paths: &mut Vec<(ValueId, Path)>) {
        match self {
            Self::Value(value) => paths.push((*value, path.clone())),
            Self::Group(sharing, members) => {
                for (position, member) in members.iter().enumerate() {
                    path.push((*sharing, position));
                    member.paths(path, paths);
                    path.pop();
                }
            }
        }
    }

    /// Below some depth, gives up a little sharing for a flat store. A long sequence of `let` and
    /// `new = ..` would otherwise nest once for each.
    fn shallow(self, levels: usize) -> Self {
        match self {
            Self::Group(sharing, members) if levels > 0 => Self::Group(
                sharing,
                members
                    .into_iter()
                    .map(|member| member.shallow(levels - 1))
                    .collect(),
            ),
            store => {
                let (mut apart, mut in_turn) = (Vec::new(), Vec::new());
                store.take_apart(&mut apart, &mut in_turn);
                let in_turn = group(Sharing::Shared, in_turn.into_iter().map(Some));
                group(
                    Sharing::Together,
                    apart.into_iter().map(Some).chain([in_turn]),
                )
                .expect("a store has a value")
            }
        }
    }

    /// Of the members that live together, only the last can still take turns with other stores.
    fn take_apart(self, apart: &mut Vec<Self>, in_turn: &mut Vec<Self>) {
        let Self::Group(sharing, members) = self else {
            return in_turn.push(self);
        };
        let last = members.len() - 1;
        for (position, member) in members.into_iter().enumerate() {
            if sharing == Sharing::Shared || position == last {
                member.take_apart(apart, in_turn);
            } else {
                let mut own_turns = Vec::new();
                member.take_apart(apart, &mut own_turns);
                apart.extend(group(Sharing::Shared, own_turns.into_iter().map(Some)));
            }
        }
    }

    /// Keeps each group to the size that the runtime has, in the order in which it is to be dropped.
    fn narrowed(self) -> Self {
        let Self::Group(sharing, members) = self else {
            return self;
        };
        let mut members: Vec<_> = members.into_iter().map(Self::narrowed).collect();
        if sharing == Sharing::Together {
            members.reverse();
        }
        while members.len() > MAX_MEMBERS {
            let mut rest = members.into_iter().peekable();
            members = Vec::new();
            while rest.peek().is_some() {
                members.push(Self::Group(
                    sharing,
                    rest.by_ref().take(MAX_MEMBERS).collect(),
                ));
            }
        }
        Self::Group(sharing, members)
    }
}

pub(crate) type Path = Vec<(Sharing, usize)>;

fn below(id: NodeId, tree: &Tree, machine: &Machine) -> Option<ValueStore> {
    let node = &tree.nodes[id];
    if node.part().is_some() {
        return None;
    }
    let overlap = machine.nodes[id].graph.overlap;
    let given_by = |source: NodeId| {
        let values = node.values.iter().copied();
        let given = values.filter(move |&value| tree.values[value].source == source);
        given.map(|value| Some(ValueStore::Value(value)))
    };
    // Where it is inlined, a tree's effects may have to wait, and so rest though here they cannot.
    let takes_turns = |position: usize, child: NodeId| match overlap {
        Overlap::Never => true,
        Overlap::TestBesideBranch => position > 0,
        _ => !machine.nodes[child].rests && !tree.is_inlinable(),
    };

    // A value lives beside those of the later children, and the earlier ones are done by then.
    let (mut in_turn, mut apart) = (None, Vec::new());
    for (position, &child) in node.children.iter().enumerate().rev() {
        let store = below(child, tree, machine);
        if takes_turns(position, child) {
            in_turn = group(Sharing::Shared, [store, in_turn]);
        } else {
            apart.push(store);
        }
        if overlap == Overlap::Never {
            in_turn = group(Sharing::Together, given_by(child).chain([in_turn]));
        } else {
            apart.extend(given_by(child));
        }
    }
    apart.reverse();
    group(
        Sharing::Together,
        given_by(id).chain(apart).chain([in_turn]),
    )
}

fn group(
    sharing: Sharing,
    stores: impl IntoIterator<Item = Option<ValueStore>>,
) -> Option<ValueStore> {
    let mut members = Vec::new();
    for store in stores.into_iter().flatten() {
        match store {
            ValueStore::Group(inner, more) if inner == sharing => members.extend(more),
            store => members.push(store),
        }
    }
    match members.len() {
        0 | 1 => members.pop(),
        _ => Some(ValueStore::Group(sharing, members)),
    }
}
