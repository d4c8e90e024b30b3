//! What reaches every subtree, also the idle ones: `reset` once it has halted, and `after_restart`.

use proc_macro2::TokenStream;

use crate::emit::{Emitter, number};
use crate::resolve::{Callee, Purpose};

impl Emitter<'_> {
    /// A method that an optimized build folds to a constant, and with it every test for a stop.
    /// `context` declares `__C` if that is needed.
    pub(crate) fn any_subtree_is_slow(
        &self,
        context: &TokenStream,
        where_clause: &TokenStream,
    ) -> Option<TokenStream> {
        self.subtrees()
            .next()
            .filter(|_| self.only_subtrees_stop_slowly)?;
        let subtrees = self.subtrees().map(|subtree| {
            let answer = self.ask_subtree_alone(subtree, code!(__bt::Request::MayStopSlowly));
            code!(if let __bt::Running = #answer { return true; })
        });
        let ty = self.context();
        Some(code! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __any_subtree_is_slow<#context>(&mut self, _: __bt::TypeOf<#ty>) -> __bt::bool #where_clause {
                #(#subtrees)*
                false
            }
        })
    }

    fn may_stop_slowly(&self) -> Option<TokenStream> {
        let context = self.context();
        let answer = self.subtrees().next().map_or(
            code!(false),
            |_| code!(self.__any_subtree_is_slow(__bt::TypeOf::<#context>::UNKNOWN)),
        );
        self.only_subtrees_stop_slowly
            .then(|| code!(#[inline] fn __may_stop_slowly(&mut self) -> __bt::bool { #answer }))
    }

    /// The methods of `Behavior` that pass upkeep on to each subtree.
    pub(super) fn upkeep_methods(&self) -> TokenStream {
        let (context, kept_bits) = (self.context(), number(self.code.layout.kept_bits));
        let needs = self.subtrees().map(|subtree| {
            let answer = self.ask_subtree_alone(subtree, code!(__bt::Request::NeedsContext));
            code!(if let __bt::Running = #answer { return true; })
        });
        let leaves = self.tree.calls.iter().filter_map(|(id, call)| match (&call.purpose, &call.callee) {
            (Purpose::Subtree, Callee::Value(_)) => {
                let ask = self.ask_subtree(id, code!(ctx), code!(request));
                Some(code!(__bt::keep_up(&mut ctx, upkeep, |ctx, request| #ask);))
            }
            (Purpose::Control, Callee::Value(_)) if self.tree.is_forwarded(call.node) => {
                let reset = self.ask_subtree(id, code!(__bt::None), code!(__bt::Request::Upkeep(upkeep)));
                Some(code!(#reset;))
            }
            (Purpose::Control, Callee::Value(_)) => {
                let (span, value) = (call.span(), self.value(id));
                Some(code_at!(span=> if let __bt::Upkeep::Forget = upkeep { __bt::Lent::<#context>::reset(#value); }))
            }
            _ => None,
        });
        let visit_timers = self.visit_timers();
        let (restart, has_a_place) = (self.restart(), self.has_a_place());
        let has_a_place = (self.tree.can_be_saved())
            .then(|| code!(#[inline] fn __has_a_place(&self) -> __bt::bool { #has_a_place }));
        let (may_stop_slowly, keep_up) = (self.may_stop_slowly(), self.keep_up_method());
        code! {
            #has_a_place
            #may_stop_slowly
            #keep_up

            #[inline]
            fn after_restart(&mut self, ctx: &mut #context, then: __bt::Duration, now: __bt::Duration) {
                __bt::Behavior::<#context>::__upkeep(self, __bt::Some(ctx), __bt::Upkeep::Restart { then, now });
            }

            #[inline]
            fn __needs_context(&mut self) -> __bt::bool {
                #(#needs)*
                false
            }

            #[inline]
            fn __upkeep(&mut self, mut ctx: __bt::Option<&mut #context>, upkeep: __bt::Upkeep) {
                if let __bt::Upkeep::Forget = upkeep {
                    self.__state.forget(#kept_bits);
                }
                #restart
                #visit_timers
                #(#leaves)*
            }
        }
    }
}
