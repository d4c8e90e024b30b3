//! Reading wrapping clocks for the trees inside this one while they get no tick: subtrees that are
//! idle, and inline trees whose leaves are gone.

use proc_macro2::TokenStream;

use crate::emit::leaves::apply::bind_view;
use crate::emit::names::{call_number, routine_name};
use crate::emit::routines::time::type_of_reading;
use crate::emit::{Emitter, number};
use crate::plan::Job;
use crate::resolve::{Call, CallId, Callee, Clock, Item, NodeId, ROOT};

impl Emitter<'_> {
    /// Whether a subtree can be given its context at any time.
    pub(crate) fn is_always_in_reach(&self, subtree: CallId) -> bool {
        let call = &self.tree.calls[subtree];
        !call.has_guarded_view() && self.tree.guarded_views_above(call.node).next().is_none()
    }

    fn subtrees_in_reach(&self) -> impl Iterator<Item = CallId> {
        (self.subtrees()).filter(|&id| !self.is_twin && self.is_always_in_reach(id))
    }

    /// A method that is empty, once optimized, unless some subtree has a wrapping clock.
    pub(crate) fn keep_subtrees_up_method(
        &self,
        context: &TokenStream,
        where_clause: &TokenStream,
    ) -> Option<TokenStream> {
        self.subtrees_in_reach().next()?;
        let ty = self.context();
        let request = code!(__bt::Request::KeepUp { through_pointers });
        let calls = self
            .subtrees_in_reach()
            .map(|id| self.enter_subtree(id, &request));
        Some(code! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __keep_subtrees_up<#context __W: __bt::Watch>(
                &mut self, ctx: &mut __bt::Context<#ty>, watch: &mut __W, through_pointers: __bt::bool,
            ) #where_clause {
                #(let _ = #calls;)*
            }
        })
    }

    /// What a tick begins with. A call through a pointer cannot be optimized away, so only a tree
    /// that says `#[wrapping_clock]` pays for those.
    pub(super) fn keep_subtrees_up(&self, watch: &TokenStream) -> Option<TokenStream> {
        self.subtrees_in_reach().next()?;
        let through_pointers = self.tree.clock(ROOT) == Clock::Wrapping;
        Some(code!(self.__keep_subtrees_up(ctx, #watch, #through_pointers);))
    }

    /// `Behavior::__keep_up`, unless there is nothing to keep up.
    pub(super) fn keep_up_method(&self) -> Option<TokenStream> {
        let (context, routine) = (self.context(), routine_name(Job::KeepUp));
        let has_timers = self
            .code
            .routines
            .iter()
            .any(|routine| routine.job == Job::KeepUp);
        let wraps = self.tree.clock(ROOT) == Clock::Wrapping;
        let own = has_timers.then(|| code!(self.#routine(ctx, &mut watch);));
        let subtrees = (self.subtrees_in_reach().next())
            .map(|_| code!(self.__keep_subtrees_up(ctx, &mut watch, through_pointers | #wraps);));
        (own.is_some() || subtrees.is_some()).then(|| code! {
            #[inline]
            fn __keep_up(&mut self, ctx: &mut #context, through_pointers: __bt::bool) -> __bt::Due {
                let mut watch = __bt::Hosted::new([], __bt::None);
                #own
                #subtrees
                watch.due_after(__bt::Running)
            }
        })
    }

    /// `Inlined::clock`, unless there is no clock to read.
    pub(super) fn clock_method(&self, item: &Item) -> Option<TokenStream> {
        let own = self.timing.as_ref().map(|timing| {
            let (reading, now) = (type_of_reading(item.clock), timing.read_clock(item.clock));
            code!(0 => __bt::Reply::#reading(#now),)
        });
        let parts = self.tree.own_parts().filter_map(|part| {
            let (first, last) = (number(call_number(part.holder)), number(part.calls.end));
            let read =
                self.clock_without_leaves(&self.tree.calls[part.holder], &code!(call - #first))?;
            Some(code!(#first..=#last => #read,))
        });
        let context = self.context();
        let arms = own.into_iter().chain(parts).collect::<TokenStream>();
        (!arms.is_empty()).then(|| {
            code! {
                #[inline(always)]
                fn clock(ctx: &mut #context, call: __bt::u32) -> __bt::Reply {
                    match call { #arms _ => __bt::Reply::Nothing }
                }
            }
        })
    }

    /// A block that reads a clock of the part which `holder` stores, if it has one to be read so.
    pub(crate) fn clock_without_leaves(
        &self,
        holder: &Call,
        call: &TokenStream,
    ) -> Option<TokenStream> {
        let mut nodes = self.tree.extent(holder.node).map(NodeId);
        let is_timed = nodes.any(|node| self.machine.nodes[node].notes.length.is_some());
        let (Callee::Value(Some(ty)), true, false) =
            (&holder.callee, is_timed, holder.has_guarded_view())
        else {
            return None;
        };
        let view = holder.view.as_ref().map(|view| bind_view(view, true));
        let read = code_at!(holder.span()=> <<#ty as __bt::Inline>::Leaves as __bt::Inlined<_>>::clock(ctx, #call));
        Some(code!({ #view #read }))
    }
}
