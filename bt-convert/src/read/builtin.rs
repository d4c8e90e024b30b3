//! The nodes that come with BehaviorTree.CPP 3 and 4, and Nav2's four control nodes.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::attributes::Attributes;
use super::blackboard;
use super::setting::{Refusal, Result, amount, constant, flag, required};
use crate::data::{Int, Type, literal};
use crate::format::Format;
use crate::model::{Amount, Count, Counted, Kind, Order, Outcome, Skips, Timed, Value};

const LEAF: RangeInclusive<usize> = 0..=0;
const DECORATOR: RangeInclusive<usize> = 1..=1;
const CONTROL: RangeInclusive<usize> = 1..=usize::MAX;

/// Nodes without ports: the name in XML, the name in `bt!`, the children, when it is skipped,
/// and the order of its children.
#[rustfmt::skip]
const WITHOUT_PORTS: [(&str, &str, RangeInclusive<usize>, Skips, Order); 17] = [
    ("AlwaysSuccess",           "success",                    LEAF,      Skips::Never,      Order::Unknown),
    ("AlwaysFailure",           "failure",                    LEAF,      Skips::Never,      Order::Unknown),
    ("Sequence",                "sequence",                   CONTROL,   Skips::WithAll,    Order::Sequence),
    ("Fallback",                "fallback",                   CONTROL,   Skips::WithAll,    Order::Fallback),
    ("AsyncSequence",           "sequence(stepwise)",         CONTROL,   Skips::WithAll,    Order::Sequence),
    ("AsyncFallback",           "fallback(stepwise)",         CONTROL,   Skips::WithAll,    Order::Fallback),
    ("ReactiveSequence",        "reactive_sequence",          CONTROL,   Skips::WithAll,    Order::Sequence),
    ("ReactiveFallback",        "reactive_fallback",          CONTROL,   Skips::WithAll,    Order::Fallback),
    ("SequenceWithMemory",      "sequence_with_memory",       CONTROL,   Skips::WithAll,    Order::Sequence),
    ("SequenceStar",            "sequence_with_memory",       CONTROL,   Skips::WithAll,    Order::Sequence),
    ("PipelineSequence",        "pipeline_sequence",          CONTROL,   Skips::WithAll,    Order::Sequence),
    ("IfThenElse",              "if_then_else",               2..=3,     Skips::WithBranch, Order::Branch),
    ("WhileDoElse",             "while_do_else",              2..=3,     Skips::WithBranch, Order::Branch),
    ("Inverter",                "inverter",                   DECORATOR, Skips::WithAny,    Order::FirstEnds),
    ("ForceSuccess",            "force_success",              DECORATOR, Skips::WithAny,    Order::FirstEnds),
    ("ForceFailure",            "force_failure",              DECORATOR, Skips::WithAny,    Order::FirstEnds),
    ("KeepRunningUntilFailure", "keep_running_until_failure", DECORATOR, Skips::Never,      Order::FirstEnds),
];

/// Names that format 4 took, with the port that tells its node from a format 3 user's own.
const NEW_IN_FORMAT_4: [(&str, &str); 4] = [
    ("Sleep", "msec"),
    ("Script", "code"),
    ("ScriptCondition", "code"),
    ("Precondition", "if"),
];

pub(super) fn read(node: &mut Attributes<'_>) -> Result<Kind> {
    let format = node.format;
    let is_users_own = |&(id, port)| id == node.id && node.element.attribute(port).is_none();
    if format == Format::V3 && NEW_IN_FORMAT_4.iter().any(is_users_own) {
        return Err(Refusal::NotBuiltIn);
    }
    if format == Format::V3 && node.id == "SequenceStar" {
        node.note(
            "`sequence_with_memory` keeps its place when halted, \
             where format 3's SequenceStar starts over",
        );
    }
    if format == Format::V3 && node.id == "WhileDoElse" && node.element.children.len() == 2 {
        node.note("with no third child a failed test is failure, where BehaviorTree.CPP 3 throws");
    }
    let has_memory = ["SequenceWithMemory", "SequenceStar"].contains(&node.id);
    if format == Format::V4 && has_memory && node.element.children.len() > 1 {
        node.note(
            "`sequence_with_memory` goes straight on after a child that ends at once, \
             where SequenceWithMemory returns RUNNING first",
        );
    }
    let (children, kind) = match WITHOUT_PORTS.into_iter().find(|row| row.0 == node.id) {
        Some((_, name, children, skips, order)) => {
            (children, Ok(Kind::Direct(name.to_owned(), skips, order)))
        }
        None => with_ports(node).ok_or(Refusal::NotBuiltIn)?,
    };
    node.check_children(children)?;
    if format == Format::V3
        && matches!(kind, Ok(Kind::Counted(Counted::Repeat | Counted::Retry, _)))
    {
        node.note("a round that ends at once is followed on the next tick, not in the same one");
    }
    kind
}

