//! What can be in a run beside each subtree.
//!
//! Only rustc knows which resources a subtree uses. So each counts as a user of all of them, and
//! its conflicts are listed for generated code to look into.

use std::collections::{BTreeMap, HashMap};

use super::resources::conduct;
use crate::diagnostics::Beside;
use crate::lower::Machine;
use crate::resolve::{NodeId, Tree};

pub(super) fn beside_each(tree: &Tree, machine: &Machine) -> BTreeMap<NodeId, Beside> {
    let mut beside = BTreeMap::<NodeId, Beside>::new();
    let subtrees: Vec<_> = tree.nodes.ids().filter(|&it| tree.is_subtree(it)).collect();
    if subtrees.is_empty() {
        return beside;
    }
    let is_user = |node| tree.is_subtree(node) || !tree.nodes[node].attributes.uses.is_empty();
    // The users that pose each hazard at each ancestor, with their branches.
    let mut posing: HashMap<(NodeId, usize), Vec<(NodeId, NodeId)>> = HashMap::new();
    for user in (tree.nodes.ids()).filter(|&it| machine.nodes[it].reachable && is_user(it)) {
        let mut earlier = Vec::new();
        for own in conduct(user, tree, machine) {
            for hazard in own.minds {
                let others = posing
                    .get(&(own.meeting, hazard as usize))
                    .into_iter()
                    .flatten();
                earlier.extend(
                    others
                        .filter(|(under, _)| *under != own.branch)
                        .map(|it| it.1),
                );
            }
            for hazard in own.poses {
                posing
                    .entry((own.meeting, hazard as usize))
                    .or_default()
                    .push((own.branch, user));
            }
        }
        earlier.sort();
        earlier.dedup();

        for &other in &earlier {
            for (subtree, neighbour) in [(user, other), (other, user)] {
                let uses = tree.nodes[neighbour].attributes.uses.iter();
                for resource in uses.filter(|_| tree.is_subtree(subtree)) {
                    let resources = &mut beside.entry(subtree).or_default().resources;
                    resources.entry(resource.to_string()).or_insert(neighbour);
                }
            }
        }
        let ranks = earlier
            .iter()
            .filter_map(|it| subtrees.binary_search(it).ok());
        let ranks: Vec<_> = ranks.filter(|_| tree.is_subtree(user)).collect();
        for run in ranks.chunk_by(|rank, next| rank + 1 == *next) {
            let range = subtrees[run[0]]..=subtrees[run[run.len() - 1]];
            beside.entry(user).or_default().subtrees.push(range);
        }
    }
    beside
}
