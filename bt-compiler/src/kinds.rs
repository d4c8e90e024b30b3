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
    pub(crate) keyword: Keyword,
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

const fn parts(min: usize, max: usize, usage: &'static str) -> Shape {
    Shape::Parts { min, max, usage }
}

use Shape::{Arms, Composite, Decorator, Leaf, Scored};

/// Makes `Keyword` and `KINDS` from one list, so that neither can lack a kind.
macro_rules! kinds {
    ($($keyword:ident, $word:literal, $shape:expr;)*) => {
        /// The word that a node was written with. Several of these may resolve to one `Kind`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Keyword { $($keyword,)* }

        pub(crate) static KINDS: &[Row] = &[$(Row { keyword: Keyword::$keyword, word: $word, shape: $shape },)*];
    };
}

kinds! {
    Cond, "cond", Leaf(Role::Condition);
    Effect, "effect", Leaf(Role::Effect);
    Action, "action", Leaf(Role::Action);
    Task, "task", Leaf(Role::Action);
    Subtree, "subtree", Leaf(Role::Subtree);
    Inline, "inline", Leaf(Role::Subtree);
    Success, "success", Leaf(Role::Constant);
    Failure, "failure", Leaf(Role::Constant);
    Running, "running", Leaf(Role::Constant);
    Sleep, "sleep", Leaf(Role::Action);
    WaitUntil, "wait_until", Leaf(Role::Action);

    Sequence, "sequence", Composite;
    Fallback, "fallback", Composite;
    ReactiveSequence, "reactive_sequence", Composite;
    ReactiveFallback, "reactive_fallback", Composite;
    SequenceWithMemory, "sequence_with_memory", Composite;
    Parallel, "parallel", Composite;
    Race, "race", Composite;
    ParallelAll, "parallel_all", Composite;
    IfThenElse, "if_then_else", parts(2, 3, "if_then_else { test, then, else }");
    WhileDoElse, "while_do_else", parts(2, 3, "while_do_else { test, do, else }");
    Switch, "switch", Arms;
    TryCatch, "try_catch", parts(2, usize::MAX, "try_catch { step, .., catch }");
    Recovery, "recovery", parts(2, 2, "recovery(n) { task, repair }");
    PipelineSequence, "pipeline_sequence", Composite;
    RoundRobin, "round_robin", Composite;
    Utility, "utility", Scored(Scores::Required);
    RandomFallback, "random_fallback", Scored(Scores::Optional);
    RandomSequence, "random_sequence", Scored(Scores::Optional);
    Control, "control", Composite;

    Inverter, "inverter", Decorator;
    ForceSuccess, "force_success", Decorator;
    ForceFailure, "force_failure", Decorator;
    Guard, "guard", Decorator;
    SuccessIf, "success_if", Decorator;
    FailureIf, "failure_if", Decorator;
    SkipIf, "skip_if", Decorator;
    PauseWhile, "pause_while", Decorator;
    Repeat, "repeat", Decorator;
    Retry, "retry", Decorator;
    KeepRunningUntilFailure, "keep_running_until_failure", Decorator;
    RepeatWhile, "repeat_while", Decorator;
    ForEach, "for_each", Decorator;
    RunOnce, "run_once", Decorator;
    IfSkipped, "if_skipped", Decorator;
    OnSuccess, "on_success", Decorator;
    OnFailure, "on_failure", Decorator;
    OnHalted, "on_halted", Decorator;
    Finally, "finally", Decorator;
    Timeout, "timeout", Decorator;
    Delay, "delay", Decorator;
    Cooldown, "cooldown", Decorator;
    Rate, "rate", Decorator;
}

pub(crate) fn starts_with_kind(tokens: &TokenStream) -> bool {
    matches!(tokens.clone().into_iter().next(), Some(TokenTree::Ident(word)) if find(&word.to_string()).is_some())
}