fn with_ports(node: &mut Attributes<'_>) -> Option<(RangeInclusive<usize>, Result<Kind>)> {
    Some(match node.id {
        "Parallel" => (CONTROL, parallel(node)),
        "ParallelAll" => (CONTROL, parallel_all(node)),
        "RoundRobin" => (CONTROL, round_robin(node)),
        "TryCatch" => (2..=usize::MAX, try_catch(node)),
        "Switch2" => (3..=3, blackboard::switch(node, 2)),
        "Switch3" => (4..=4, blackboard::switch(node, 3)),
        "Switch4" => (5..=5, blackboard::switch(node, 4)),
        "Switch5" => (6..=6, blackboard::switch(node, 5)),
        "Switch6" => (7..=7, blackboard::switch(node, 6)),
        "RecoveryNode" => (2..=2, counted(node, Counted::Recovery, "number_of_retries")),
        "Repeat" => (DECORATOR, counted(node, Counted::Repeat, "num_cycles")),
        "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
            (DECORATOR, counted(node, Counted::Retry, "num_attempts"))
        }
        "Sleep" => (LEAF, timed(node, Timed::Sleep, "msec")),
        "Delay" => (DECORATOR, timed(node, Timed::Delay, "delay_msec")),
        "Timeout" => (DECORATOR, timed(node, Timed::Timeout, "msec")),
        "RateController" => (DECORATOR, rate(node)),
        "RunOnce" => (DECORATOR, run_once(node)),
        "Script" => (LEAF, blackboard::script(node, "code").map(Kind::Script)),
        "ScriptCondition" => (
            LEAF,
            blackboard::script(node, "code").map(Kind::ScriptCondition),
        ),
        "SetBlackboard" => (LEAF, blackboard::set(node)),
        "UnsetBlackboard" => (LEAF, blackboard::unset(node)),
        "Precondition" => (DECORATOR, blackboard::precondition(node)),
        "BlackboardCheckBool" => (DECORATOR, blackboard::check(node, Type::Bool)),
        "BlackboardCheckInt" => (DECORATOR, blackboard::check(node, Type::I64)),
        "BlackboardCheckDouble" => (DECORATOR, blackboard::check(node, Type::F64)),
        "BlackboardCheckString" => (DECORATOR, blackboard::check(node, Type::Text)),
        "LoopBool" => (DECORATOR, blackboard::queue_loop(node, Type::Bool)),
        "LoopInt" => (DECORATOR, blackboard::queue_loop(node, Type::I64)),
        "LoopDouble" => (DECORATOR, blackboard::queue_loop(node, Type::F64)),
        "LoopString" => (DECORATOR, blackboard::queue_loop(node, Type::Text)),
        "WasEntryUpdated" => (LEAF, blackboard::updated(node, None)),
        "SkipUnlessUpdated" => (DECORATOR, blackboard::updated(node, Some(Outcome::Skipped))),
        "WaitValueUpdate" => (DECORATOR, blackboard::updated(node, Some(Outcome::Running))),
        "ManualSelector" => (
            CONTROL,
            Err(Refusal::NoEquivalent(
                "it asks a person at a terminal".to_owned(),
            )),
        ),
        _ => return None,
    })
}

/// A number of children, under any of the names that the port has had. `None` is "all of them".
fn threshold(node: &mut Attributes<'_>, names: &[&str], default: isize) -> Result<Option<usize>> {
    let children = node.element.children.len();
    let port = names
        .iter()
        .find(|name| node.element.attribute(name).is_some())
        .unwrap_or(&names[0]);
    let written = constant(node, port, (&Type::I64, "a whole number"), |text| {
        literal::int(text)?.try_into().ok()
    })?
    .unwrap_or(default);
    let count = usize::try_from(written).unwrap_or((children + 1).saturating_add_signed(written));
    if count > children {
        return Err(node
            .error(format!(
                "`{port}` is {count}, but `{}` has {children} children",
                node.id
            ))
            .into());
    }
    if count == 0 {
        return Err(Refusal::NoEquivalent(format!(
            "`{port}` asks for no children, and bt! needs at least 1"
        )));
    }
    Ok((written != -1).then_some(count))
}

