//! The warnings about nodes that are never ticked, always restart a sibling or have no effect. Each
//! rests only on what the analysis knows to be impossible.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span};

use crate::diagnostics::{Diagnostics, Lint, Warning, nearest};
use crate::lower::{Machine, Overlap};
use crate::outcome::Outcome::{Failure, Skipped, Success};
use crate::resolve::{NodeId, Role, Tree};

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    let mut warn = |lint, node: NodeId, span: Span, message| {
        if !tree.allows(tree.in_place(node), lint) {
            diagnostics.warnings.push(Warning {
                lint,
                node,
                span,
                message,
            });
        }
    };

    let word = |node: NodeId| tree.nodes[node].word.span();
    for (id, flow) in machine.reachable() {
        for (child, message) in unreachable_children(id, tree, machine) {
            warn(Lint::UnreachableNode, child, word(child), message);
        }
        for (child, message) in restarting_children(id, tree, machine) {
            warn(Lint::AlwaysRestarts, child, word(child), message);
        }
        if let Some(message) = flow.notes.no_effect.clone() {
            warn(Lint::NoEffect, id, word(id), message);
        }
    }

    let mut users: BTreeMap<&Ident, Vec<(NodeId, Span)>> = BTreeMap::new();
    for (id, node) in tree.nodes.iter() {
        for resource in &node.attributes.uses {
            users
                .entry(resource)
                .or_default()
                .push((id, resource.span()));
        }
    }
    // A resource may be there for a caller or a subtree, so one use is suspect only beside a name
    // that is spelt almost alike, or in an expression that has no other tree in it.
    let stands_alone =
        tree.item.is_none() && tree.nodes.values().all(|it| it.role != Role::Subtree);
    for (&resource, own) in &users {
        let [(node, span)] = own[..] else { continue };
        // `arm1` and `arm2` differ on purpose.
        let stem = |name: &str| name.replace(char::is_numeric, "");
        let (name, others) = (resource.to_string(), users.keys().map(ToString::to_string));
        let advice = match nearest(&name, others.filter(|other| stem(other) != stem(&name))) {
            _ if tree.nodes[node].part().is_some() => continue,
            Some(meant) => format!("did you mean `{meant}`?"),
            None if stands_alone => "check its spelling, or remove it".into(),
            None => continue,
        };
        let message =
            format!("no other node uses `{resource}`, so there is nothing to prove; {advice}");
        warn(Lint::NoEffect, node, span, message);
    }
}

fn unreachable_children(parent: NodeId, tree: &Tree, machine: &Machine) -> Vec<(NodeId, String)> {
    let children = &tree.nodes[parent].children;
    let is_reachable = |child: &NodeId| machine.nodes[*child].reachable;
    let mut last_reachable = None;
    let mut found = Vec::new();
    for &child in children {
        if is_reachable(&child) {
            last_reachable = machine.nodes[parent].notes.decider.or(Some(child));
            continue;
        }
        let limit = last_reachable.and_then(|before| Some((before, limitation(before, machine)?)));
        let (culprit, limit) = limit.unwrap_or((parent, "never gets to it"));
        let culprit = tree.nodes[culprit].mention();
        let message = format!("this node is never ticked, because {culprit} {limit}");
        found.push((child, message));
    }
    found
}

fn limitation(node: NodeId, machine: &Machine) -> Option<&'static str> {
    match [Success, Failure].map(|outcome| machine.nodes[node].can(outcome)) {
        [false, false] => Some("never finishes"),
        [false, true] => Some("never succeeds"),
        [true, false] => Some("never fails"),
        [true, true] => None,
    }
}

fn restarting_children(parent: NodeId, tree: &Tree, machine: &Machine) -> Vec<(NodeId, String)> {
    let Overlap::Preempts {
        passes,
        halt_first: true,
    } = machine.nodes[parent].graph.overlap
    else {
        return Vec::new();
    };
    let children = &tree.nodes[parent].children;
    let Some(last) = children.iter().rposition(|&child| {
        machine.nodes[child].reachable && machine.nodes[child].can_stay_in_a_run()
    }) else {
        return Vec::new();
    };
    let cannot_pass_quietly = |child: &&NodeId| {
        [passes, Skipped]
            .iter()
            .all(|&outcome| !machine.nodes[**child].at_a_glance[outcome])
    };
    let verb = if passes == Success { "succeed" } else { "fail" };
    let message = format!(
        "this node cannot {verb} without halting {}, which therefore never gets a second tick; \
         put a `cond` in front of its work",
        tree.nodes[children[last]].mention(),
    );
    children[..last]
        .iter()
        .filter(cannot_pass_quietly)
        .map(|&child| (child, message.clone()))
        .collect()
}
