//! Reading what is between a node's parentheses.
//!
//! A kind's arm in `readers.rs` asks for the arguments that its kind takes. Whatever it does not ask
//! for is a mistake, and what it did ask for is the list of alternatives to offer.

use std::time::Duration;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::Expr;
use syn::parse::ParseStream;

use crate::ast::Argument;
use crate::outcome::Outcome;
use crate::resolve::resolver::Resolver;
use crate::resolve::rust::literals::{self, Mistake};
use crate::resolve::tree::{
    Amount, Call, CallId, Callee, Fragment, HaltOrder, NodeId, Pace, Purpose,
};
use crate::tokens::{bare_path, visible};

impl Argument {
    pub(crate) fn word(&self) -> Option<&Ident> {
        self.name
            .as_ref()
            .or_else(|| bare_path(&self.value)?.get_ident())
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| own == name)
    }

    fn is_flag(&self, flag: &str) -> bool {
        self.name.is_none() && self.word().is_some_and(|word| word == flag)
    }
}

pub(super) struct Arguments<'a> {
    pub(crate) resolver: &'a mut Resolver,
    pub(crate) node: NodeId,
    pub(crate) unread: Vec<Argument>,
    /// The patterns of a `switch`, each with its guard.
    pub(crate) arms: Vec<TokenStream>,
    /// How each optional argument that was asked for is written.
    pub(super) offered: Vec<String>,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(resolver: &'a mut Resolver, node: NodeId, unread: Vec<Argument>) -> Self {
        Self {
            resolver,
            node,
            unread,
            arms: Vec::new(),
            offered: Vec::new(),
        }
    }

    pub(super) fn flag(&mut self, flag: &str) -> bool {
        self.flag_as_written(flag).is_some()
    }

    /// Takes a flag, and gives its token for an error to point at.
    pub(super) fn flag_as_written(&mut self, flag: &str) -> Option<Fragment> {
        self.unsaved_flag(flag).inspect(|_| self.note(flag))
    }

    /// Takes a flag that is no part of the node's identity in a save, so that adding it refuses none.
    pub(super) fn unsaved_flag(&mut self, flag: &str) -> Option<Fragment> {
        self.offered.push(flag.to_owned());
        let argument = self.take(|argument| argument.is_flag(flag))?;
        Some(argument.value)
    }

    /// `halt_first` or `halt_after`. Only that of a reactive node `is_in_fingerprint`.
    pub(super) fn halt_order(&mut self, is_in_fingerprint: bool) -> HaltOrder {
        let [first, after] = ["halt_first", "halt_after"].map(|word| self.unsaved_flag(word));
        if first.is_some() && is_in_fingerprint {
            self.note("halt_first");
        }
        match (first, after) {
            (None, None) => HaltOrder::Unsaid,
            (Some(_), None) => HaltOrder::First,
            (None, Some(_)) => HaltOrder::After,
            (Some(_), Some(after)) => {
                let problem = "a node cannot halt both first and after";
                self.refuse::<()>(&after, problem, "remove `halt_first` or `halt_after`");
                HaltOrder::After
            }
        }
    }

    /// `forever` stands in place of a count, so it is not offered as an option.
    pub(super) fn forever(&mut self) -> bool {
        let argument = self.take(|argument| argument.is_flag("forever"));
        argument.inspect(|_| self.note("forever")).is_some()
    }

    /// `success` or `failure`.
    pub(crate) fn result(&mut self) -> Option<Outcome> {
        let argument = self.required("a result", "failure")?;
        let word = bare_path(&argument)
            .and_then(syn::Path::get_ident)
            .map(Ident::to_string);
        self.note(word.as_deref().unwrap_or_default());
        match word.as_deref() {
            Some("success") => Some(Outcome::Success),
            Some("failure") => Some(Outcome::Failure),
            _ => self.refuse(
                &argument,
                "expected a result",
                "write `success` or `failure`",
            ),
        }
    }

    pub(crate) fn count(&mut self) -> Option<Amount<u32>> {
        let count = self.required("a count", "3")?;
        if bare_path(&count).is_some_and(|path| path.is_ident("forever")) {
            let fix =
                "write a count, or put `retry(forever)` around it, which waits for the next tick";
            let problem = "`recovery` starts over within one tick, so `forever` could hang";
            return self.refuse(&count, problem, fix);
        }
        if is_negative(&count) {
            return self.refuse(
                &count,
                "a count cannot be negative",
                "`repeat` and `retry` take `forever` for no limit",
            );
        }
        let count = self.amount(&count, Purpose::Count, literals::count)?;
        if let Amount::Literal(count) = count {
            self.note(&format!("count={count}"));
        }
        Some(count)
    }

    pub(crate) fn duration(&mut self) -> Option<Amount<Duration>> {
        let duration = self.required("a duration", "250ms")?;
        self.duration_in(&duration)
    }

    /// `pause = ..`, or else `every = ..` where that is allowed.
    pub(crate) fn pace(&mut self, allows_every: bool) -> Pace {
        let pause = self.named("pause");
        let pace = match (pause, allows_every.then(|| self.named("every")).flatten()) {
            (None, None) => None,
            (Some(pause), None) => self.duration_in(&pause).map(Pace::Pause),
            (None, Some(every)) => self.duration_in(&every).map(Pace::Every),
            (Some(pause), Some(_)) => {
                let fix =
                    "`every` counts from the start of a round, and `pause` from its end; keep one";
                self.refuse(&pause, "a `repeat` with `every` takes no `pause`", fix)
            }
        };
        pace.unwrap_or(Pace::Free)
    }

    pub(crate) fn inertia(&mut self) -> Option<Amount<f32>> {
        let Some(inertia) = self.named("inertia") else {
            return Some(Amount::Literal(0.0));
        };
        if is_negative(&inertia) {
            return self.refuse(&inertia, "`inertia` cannot be negative", "remove the `-`");
        }
        self.score_in(&inertia)
    }

    pub(super) fn refuse_inertia(&mut self) {
        if let Some(inertia) = self.named("inertia") {
            let problem = "`utility(once)` lets a chosen child run on, so it takes no `inertia`";
            self.refuse::<()>(&inertia, problem, "remove `inertia` or `once`");
        }
    }

    pub(super) fn score_in(&mut self, score: &Fragment) -> Option<Amount<f32>> {
        if is_negative(score) {
            return Some(Amount::Literal(0.0));
        }
        self.amount(score, Purpose::Score, literals::score)
    }

    /// The closure that gives a choice its random number.
    pub(crate) fn draw(&mut self) -> Option<CallId> {
        let draw = self.required(
            "a closure that gives a random `u32`",
            "|ctx| ctx.rng.next_u32()",
        )?;
        self.function(Purpose::Count, &draw, "the source of random numbers")
    }

    pub(super) fn threshold(&mut self, name: &str) -> Option<u32> {
        let threshold = self.value_of(name)?;
        let children = self.resolver.nodes[self.node].children.len();
        let number = literal(&threshold).and_then(|number| literals::count(number).ok());
        let problem = match number {
            Some(0) => format!("a `{name}` threshold of 0 is met before any child has run"),
            Some(number) if children > 0 && number as usize > children => {
                format!(
                    "a `{name}` threshold of {number} is more than the number of children, {children}"
                )
            }
            Some(number) => {
                self.note(&format!("{name}={number}"));
                return Some(number);
            }
            None => {
                format!("the `{name}` threshold must be a positive number, written as a literal")
            }
        };
        self.refuse(
            &threshold,
            &problem,
            &format!("write a number from 1 to {}", children.max(1)),
        )
    }

    /// The closure of a `switch`, and whether it is called only `once`.
    pub(crate) fn selector(&mut self) -> Option<(CallId, bool)> {
        let selector = self.required("a closure to match on", "|ctx| ctx.mode");
        let once = self.flag("once");
        let arms = std::mem::take(&mut self.arms);
        let purpose = Purpose::Selector { arms, writes: once };
        let call = self.function(purpose, &selector?, "what a `switch` matches on")?;
        Some((call, once))
    }

    /// A call that can only be a closure or a function. `role` names it in an error.
    pub(super) fn function(
        &mut self,
        purpose: Purpose,
        source: &Fragment,
        role: &str,
    ) -> Option<CallId> {
        let function = self.resolver.function(source, role)?;
        Some(self.register(purpose, Callee::Function(function), source))
    }

    pub(crate) fn call(&mut self, purpose: Purpose) -> Option<CallId> {
        let (what, example) = purpose.signature().wanted;
        let fragment = self.required(what, example)?;
        let callee = self.resolver.callee(&fragment, &purpose)?;
        Some(self.register(purpose, callee, &fragment))
    }

    fn duration_in(&mut self, duration: &Fragment) -> Option<Amount<Duration>> {
        if is_negative(duration) {
            return self.refuse(duration, "a duration cannot be negative", "remove the `-`");
        }
        let spaced =
            |input: ParseStream<'_>| Ok((input.parse::<syn::Lit>()?, input.parse::<Ident>()?));
        if let Ok((number, unit)) = syn::parse::Parser::parse2(spaced, duration.tokens.clone()) {
            let fix = format!("write `{}{unit}`", number.to_token_stream());
            return self.refuse(
                duration,
                "a unit of time follows its number without a space",
                &fix,
            );
        }
        self.amount(duration, Purpose::Duration, literals::duration)
    }

    fn amount<T>(
        &mut self,
        amount: &Fragment,
        purpose: Purpose,
        read: fn(&syn::Lit) -> Result<T, Mistake>,
    ) -> Option<Amount<T>> {
        match literal(amount).map(read) {
            Some(Ok(value)) => Some(Amount::Literal(value)),
            Some(Err(Mistake(problem, fix))) => self.refuse(amount, &problem, &fix),
            None => {
                let callee = self.resolver.callee(amount, &purpose)?;
                Some(Amount::Computed(self.register(purpose, callee, amount)))
            }
        }
    }

    pub(super) fn register(
        &mut self,
        purpose: Purpose,
        callee: Callee,
        source: &Fragment,
    ) -> CallId {
        let innermost = self.resolver.innermost_value();
        let call = Call::new(self.node, purpose, callee, source.clone(), innermost);
        self.resolver.calls.push(call)
    }

    /// The first argument that has no name.
    pub(crate) fn required(&mut self, what: &str, example: &str) -> Option<Fragment> {
        let found =
            self.take(|argument| argument.name.is_none() && !argument.value.tokens.is_empty());
        if found.is_none() {
            let kind = &self.resolver.nodes[self.node].word;
            self.resolver.diagnostics.error(
                kind,
                format!("`{kind}` needs {what}"),
                format!("write `{kind}({example})`, for example"),
            );
        }
        found.map(|argument| argument.value)
    }

    fn note(&mut self, option: &str) {
        self.resolver.nodes[self.node].options.push(option.into());
    }

    /// Takes `name = value`, and makes the name a part of the node's identity in a save.
    pub(crate) fn named(&mut self, name: &str) -> Option<Fragment> {
        self.value_of(name).inspect(|_| self.note(name))
    }

    /// Takes `name = value`, as an option that is no part of the node's identity in a save.
    pub(super) fn value_of(&mut self, name: &str) -> Option<Fragment> {
        self.offered.push(format!("{name} = .."));
        let argument = self.take(|argument| argument.is_named(name))?;
        if argument.value.tokens.is_empty() {
            return self.resolver.diagnostics.refuse(
                argument.name,
                format!("`{name}` has no value"),
                "write one after the `=`",
            );
        }
        Some(argument.value)
    }

    fn take(&mut self, wanted: impl Fn(&Argument) -> bool) -> Option<Argument> {
        let position = self.unread.iter().position(wanted)?;
        Some(self.unread.remove(position))
    }

    pub(super) fn refuse<T>(&mut self, at: &Fragment, problem: &str, fix: &str) -> Option<T> {
        self.resolver.diagnostics.refuse(&at.tokens, problem, fix)
    }
}

fn literal(fragment: &Fragment) -> Option<&syn::Lit> {
    match visible(fragment.parsed.as_ref()?) {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

fn is_negative(fragment: &Fragment) -> bool {
    let parsed = fragment.parsed.as_ref().map(visible);
    matches!(parsed, Some(Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. })) if matches!(visible(expr), Expr::Lit(_)))
}
