//! Reading the options of a leaf.

use std::collections::BTreeMap;

use quote::ToTokens;

use super::arguments::Arguments;
use crate::resolve::rust::callee::is_closure;
use crate::resolve::rust::value_type;
use crate::resolve::tree::{
    ACTION_OPTIONS, ActionOption, CallId, Callee, Fragment, Function, OptionRow, Purpose,
};
use crate::tokens::{bare_path, ends_in_lower_case};

const RESTART: &str = "restart_after_pause";

impl Arguments<'_> {
    pub(crate) fn control(&mut self) -> Option<CallId> {
        let may_restart = self.unsaved_flag(RESTART).is_some();
        let id = self.call(Purpose::Control)?;
        self.resolver.calls[id].may_restart = may_restart;
        Some(id)
    }

    /// The closure of a `for_each`, whose item has been declared.
    pub(crate) fn items(&mut self) -> Option<CallId> {
        let (what, example) = Purpose::Items.signature().wanted;
        let items = self.required(what, example)?;
        let id = self.function(Purpose::Items, &items, "what follows `in`")?;
        let item = *self.resolver.nodes[self.node].values.first()?;
        self.resolver.link(item, id);
        Some(id)
    }

    /// A leaf that the closure after `new =` builds for each run.
    fn built(&mut self, purpose: Purpose, new: &Fragment) -> Option<CallId> {
        if !self.resolver.is_item_or_refuse(&new.tokens) {
            return None;
        }
        if !is_closure(new) {
            let problem =
                "`new` must be a closure written in place, because the type is read from it";
            return self.refuse(new, problem, "write `new = |ctx| Type::new(..)`");
        }
        let closure = self.resolver.closure(new)?;
        let ty = match &closure.output {
            Some(ty) => Some(ty.to_token_stream()),
            None => value_type::of_result(&closure.body),
        };
        let callee = match ty {
            Some(ty) if matches!(purpose, Purpose::Inline) => self.resolver.inlined_by_type(&ty)?,
            Some(ty) => Callee::Value(Some(ty)),
            None => {
                self.resolver.diagnostics.error(
                    &closure.body.tokens,
                    "an item must name the type of each value that it stores, and cannot read this one's",
                    "write `new = |ctx| -> Type { .. }`",
                );
                Callee::HalfTyped
            }
        };
        let id = self.register(purpose, callee, &closure.body);
        self.resolver.calls[id].new = Some(closure);
        if let Callee::Value(Some(ty)) = &self.resolver.calls[id].callee {
            let value = self
                .resolver
                .add_value(None, ty.clone(), self.node, self.node);
            self.resolver.link(value, id);
        }
        Some(id)
    }

    /// A call that may have `on`, and the options of an action or a subtree.
    pub(super) fn leaf(&mut self, purpose: Purpose) -> Option<CallId> {
        let is_action = matches!(purpose, Purpose::Action);
        let is_task = matches!(purpose, Purpose::Task(_));
        let is_subtree = matches!(purpose, Purpose::Subtree);
        let may_restart = is_subtree && self.unsaved_flag(RESTART).is_some();
        // A subtree is waited for in any case, but a save of format 1 may need the word to open.
        let slow_stop = (is_action || is_subtree)
            .then(|| self.flag_as_written("slow_stop"))
            .flatten();
        let id = match purpose.can_be_new().then(|| self.named("new")).flatten() {
            Some(new) => self.built(purpose, &new),
            None => self.call(purpose),
        };
        let view = self.named("on").and_then(|view| {
            if is_closure(&view) {
                return self.resolver.closure(&view);
            }
            let problem =
                "`on` must be a closure written in place, because its body is copied into the call";
            self.refuse(&view, problem, "write `on = |ctx| &mut ctx.part`")
        });
        let rows = ACTION_OPTIONS.iter();
        let options: BTreeMap<_, _> = rows
            .filter(|row| is_action || is_task && row.not_for_a_task.is_none())
            .filter_map(|row| Some((row.option, self.action_option(row, id)?)))
            .collect();
        // Outside of a `let`, `release` is not offered, but is taken so that the error can say why.
        let is_written = self.unread.iter().any(|it| it.is_named("release"));
        let can_give =
            self.resolver.scope.is_in_let && self.resolver.nodes[self.node].children.is_empty();
        let release = (is_written || can_give).then(|| self.value_of("release"));
        self.resolver
            .scope
            .releases
            .extend(id.zip(release.flatten()));
        if let (Some(flag), Callee::Function(_)) = (&slow_stop, &self.resolver.calls[id?].callee) {
            let problem = "`slow_stop` goes with a value, and this action is a closure";
            return self.refuse(flag, problem, "write `stopped = |ctx| ..` in its place");
        }

        let call = &mut self.resolver.calls[id?];
        call.stops_slowly =
            is_subtree || slow_stop.is_some() || options.contains_key(&ActionOption::Stopped);
        call.may_restart = may_restart;
        call.view = view;
        call.options = options;
        id
    }

    fn action_option(&mut self, row: &OptionRow, action: Option<CallId>) -> Option<Function> {
        let (word, fragment) = (row.word, self.named(row.word)?);
        let action = &mut self.resolver.calls[action?];
        if let Callee::Value(_) = action.callee {
            // In the expression form a lower-case name was kept as a value in case it is one.
            let is_lower_case = bare_path(&action.source).is_some_and(ends_in_lower_case);
            if self.resolver.item.is_some() || !is_lower_case {
                let problem =
                    format!("`{word} = ..` goes with a closure, and this action is a value");
                return self.refuse(&fragment, &problem, row.for_a_value);
            }
            action.callee = Callee::Function(Function::Path(action.source.tokens.clone()));
        }
        self.resolver.function(&fragment, &format!("`{word}`"))
    }
}
