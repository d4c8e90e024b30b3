//! Dropping a value, which for a `let` with `release = ..` means to call that closure first.
//!
//! The value is always taken out of its store before the closure is called. So a closure that panics
//! is not called again for it.

use proc_macro2::{Ident, TokenStream};

use super::apply::{Typing, apply, bind_view};
use crate::emit::{Emitter, ends, ident};
use crate::resolve::{ActionOption, Call, ValueId};

impl Emitter<'_> {
    fn giver(&self, id: ValueId) -> Option<&Call> {
        Some(&self.tree.calls[self.tree.values[id].call?])
    }

    fn release_name(&self, id: ValueId) -> Option<Ident> {
        self.giver(id)?.release.as_ref()?;
        Some(ident(&format!("__release_{}", id.0)))
    }

    /// The method that holds a `release`. `context_parameter` declares `__C` if that is needed.
    pub(crate) fn release_method(
        &self,
        id: ValueId,
        context_parameter: Option<&TokenStream>,
    ) -> Option<TokenStream> {
        let method = self.release_name(id)?;
        let call = self.giver(id)?;
        let value = &self.tree.values[id];
        let (context, name, ty) = (self.context(), value.name.as_ref()?, &value.ty);
        let bindings = self.bindings(call, &call.named_values, None, &code!(__bt::lost_a_value()));
        let own = (name != "_").then(|| code!(let #name = &mut value;));
        let touched = super::scopes::touch(name);
        let view = call.view.as_ref().map(|view| bind_view(view, true));
        let result = apply(call.release.as_ref()?, true, Typing::ByBound);
        let result = code_at!(ends(&result).0=> __bt::EffectResult::succeeded(#result));
        Some(code! {
            #[inline]
            fn #method<#context_parameter>(&mut self, ctx: &mut #context, mut value: #ty) -> __bt::bool {
                #bindings #own #touched #view #result
            }
        })
    }

    /// A block that drops a value if it is there. With a `release`, it needs `ctx`.
    pub(crate) fn release(&self, id: ValueId) -> TokenStream {
        let Some(method) = self.release_name(id) else {
            return self.clear(id);
        };
        let taken = self.take(id);
        code!({ if let __bt::Some(value) = #taken { self.#method(ctx, value); } })
    }

    /// An inline tree's reply to `Request::Release`. Asked without a context, it says whether it needs
    /// one, so that no `on` is evaluated for a value that is not there.
    pub(crate) fn answer_to_release(&self, id: ValueId) -> TokenStream {
        let (release, value) = (self.release(id), self.peek("self", id));
        if self.release_name(id).is_none() {
            return code!({ #release __bt::Reply::Nothing });
        }
        code! {
            match ctx {
                __bt::Some(ctx) => { #release __bt::Reply::Nothing }
                __bt::None => __bt::Reply::bool((#value).is_some()),
            }
        }
    }

    /// The field that is true while an action's old value is dropped. If that panics, the tree still
    /// takes the action to be running, and this keeps a `halt` from following its result.
    pub(super) fn replacing_flag(&self, id: ValueId) -> Option<Ident> {
        let (call, value) = (self.giver(id)?, &self.tree.values[id]);
        let gives_once =
            value.source == call.node && !self.machine.nodes[value.owner].graph.overlap.preempts();
        let can_be_halted = call.option(ActionOption::Halt).is_some()
            || call.option(ActionOption::Stopped).is_some();
        (can_be_halted && !gives_once && self.has_store(id))
            .then(|| ident(&format!("__replacing_{}", id.0)))
    }

    /// Statements that store `value`, and then drop the one that it replaces.
    pub(crate) fn replace(&self, id: ValueId) -> TokenStream {
        let put = self.put("self", id, &code!(value));
        let method = self.release_name(id);
        let flag = self.replacing_flag(id);
        if method.is_none() && flag.is_none() {
            return put;
        }
        let dropped = method.map_or(
            code!({
                let _old = old;
            }),
            |method| code!(self.#method(ctx, old);),
        );
        let [before, after] =
            [true, false].map(|is_set| flag.as_ref().map(|flag| code!(self.#flag = #is_set;)));
        let taken = self.take(id);
        code!(let old = #taken; #put if let __bt::Some(old) = old { #before #dropped #after })
    }
}
