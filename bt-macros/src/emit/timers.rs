//! The list of a tree's timers, by which `bt-test` compares them and lets time pass.

use proc_macro2::{Literal, TokenStream};

use super::state::field;
use super::{Emitter, cells, number};
use crate::lower::{CounterName, Lifetime, Op, Step, TimeOp, Timer, TimerId};
use crate::syntax::{Amount, Clock};

impl Emitter<'_> {
    /// The tree's own part of an `upkeep` that visits timers. A tree with no timer has none.
    pub(super) fn visit_timers(&self) -> Option<TokenStream> {
        // Most trees have no timer, and are spared the table.
        self.machine.timers.values().next()?;
        let cell_rows = cells::rows_of_timers(self.tree, self.machine, self.code);
        let timers = self.machine.timers.iter().filter_map(|(id, timer)| {
            let (node, byte) = (number(timer.node.0), number(self.code.layout.timers[id]?));
            let is_wrapping = timer.clock == Clock::Wrapping;
            let cell = cell_rows.get(&id).copied().map(number);
            let cell = cell.map_or(code!(__bt::None), |row| code!(__bt::Some(#row)));
            let (pauses, lateness) = (self.pauses_above(timer), self.lateness(id));
            Some(code! {
                __bt::timers::Timer {
                    node: #node,
                    byte: #byte,
                    is_wrapping: #is_wrapping,
                    cell: #cell,
                    pauses: &[#(#pauses),*],
                    lateness: __bt::timers::Lateness::#lateness,
                }
            })
        });
        let timers: Vec<_> = timers.collect();
        (!timers.is_empty()).then(|| {
            code! {
                if let __bt::Upkeep::VisitTimers(visit) = upkeep {
                    self.__state.visit_timers(&[#(#timers),*], visit);
                }
            }
        })
    }

    /// The flag of each `pause_while` that freezes a timer. A `cooldown` goes on through a pause.
    fn pauses_above(&self, timer: &Timer) -> Vec<TokenStream> {
        if timer.lifetime == Lifetime::Tree {
            return Vec::new();
        }
        let is_above = |node| self.tree.ancestors(timer.owner).any(|above| above == node);
        (self.machine.counters.iter())
            .filter(|(_, counter)| counter.name == CounterName::Paused && is_above(counter.node))
            .filter_map(|(id, _)| self.code.layout.counters[id].map(field))
            .collect()
    }

    fn lateness(&self, id: TimerId) -> TokenStream {
        let mut steps = self.machine.nodes[self.machine.timers[id].node].steps();
        let period = steps.find_map(|(_, step)| match step {
            Step::Do {
                op: Op::Time(timer, TimeOp::Advance(period)),
                ..
            } if *timer == id => Some(*period),
            _ => None,
        });
        match period {
            None => code!(Ignored),
            Some(Amount::Computed(_)) => code!(Kept),
            Some(Amount::Literal(period)) => {
                let [seconds, nanos] =
                    [period.as_secs(), period.subsec_nanos().into()].map(Literal::u64_unsuffixed);
                code!(Modulo(const { __bt::Duration::new(#seconds, #nanos) }))
            }
        }
    }
}
