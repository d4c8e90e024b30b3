//! The values around a closure: those that it sees, and the one that it makes.

use proc_macro2::{Ident, Span, TokenStream};

use super::apply::{Typing, apply_closure, without_cast};
use super::verdicts::Verdict;
use crate::emit::{Emitter, editor, ends, ident};
use crate::resolve::{Call, Callee, Purpose, Value, ValueId};

/// Statements for a wrapper. They are all empty in a tree that has no values.
pub(crate) struct Scope {
    /// The first statements, which build the leaf or make a variable for what the closure gives.
    pub(crate) before: TokenStream,
    /// Gives the values their names.
    pub(crate) bindings: TokenStream,
    /// The last statements, for when the borrows are over and the result is in `answer`.
    pub(crate) after: TokenStream,
    pub(crate) verdict: Verdict,
    pub(super) typing: Typing,
    /// The tree can be saved, so a position in a list must mean the same after loading.
    pub(super) is_saved: bool,
}

impl Emitter<'_> {
    /// `missing` is what the wrapper returns if a value is not there, if not the usual.
    pub(crate) fn scope(&self, call: &Call, missing: Option<&TokenStream>) -> Scope {
        let (verdict, mut usual) = (self.verdict(call), without_value(call));
        if verdict.is_returned {
            usual = code!(__bt::Ran::new(#usual));
        }
        let missing = missing.unwrap_or(&usual);
        let bindings = self.bindings(call, &call.named_values, call.built(), missing);
        // An `on` takes `ctx` for good, and the `release` of an old value comes after it.
        let reborrow = call.release.as_ref().map(|_| code!(let ctx = &mut *ctx;));
        let (before, after) = match (call.gives, &call.purpose) {
            _ if call.new.is_some() => self.around_a_new_leaf(call),
            (Some(round), Purpose::Items) => self.around_items(round),
            (Some(value), _) => self.around_a_giver(call, value),
            (None, _) => Default::default(),
        };
        Scope {
            before,
            bindings: code!(#reborrow #bindings),
            after,
            verdict,
            typing: Typing::of(self.tree),
            is_saved: self.tree.can_be_saved(),
        }
    }

    fn around_a_giver(&self, call: &Call, value: ValueId) -> (TokenStream, TokenStream) {
        let ty = self.value_type(value, &code!(__bt));
        let replace = self.replace(value);
        let stops_slowly = call.stops_slowly;
        let excuse = self.replacing_flag(value).map(|flag| {
            code!(if __bt::has_ended(&mut self.#flag, request, #stops_slowly) { return __bt::Success; })
        });
        (
            code!(#excuse let mut given = __bt::None::<#ty>;),
            code!(if let __bt::Some(value) = given { #replace }),
        )
    }

    fn around_items(&self, round: ValueId) -> (TokenStream, TokenStream) {
        let (ty, last) = (&self.tree.values[round].ty, self.peek("self", round));
        let put = self.put("self", round, &code!(value));
        let mark_as_shifted = self.mark_as_shifted(round);
        let before = code! {
            let last = #last;
            if let __bt::Request::IsIntact = request { return __bt::is_intact(last); }
            let last = __bt::last_round(request, last);
            let mut given = __bt::Look::<#ty>::Nothing;
            let mark = { use __bt::Unmarked as _; __bt::Marks::<#ty>::__MARK };
        };
        let after = code! {
            match given {
                __bt::Look::Item(value) => { #put }
                __bt::Look::Shift => { #mark_as_shifted }
                __bt::Look::Nothing => {}
            }
        };
        (before, after)
    }

    /// A halt is followed by `Request::Release`, which waits until the leaf has stopped.
    fn around_a_new_leaf(&self, call: &Call) -> (TokenStream, TokenStream) {
        let (Some(new), missing) = (&call.new, without_value(call)) else {
            return Default::default();
        };
        let bindings = self.bindings(call, &call.named_values, None, &missing);
        let made = apply_closure(new, &without_cast(&new.body), true, Typing::ByBound);
        let (Some(value), Callee::Value(Some(ty))) = (call.gives, &call.callee) else {
            // The leaf's type is not known, and the closure is here only for an editor.
            let unwrap = matches!(call.purpose, Purpose::Subtree | Purpose::Inline)
                .then(|| code!(let __bt::Some(ctx) = ctx else { return #missing };));
            return (code!(#unwrap #bindings let _ = #made;), code!());
        };
        let build = code!(let built: #ty = { #bindings #made };);
        if matches!(call.purpose, Purpose::Inline) {
            let put = self.put("self", value, &self.leaves_of(call, &code!(built)));
            let build = code!(if let (0, __bt::Request::Start) = (call, request) {
                #build #put
                return __bt::Reply::Nothing;
            });
            let leaves = self.peek("self", value);
            let clock = self.clock_without_leaves(call, &code!(call)).map(|read| {
                code!(if let (__bt::Request::ReadClock, __bt::None) = (request, #leaves) { return #read; })
            });
            return (code!(#build #clock), code!());
        }
        let (put, release) = (self.put("self", value, &code!(built)), self.release(value));
        // After a restart an action is started again within its run, and has its saved value.
        let unless_saved = (self.tree.can_be_saved() && matches!(call.purpose, Purpose::Action))
            .then(|| {
                let saved = self.peek("self", value);
                code!(if (#saved).is_none())
            });
        (
            code!(if let __bt::Request::Start = request { #unless_saved { #build #put } }),
            code!(if __bt::ends_run(request, answer) #release),
        )
    }

    /// Names some values for a call's closures, and its own leaf as `built`.
    pub(crate) fn bindings(
        &self,
        call: &Call,
        values: &[ValueId],
        built: Option<ValueId>,
        missing: &TokenStream,
    ) -> TokenStream {
        let mut wanted = Vec::from_iter(built.map(|value| (value, code!(ref mut built))));
        let (mut others, mut touched) = (self.dummy_bindings(call, false, missing), code!());
        others.extend(self.offers(call));
        for (id, name, _) in self.named(values.iter().copied()) {
            touched.extend(touch(name));
            wanted.push(match self.purpose_of(id) {
                Some(Purpose::Items) => (id, code!(__bt::Round { item: ref mut #name, .. })),
                _ => (id, code!(ref mut #name)),
            });
        }
        if wanted.is_empty() {
            return others;
        }
        let pattern = self.stores.pattern(&wanted);
        let own = built.map(|leaf| {
            let leaf = self.peek("self", leaf);
            let answer = as_reply(call, code!(__bt::without_leaf(request)));
            code!(if (#leaf).is_none() { return #answer; })
        });
        code!(#others #own let #pattern = self.__values else { return #missing }; #touched)
    }

    /// Variables for values that a call does not name, so that an editor or an error can suggest
    /// them. They cost nothing in a tick.
    fn offers(&self, call: &Call) -> impl Iterator<Item = TokenStream> {
        let offered = editor::offered_values(self.tree, call).into_iter();
        let offered = self.named(offered.filter(|id| !call.named_values.contains(id)));
        let offered = offered.filter(|(_, name, _)| !is_unused(name));
        offered.map(|(_, name, ty)| {
            code! {
                let #name: &mut #ty;
                if let __bt::Some(never) = __bt::None { #name = never; let _ = &#name; }
            }
        })
    }

    /// Names for code that is checked and never run: one for each value that a call has misused,
    /// so that rustc reports nothing more, and with `all` for those that it sees too.
    pub(crate) fn dummy_bindings(
        &self,
        call: &Call,
        all: bool,
        missing: &TokenStream,
    ) -> TokenStream {
        let misused = self
            .misused
            .iter()
            .filter(|value| !call.named_values.contains(value));
        let values = misused.chain(call.named_values.iter().filter(|_| all));
        let used = self
            .named(values.copied())
            .filter(|(_, name, _)| call.may_name(name));
        used.map(|(_, name, ty)| {
            let touch = touch(name);
            code!(let __bt::Some(#name) = __bt::None::<&mut #ty> else { return #missing }; #touch)
        })
        .collect()
    }

    fn named(
        &self,
        values: impl Iterator<Item = ValueId>,
    ) -> impl Iterator<Item = (ValueId, &Ident, &TokenStream)> {
        values.filter_map(|id| {
            let Value { name, ty, .. } = &self.tree.values[id];
            Some((id, name.as_ref()?, ty))
        })
    }

    /// Each closure has a variable of its own for a value. Here one variable has every use, so that
    /// an editor renames them all from any one.
    pub(crate) fn values_for_editors(&self) -> TokenStream {
        let values = self.tree.own_values().filter_map(|(_, value)| {
            let name = value.name.as_ref().filter(|name| !is_unused(name))?;
            let uses = &value.uses;
            Some(code!(const _: () = { let #name = 0; let _ = &#name; #(let _ = &#uses;)* };))
        });
        values.collect()
    }
}

/// Rust expects no use of such a name, and Clippy objects to one.
fn is_unused(name: &Ident) -> bool {
    name.to_string().starts_with('_')
}

/// A word that looked like a use may not be one.
pub(super) fn touch(name: &Ident) -> Option<TokenStream> {
    (!is_unused(name)).then(|| code!(let _ = &#name;))
}

/// What a call gives when a value that it needs is not there, which fails a debug build.
pub(crate) fn without_value(call: &Call) -> TokenStream {
    let signature = call.purpose.signature();
    match (&call.purpose, signature.method) {
        (Purpose::Inline, _) | (_, None) => as_reply(call, code!(__bt::without_value(request))),
        _ => {
            let output = ident(signature.output);
            code!({ __bt::lost_a_value(); __bt::reply_as::#output(__bt::Reply::Nothing) })
        }
    }
}

fn as_reply(call: &Call, status: TokenStream) -> TokenStream {
    match call.purpose {
        Purpose::Inline => code!(__bt::Reply::Status(#status)),
        _ => status,
    }
}

/// A `&mut` to the leaf that `new = ..` has built, inside its wrapper.
pub(super) fn built_leaf(call: &Call) -> TokenStream {
    let (first, last): (Span, Span) = ends(&call.source.tokens);
    let built = code_at!(last=> built);
    code_at!(first=> &mut *#built)
}
