//! Proving `#[after]` and `#[guarded_by]`.

use std::collections::BTreeSet;

use super::inlined;
use super::proof::{Proof, names};
use super::story::Narrator;
use crate::diagnostics::{Diagnostics, suggestion};
use crate::lower::Machine;
use crate::resolve::{Claim, NodeId, Period, Tree};

/// Finding a story takes a search of the tree, and nobody reads a hundred of them.
const MAX_STORIES: usize = 20;

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    let claims = tree
        .nodes
        .iter()
        .flat_map(|(id, node)| node.attributes.claims.iter().map(move |claim| (id, claim)));
    let names = names(tree);
    let assumed = tree.assumed();
    let required = assumed.iter().map(|fact| &fact.name);
    let known: BTreeSet<_> = names.values().flatten().chain(required).collect();
    let mut unmet = inlined::Unmet::default();
    let (resolved, unresolved): (Vec<_>, Vec<_>) =
        claims.partition(|(_, claim)| known.contains(&claim.fact.name));

    let claimed: BTreeSet<_> = resolved.iter().map(|(_, claim)| &claim.fact.name).collect();
    for (id, call) in tree.own_calls() {
        if call.gives.is_some() && names[id].iter().any(|name| claimed.contains(name)) {
            diagnostics.deferred.must_unwrap.insert(call.node);
        }
    }

    // The condition may be inside the node that could not be read.
    if !machine.nodes.values().any(|flow| flow.notes.is_mistake) {
        for (index, (node, claim)) in unresolved.into_iter().enumerate() {
            if unmet.follows_from_another(node, claim, tree) {
                continue;
            }
            if claim.required_by.is_some() {
                inlined::report_missing_condition(claim, diagnostics);
                continue;
            }
            let rule = "a name is the bare path in a `cond`, `guard` or gate that has no `on` and gives no `bool` to a `let`; \
                        give any other condition a `\"label\":`, and name it by that label in quotes";
            let candidates = known
                .iter()
                .filter(|name| index < MAX_STORIES && name.written() == **name)
                .map(ToString::to_string);
            let fix = suggestion(&claim.fact.name.to_string(), candidates, rule);
            let fix = inlined::fix_for_unknown_name(fix, claim, known.iter().copied(), tree);
            diagnostics.error(
                &claim.tokens,
                format!("no condition in this tree is named `{}`", claim.fact.name),
                fix,
            );
        }
    }

    for period in [Period::Tick, Period::Run] {
        let claims: Vec<_> = resolved
            .iter()
            .filter(|(_, claim)| claim.period == period)
            .collect();
        if claims.is_empty() {
            continue;
        }
        let proof = Proof::new(
            period,
            claims.iter().map(|(_, claim)| &claim.fact),
            &names,
            tree,
            machine,
        );
        let broken = claims
            .iter()
            .filter_map(|&&(node, claim)| Some((node, claim, proof.breach(node, &claim.fact)?)))
            .filter(|&(node, claim, _)| !unmet.follows_from_another(node, claim, tree));
        let mut narrator = None;
        for (index, (node, claim, breach)) in broken.enumerate() {
            let narrator = narrator.get_or_insert_with(|| Narrator::new(&proof, tree, machine));
            let path = if index < MAX_STORIES {
                narrator.path_without(&claim.fact, breach)
            } else {
                Vec::new()
            };
            let (story, cure) = narrator.tell(&path, node, claim);
            diagnostics.error(&claim.tokens, headline(node, claim, tree) + &story, cure);
        }
    }
}

fn headline(node: NodeId, claim: &Claim, tree: &Tree) -> String {
    let (node, name) = (tree.nodes[node].mention(), &claim.fact.name);
    let verb = if claim.fact.held { "held" } else { "failed" };
    let demand = inlined::demand(claim);
    match claim.period {
        Period::Run => format!("{node} can start before `{name}` has {verb}"),
        Period::Tick => {
            format!("{demand}{node} can be reached on a tick in which `{name}` has not {verb}")
        }
    }
}
