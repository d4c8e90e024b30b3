//! The link between `bt-test` and the twin of a `#[scripted]` tree.
//!
//! The twin has the tree's own state and routines, and no leaves. Where the tree would call the
//! user's Rust, the twin asks its context, which is a [`Script`].

use core::hash::Hash;

use crate::protocol::request::Request;
use crate::support::nesting::inline::Reply;
use crate::{Behavior, Clock, Node, Status, WrappingClock};

#[diagnostic::on_unimplemented(
    message = "the leaves of `{Self}` cannot be scripted",
    label = "this needs to be a `tree` item that is marked `#[scripted]`",
    note = "write `#[cfg_attr(test, scripted)]` on it, or `#[scripted]` if the test is in another crate"
)]
pub trait Scriptable<S: Script> {
    type Twin: Behavior<S> + Clone + Default + Eq + Hash + 'static;

    /// The tree's nodes, with those of its inline trees.
    const ALL_NODES: &'static [Node];
    const CALLS: &'static [Call];
    /// The row of each node that has a timer.
    const TIMED: &'static [usize];
    const HAS_WRAPPING_CLOCK: bool;
}

pub trait Script: Clock + WrappingClock {
    /// Stands in for the call at this position in `CALLS`. One that takes no request gets `Tick`.
    fn answer(&mut self, call: usize, request: Request) -> Reply;

    /// Is told all that the tick knows at a point where it is about to ask something. Two ticks that
    /// know the same there will go on alike.
    fn passes(&mut self, knowledge: impl Hash);

    /// Is told the result of a tick.
    fn ends(&mut self, status: Status);
}

/// A piece of the user's Rust.
pub struct Call {
    /// A row of `ALL_NODES`.
    pub node: usize,
    pub purpose: Purpose,
    /// The names by which a script may know the call, the best first.
    pub names: &'static [&'static str],
    /// The labels above it, and the names of the inline trees around it, outermost first.
    pub scopes: &'static [&'static str],
    /// What a list of calls shows.
    pub shown: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Condition,
    Effect,
    /// An effect whose result is ignored.
    Hook,
    /// An action, a task or a subtree.
    Work {
        stops_slowly: bool,
    },
    /// What a `for_each` goes through.
    Items,
    /// A count, or the draw of a choice by chance.
    Number,
    Duration,
    Score,
    /// Picks one of the arms with these patterns.
    Selector(&'static [&'static str]),
    /// The leaves of an inline tree, which have calls of their own.
    Inline,
}
