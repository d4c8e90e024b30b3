//! What can be judged only from the whole tree: skips, proofs and warnings.

mod claims;
mod clocks;
mod facts;
mod inlined;
mod lets;
mod paths;
mod proof;
mod resources;
mod restarts;
mod skips;
mod story;
mod subtrees;
mod warnings;

use crate::diagnostics::Diagnostics;
use crate::lower::Machine;
use crate::resolve::Tree;

#[cfg(test)]
pub(crate) use self::{proof::proves, resources::conflicts};

pub(crate) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    // Next to a mistake that the parser found, these findings would most likely be its echo.
    if diagnostics.errors.is_empty() && inlined::parts_are_sound(tree) {
        restarts::check(tree, machine, diagnostics);
        if diagnostics.errors.is_empty() {
            warnings::check(tree, machine, diagnostics);
            inlined::attribute_warnings(tree, &mut diagnostics.warnings);
        }
    }
    for (node, flow) in machine.reachable() {
        if let Some((problem, fix)) = &flow.notes.error {
            diagnostics.error(&tree.nodes[node].word, problem, fix);
        }
    }
    skips::check(tree, machine, diagnostics);
    clocks::check(tree, machine, diagnostics);
    lets::check(tree, machine, diagnostics);
    claims::check(tree, machine, diagnostics);
    resources::check(tree, machine, diagnostics);
    diagnostics.deferred.beside = subtrees::beside_each(tree, machine);
}
