//! How each kind reads its arguments.

use super::arguments::Arguments;
use crate::kinds::Row;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::resolve::tree::purpose::Purpose;
use crate::resolve::tree::{Kind, Trigger};

/// `None` if an argument was wrong, which has been reported.
#[rustfmt::skip]
pub(crate) fn read(row: &Row, a: &mut Arguments) -> Option<Kind> {
    match row.word {
        "cond" => a.leaf(Purpose::Condition).map(Kind::Cond),
        "effect" => a.leaf(Purpose::Effect).map(Kind::Effect),
        "action" => a.leaf(Purpose::Action).map(Kind::Work),
        "task" => a.task().map(Kind::Work),
        "subtree" => a.leaf(Purpose::Subtree).map(Kind::Work),
        "inline" => a.leaf(Purpose::Inline).map(Kind::Inline),
        "success" => Some(Kind::Constant(Success)),
        "failure" => Some(Kind::Constant(Failure)),
        "running" => Some(Kind::Constant(Running)),
        "sleep" => a.duration().map(Kind::Sleep),
        "wait_until" => a.leaf(Purpose::Condition).map(Kind::WaitUntil),

        "sequence" => Some(sequence(a, Success)),
        "fallback" => Some(sequence(a, Failure)),
        "reactive_sequence" => Some(reactive(a, Success)),
        "reactive_fallback" => Some(reactive(a, Failure)),
        "sequence_with_memory" => Some(Kind::SequenceWithMemory),
        "parallel" => Some(Kind::Parallel { success: a.threshold("success"), failure: a.threshold("failure") }),
        "race" => Some(Kind::Parallel { success: Some(1), failure: None }),
        "parallel_all" => Some(Kind::ParallelAll { failure: a.threshold("failure") }),
        "if_then_else" => Some(Kind::IfThenElse),
        "while_do_else" => Some(Kind::WhileDoElse),
        "switch" => a.selector().map(|(selector, once)| Kind::Switch { selector, once }),
        "try_catch" => Some(Kind::TryCatch),
        "recovery" => a.count().map(Kind::Recovery),
        "pipeline_sequence" => Some(Kind::Pipeline),
        "round_robin" => Some(Kind::RoundRobin { wraps: !a.flag("no_wrap") }),
        "utility" => utility(a),
        "random_fallback" => random(a, Failure),
        "random_sequence" => random(a, Success),
        "control" => a.control().map(Kind::Control),

        "inverter" => Some(Kind::Inverter),
        "force_success" => Some(Kind::Force(Success)),
        "force_failure" => Some(Kind::Force(Failure)),
        "guard" => guard(a),
        "success_if" => gate(a, Success),
        "failure_if" => gate(a, Failure),
        "skip_if" => gate(a, Skipped),
        "pause_while" => a.leaf(Purpose::Condition).map(Kind::PauseWhile),
        "repeat" => repeat(a, Success),
        "retry" => repeat(a, Failure),
        "keep_running_until_failure" => Some(Kind::RepeatWhile(None)),
        "repeat_while" => Some(Kind::RepeatWhile(Some(a.call(Purpose::Effect)?))),
        "for_each" => a.items().map(Kind::ForEach),
        "run_once" => Some(Kind::RunOnce { remember: a.flag("remember") }),
        "if_skipped" => a.result().map(Kind::IfSkipped),
        "on_success" => hook(a, Trigger::Result(Success)),
        "on_failure" => hook(a, Trigger::Result(Failure)),
        "on_halted" => hook(a, Trigger::Halt),
        "finally" => hook(a, Trigger::Any),
        "timeout" => a.duration().map(Kind::Timeout),
        "delay" => a.duration().map(Kind::Delay),
        "cooldown" => cooldown(a),
        "rate" => a.duration().map(Kind::Rate),
        word => unreachable!("`{word}` is in the table of kinds, and has no arm here"),
    }
}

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
