//! The nodes that come with BehaviorTree.CPP 3 and 4, and Nav2's four control nodes.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::attributes::Attributes;
use super::setting::{Refusal, Result, amount, constant, flag, from_blackboard, outcome, required};
use crate::library::Format;
use crate::model::{Count, Counted, Kind, Loop, Outcome, Skips, Timed, Value};
use crate::script::{Expr, Literal, Operator, Script};
use crate::types::{Type, literal};

const LEAF: RangeInclusive<usize> = 0..=0;
const DECORATOR: RangeInclusive<usize> = 1..=1;
const CONTROL: RangeInclusive<usize> = 1..=usize::MAX;

/// Nodes without ports: the name in XML, the name in `bt!`, the children, and when it is skipped.
#[rustfmt::skip]
const WITHOUT_PORTS: [(&str, &str, RangeInclusive<usize>, Skips); 17] = [
    ("AlwaysSuccess",           "success",                    LEAF,      Skips::Never),
    ("AlwaysFailure",           "failure",                    LEAF,      Skips::Never),
    ("Sequence",                "sequence",                   CONTROL,   Skips::WithAll),
    ("Fallback",                "fallback",                   CONTROL,   Skips::WithAll),
    ("AsyncSequence",           "sequence(stepwise)",         CONTROL,   Skips::WithAll),
    ("AsyncFallback",           "fallback(stepwise)",         CONTROL,   Skips::WithAll),
    ("ReactiveSequence",        "reactive_sequence",          CONTROL,   Skips::WithAll),
    ("ReactiveFallback",        "reactive_fallback",          CONTROL,   Skips::WithAll),
    ("SequenceWithMemory",      "sequence_with_memory",       CONTROL,   Skips::WithAll),
    ("SequenceStar",            "sequence_with_memory",       CONTROL,   Skips::WithAll),
    ("PipelineSequence",        "pipeline_sequence",          CONTROL,   Skips::WithAll),
    ("IfThenElse",              "if_then_else",               2..=3,     Skips::WithBranch),
    ("WhileDoElse",             "while_do_else",              2..=3,     Skips::WithBranch),
    ("Inverter",                "inverter",                   DECORATOR, Skips::WithAny),
    ("ForceSuccess",            "force_success",              DECORATOR, Skips::WithAny),
    ("ForceFailure",            "force_failure",              DECORATOR, Skips::WithAny),
    ("KeepRunningUntilFailure", "keep_running_until_failure", DECORATOR, Skips::Never),
];

/// Names that format 4 took, with the port that tells its node from a format 3 user's own.
const NEW_IN_FORMAT_4: [(&str, &str); 4] = [
    ("Sleep", "msec"),
    ("Script", "code"),
    ("ScriptCondition", "code"),
    ("Precondition", "if"),
];

pub(super) fn read(node: &mut Attributes<'_>, format: Format) -> Result<Kind> {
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
    let (children, kind) = match WITHOUT_PORTS.into_iter().find(|row| row.0 == node.id) {
        Some((_, name, children, skips)) => (children, Ok(Kind::Direct(name.to_owned(), skips))),
        None => with_ports(node, format).ok_or(Refusal::NotBuiltIn)?,
    };
    node.check_children(children)?;
    if format == Format::V3
        && matches!(kind, Ok(Kind::Counted(Counted::Repeat | Counted::Retry, _)))
    {
        node.note("a round that ends at once is followed on the next tick, not in the same one");
    }
    kind
}

