//! Notes where a tree meets one of the ways in which `bt!` departs from BehaviorTree.CPP on
//! purpose. `bt-convert/BEHAVIORTREE-CPP.md` lists them.

use super::tree::Translator;
use crate::model::{Counted, Hook, Kind, Node, Skips, Timed};

impl Translator<'_, '_> {
    /// For a node that is skipped when its children are. The library leaves such a node running.
    pub(super) fn note_skip_from_below(&mut self, node: &Node) {
        let hears_a_halt = (node.hooks.iter()).any(|(hook, _)| matches!(hook, Hook::OnHalted));
        let later = match node.kind {
            _ if hears_a_halt => "run `_onHalted` later",
            _ if !node.gates.is_empty() => "miss the next check of its own condition",
            Kind::Counted(Counted::Repeat | Counted::Retry, _) => "keep its count",
            Kind::Timed(Timed::Delay | Timed::Timeout, _) => "keep its timer",
            _ => return,
        };
        self.note(&format!(
            "after a skip from below this node is idle, where BehaviorTree.CPP may {later}"
        ));
    }

    /// The library checks a gate only on a node that was reset, and some parents do not reset.
    pub(super) fn note_missed_gates(&mut self, node: &Node) {
        let not_reset = match &node.kind {
            Kind::Direct(head, Skips::WithBranch, _)
                if head == "while_do_else" || node.children.len() == 2 =>
            {
                &node.children[..1]
            }
            Kind::Direct(head, ..) if head == "pipeline_sequence" => &node.children[..],
            Kind::Updated { .. } | Kind::Timed(Timed::Rate, _) => &node.children[..],
            _ => return,
        };
        if not_reset.iter().any(|child| !child.gates.is_empty()) {
            self.note(
                "a child's `_skipIf` and its kin are checked at the start of every run, where \
                 BehaviorTree.CPP misses the check when this node ticks a finished child again",
            );
        }
    }
}
