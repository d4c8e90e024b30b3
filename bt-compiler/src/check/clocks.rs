//! An inline tree's clock is read through its `on`. A timer that needs that reading while its node is
//! not being ticked therefore needs an `on` that is valid without the guards above it.

use std::collections::BTreeSet;

use crate::diagnostics::Diagnostics;
use crate::lower::{Machine, is_paused_from_above};
use crate::resolve::Tree;

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    let mut reported = BTreeSet::new();
    for timer in machine.timers.values().filter(|timer| machine.uses(timer)) {
        let mut views = tree.guarded_views_above(timer.node);
        let (inline, need) = if machine.must_keep_up(timer, tree) {
            (
                views.next(),
                "needs its wrapping clock to be read in every tick",
            )
        } else {
            // The `inline` thaws the timers below it itself, but not one that it has lent upwards.
            let is_frozen_outside =
                |inline: &_| *inline > timer.owner && is_paused_from_above(timer.owner, tree);
            (
                views.find(is_frozen_outside),
                "needs its clock to be read when a pause begins and ends",
            )
        };
        if let Some(inline) = inline.filter(|&inline| reported.insert(inline)) {
            diagnostics.error(
                &tree.nodes[inline].word,
                format!(
                    "{} {need}, also where the `on` of this `inline` may not be valid",
                    tree.nodes[timer.node].mention()
                ),
                "have `on` only borrow fields, as `|ctx| &mut ctx.part` does, or move that node into the calling tree",
            );
        }
    }
}
