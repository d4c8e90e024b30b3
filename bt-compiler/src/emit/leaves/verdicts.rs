//! Having rustc say whether an effect can fail, which depends on the type that it gives.
//!
//! A *verdict* is a result whose type tells that. An effect of an `inline tree` returns one, since
//! only a caller knows whether it matters.

use proc_macro2::TokenStream;

use super::apply::reader;
use crate::emit::Emitter;
use crate::resolve::{Call, Purpose};

/// What becomes of the verdict of one call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Verdict {
    /// The runtime's function that refuses the wrong one.
    demand: Option<&'static str>,
    pub(crate) is_returned: bool,
}

impl Emitter<'_> {
    pub(crate) fn verdict(&self, call: &Call) -> Verdict {
        let (deferred, node) = (self.deferred, &call.node);
        let is_effect = matches!(call.purpose, Purpose::Effect);
        let demand = match call.purpose {
            Purpose::Effect if deferred.must_not_fail.contains(node) => Some("must_not_fail"),
            Purpose::Condition if deferred.must_unwrap.contains(node) => Some("must_unwrap"),
            _ => None,
        };
        Verdict {
            demand,
            is_returned: is_effect && self.tree.is_inlinable(),
        }
    }
}

impl Verdict {
    pub(crate) fn is_needed(self) -> bool {
        self.demand.is_some() || self.is_returned
    }

    /// Takes the result of a closure or a function.
    pub(crate) fn of_result(self, call: &Call, result: &TokenStream) -> TokenStream {
        let span = call.span();
        let mut verdict = if call.gives.is_some() {
            let read = reader(span, "__judged");
            code_at!(span=> __bt::give_and_judge(&mut given, #result, #read))
        } else {
            code_at!(span=> __bt::judge(#result))
        };
        if let Some(demand) = self.demand {
            let demand = proc_macro2::Ident::new(demand, crate::emit::editor::blaming(span));
            verdict = code_at!(span=> __bt::#demand(#verdict));
        }
        if self.is_returned {
            verdict
        } else {
            code_at!(span=> __bt::Verdict::succeeded(#verdict))
        }
    }

    /// Takes the result of `Effect::run`.
    pub(crate) fn of_value(self, result: TokenStream) -> TokenStream {
        if self.is_returned {
            code!(__bt::judge(#result))
        } else {
            result
        }
    }

    /// Checks a leaf that is a value where it is built, since it may hold a function.
    pub(crate) fn checked_value(self, call: &Call, value: TokenStream) -> TokenStream {
        if self.demand.is_none() {
            return value;
        }
        code_at!(call.span()=> __bt::must_not_fail_when_run(#value))
    }
}
