//! How each kind reads its arguments.

use super::arguments::Arguments;
use crate::kinds::Keyword;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::resolve::tree::{Kind, Purpose, Trigger};

/// `None` if an argument was wrong, which has been reported.
#[rustfmt::skip]
pub(crate) fn read(keyword: Keyword, a: &mut Arguments) -> Option<Kind> {
    match keyword {
        Keyword::Cond => a.leaf(Purpose::Condition).map(Kind::Cond),
        Keyword::Effect => a.leaf(Purpose::Effect).map(Kind::Effect),
        Keyword::Action => a.leaf(Purpose::Action).map(Kind::Work),
        Keyword::Task => a.task().map(Kind::Work),
        Keyword::Subtree => a.leaf(Purpose::Subtree).map(Kind::Work),
        Keyword::Inline => a.leaf(Purpose::Inline).map(Kind::Inline),
        Keyword::Success => Some(Kind::Constant(Success)),
        Keyword::Failure => Some(Kind::Constant(Failure)),
        Keyword::Running => Some(Kind::Constant(Running)),
        Keyword::Sleep => a.duration().map(Kind::Sleep),
        Keyword::WaitUntil => a.leaf(Purpose::Condition).map(Kind::WaitUntil),

        Keyword::Sequence => Some(sequence(a, Success)),
        Keyword::Fallback => Some(sequence(a, Failure)),
        Keyword::ReactiveSequence => Some(reactive(a, Success)),
        Keyword::ReactiveFallback => Some(reactive(a, Failure)),
        Keyword::SequenceWithMemory => Some(Kind::SequenceWithMemory),
        Keyword::Parallel => Some(Kind::Parallel { success: a.threshold("success"), failure: a.threshold("failure") }),
        Keyword::Race => Some(Kind::Parallel { success: Some(1), failure: None }),
        Keyword::ParallelAll => Some(Kind::ParallelAll { failure: a.threshold("failure") }),
        Keyword::IfThenElse => Some(Kind::IfThenElse),
        Keyword::WhileDoElse => Some(Kind::WhileDoElse),
        Keyword::Switch => a.selector().map(|(selector, once)| Kind::Switch { selector, once }),
        Keyword::TryCatch => Some(Kind::TryCatch),
        Keyword::Recovery => a.count().map(Kind::Recovery),
        Keyword::PipelineSequence => Some(Kind::Pipeline),
        Keyword::RoundRobin => Some(Kind::RoundRobin { wraps: !a.flag("no_wrap") }),
        Keyword::Utility | Keyword::UtilityOnce => utility(a),
        Keyword::RandomFallback => random(a, Failure),
        Keyword::RandomSequence => random(a, Success),
        Keyword::Control => a.control().map(Kind::Control),

        Keyword::Inverter => Some(Kind::Inverter),
        Keyword::ForceSuccess => Some(Kind::Force(Success)),
        Keyword::ForceFailure => Some(Kind::Force(Failure)),
        Keyword::Guard => guard(a),
        Keyword::SuccessIf => gate(a, Success),
        Keyword::FailureIf => gate(a, Failure),
        Keyword::SkipIf => gate(a, Skipped),
        Keyword::PauseWhile => a.leaf(Purpose::Condition).map(Kind::PauseWhile),
        Keyword::Repeat => repeat(a, Success),
        Keyword::Retry => repeat(a, Failure),
        Keyword::KeepRunningUntilFailure => Some(Kind::RepeatWhile(None)),
        Keyword::RepeatWhile => Some(Kind::RepeatWhile(Some(a.call(Purpose::Effect)?))),
        Keyword::ForEach => a.items().map(Kind::ForEach),
        Keyword::RunOnce => Some(Kind::RunOnce { remember: a.flag("remember") }),
        Keyword::IfSkipped => a.result().map(Kind::IfSkipped),
        Keyword::OnSuccess => hook(a, Trigger::Result(Success)),
        Keyword::OnFailure => hook(a, Trigger::Result(Failure)),
        Keyword::OnHalted => hook(a, Trigger::Halt),
        Keyword::Finally => hook(a, Trigger::Any),
        Keyword::Timeout => a.duration().map(Kind::Timeout),
        Keyword::Delay => a.duration().map(Kind::Delay),
        Keyword::Cooldown => cooldown(a),
        Keyword::Rate => a.duration().map(Kind::Rate),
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
    let condition = arguments.leaf(Purpose::Condition);
    let every_tick = arguments.flag("every_tick");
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
    let after_halt = arguments.flag("after_halt");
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
