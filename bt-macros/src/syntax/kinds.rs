//! The table of node kinds: each one's word, its children and how to read its arguments.
//!
//! Each kind also needs its documentation, in `bt-runtime/src/kinds/`. Generated code names that
//! page, so that an editor can show it.

use super::arguments::Arguments;
use super::purpose::Purpose;
use super::tree::{Kind, Role, Trigger};
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};

pub(super) struct Row {
    pub(super) word: &'static str,
    pub(super) shape: Shape,
    /// `None` if an argument was wrong, which the reader has reported.
    pub(super) read: fn(&mut Arguments) -> Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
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
pub(super) enum Scores {
    Required,
    Optional,
}

impl Shape {
    pub(super) fn role(self) -> Role {
        match self {
            Self::Leaf(role) => role,
            Self::Decorator => Role::Decorator,
            _ => Role::Composite,
        }
    }
}

pub(super) fn find(word: &str) -> Option<&'static Row> {
    KINDS.iter().find(|row| row.word == word)
}

pub(crate) fn is_kind(word: &str) -> bool {
    find(word).is_some()
}

#[cfg(test)]
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|row| row.word)
}

const fn row(word: &'static str, shape: Shape, read: fn(&mut Arguments) -> Option<Kind>) -> Row {
    Row { word, shape, read }
}

const fn parts(min: usize, max: usize, usage: &'static str) -> Shape {
    Shape::Parts { min, max, usage }
}

use Shape::{Arms, Composite, Decorator, Leaf, Scored};

#[rustfmt::skip]
pub(super) static KINDS: &[Row] = &[
    row("cond", Leaf(Role::Condition), |a| a.leaf(Purpose::Condition).map(Kind::Cond)),
    row("effect", Leaf(Role::Effect), |a| a.leaf(Purpose::Effect).map(Kind::Effect)),
    row("action", Leaf(Role::Action), |a| a.leaf(Purpose::Action).map(Kind::Work)),
    row("task", Leaf(Role::Action), |a| a.task().map(Kind::Work)),
    row("subtree", Leaf(Role::Subtree), |a| a.leaf(Purpose::Subtree).map(Kind::Work)),
    row("inline", Leaf(Role::Subtree), |a| a.leaf(Purpose::Inline).map(Kind::Inline)),
    row("success", Leaf(Role::Constant), |_| Some(Kind::Constant(Success))),
    row("failure", Leaf(Role::Constant), |_| Some(Kind::Constant(Failure))),
    row("running", Leaf(Role::Constant), |_| Some(Kind::Constant(Running))),
    row("sleep", Leaf(Role::Action), |a| a.duration().map(Kind::Sleep)),
    row("wait_until", Leaf(Role::Action), |a| a.leaf(Purpose::Condition).map(Kind::WaitUntil)),

    row("sequence", Composite, |a| Some(sequence(a, Success))),
    row("fallback", Composite, |a| Some(sequence(a, Failure))),
    row("reactive_sequence", Composite, |a| Some(reactive(a, Success))),
    row("reactive_fallback", Composite, |a| Some(reactive(a, Failure))),
    row("sequence_with_memory", Composite, |_| Some(Kind::SequenceWithMemory)),
    row("parallel", Composite, |a| Some(Kind::Parallel { success: a.threshold("success"), failure: a.threshold("failure") })),
    row("race", Composite, |_| Some(Kind::Parallel { success: Some(1), failure: None })),
    row("parallel_all", Composite, |a| Some(Kind::ParallelAll { failure: a.threshold("failure") })),
    row("if_then_else", parts(2, 3, "if_then_else { test, then, else }"), |_| Some(Kind::IfThenElse)),
    row("while_do_else", parts(2, 3, "while_do_else { test, do, else }"), |_| Some(Kind::WhileDoElse)),
    row("switch", Arms, |a| a.selector().map(|(selector, once)| Kind::Switch { selector, once })),
    row("try_catch", parts(2, usize::MAX, "try_catch { step, .., catch }"), |_| Some(Kind::TryCatch)),
    row("recovery", parts(2, 2, "recovery(n) { task, repair }"), |a| a.count().map(Kind::Recovery)),
    row("pipeline_sequence", Composite, |_| Some(Kind::Pipeline)),
    row("round_robin", Composite, |a| Some(Kind::RoundRobin { wraps: !a.flag("no_wrap") })),
    row("utility", Scored(Scores::Required), utility),
    row("random_fallback", Scored(Scores::Optional), |a| random(a, Failure)),
    row("random_sequence", Scored(Scores::Optional), |a| random(a, Success)),
    row("control", Composite, |a| a.control().map(Kind::Control)),

    row("inverter", Decorator, |_| Some(Kind::Inverter)),
    row("force_success", Decorator, |_| Some(Kind::Force(Success))),
    row("force_failure", Decorator, |_| Some(Kind::Force(Failure))),
    row("guard", Decorator, guard),
    row("success_if", Decorator, |a| gate(a, Success)),
    row("failure_if", Decorator, |a| gate(a, Failure)),
    row("skip_if", Decorator, |a| gate(a, Skipped)),
    row("pause_while", Decorator, |a| a.leaf(Purpose::Condition).map(Kind::PauseWhile)),
    row("repeat", Decorator, |a| repeat(a, Success)),
    row("retry", Decorator, |a| repeat(a, Failure)),
    row("keep_running_until_failure", Decorator, |_| Some(Kind::RepeatWhile(None))),
    row("repeat_while", Decorator, |a| Some(Kind::RepeatWhile(Some(a.call(Purpose::Effect)?)))),
    row("for_each", Decorator, |a| a.items().map(Kind::ForEach)),
    row("run_once", Decorator, |a| Some(Kind::RunOnce { remember: a.flag("remember") })),
    row("if_skipped", Decorator, |a| a.result().map(Kind::IfSkipped)),
    row("on_success", Decorator, |a| hook(a, Trigger::Result(Success))),
    row("on_failure", Decorator, |a| hook(a, Trigger::Result(Failure))),
    row("on_halted", Decorator, |a| hook(a, Trigger::Halt)),
    row("finally", Decorator, |a| hook(a, Trigger::Any)),
    row("timeout", Decorator, |a| a.duration().map(Kind::Timeout)),
    row("delay", Decorator, |a| a.duration().map(Kind::Delay)),
    row("cooldown", Decorator, cooldown),
    row("rate", Decorator, |a| a.duration().map(Kind::Rate)),
];

