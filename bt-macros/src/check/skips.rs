//! Where a skip has no meaning: at the root, in a test, and under a `control`.

use crate::diagnostics::Diagnostics;
use crate::lower::Flows;
use crate::outcome::Outcome::Skipped;
use crate::syntax::{Kind, NodeId, Tree};

pub(super) fn check(tree: &Tree, flows: &Flows, diagnostics: &mut Diagnostics) {
    for (id, node) in tree
        .nodes
        .iter()
        .filter(|(id, _)| flows.nodes[*id].can(Skipped))
    {
        let problem = match node.parent.map(|parent| &tree.nodes[parent]) {
            None => "the root can be skipped, but a tick must end in a `Status`".to_owned(),
            Some(parent) => match parent.kind {
                Kind::IfThenElse | Kind::WhileDoElse if parent.children[0] == id => {
                    format!(
                        "the test of `{}` can be skipped, which chooses neither branch",
                        parent.word
                    )
                }
                Kind::Control(_) => {
                    "this child can be skipped, but a `control` needs a `Status` from it".to_owned()
                }
                _ => continue,
            },
        };
        let source = source_of_skip(id, tree, flows);
        let note = if source == id {
            String::new()
        } else {
            format!(
                "\nnote: a skip can come from {}",
                tree.nodes[source].mention()
            )
        };
        let fix = "say what a skip means here: wrap it in `if_skipped(success) { .. }` or `if_skipped(failure) { .. }`";
        diagnostics.error(&node.word, problem + &note, fix);
    }
}

fn source_of_skip(node: NodeId, tree: &Tree, flows: &Flows) -> NodeId {
    let skipped_child = tree.nodes[node]
        .children
        .iter()
        .find(|&&child| flows.nodes[child].can(Skipped));
    match (tree.nodes[node].kind, skipped_child) {
        (
            Kind::Gate {
                result: Skipped, ..
            }
            | Kind::RunOnce { remember: false },
            _,
        )
        | (_, None) => node,
        (_, Some(&child)) => source_of_skip(child, tree, flows),
    }
}
