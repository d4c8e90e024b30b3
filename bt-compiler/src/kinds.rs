//! The table of node kinds: each one's word, and the children that it takes.
//!
//! Each kind also needs an arm in `resolve/nodes/readers.rs`, which reads its arguments, and its page in
//! `bt-runtime/src/kinds/`. Generated code names that page, so that an editor can show it.

use proc_macro2::{TokenStream, TokenTree};

/// Has the same variants as `bt_runtime::Role`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Condition,
    Effect,
    Action,
    Subtree,
    Constant,
    Composite,
    Decorator,
}

pub(crate) struct Row {
    pub(crate) word: &'static str,
    pub(crate) shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Leaf(Role),
    Decorator,
    Composite,
    /// `pattern => node`.
    Arms,
    /// `score => node`.
    Scored(Scores),
    /// Children whose meaning depends on their position: how many, and how to write them.
    Parts {
        min: usize,
        max: usize,
        usage: &'static str,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scores {
    Required,
    Optional,
}

impl Shape {
    pub(crate) fn role(self) -> Role {
        match self {
            Self::Leaf(role) => role,
            Self::Decorator => Role::Decorator,
            _ => Role::Composite,
        }
    }
}

pub(crate) fn find(word: &str) -> Option<&'static Row> {
    KINDS.iter().find(|row| row.word == word)
}

pub(crate) fn is_kind(word: &str) -> bool {
    find(word).is_some()
}

#[cfg(test)]
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|row| row.word)
}

const fn row(word: &'static str, shape: Shape) -> Row {
    Row { word, shape }
}

const fn parts(min: usize, max: usize, usage: &'static str) -> Shape {
    Shape::Parts { min, max, usage }
}

use Shape::{Arms, Composite, Decorator, Leaf, Scored};

#[rustfmt::skip]
pub(crate) static KINDS: &[Row] = &[
    row("cond", Leaf(Role::Condition)),
    row("effect", Leaf(Role::Effect)),
    row("action", Leaf(Role::Action)),
    row("task", Leaf(Role::Action)),
    row("subtree", Leaf(Role::Subtree)),
    row("inline", Leaf(Role::Subtree)),
    row("success", Leaf(Role::Constant)),
    row("failure", Leaf(Role::Constant)),
    row("running", Leaf(Role::Constant)),
    row("sleep", Leaf(Role::Action)),
    row("wait_until", Leaf(Role::Action)),

    row("sequence", Composite),
    row("fallback", Composite),
    row("reactive_sequence", Composite),
    row("reactive_fallback", Composite),
    row("sequence_with_memory", Composite),
    row("parallel", Composite),
    row("race", Composite),
    row("parallel_all", Composite),
    row("if_then_else", parts(2, 3, "if_then_else { test, then, else }")),
    row("while_do_else", parts(2, 3, "while_do_else { test, do, else }")),
    row("switch", Arms),
    row("try_catch", parts(2, usize::MAX, "try_catch { step, .., catch }")),
    row("recovery", parts(2, 2, "recovery(n) { task, repair }")),
    row("pipeline_sequence", Composite),
    row("round_robin", Composite),
    row("utility", Scored(Scores::Required)),
    row("random_fallback", Scored(Scores::Optional)),
    row("random_sequence", Scored(Scores::Optional)),
    row("control", Composite),

    row("inverter", Decorator),
    row("force_success", Decorator),
    row("force_failure", Decorator),
    row("guard", Decorator),
    row("success_if", Decorator),
    row("failure_if", Decorator),
    row("skip_if", Decorator),
    row("pause_while", Decorator),
    row("repeat", Decorator),
    row("retry", Decorator),
    row("keep_running_until_failure", Decorator),
    row("repeat_while", Decorator),
    row("for_each", Decorator),
    row("run_once", Decorator),
    row("if_skipped", Decorator),
    row("on_success", Decorator),
    row("on_failure", Decorator),
    row("on_halted", Decorator),
    row("finally", Decorator),
    row("timeout", Decorator),
    row("delay", Decorator),
    row("cooldown", Decorator),
    row("rate", Decorator),
];

pub(crate) fn starts_with_kind(tokens: &TokenStream) -> bool {
    matches!(tokens.clone().into_iter().next(), Some(TokenTree::Ident(word)) if find(&word.to_string()).is_some())
}
