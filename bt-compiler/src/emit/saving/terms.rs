//! The table of where a tree that can be saved keeps its terms, and `after_restart`, which uses it.

use std::fmt::Debug;

use bt_common::terms::Row;
use proc_macro2::{Span, TokenStream};

use crate::emit::{Emitter, ends, number};
use crate::plan::terms;
use crate::resolve::{Callee, Context, NodeId};

impl Emitter<'_> {
    pub(super) fn table_of_terms(&self) -> Option<TokenStream> {
        let (tree, machine, layout) = (self.tree, self.machine, &self.code.layout);
        let entries = tree
            .can_be_saved()
            .then(|| terms::entries(tree, machine, layout))?;
        let rows = terms::rows(tree, machine, layout, &entries);
        let rows = rows.iter().map(|row| {
            let Row {
                parent,
                end,
                next_lasting,
                ..
            } = row;
            let (fork, places) = (as_rust(&row.fork), as_rust(&row.places));
            let (may_stop, entries) = (as_rust(&row.may_stop), as_rust(&row.entries));
            code! {
                Row {
                    parent: #parent,
                    fork: #fork,
                    places: #places,
                    may_stop: MayStop::#may_stop,
                    end: #end,
                    next_lasting: #next_lasting,
                    entries: &#entries,
                }
            }
        });
        Some(code! {
            const __TERMS: __bt::terms::Table<'static> = {
                use __bt::terms::{Entry::*, Life::*, MayStop, Row, Term::*, WrappingTimer};
                use __bt::{Field::*, None, Some, Within};
                __bt::terms::Table(&[#(#rows),*])
            };
        })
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
            // `resolve` has refused a tree whose rate cannot be known.
            _ => code!(0),
        }
    }
}

/// A derived `Debug` prints a value as Rust, but for the paths in front of its names.
pub(super) fn as_rust(value: &impl Debug) -> TokenStream {
    (format!("{value:?}").parse()).expect("the value prints as Rust")
}
