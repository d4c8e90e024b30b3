//! Errors and warnings, collected so that one compile reports them all.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

use proc_macro2::Span;
use quote::ToTokens;

use crate::ids::NodeId;

#[derive(Default)]
pub(crate) struct Diagnostics {
    pub(crate) errors: Vec<syn::Error>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) deferred: Deferred,
}

/// The checks that depend on types. A macro sees none, so generated code has rustc make these.
#[derive(Default)]
pub(crate) struct Deferred {
    /// The effects whose failure would restart a later branch on every tick.
    pub(crate) must_not_fail: BTreeSet<NodeId>,
    /// The conditions that give the value of a `let`, and that a claim names.
    pub(crate) must_unwrap: BTreeSet<NodeId>,
    /// For each subtree, the nodes with which it must share no resource.
    pub(crate) beside: BTreeMap<NodeId, Beside>,
}

/// What can be in a run together with one subtree.
#[derive(Default)]
pub(crate) struct Beside {
    /// Each resource that such a node says it uses, with the first of those nodes.
    pub(crate) resources: BTreeMap<String, NodeId>,
    /// The subtrees that come before it, as ranges of nodes that have no other subtree in them.
    pub(crate) subtrees: Vec<RangeInclusive<NodeId>>,
}

impl Diagnostics {
    pub(crate) fn error(&mut self, at: impl ToTokens, problem: impl Display, fix: impl Display) {
        self.errors.push(mistake(at, problem, fix));
    }

    /// Reports an error, and gives the `None` with which a reader gives up.
    pub(crate) fn refuse<T>(
        &mut self,
        at: impl ToTokens,
        problem: impl Display,
        fix: impl Display,
    ) -> Option<T> {
        self.error(at, problem, fix);
        None
    }
}

/// Stable Rust gives a macro no separate `help:` line, so the fix is the message's last line.
pub(crate) fn mistake(at: impl ToTokens, problem: impl Display, fix: impl Display) -> syn::Error {
    syn::Error::new_spanned(at, format!("{problem}\nhelp: {fix}"))
}

pub(crate) struct Warning {
    pub(crate) lint: Lint,
    pub(crate) node: NodeId,
    pub(crate) span: Span,
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lint {
    UnreachableNode,
    AlwaysRestarts,
    NoEffect,
    AmbiguousLabel,
    DroppedStatus,
    OuterVariable,
}

impl Lint {
    pub(crate) const ALL: [Self; 6] = [
        Self::UnreachableNode,
        Self::AlwaysRestarts,
        Self::NoEffect,
        Self::AmbiguousLabel,
        Self::DroppedStatus,
        Self::OuterVariable,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::UnreachableNode => "unreachable_node",
            Self::AlwaysRestarts => "always_restarts",
            Self::NoEffect => "no_effect",
            Self::AmbiguousLabel => "ambiguous_label",
            Self::DroppedStatus => "dropped_status",
            Self::OuterVariable => "outer_variable",
        }
    }
}

/// The candidate that `written` is most likely a slip for, by the rule that rustc uses.
pub(crate) fn nearest<T: AsRef<str>>(
    written: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<T> {
    let written = written.to_lowercase();
    let limit = written.chars().count().max(3) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(written.len()) <= limit * 4)
        .map(|candidate| {
            (
                strsim::osa_distance(&written, &candidate.as_ref().to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= limit)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "`a`", "`a` or `b`", "`a`, `b` or `c`".
pub(crate) fn any_of(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} or {last}", words.join(", "))
    }
}

/// "did you mean `x`?" if `written` is near a candidate, and `otherwise` if not.
pub(crate) fn suggestion<T: AsRef<str>>(
    written: &str,
    candidates: impl IntoIterator<Item = T>,
    otherwise: impl Display,
) -> String {
    match nearest(written, candidates) {
        Some(candidate) => format!("did you mean `{}`?", candidate.as_ref()),
        None => otherwise.to_string(),
    }
}
