//! The patterns of a `switch`, whose bindings serve their guards only.

use proc_macro2::Ident;

use crate::ast::Arm;
use crate::diagnostics::Lint;
use crate::resolve::resolver::Resolver;
use crate::resolve::rust::names;
use crate::resolve::tree::{Fragment, NodeId};

const READ_IT_AGAIN: &str =
    "the arm outlives the match, so read the value from the context in a closure";

/// The names that an arm's pattern binds.
pub(super) fn bindings(arm: &Arm) -> Vec<Ident> {
    arm.pattern
        .as_ref()
        .map(names::bound_by)
        .unwrap_or_default()
}

impl Resolver {
    /// Reports a use of an enclosing arm's binding, which could quietly mean an outer variable of
    /// the same name. Says whether it is an error.
    pub(super) fn uses_arm_binding(&mut self, node: NodeId, argument: &Fragment) -> bool {
        let bindings = self.unhidden_arm_bindings();
        let uses = argument
            .parsed
            .iter()
            .flat_map(|parsed| names::uses_of(parsed, &bindings));
        let uses: Vec<_> = uses.collect();
        if let Some(names::Use { name, .. }) = uses.iter().find(|used| used.is_plain) {
            let problem = format!(
                "`{name}` is bound by the arm's pattern, which only its `if` guard can use"
            );
            self.diagnostics.error(name, problem, READ_IT_AGAIN);
            return true;
        }
        for used in uses {
            self.warn_of_outer_variable(node, &used.name);
        }
        false
    }

    /// Warns where the guard of a nested `switch` names what an enclosing arm has bound.
    pub(super) fn check_guard(&mut self, node: NodeId, arm: &Arm) {
        let bindings = self.unhidden_arm_bindings();
        let uses = arm
            .guard
            .iter()
            .flat_map(|guard| names::uses_of(guard, &bindings));
        for used in uses.collect::<Vec<_>>() {
            if !self::bindings(arm)
                .iter()
                .any(|own| names::is_same(own, &used.name))
            {
                self.warn_of_outer_variable(node, &used.name);
            }
        }
    }

    fn warn_of_outer_variable(&mut self, node: NodeId, name: &Ident) {
        let message = format!(
            "this `{name}` is not the one that the enclosing arm binds, which only that arm's `if` guard can use; {READ_IT_AGAIN}, or rename one of the two"
        );
        self.warn(node, Lint::OuterVariable, name.span(), message);
    }
}
