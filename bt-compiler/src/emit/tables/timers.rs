//! The list of a tree's timers, by which `bt-test` compares them and lets time pass.
//!
//! The list would add about 1% to the time that rustc takes to check a timed tree. So only a tree whose
//! state a test could compare has it, and the nodes of any other say that they hide a timer.

use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;

use super::cells;
use crate::emit::routines::state::field;
use crate::emit::{Emitter, ident, number};
use crate::lower::{CounterName, Lifetime, Op, Step, TimeOp, Timer, TimerId};
use crate::resolve::{Amount, Clock, NodeId};
use crate::walk::mentions;

impl Emitter<'_> {
    /// Whether it is a twin, or derives `Hash` or `Debug`, if only under some `cfg_attr`.
    fn shows_timers(&self) -> bool {
        let derives = |attribute: &syn::Attribute| {
            let is_named = |name| mentions(&attribute.to_token_stream(), &ident(name));
            !attribute.path().is_ident("doc") && ["Hash", "Debug"].into_iter().any(is_named)
        };
        self.is_twin || (self.tree.item.iter()).any(|item| item.attributes.iter().any(derives))
    }

    /// The bit that `Node::__hides_a_timer` reads, or 0.
    pub(super) fn hidden_timer_bit(&self, node: NodeId) -> usize {
        let has_timer = !self.machine.nodes[node].timers.is_empty();
        usize::from(has_timer && !self.shows_timers()) << 7
    }

    /// The tree's own part of an `upkeep` that visits timers. A tree with no timer has none.
    pub(crate) fn visit_timers(&self) -> Option<TokenStream> {
        if self.machine.timers.len() == 0 || !self.shows_timers() {
            return None;
        }
        let cell_rows = cells::rows_of_timers(self.tree, self.machine, self.code);
        let timers = self.machine.timers.iter().filter_map(|(id, timer)| {
            let cell = cell_rows.get(&id).copied();
            let remarks = [
                cell.is_none().then(|| code!(Lasting)),
                (timer.clock == Clock::Wrapping).then(|| code!(Wrapping)),
                self.beat(id),
            ];
            let remarks = remarks.into_iter().flatten().chain(self.pauses_above(timer));
            let [node, byte, cell] =
                [timer.node.0, self.code.layout.timers[id]?, cell.unwrap_or(0)].map(number);
            Some(code!(__bt::timers::Timer(#node, #byte, #cell, &[#(__bt::timers::Remark::#remarks),*])))
        });
        Some(code!(self.__state.show_timers(upkeep, &[#(#timers),*]);))
    }

    /// A remark for each `pause_while` that freezes a timer. A `cooldown` goes on through a pause.
    fn pauses_above(&self, timer: &Timer) -> Vec<TokenStream> {
        if timer.lifetime == Lifetime::Tree {
            return Vec::new();
        }
        let is_above = |node| self.tree.ancestors(timer.owner).any(|above| above == node);
        (self.machine.counters.iter())
            .filter(|(_, counter)| counter.name == CounterName::Paused && is_above(counter.node))
            .filter_map(|(id, _)| self.code.layout.counters[id].map(field))
            .map(|flag| code!(PausedBy(#flag)))
            .collect()
    }

    fn beat(&self, id: TimerId) -> Option<TokenStream> {
        let mut steps = self.machine.nodes[self.machine.timers[id].node].steps();
        let period = steps.find_map(|(_, step)| match step {
            Step::Do {
                op: Op::Time(timer, TimeOp::Advance(period)),
                ..
            } if *timer == id => Some(*period),
            _ => None,
        })?;
        Some(match period {
            Amount::Computed(_) => code!(Beat(__bt::None)),
            Amount::Literal(period) => {
                let [seconds, nanos] =
                    [period.as_secs(), period.subsec_nanos().into()].map(Literal::u64_unsuffixed);
                code!(Beat(__bt::Some(const { __bt::Duration::new(#seconds, #nanos) })))
            }
        })
    }
}
