//! Whether an item is saved, and which of the things that it stores are.

mod fingerprint;
mod identity;
pub(super) mod making;
mod wording;

use syn::Meta;

use super::nodes::attributes::path_text;
use super::rust::names::is_same;
use super::tree::{
    Amount, Call, CallId, Callee, Clock, Context, Direction, Item, NodeId, Purpose, ROOT, Tree,
    ValueId,
};
use crate::diagnostics::Diagnostics;
use crate::tokens::{bare_path, entries};

impl Direction {
    pub(super) fn of(derived: &syn::Path) -> Option<Self> {
        match path_text(derived).trim_start_matches("::") {
            "Serialize" | "serde::Serialize" => Some(Self::Save),
            "Deserialize" | "serde::Deserialize" => Some(Self::Load),
            _ => None,
        }
    }
}

/// Whether an attribute speaks to serde's own derives, which then get the item.
pub(super) fn is_for_serde(attribute: &Meta) -> bool {
    let inner = entries(attribute).filter(|_| attribute.path().is_ident("cfg_attr"));
    attribute.path().is_ident("serde")
        || inner.is_some_and(|(_, entries)| entries.iter().skip(1).any(is_for_serde))
}

/// What a call is to its node. A save has a node's values in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Position {
    Leaf,
    Count,
    Duration,
    Inertia,
    Score,
}

impl Position {
    /// The runtime's name for the key of such a value.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Leaf => "Leaf",
            Self::Count => "Count",
            Self::Duration => "Duration",
            Self::Inertia => "Inertia",
            Self::Score => "Score",
        }
    }
}

impl Call {
    pub(super) fn is_a_stored_value(&self) -> bool {
        matches!(self.callee, Callee::Value(_)) && self.new.is_none()
    }
}

impl Tree {
    /// Whether it derives one of serde's traits, if only under some `cfg`.
    pub(crate) fn can_be_saved(&self) -> bool {
        (self.item.as_ref()).is_some_and(|item| !item.serde_derives.is_empty())
    }

    /// The calls written in this tree whose values it stores, in the order of a save. What
    /// `new = ..` builds is a slot.
    pub(crate) fn stored_calls(&self) -> Vec<CallId> {
        let own = self
            .own_calls()
            .filter(|(_, call)| call.is_a_stored_value());
        let mut calls: Vec<_> = own.map(|(id, _)| id).collect();
        calls.sort_by_key(|&id| (self.calls[id].node, self.position(id)));
        calls
    }

    /// Whether a value is a unit struct or a constant, written as its bare name.
    pub(crate) fn is_bare(&self, id: CallId) -> bool {
        let call = &self.calls[id];
        let mut parameters = (self.item_of(call.node).into_iter()).flat_map(|it| &it.parameters);
        let mut is_parameter = |path: &syn::Path| {
            (path.get_ident()).is_some_and(|name| parameters.any(|it| is_same(name, &it.name)))
        };
        bare_path(&call.source).is_some_and(|path| !is_parameter(path))
    }

    pub(crate) fn position(&self, id: CallId) -> Position {
        let call = &self.calls[id];
        match (&call.purpose, self.nodes[call.node].score) {
            (Purpose::Score, Some(Amount::Computed(score))) if score == id => Position::Score,
            (Purpose::Score, _) => Position::Inertia,
            (Purpose::Duration, _) => Position::Duration,
            (Purpose::Items, _) => Position::Count,
            (purpose, _) if purpose.signature().is_amount() => Position::Count,
            _ => Position::Leaf,
        }
    }

    /// The values of `let`, `for_each` and `new = ..` in this tree, in the order of a save.
    pub(crate) fn saved_slots(&self) -> Vec<ValueId> {
        let mut slots: Vec<_> = self.own_values().map(|(id, _)| id).collect();
        slots.sort_by_key(|&id| self.values[id].source);
        slots
    }

    /// Whether a save may have a subtree that is stopping only where its node says so. Format 1 did
    /// not wait for one without `slow_stop`.
    pub(crate) fn says_slow_stop(&self, node: NodeId) -> bool {
        self.nodes[node]
            .options
            .iter()
            .any(|word| word == "slow_stop")
    }

    /// Whether a node is the root of this tree, or of one that it inlines.
    pub(super) fn is_a_root(&self, node: NodeId) -> bool {
        self.nodes[node].parent == self.nodes[node].part()
    }

    /// The root of each of those trees that has a wrapping clock.
    pub(crate) fn wrapping_roots(&self) -> impl Iterator<Item = NodeId> {
        let parts = self.parts.keys().map(|part| NodeId(part.0 + 1));
        let roots = [ROOT].into_iter().chain(parts);
        let has_root = |&root: &NodeId| root.0 < self.nodes.len() && self.is_a_root(root);
        roots
            .filter(has_root)
            .filter(|&root| self.clock(root) == Clock::Wrapping)
    }

    /// The item in which a node is written.
    pub(super) fn item_of(&self, node: NodeId) -> Option<&Item> {
        match self.nodes[node].part() {
            Some(part) => self.parts[&part].item.as_ref(),
            None => self.item.as_ref(),
        }
    }

    /// A save has the rate of a wrapping clock, which serde's traits have no context to ask for.
    pub(super) fn refuse_unknown_rate(&self, diagnostics: &mut Diagnostics) {
        if let (Some(item), Context::AnyWith(bounds)) = (&self.item, &self.context)
            && item.clock == Clock::Wrapping
            && self.can_be_saved()
            && !bounds.is_empty()
        {
            diagnostics.error(
                bounds,
                "a save has the `HZ` of a wrapping clock, so this tree must have one type of context",
                format!("name the type, or write `tree {}<C: ..> for C`", item.name),
            );
        }
    }
}
