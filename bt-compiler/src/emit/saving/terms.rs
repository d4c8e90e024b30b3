//! The table of where a tree that can be saved keeps its terms, and `after_restart`, which uses it.

use proc_macro2::{Literal, Span, TokenStream};

use crate::emit::routines::state::field;
use crate::emit::{Emitter, ends, ident, number};
use crate::plan::terms::{Entry, Life, Term, WrappingTimer};
use crate::plan::{self, Field};
use crate::resolve::{Callee, Context, NodeId};

impl Emitter<'_> {
    pub(super) fn table_of_terms(&self) -> Option<TokenStream> {
        let rows = self.terms.as_ref()?.iter().map(|(node, row)| {
            let parent = number(self.tree.nodes[node].parent.map_or(0, |parent| parent.0));
            let (places, may_stop) = (numbers(row.places), ident(&format!("{:?}", row.may_stop)));
            let (end, next_lasting) =
                (number(self.tree.extent(node).end), number(row.next_lasting));
            let entries = row.entries.iter().map(|&each| entry(each));
            code! {
                __bt::terms::Row {
                    parent: #parent,
                    places: (#places),
                    may_stop: __bt::terms::MayStop::#may_stop,
                    end: #end,
                    next_lasting: #next_lasting,
                    entries: &[#(__bt::terms::Entry::#entries),*],
                }
            }
        });
        Some(code!(const __TERMS: __bt::terms::Table<'static> = __bt::terms::Table(&[#(#rows),*]);))
    }

    /// The tree's own part of an `upkeep` that is a restart.
    pub(crate) fn restart(&self) -> Option<TokenStream> {
        let rates = self.tree.can_be_saved().then(|| self.rates())?;
        Some(code! {
            if let __bt::Upkeep::Restart { then, now } = upkeep {
                __TERMS.restart(&mut self.__state, then, now, #rates);
            }
        })
    }

    /// A slice with the `HZ` of each wrapping clock.
    pub(super) fn rates(&self) -> TokenStream {
        let rates = self.tree.wrapping_roots().map(|root| self.rate(root));
        code!(&[#(#rates),*])
    }

    /// `Inline::rate`, which is how a caller learns of those clocks.
    pub(crate) fn rate_method(&self) -> Option<TokenStream> {
        let arms = self.tree.wrapping_roots().map(|root| {
            let (node, rate) = (number(root.0), self.rate(root));
            code!(#node => #rate,)
        });
        let arms: TokenStream = arms.collect();
        (self.tree.can_be_saved() && !arms.is_empty())
            .then(|| code!(fn rate(root: __bt::usize) -> __bt::u32 { match root { #arms _ => 0 } }))
    }

    /// Only types are asked, since the leaves of an `inline(new = ..)` are not always there.
    fn rate(&self, root: NodeId) -> TokenStream {
        let holder = (self.tree.outermost_part(root)).map(|part| &self.tree.calls[part.holder]);
        match (
            holder.map(|call| (call.node, &call.callee)),
            &self.tree.context,
        ) {
            (Some((node, Callee::Value(Some(ty)))), _) => {
                let root = number(root.0 - node.0 - 1);
                code_at!(ends(ty).0=> <#ty as __bt::Inline>::rate(#root))
            }
            (None, Context::Type(context)) => {
                let span = self
                    .timing
                    .as_ref()
                    .map_or_else(Span::call_site, |it| it.first_node);
                code_at!(span=> <#context as __bt::WrappingClock>::HZ)
            }
            // This has been reported.
            _ => code!(0),
        }
    }
}

fn entry(entry: Entry) -> TokenStream {
    let with_value = |variant, name, place, value, lifetime| {
        let (variant, name, place) = (ident(variant), term(name), field(place));
        let (value, lifetime) = (Literal::u32_unsuffixed(value), life(lifetime));
        code!(#variant(#name, #place, #value, #lifetime))
    };
    match entry {
        Entry::Place(name, value) => {
            let name = term(name);
            code!(Place(#name, #value))
        }
        Entry::Flag(name, place, value, life) => with_value("Flag", name, place, value, life),
        Entry::Count(name, place, max, life) => with_value("Count", name, place, max, life),
        Entry::Countdown(name, place, max, life) => with_value("Countdown", name, place, max, life),
        Entry::Timer(byte, lifetime) => {
            let lifetime = life(lifetime);
            code!(Timer(#byte, #lifetime))
        }
        Entry::WrappingTimer(timer, lifetime) => {
            let (timer, lifetime) = (wrapping_timer(timer), life(lifetime));
            code!(WrappingTimer(#timer, #lifetime))
        }
        Entry::Implied(place, value) => {
            let place = field(place);
            code!(Implied(#place, #value))
        }
        Entry::Open(place) => {
            let place = field(place);
            code!(Open(#place))
        }
        Entry::FrozenByAPause(place) => {
            let place = field(place);
            code!(FrozenByAPause(#place))
        }
        Entry::MidTick(place, interval) => {
            let numbers = numbers((place, interval));
            code!(MidTick(#numbers))
        }
    }
}

fn wrapping_timer(timer: WrappingTimer) -> TokenStream {
    let (end, clock) = (field(timer.end), timer.clock);
    let [length, armed] = [timer.length, timer.armed]
        .map(|place| (place.map(field)).map_or(code!(__bt::None), |it| code!(__bt::Some(#it))));
    code!(__bt::terms::WrappingTimer { end: #end, length: #length, armed: #armed, clock: #clock })
}

/// The runtime's variant is written as this one prints.
fn term(term: Term) -> TokenStream {
    let variant: TokenStream = (format!("{term:?}").parse()).expect("a term prints as Rust");
    code!(__bt::terms::Term::#variant)
}

fn life(life: Life) -> TokenStream {
    match life {
        Life::Always => code!(__bt::terms::Life::Always),
        Life::While(node, plan::Interval { first, last }) => {
            let node = number(node.0);
            code!(__bt::terms::Life::While(#node, #first, #last))
        }
    }
}

fn numbers((place, plan::Interval { first, last }): (Field, plan::Interval)) -> TokenStream {
    let place = field(place);
    code!(#place, #first, #last)
}
