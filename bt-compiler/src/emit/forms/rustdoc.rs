//! What an item's documentation ends with: how far its claims reach, and its outline.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use crate::diagnostics::any_of;
use crate::emit::Emitter;
use crate::resolve::{Item, Purpose};

impl Emitter<'_> {
    pub(crate) fn outline(&self) -> TokenStream {
        let own = self
            .tree
            .nodes
            .iter()
            .filter(|(_, node)| node.part().is_none());
        let lines = own.map(|(id, node)| {
            let pattern = node
                .pattern
                .as_ref()
                .map(|pattern| format!("{pattern} => "))
                .unwrap_or_default();
            format!(
                "{}{pattern}{}\n",
                "    ".repeat(self.tree.ancestors(id).count()),
                node.heading()
            )
        });
        let text: String = self.requirements().into_iter().chain(lines).collect();
        // A fence ends at a run of backticks as long as itself, which a label could contain.
        let longest_run = text
            .split(|character| character != '`')
            .map(str::len)
            .max()
            .unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let outline = format!("{}\n# Outline\n\n{fence}text\n{text}{fence}", self.claims());
        code!(#[doc = #outline])
    }

    /// The first line of the outline of a tree with `#[requires]`.
    fn requirements(&self) -> Option<String> {
        let required = self.tree.item.iter().flat_map(Item::requires);
        let names: Vec<_> = required.map(|claim| claim.fact.to_string()).collect();
        (self.tree.item.as_ref()?.needs_a_caller())
            .then(|| format!("#[requires({})]\n", names.join(", ")))
    }

    /// A section that says where the proofs end, unless there are none.
    fn claims(&self) -> String {
        let attributes = || self.tree.nodes.values().map(|node| &node.attributes);
        let resources: BTreeSet<_> = attributes().flat_map(|node| &node.uses).collect();
        let is_required = self.requirements().is_some();
        if resources.is_empty() && !is_required && attributes().all(|node| node.claims.is_empty()) {
            return String::new();
        }

        let mut text = String::from("\n# Claims\n\n");
        if is_required {
            text += "This tree can only be used with `inline`, where the caller must prove what it requires.\n";
        } else {
            text += "The claims of this tree are proved among its own nodes.\n\
                     Where it is used as a `subtree`, they stop there: the caller's proofs do not see inside";
            if !resources.is_empty() {
                text.extend([
                    ",\nand nothing keeps the caller from using ",
                    &any_of(&resources),
                    " at the same time",
                ]);
            }
            text += ".\n";
        }
        text += if self.tree.is_inlinable() {
            "With `inline`, its claims are proved together with the caller's nodes."
        } else {
            "An `inline tree` can be proved together with its caller."
        };
        let mut calls = self.tree.calls.values();
        if calls.any(|call| matches!(call.purpose, Purpose::Subtree)) {
            text += "\nNo claim reaches inside a `subtree` that this tree uses.";
        }
        text + "\n"
    }
}
