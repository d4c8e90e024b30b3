//! Reading the clock, and setting and testing timers by it.

use std::time::Duration;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;

use crate::emit::{Emitter, ident, number};
use crate::lower::{Lifetime, Machine, TimeOp, Timer, TimerId};
use crate::plan::Slot;
use crate::resolve::{Amount, Clock, Context, NodeId, ROOT, Tree};
use crate::walk::mentions;

/// What the generated code needs to know about a tree's use of its clock.
pub(crate) struct Timing {
    /// What is blamed if the context has no clock. Every reading has this span, so that rustc
    /// reports that once.
    pub(crate) first_node: Span,
    /// Each literal duration, with its node.
    literals: Vec<(NodeId, Duration)>,
}

impl Timing {
    /// `None` if no node that is written in this tree reads the clock.
    pub(crate) fn of(tree: &Tree, machine: &Machine) -> Option<Self> {
        let own = machine
            .timers
            .values()
            .filter(|timer| tree.nodes[timer.node].part().is_none());
        let mut timed: Vec<_> = own
            .filter(|timer| machine.uses(timer))
            .map(|timer| timer.node)
            .collect();
        // A caller may put the root of an inline tree where it needs a timer that it has not alone.
        let may_be_timed =
            |node: &NodeId| tree.is_inlinable() && machine.nodes[*node].notes.length.is_some();
        timed.extend(
            tree.nodes
                .ids()
                .filter(|&node| tree.nodes[node].part().is_none())
                .filter(may_be_timed),
        );
        timed.sort_unstable();
        timed.dedup();
        let literals = timed
            .iter()
            .filter_map(|&node| match machine.nodes[node].notes.length? {
                Amount::Literal(length) => Some((node, length)),
                Amount::Computed(_) => None,
            });
        Some(Self {
            first_node: tree.nodes[*timed.first()?].word.span(),
            literals: literals.collect(),
        })
    }

    pub(crate) fn read_clock(&self, clock: Clock) -> TokenStream {
        if clock == Clock::Exact {
            return code_at!(self.first_node=> __bt::Clock::now(&*ctx));
        }
        let longest = self.literals.iter().map(|(_, length)| *length).max();
        let [seconds, nanos] = parts(longest.unwrap_or_default());
        code_at!(self.first_node=> __bt::count::<_, #seconds, #nanos>(&*ctx))
    }
}

pub(crate) fn type_of_reading(clock: Clock) -> Ident {
    ident(match clock {
        Clock::Exact => "Duration",
        Clock::Wrapping => "Count",
    })
}

impl Emitter<'_> {
    /// One reading of the clock that a timer goes by.
    fn now(&self, timer: &Timer) -> TokenStream {
        if let Some(reading) = self.clock_of_script(timer.clock) {
            return reading;
        }
        match &self.timing {
            Some(timing) if !self.tree.is_forwarded(timer.node) => timing.read_clock(timer.clock),
            _ => self.forward_to_clock(timer.node),
        }
    }

    fn first_byte(&self, timer: TimerId) -> Literal {
        number(self.code.layout.timers[timer].unwrap_or_default())
    }