fn sequence(arguments: &mut Arguments, passes: Outcome) -> Kind {
    Kind::Sequence {
        passes,
        stepwise: arguments.flag("stepwise"),
    }
}

fn reactive(arguments: &mut Arguments, passes: Outcome) -> Kind {
    Kind::Reactive {
        passes,
        order: arguments.halt_order(true),
    }
}

fn guard(arguments: &mut Arguments) -> Option<Kind> {
    let condition = arguments.leaf(Purpose::Condition)?;
    Some(Kind::Gate {
        condition,
        when: false,
        result: Failure,
        every_tick: true,
    })
}

fn gate(arguments: &mut Arguments, result: Outcome) -> Option<Kind> {
    let (condition, every_tick) = (
        arguments.leaf(Purpose::Condition),
        arguments.flag("every_tick"),
    );
    Some(Kind::Gate {
        condition: condition?,
        when: true,
        result,
        every_tick,
    })
}

fn repeat(arguments: &mut Arguments, passes: Outcome) -> Option<Kind> {
    let rounds = if arguments.forever() {
        Some(None)
    } else {
        arguments.count().map(Some)
    };
    let pace = arguments.pace(passes == Success);
    Some(Kind::Repeat {
        passes,
        rounds: rounds?,
        pace,
    })
}

fn cooldown(arguments: &mut Arguments) -> Option<Kind> {
    let after_halt = arguments.flag_beside_argument("after_halt").is_some();
    Some(Kind::Cooldown {
        length: arguments.duration()?,
        after_halt,
    })
}

fn utility(arguments: &mut Arguments) -> Option<Kind> {
    if arguments.flag("once") {
        arguments.refuse_inertia();
        return Some(Kind::Choice {
            passes: Failure,
            draw: None,
        });
    }
    Some(Kind::Utility {
        order: arguments.halt_order(false),
        inertia: arguments.inertia()?,
    })
}

fn random(arguments: &mut Arguments, passes: Outcome) -> Option<Kind> {
    Some(Kind::Choice {
        passes,
        draw: Some(arguments.draw()?),
    })
}

fn hook(arguments: &mut Arguments, on: Trigger) -> Option<Kind> {
    Some(Kind::Hook {
        effect: arguments.leaf(Purpose::Effect)?,
        on,
    })
}
