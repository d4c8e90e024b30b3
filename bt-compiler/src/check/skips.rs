//! Where a skip has no meaning: at the root, in a test, and under a `control`.

use crate::diagnostics::Diagnostics;
use crate::lower::Machine;
use crate::outcome::Outcome::Skipped;
use crate::resolve::{NodeId, Tree};

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    for (id, _) in machine.nodes.iter().filter(|(_, flow)| flow.can(Skipped)) {
        let node = &tree.nodes[id];
        let needs = |parent| (parent, &machine.nodes[parent].notes.needs_status);
        let mut problem = match node.parent.map(needs) {
            None => "the root can be skipped, but a tick must end in a `Status`".to_owned(),
            Some((parent, Some((count, problem))))
                if id <= tree.nodes[parent].children[count - 1] =>
            {
                problem.clone()
            }
            Some(_) => continue,
        };
        let source = source_of_skip(id, tree, machine);
        if source != id {
            problem += "\nnote: a skip can come from ";
            problem += &tree.nodes[source].mention();
        }
        let fix = "say what a skip means here: wrap it in `if_skipped(success) { .. }` or `if_skipped(failure) { .. }`";
        diagnostics.error(&node.word, problem, fix);
    }
}

fn source_of_skip(node: NodeId, tree: &Tree, machine: &Machine) -> NodeId {
    let skipped_child = tree.nodes[node]
        .children
        .iter()
        .find(|&&child| machine.nodes[child].can(Skipped));
    let passes_on = skipped_child.filter(|_| !machine.nodes[node].notes.skips);
    passes_on.map_or(node, |&child| source_of_skip(child, tree, machine))
}
