//! What inline trees change about the checks, which otherwise see only one tree.
//!
//! An inline tree is checked where it is defined, and again as a part of each caller, whose nodes
//! can spoil a proof or earn a warning. Nothing is reported twice.

use crate::diagnostics::{Diagnostics, Warning};
use crate::resolve::{Claim, ConditionName, NodeId, Origin, Tree};

/// Whether no inlined tree has a mistake in it.
pub(super) fn parts_are_sound(tree: &Tree) -> bool {
    tree.parts.values().all(|part| part.item.is_some())
}

/// Drops the warnings that an inlined node got where it is written. The others point at an
/// `inline` in this tree, and so must say which node they mean.
pub(super) fn attribute_warnings(tree: &Tree, warnings: &mut Vec<Warning>) {
    warnings.retain_mut(|warning| {
        let node = &tree.nodes[warning.node];
        let Origin::Inlined { warned, .. } = &node.origin else {
            return true;
        };
        warning.message = format!("at {}: {}", node.mention(), warning.message);
        !warned.contains(&warning.lint)
    });
}

/// The requirements that a tree has failed to prove so far, each with its `inline` node.
#[derive(Default)]
pub(super) struct Unmet(Vec<(NodeId, String)>);

impl Unmet {
    /// Notes a claim that failed, and says whether an unmet requirement above it explains that.
    pub(super) fn follows_from_another(
        &mut self,
        node: NodeId,
        claim: &Claim,
        tree: &Tree,
    ) -> bool {
        let name = claim.fact.name.to_string();
        let follows = tree.nodes[node].part().is_some()
            && (self.0.iter())
                .any(|(part, unmet)| *unmet == name && tree.extent(*part).contains(&node.0));
        if claim.required_by.is_some() {
            self.0.push((node, name));
        }
        follows
    }
}

/// What to say before the failure of a claim that the user did not write on the node.
pub(super) fn demand(claim: &Claim) -> String {
    claim.required_by.as_ref().map_or_else(String::new, |tree| {
        format!("`{tree}` requires `{}`, but ", claim.fact)
    })
}

/// Reports a requirement that names none of the caller's conditions.
pub(super) fn report_missing_condition(claim: &Claim, diagnostics: &mut Diagnostics) {
    let (name, fact) = (claim.fact.name.written(), &claim.fact);
    let (label, condition) = match name {
        ConditionName::Label(_) => (format!("{name}: "), "..".to_owned()),
        _ => (String::new(), name.to_string()),
    };
    let gate = if fact.held {
        format!("guard({condition})")
    } else {
        format!("failure_if({condition}, every_tick)")
    };
    diagnostics.error(
        &claim.tokens,
        format!("{}no condition in this tree has that name", demand(claim)),
        format!(
            "put it under `{label}{gate} {{ .. }}`; an `inline tree` can instead pass the duty on, \
             with `#[requires({fact})]`"
        ),
    );
}

/// What to advise for a claim that names no condition, which may be one of another tree.
pub(super) fn fix_for_unknown_name<'a>(
    usual: String,
    claim: &Claim,
    mut known: impl Iterator<Item = &'a ConditionName>,
    tree: &Tree,
) -> String {
    let (name, fact) = (&claim.fact.name, &claim.fact);
    if !tree.parts.is_empty() && known.any(|other| other.to_string() == name.to_string()) {
        format!(
            "an inlined tree checks `{name}`, but its names are private to it; check it in this tree too"
        )
    } else if tree.is_inlinable() {
        format!("{usual}\nhelp: if callers check it, put `#[requires({fact})]` on the tree")
    } else {
        usual
    }
}

/// A second cure for two users of a resource, if they are written in different trees.
pub(super) fn renaming_cure(users: [NodeId; 2], resource: &syn::Ident, tree: &Tree) -> String {
    let [first, second] = users.map(|user| tree.nodes[user].part());
    let is_inline = |user: &NodeId| tree.parts.contains_key(user);
    if first == second || users.iter().any(is_inline) {
        return String::new();
    }
    format!("; if they mean different things, write `#[uses({resource} = other)]` on an `inline`")
}