    /// One reading of a timer's clock, as the type whose methods know what the timer holds.
    fn now_for(&self, timer: &Timer) -> TokenStream {
        let (now, is_standing) = (self.now(timer), timer.lifetime == Lifetime::Tree);
        if timer.clock == Clock::Wrapping && timer.is_computed() {
            return code!(__bt::Long::<#is_standing>(#now));
        }
        now
    }

    pub(crate) fn time(&self, id: TimerId, op: TimeOp) -> TokenStream {
        let timer = &self.machine.timers[id];
        let (byte, now) = (self.first_byte(id), self.now_for(timer));
        let with_length = |length, call: TokenStream| {
            let length = self.duration(length);
            code!(let length = #length; #call)
        };
        let arguments = code!(#now, &mut self.__state, #byte);
        match op {
            TimeOp::End => code!(self.__state.end_wait(#byte)),
            TimeOp::Begin(length) => {
                with_length(length, code!(__bt::Now::begin(#arguments, length)))
            }
            TimeOp::Advance(period) => {
                with_length(period, code!(__bt::Now::advance(#arguments, length)))
            }
            TimeOp::KeepUp(period) => with_length(
                period,
                code!((#now).keep_up(&mut self.__state, #byte, length, watch)),
            ),
            TimeOp::Freeze => code!(__bt::Now::freeze(#arguments)),
            TimeOp::Thaw => code!(__bt::Now::thaw(#arguments)),
            TimeOp::Expire => {
                let is_over = self.is_over_by(id, &code!(now), &code!(__bt::unobserved()));
                let armed = timer
                    .armed
                    .and_then(|armed| self.code.layout.counters[armed]);
                let disarm = armed.map(|armed| self.set(Slot::Field(armed), 0));
                code!(let now = #now; if #is_over { #disarm; } else { now.ask_to_be_read(watch); })
            }
        }
    }

    pub(super) fn is_over(&self, id: TimerId) -> TokenStream {
        self.is_over_by(id, &self.now_for(&self.machine.timers[id]), &code!(watch))
    }

    fn is_over_by(&self, id: TimerId, now: &TokenStream, watch: &TokenStream) -> TokenStream {
        let (timer, byte) = (&self.machine.timers[id], self.first_byte(id));
        if let (Clock::Wrapping, Lifetime::Tree, Amount::Literal(_)) =
            (timer.clock, timer.lifetime, timer.length)
        {
            let length = self.duration(timer.length);
            return code!(__bt::Count::is_over_within(#now, &self.__state, #byte, #length, #watch));
        }
        code!(__bt::Now::is_over(#now, &mut self.__state, #byte, #watch))
    }

    fn duration(&self, amount: Amount<Duration>) -> TokenStream {
        match amount {
            Amount::Literal(length) => {
                let [seconds, nanos] = parts(length);
                code!(__bt::Duration::new(#seconds, #nanos))
            }
            Amount::Computed(call) => self.evaluate(call),
        }
    }

    /// What a hosted tick answers, given what its nodes want.
    pub(crate) fn due_by_the_clock(&self, due: TokenStream) -> TokenStream {
        match &self.timing {
            Some(timing) if self.tree.clock(ROOT) == Clock::Wrapping => {
                let now = if self.tree.is_forwarded(ROOT) {
                    self.forward_to_clock(ROOT)
                } else {
                    timing.read_clock(Clock::Wrapping)
                };
                code!(__bt::in_whole_counts(#due, || #now))
            }
            _ => due,
        }
    }

    /// Refuses each literal that is too long for a wrapping clock, in items that `cargo check`
    /// evaluates. Those cannot name a generic parameter, so `__bt::count` checks the other trees.
    pub(crate) fn literal_checks(&self) -> TokenStream {
        let (Context::Type(context), Some(item), Some(timing)) =
            (&self.tree.context, &self.tree.item, &self.timing)
        else {
            return code!();
        };
        let mut parameters = item
            .generics
            .params
            .iter()
            .map(|parameter| match parameter {
                syn::GenericParam::Lifetime(lifetime) => &lifetime.lifetime.ident,
                syn::GenericParam::Type(ty) => &ty.ident,
                syn::GenericParam::Const(constant) => &constant.ident,
            });
        if item.clock == Clock::Exact
            || parameters.any(|name| mentions(&context.to_token_stream(), name))
        {
            return code!();
        }
        let checks = timing.literals.iter().map(|&(node, length)| {
            let [seconds, nanos] = parts(length);
            code_at!(self.tree.nodes[node].word.span()=> const _: () = if let __bt::Some(problem) = __bt::misfit(__bt::Duration::new(#seconds, #nanos), __HZ) { __bt::panic!("{}", problem) };)
        });
        code!(const _: () = { use __bt::UnknownRate as _; const __HZ: __bt::u32 = __bt::Rate::<#context>::__HZ; #(#checks)* };)
    }
}

fn parts(length: Duration) -> [Literal; 2] {
    [length.as_secs(), length.subsec_nanos().into()].map(Literal::u64_unsuffixed)
}