fn with_ports(
    node: &mut Attributes<'_>,
    format: Format,
) -> Option<(RangeInclusive<usize>, Result<Kind>)> {
    Some(match node.id {
        "Parallel" => (CONTROL, parallel(node)),
        "ParallelAll" => (CONTROL, parallel_all(node)),
        "RoundRobin" => (CONTROL, round_robin(node, format)),
        "TryCatch" => (2..=usize::MAX, try_catch(node)),
        "Switch2" => (3..=3, switch(node, 2)),
        "Switch3" => (4..=4, switch(node, 3)),
        "Switch4" => (5..=5, switch(node, 4)),
        "Switch5" => (6..=6, switch(node, 5)),
        "Switch6" => (7..=7, switch(node, 6)),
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
        "Script" => (LEAF, script(node, "code").map(Kind::Script)),
        "ScriptCondition" => (LEAF, script(node, "code").map(Kind::ScriptCondition)),
        "SetBlackboard" => (LEAF, set_blackboard(node, format)),
        "UnsetBlackboard" => (LEAF, unset_blackboard(node)),
        "Precondition" => (DECORATOR, precondition(node)),
        "BlackboardCheckBool" => (DECORATOR, blackboard_check(node, &Type::Bool)),
        "BlackboardCheckInt" => (DECORATOR, blackboard_check(node, &Type::I64)),
        "BlackboardCheckDouble" => (DECORATOR, blackboard_check(node, &Type::F64)),
        "BlackboardCheckString" => (DECORATOR, blackboard_check(node, &Type::Text)),
        "LoopBool" => (DECORATOR, queue_loop(node, Type::Bool)),
        "LoopInt" => (DECORATOR, queue_loop(node, Type::I64)),
        "LoopDouble" => (DECORATOR, queue_loop(node, Type::F64)),
        "LoopString" => (DECORATOR, queue_loop(node, Type::Text)),
        "WasEntryUpdated" => (LEAF, updated(node, None)),
        "SkipUnlessUpdated" => (DECORATOR, updated(node, Some(Outcome::Skipped))),
        "WaitValueUpdate" => (DECORATOR, updated(node, Some(Outcome::Running))),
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
    let written =
        constant(node, port, "a whole number", |text| text.parse().ok())?.unwrap_or(default);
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
    Ok(Kind::Direct(
        name,
        if success.is_none() {
            Skips::Never
        } else {
            Skips::WithAll
        },
    ))
}

fn parallel_all(node: &mut Attributes<'_>) -> Result<Kind> {
    let name = match threshold(node, &["max_failures"], 1)?.unwrap_or(node.element.children.len()) {
        1 => "parallel_all".to_owned(),
        failure => format!("parallel_all(failure = {failure})"),
    };
    Ok(Kind::Direct(name, Skips::WithAll))
}

fn round_robin(node: &mut Attributes<'_>, format: Format) -> Result<Kind> {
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
    Ok(Kind::Direct(name.to_owned(), Skips::WithAll))
}

fn try_catch(node: &mut Attributes<'_>) -> Result<Kind> {
    Ok(Kind::TryCatch {
        catch_on_halt: flag(node, "catch_on_halt")?.unwrap_or(false),
    })
}

fn run_once(node: &mut Attributes<'_>) -> Result<Kind> {
    Ok(if flag(node, "then_skip")?.unwrap_or(true) {
        Kind::Direct("run_once".to_owned(), Skips::OnItsOwn)
    } else {
        Kind::Direct("run_once(remember)".to_owned(), Skips::WithAny)
    })
}

fn switch(node: &mut Attributes<'_>, cases: usize) -> Result<Kind> {
    let variable = required(node, "variable")?;
    let cases = (1..=cases).map(|number| {
        let port = format!("case_{number}");
        let text = node
            .take(&port)
            .ok_or_else(|| node.error(format!("`{}` needs a value for `{port}`", node.id)))?;
        Ok(Value::parse(&port, text))
    });
    Ok(Kind::Switch {
        variable,
        cases: cases.collect::<Result<_>>()?,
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
        "a count, or -1 for no end",
        |text| match text {
            "-1" => Some(Count::Forever),
            _ => text.parse().ok().map(Count::Times),
        },
    )?;
    Ok(Kind::Counted(which, count))
}

fn timed(node: &mut Attributes<'_>, which: Timed, port: &str) -> Result<Kind> {
    let value = required(node, port)?;
    let parse = |text: &str| {
        text.parse::<u32>()
            .ok()
            .map(|millis| Duration::from_millis(millis.into()))
    };
    Ok(Kind::Timed(
        which,
        amount(node, (port, value), "a whole number of milliseconds", parse)?,
    ))
}

fn rate(node: &mut Attributes<'_>) -> Result<Kind> {
    let value = node
        .take_value("hz")
        .unwrap_or(Value::Literal("10".to_owned()));
    let period = amount(node, ("hz", value), "a rate of 0 or more", |text| {
        let hertz = literal::float(text).filter(|&hertz| hertz >= 0.0)?;
        Some(Duration::try_from_secs_f64(1.0 / hertz).unwrap_or(Duration::MAX))
    })?;
    Ok(Kind::Timed(Timed::Rate, period))
}

fn script(node: &mut Attributes<'_>, port: &str) -> Result<Script> {
    match required(node, port)? {
        Value::Literal(source) => Ok(node.parse_script(port, &source)?),
        Value::Key(_) => Err(from_blackboard(port)),
    }
}

fn set_blackboard(node: &mut Attributes<'_>, format: Format) -> Result<Kind> {
    let key = match required(node, "output_key")? {
        Value::Literal(key) => key,
        Value::Key(key) => {
            if format == Format::V4 {
                node.note(format!(
                    "this writes `{key}`, where BehaviorTree.CPP 4 \
                     writes the key whose name `{key}` holds"
                ));
            }
            key
        }
    };
    let text = node
        .take("value")
        .ok_or_else(|| node.error("`SetBlackboard` needs a `value`".to_owned()))?;
    let assignment = Expr::Assign(key.clone(), Box::new(Value::parse("value", text).into()));
    Ok(Kind::Script(Script {
        source: format!("{key} := {text}"),
        statements: vec![assignment],
    }))
}

fn unset_blackboard(node: &mut Attributes<'_>) -> Result<Kind> {
    let Value::Literal(key) = required(node, "key")? else {
        return Err(from_blackboard("key"));
    };
    node.note(format!(
        "a field cannot be unset, so `{key}` returns to its default value"
    ));
    Ok(Kind::Unset(key))
}

fn precondition(node: &mut Attributes<'_>) -> Result<Kind> {
    let test = script(node, "if")?;
    Ok(Kind::Precondition {
        test,
        otherwise: outcome(node, "else", Outcome::Failure)?,
        every_tick: false,
    })
}

fn blackboard_check(node: &mut Attributes<'_>, ty: &Type) -> Result<Kind> {
    let mut operand = |port| -> Result<(&str, Expr)> {
        let text = node
            .take(port)
            .ok_or_else(|| node.error(format!("`{}` needs a `{port}`", node.id)))?;
        let expr = match Value::parse(port, text) {
            Value::Key(key) => Expr::Key(key),
            Value::Literal(text) => Expr::Literal(
                match ty {
                    Type::Bool => literal::boolean(&text).map(Literal::Bool),
                    Type::Int(_) => text.trim().parse().ok().map(Literal::Int),
                    Type::F64 => literal::float(&text).map(Literal::Float),
                    _ => Some(Literal::Text(text.clone())),
                }
                .ok_or_else(|| node.bad_value(port, &text, "a value of the node's type"))?,
            ),
        };
        Ok((text, expr))
    };
    let ((left_text, left), (right_text, right)) = (operand("value_A")?, operand("value_B")?);
    let test = Script {
        source: format!("{left_text} == {right_text}"),
        statements: vec![Expr::binary(Operator::Equal, left, right)],
    };
    let otherwise = outcome(node, "return_on_mismatch", Outcome::Failure)?;
    Ok(Kind::Precondition {
        test,
        otherwise,
        every_tick: true,
    })
}

fn queue_loop(node: &mut Attributes<'_>, item: Type) -> Result<Kind> {
    let text = node
        .take("queue")
        .ok_or_else(|| node.error(format!("`{}` needs a `queue`", node.id)))?;
    let output = match node.take_value("value") {
        Some(Value::Literal(text)) => return Err(node.bad_value("value", &text, "a {key}").into()),
        Some(Value::Key(key)) => Some(key),
        None => None,
    };
    let if_empty = outcome(node, "if_empty", Outcome::Success)?;
    Ok(Kind::Loop(Loop {
        item,
        queue: Value::parse("queue", text),
        output,
        if_empty,
    }))
}

fn updated(node: &mut Attributes<'_>, otherwise: Option<Outcome>) -> Result<Kind> {
    let (Value::Key(key) | Value::Literal(key)) = required(node, "entry")?;
    node.note(format!(
        "this sees `{key}` change, but misses a write of the value that it already has"
    ));
    Ok(Kind::Updated { key, otherwise })
}
