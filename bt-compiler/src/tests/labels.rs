//! When two conditions with one label count as the same, so that a claim may name that label.

use super::input;
use crate::resolve;

fn is_ambiguous(one: &str, other: &str) -> bool {
    let source =
        format!(r#"sequence {{ "ok": cond({one}), "ok": cond({other}), #[after("ok")] running }}"#);
    let (_, diagnostics) = resolve::read(input(&source)).trees.remove(0);
    let mut messages = diagnostics.errors.iter().map(ToString::to_string);
    messages.any(|message| message.contains("the label of a different condition"))
}

#[test]
fn what_a_formatter_adds_makes_no_difference() {
    for (one, other) in [
        ("|r| r.is_near(1, 2)", "|r| { r.is_near(1, 2,) }"),
        (
            "|r| r.is_at(Goal { x: [1] })",
            "|r| r.is_at(Goal { x: [1,], },)",
        ),
        ("|r| r.reads::<u8>(1)", "|r| r.reads::<u8>(1,)"),
        ("|r| matches!(r.mode, A)", "|r| matches!(r.mode, A,)"),
        ("|r| r.pair == (1, 2)", "|r| r.pair == (1, 2,)"),
        ("Near(1), on = |r| &r.arm", "Near(1,), on = |r| { &r.arm }"),
    ] {
        assert!(!is_ambiguous(one, other), "{one} and {other}");
    }
}

#[test]
fn any_other_difference_counts() {
    for (one, other) in [
        ("|r| r.is_near(1, 2)", "|r| { r.is_near(1, 3,) }"),
        ("|r| r.has((1))", "|r| r.has((1,))"),
        ("|r| r.a && { r.b || r.c }", "|r| r.a && r.b || r.c"),
        ("|(a, _)| *a", "|(_, a)| *a"),
        ("Near, on = |r| &r.arm", "Near, on = |r| { &r.leg }"),
    ] {
        assert!(is_ambiguous(one, other), "{one} and {other}");
    }
}