fn parallel(node: &mut Attributes<'_>) -> Result<Kind> {
    let names = ["success_count", "success_threshold", "threshold"];
    let counts_back = names
        .iter()
        .filter_map(|name| node.element.attribute(name))
        .any(|text| text.starts_with('-'));
    // With format 3's first, single threshold, the node failed only once success was out of reach.
    let default_failure = if node.element.attribute("threshold").is_some() {
        -1
    } else {
        1
    };
    let success = threshold(node, &names, -1)?;
    let failure = threshold(
        node,
        &["failure_count", "failure_threshold"],
        default_failure,
    )?;
    let failure = failure.unwrap_or(node.element.children.len());
    if counts_back && success.is_some() {
        node.note(
            "a skipped child does not count as a success here, as it does for a negative threshold",
        );
    }
    let name = match (success, failure) {
        // One failure already puts "all succeed" out of reach.
        (None, _) => "parallel".to_owned(),
        (Some(1), 1) => "race".to_owned(),
        (Some(success), 1) => format!("parallel(success = {success})"),
        (Some(success), _) => format!("parallel(success = {success}, failure = {failure})"),
    };
    Ok(match success {
        None => Kind::Direct(name, Skips::Never, Order::Together),
        Some(_) => Kind::Direct(name, Skips::WithAll, Order::Unknown),
    })
}

fn parallel_all(node: &mut Attributes<'_>) -> Result<Kind> {
    let name = match threshold(node, &["max_failures"], 1)?.unwrap_or(node.element.children.len()) {
        1 => "parallel_all".to_owned(),
        failure => format!("parallel_all(failure = {failure})"),
    };
    Ok(Kind::Direct(name, Skips::WithAll, Order::Unknown))
}

fn round_robin(node: &mut Attributes<'_>) -> Result<Kind> {
    let format = node.format;
    let given = flag(node, "wrap_around")?;
    if given.is_none() && format == Format::V4 {
        node.note(
            "`no_wrap` is current Nav2's default; remove it for \
             a Nav2 that has no `wrap_around` port",
        );
    }
    let name = if given.unwrap_or(format == Format::V3) {
        "round_robin"
    } else {
        "round_robin(no_wrap)"
    };
    Ok(Kind::Direct(
        name.to_owned(),
        Skips::WithAll,
        Order::Unknown,
    ))
}

fn try_catch(node: &mut Attributes<'_>) -> Result<Kind> {
    Ok(Kind::TryCatch {
        catch_on_halt: flag(node, "catch_on_halt")?.unwrap_or(false),
    })
}

fn run_once(node: &mut Attributes<'_>) -> Result<Kind> {
    Ok(if flag(node, "then_skip")?.unwrap_or(true) {
        Kind::Direct("run_once".to_owned(), Skips::OnItsOwn, Order::FirstEnds)
    } else {
        Kind::Direct(
            "run_once(remember)".to_owned(),
            Skips::WithAny,
            Order::Sequence,
        )
    })
}

fn counted(node: &mut Attributes<'_>, which: Counted, port: &str) -> Result<Kind> {
    let value = match which {
        Counted::Recovery => node
            .take_value(port)
            .unwrap_or(Value::Literal("1".to_owned())),
        Counted::Repeat | Counted::Retry => required(node, port)?,
    };
    let count = amount(
        node,
        (port, value),
        (&Type::I64, "a count, or -1 for no end"),
        literal::int,
    )?;
    let count = match count {
        Amount::Key(key) => return Ok(Kind::Counted(which, Amount::Key(key))),
        Amount::Fixed(count) => count,
    };
    let count = match u32::try_from(count) {
        Ok(times) => Count::Times(times),
        // Nav2 reads the port as unsigned, which version 4 refuses and version 3 wraps around.
        Err(_) if which == Counted::Recovery && node.format == Format::V4 => {
            node.note(format!(
                "RecoveryNode cannot read a negative `{port}`, so it retries once, as in Nav2"
            ));
            Count::Times(1)
        }
        Err(_) if count == -1 || which == Counted::Recovery => Count::Forever,
        Err(_) => Count::Times(0),
    };
    Ok(Kind::Counted(which, Amount::Fixed(count)))
}

fn timed(node: &mut Attributes<'_>, which: Timed, port: &str) -> Result<Kind> {
    let value = required(node, port)?;
    let unsigned = Int {
        signed: false,
        bits: 32,
    };
    let parse = |text: &str| {
        let millis = literal::integer(text, unsigned)?.try_into().ok()?;
        Some(Duration::from_millis(millis))
    };
    let wanted = (&Type::I64, "a whole number of milliseconds");
    Ok(Kind::Timed(
        which,
        amount(node, (port, value), wanted, parse)?,
    ))
}

fn rate(node: &mut Attributes<'_>) -> Result<Kind> {
    let value = node
        .take_value("hz")
        .unwrap_or(Value::Literal("10".to_owned()));
    let period = amount(
        node,
        ("hz", value),
        (&Type::F64, "a rate of 0 or more"),
        |text| {
            let hertz = literal::float(text).filter(|&hertz| hertz >= 0.0)?;
            Some(Duration::try_from_secs_f64(1.0 / hertz).unwrap_or(Duration::MAX))
        },
    )?;
    Ok(Kind::Timed(Timed::Rate, period))
}
