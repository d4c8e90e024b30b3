//! Which reactive nodes need the word `halt_after`.
//!
//! BehaviorTree.CPP halts a running child only once an earlier one has taken over, and `bt!` does so
//! before the earlier one does any work. The two are the same if the earlier children only ask.

use super::tree::Translator;
use crate::model::{Kind, Node};
use crate::stubs::Role;

impl Translator<'_, '_> {
    /// The kind of a reactive node with that word added, if it needs it.
    pub(super) fn with_halt_after(&self, node: &Node) -> Option<Kind> {
        let Kind::Direct(head, skips, order) = &node.kind else {
            return None;
        };
        let (_, earlier) = node.children.split_last()?;
        let is_needed = head.starts_with("reactive_")
            && earlier
                .iter()
                .flat_map(Node::walk)
                .any(|below| self.works(below));
        is_needed.then(|| Kind::Direct(format!("{head}(halt_after)"), *skips, *order))
    }

    /// Whether a node itself becomes an effect, a hook, an action, a control or a subtree.
    fn works(&self, node: &Node) -> bool {
        !node.hooks.is_empty()
            || match &node.kind {
                Kind::Custom(custom) => self.module.stubs.of(custom).role != Role::Condition,
                Kind::ScriptCondition(script) => script.assigns(),
                Kind::TryCatch { catch_on_halt } => *catch_on_halt,
                Kind::Script(_)
                | Kind::Set { .. }
                | Kind::Unset(_)
                | Kind::Loop(_)
                | Kind::Updated { .. }
                | Kind::Call(_) => true,
                Kind::Direct(..)
                | Kind::Counted(..)
                | Kind::Timed(..)
                | Kind::Precondition { .. }
                | Kind::Check { .. }
                | Kind::Switch { .. } => false,
            }
    }
}
