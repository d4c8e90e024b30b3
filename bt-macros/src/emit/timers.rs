//! The list of a tree's timers, by which `bt-test` compares them and lets time pass.
//!
//! Trees that are never tested have it too, so a row is as little for rustc to read as can be.

use proc_macro2::{Literal, TokenStream};

use super::state::field;
use super::{Emitter, cells, number};
use crate::lower::{CounterName, Lifetime, Op, Step, TimeOp, Timer, TimerId};
use crate::syntax::{Amount, Clock};

impl Emitter<'_> {
    /// The tree's own part of an `upkeep` that visits timers. A tree with no timer has none.
    pub(super) fn visit_timers(&self) -> Option<TokenStream> {
        self.machine.timers.values().next()?;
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
