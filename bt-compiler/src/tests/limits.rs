//! At the limits a tree expands, and past them it gets one clear error.

use super::input;

/// The stack of the thread on which rustc runs a macro.
const STACK: usize = 8 << 20;

const TOO_MANY: &str = "at most 10,000 nodes";
const TOO_DEEP: &str = "at most 128 levels deep";

/// How each error in the expansion begins.
fn errors(source: String) -> Vec<String> {
    let expand = move || {
        let expansion = crate::expand(input(&source), crate::Goal::Speed).to_string();
        let errors = expansion.split("compile_error !").skip(1);
        errors
            .map(|rest| rest.chars().take(100).collect())
            .collect()
    };
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(expand);
    thread.unwrap().join().unwrap()
}

#[track_caller]
fn assert_expands(source: String) {
    assert_eq!(errors(source), [""; 0]);
}

#[track_caller]
fn assert_refused(source: String, reason: &str) {
    let errors = errors(source);
    assert!(
        matches!(&errors[..], [only] if only.contains(reason)),
        "{errors:?}"
    );
}

fn nested(open: &str, inside: &str, close: &str, times: usize) -> String {
    format!("{}{inside}{}", open.repeat(times), close.repeat(times))
}

fn item(root: &str) -> String {
    format!("tree T for W {{ {root} }}")
}

#[test]
#[ignore = "its input is long, and takes seconds"]
fn a_tree_may_have_10_000_nodes() {
    let steps = "guard(A) { action(X) },".repeat(999) + &"success,".repeat(8000);
    let tree = |last| format!("sequence {{ {steps} {last} }}");
    assert_expands(item(&tree("#[after(A)] success")));
    assert_refused(item(&tree("success, success")), TOO_MANY);
    assert_refused(tree("success, success"), TOO_MANY);
}

#[test]
fn a_tree_may_have_128_levels() {
    for (open, close) in [
        ("inverter {", "}"),
        ("retry(2) <", ">"),
        (
            "reactive_fallback(halt_first) { cond(B), finally(E) {",
            "} }",
        ),
        (
            "parallel { action(X), switch(|w| w.mode) < 0 => running, _ =>",
            "> }",
        ),
    ] {
        let times = 126 / close.split(' ').count();
        let tree = |leaf| {
            nested(
                open,
                &format!("guard(A) {{ #[guarded_by(A)] {leaf} }}"),
                close,
                times,
            )
        };
        assert_expands(tree("action(X)"));
        assert_expands(item(&tree("action(X)")));
        assert_refused(tree("inverter { action(X) }"), TOO_DEEP);
        assert_refused(item(&tree("inverter { action(X) }")), TOO_DEEP);
    }
}

#[test]
fn the_deepest_leaf_has_room_for_rust_of_its_own() {
    for body in [
        nested("(", "self.x", ")", 126),
        nested("{", "self.x", "}", 126),
        format!("is::<{}>()", nested("Vec<", "u8", ">", 125)),
    ] {
        let leaf = format!("cond(|w| {body})");
        let root = nested("inverter {", &leaf, "}", 127);
        assert_expands(format!("tree T(x: bool) for W {{ {root} }}"));
    }
}

#[test]
#[ignore = "its input is long, and takes seconds"]
fn absurd_nesting_is_refused() {
    let absurd = |open, inside, close| nested(open, inside, close, 100_000);
    for source in [
        absurd("(", "", ")"),
        absurd("[", "", "]"),
        absurd("inverter {", "success", "}"),
        absurd("inverter <", "success", ">"),
        absurd("inverter <", "", ""),
        absurd("<", "", ">"),
        format!("cond(f as {})", absurd("Box<dyn Fn() -> ", "X", ">")),
        format!("cond(|w| {})", absurd("(", "w", ")")),
        format!("cond({})", absurd("<", "A", ">::B")),
        format!("action(X as {})", absurd("Box<", "X", ">")),
        format!("for {} {{ success }}", absurd("Map<K, &'a ", "V", ">")),
        format!(
            "tree T(x: {}) for W {{ success }}",
            absurd("Map<(), ", "V", ">")
        ),
    ] {
        assert_refused(source, TOO_DEEP);
    }
}

#[test]
fn comparisons_and_shifts_are_not_nesting() {
    let many = |text: &str| text.repeat(300);
    assert_expands(format!(
        "effect(|w| {{ {} }})",
        many("if w.a < w.b { w.go() }")
    ));
    assert_expands(format!("effect(|w| {{ {} }})", many("w.a = w.b << n;")));
    assert_expands(format!(
        "effect(|w| w.set([{}]))",
        many("1 << 3, A << 2, a <= b, a < 1,")
    ));
    assert_expands(format!(
        "switch(|w| w.a) {{ {} _ => success }}",
        many("n if n < LIMIT => failure,")
    ));
    assert_expands(format!("sequence < {} >", many("inverter < success >,")));
}

#[test]
fn comparisons_in_one_expression_are_not_nesting() {
    for (term, joint) in [("a < b", " && "), ("w.a < w.b", " || "), ("(a < b)", " & ")] {
        assert_expands(format!("cond(|w| {})", [term; 300].join(joint)));
    }
    for term in ["a < b", "LIMIT < b", "f() < b", "a << b"] {
        assert_expands(format!("cond(|w| all([{}]))", [term; 300].join(", ")));
    }
}

#[test]
#[ignore = "its input is long, and takes seconds"]
fn rust_of_any_length_is_passed_on() {
    let many = |text: &str| text.repeat(2000);
    for long in [
        many("1 + ") + "1",
        many("!") + "true",
        many("&") + "1",
        many("a = ") + "1",
        many("|a, b| ") + "1",
        many("return ") + "1",
        many("if a { 1 } else ") + "{ 1 }",
        "a".to_owned() + &many(".f()"),
        "a".to_owned() + &many("?"),
        "a".to_owned() + &many(" as u8"),
    ] {
        let root = format!(
            "switch(|w| {long}) {{
                n if {long} => action(|w| {{ go({long}); }}, on = |w| {long}),
                n => repeat(f({long})) {{ sequence {{ action(Go::new({long})), cond(({long}) as C) }} }},
            }}"
        );
        assert_expands(item(&format!("let v: u8 = {long}; {root}")));
    }
}
