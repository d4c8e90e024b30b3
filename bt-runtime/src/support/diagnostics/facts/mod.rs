//! Passing the facts of a tree on to its callers, and holding them to what
//! those need.

mod check;

use core::marker::PhantomData;

pub use self::check::check;
pub use crate::protocol::facts::{Fact, Listener, Told};
use crate::support::leaves::verdicts::Verdict;

/// What the compiler knows of one tree.
pub trait Sheet {
    /// The facts about its own nodes.
    const OWN: &'static [Fact];
    /// Each subtree, and each effect of an inline tree that must not fail, in source order.
    const ROWS: &'static [Row];
}

pub struct Row {
    pub node: u16,
    /// The node as a message names it.
    pub mention: &'static str,
    /// The node's file and line. rustc shows a constant's panic where the constant is, which is in this crate.
    pub location: &'static str,
    /// The subtree has a `#[uses]`, which stands for whatever a pointer hides in it.
    pub lists_its_uses: bool,
    /// An `on` on the way to the node may be valid only while the node is being ticked.
    pub has_guarded_view: bool,
    /// A resource's name inside the subtree, and its name here. The first that fits counts.
    pub renamings: &'static [(&'static str, &'static str)],
    /// The resources that can be in use while it is in a run, each with the mention of a user.
    pub resources_beside: &'static [(&'static str, &'static str)],
    /// The earlier subtrees that can be in a run with it, as ranges of nodes.
    pub subtrees_beside: &'static [(u16, u16)],
}

const fn row(rows: &'static [Row], node: u16) -> Option<&'static Row> {
    let (mut low, mut high) = (0, rows.len());
    while low < high {
        let middle = usize::midpoint(low, high);
        match &rows[middle] {
            row if row.node == node => return Some(row),
            row if row.node < node => low = middle + 1,
            _ => high = middle,
        }
    }
    None
}

/// The text beside the first name in a list that is this one.
const fn look_up(mut list: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    while let [(key, text), rest @ ..] = list {
        if is_same(key, name) {
            return Some(text);
        }
        list = rest;
    }
    None
}

/// `==` cannot be called in a constant.
const fn is_same(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    while let ([a, one_rest @ ..], [b, other_rest @ ..]) = (one, other) {
        if *a != *b {
            return false;
        }
        (one, other) = (one_rest, other_rest);
    }
    one.is_empty() && other.is_empty()
}

/// One of [`Sheet::OWN`].
pub struct Own<S, const INDEX: usize>(PhantomData<S>);

impl<S: Sheet, const INDEX: usize> Told for Own<S, INDEX> {
    const FACT: Fact = S::OWN[INDEX];
}

struct OfEffect<V, const NODE: u16>(PhantomData<V>);

impl<V: Verdict, const NODE: u16> Told for OfEffect<V, NODE> {
    const NODE: u16 = NODE;
    const FACT: Fact = if V::CAN_FAIL {
        Fact::CanFail
    } else {
        Fact::Nothing
    };
}

pub fn tell_of_effect<L: Listener, const NODE: u16, V: Verdict>(_: &V) {
    L::hear::<OfEffect<V, NODE>>();
}

/// Passes on the facts of the subtree at a node. Like `InPart` and `Renaming`, it is both a listener
/// that hands facts to the listener `X`, and the fact `X` as it is handed on.
pub struct InSubtree<X, const NODE: u16>(PhantomData<X>);

/// Passes on the facts of an inline tree, given the number that its root has in its caller.
pub struct InPart<X, const ROOT: u16>(PhantomData<X>);

/// Passes facts on under the names that the `#[uses]` in the sheet `S` give their resources.
pub struct Renaming<X, S>(PhantomData<(X, S)>);

impl<T: Told, const NODE: u16> Told for InSubtree<T, NODE> {
    const NODE: u16 = NODE;
    const FACT: Fact = match T::FACT {
        Fact::CanFail => Fact::Nothing,
        fact => fact,
    };
}

impl<T: Told, const ROOT: u16> Told for InPart<T, ROOT> {
    const NODE: u16 = ROOT + T::NODE;
    const FACT: Fact = T::FACT;
}

impl<T: Told, S: Sheet> Told for Renaming<T, S> {
    const NODE: u16 = T::NODE;
    const FACT: Fact = match (T::FACT, row(S::ROWS, T::NODE)) {
        (Fact::Uses(inner), Some(row)) => match look_up(row.renamings, inner) {
            Some(outer) => Fact::Uses(outer),
            None => T::FACT,
        },
        (Fact::Hidden, Some(row)) if row.lists_its_uses => Fact::Nothing,
        (fact, _) => fact,
    };
}

macro_rules! pass_on {
    ($($name:ident<$extra:ident> where [$($declared:tt)*];)*) => {$(
        impl<L: Listener, $($declared)*> Listener for $name<L, $extra> {
            fn hear<T: Told>() {
                L::hear::<$name<T, $extra>>();
            }

            fn hear_of_a_use<T: Told>() {
                L::hear_of_a_use::<$name<T, $extra>>();
            }
        }
    )*};
}

pass_on! {
    InSubtree<NODE> where [const NODE: u16];
    InPart<ROOT> where [const ROOT: u16];
    Renaming<S> where [S: Sheet];
}
