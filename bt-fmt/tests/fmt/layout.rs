//! The layout of each part of the language.

use crate::{assert_same, format};

/// `expected` is the layout of itself, and of itself with no indentation and wide spaces.
#[track_caller]
fn assert_layout(settings: &str, expected: &str) {
    let lines = expected
        .lines()
        .map(|line| line.trim_start().replace('(', " ( ") + "\n");
    assert_same(&format(settings, &lines.collect::<String>()), expected);
    assert_same(&format(settings, expected), expected);
}

#[test]
fn the_example_of_the_manual_is_formatted() {
    let (_, example) = include_str!("../../README.md")
        .split_once("```text\n")
        .unwrap();
    assert_layout("", example.split_once("```").unwrap().0);
}

#[test]
fn items_have_the_layout_of_functions() {
    assert_layout(
        "max_width = 60",
        r#"bt! {
    /// Carries.
    #[derive(Clone, Debug)]
    #[requires(!is_near, "clear")]
    pub(in crate::arm) const tree Carry<A>(
        arm: A,
        mut speed: f32,
    ) for impl Drive + Clock
    where
        A: Action<Robot>,
    {
        let laps: u32 = 0;

        action(arm)
    }

    tree Idle for dyn Drive + '_ {
        running
    }
}
"#,
    );
}

#[test]
fn nodes_keep_their_parts_in_order() {
    assert_layout(
        "",
        r#"bt! {
    for Robot {
        sequence < // First.
            let path: Vec<Pose> = "plan": effect(plan),

            /* Then
             * this. */
            switch(|r| r.mode) {
                #[uses(arm)]
                Mode::A | Mode::B if LIMIT > 2 => "a": success,
                _ => #[uses(arm)] inverter < failure >,
            },
            utility {
                |r| {
                    let fear = r.fear;
                    fear * fear
                } => sleep(250ms),
            },
            for_each(stop: Stop in |r| r.stops()) {
                subtree(bt! {
                    sequence {
                        inverter { success },
                        running,
                    }
                })
            },
            // Last.
        >
    }
}
"#,
    );
}

#[test]
fn a_comment_inside_a_head_moves_above_it() {
    let source =
        "bt! { sequence { success, /* a */ \"b\": // c\n inverter /* d */ { failure } /* e */, } }";
    let expected = "bt! {
    sequence {
        success,
        /* a */
        // c
        /* d */
        \"b\": inverter { failure }, /* e */
    }
}";
    assert_same(&format("", source), expected);
}

#[test]
fn a_comment_before_the_list_of_a_for_each_stays() {
    let source = "bt! {\n    for_each(it: u8 in /* all */ list) { success }\n}";
    assert_same(&format("", source), source);
}

#[test]
fn the_width_is_used_to_its_last_column() {
    let tree = |name: &str| {
        format!(
            "bt! {{ sequence {{ \"go\": guard({name}) {{ inverter {{ success }} }}, running }} }}"
        )
    };
    let name = "n".repeat(40 - "        \"go\": guard() {".len());
    let settings = "max_width = 40\nuse_small_heuristics = \"Max\"";
    assert!(format(settings, &tree(&name)).contains(&format!("guard({name}) {{\n")));
    assert!(format(settings, &tree(&(name + "n"))).contains("guard(\n"));
}

#[test]
fn rust_that_cannot_fit_is_still_tidied() {
    let long = "n".repeat(120);
    let expected =
        format!("bt! {{\n    cond(|r| {{\n        r.{long}\n            .is_ok()\n    }})\n}}");
    assert_same(
        &format("", &format!("bt!{{cond( |r|r\n.{long} . is_ok( ))}}")),
        &expected,
    );
}

#[test]
fn settings_that_rewrite_words_do_not_apply() {
    let source = "bt! { action(Dock { at: at }) }";
    assert_same(&format("use_field_init_shorthand = true", source), source);
}

#[test]
fn brackets_change_only_where_rustfmt_would_read_rust() {
    assert_same(
        &format("", "bt!( sequence<success> )"),
        "bt!(sequence < success >)",
    );
    assert_same(
        &format("", "bt![ sequence{success} ]"),
        "bt! { sequence { success } }",
    );
    assert_same(
        &format("", "bt!(tree A for B{success});"),
        "bt!(\n    tree A for B {\n        success\n    }\n);",
    );
}

#[test]
fn all_else_is_left_in_silence() {
    let others = "\u{feff}// bt!{ a  }\nconst  É:&str=\"bt!{ a  }\";\r\n\
        macro_rules! m { ($a:tt) => { bt!{ sequence{$a} } } }\n\
        #[rustfmt::skip] fn f() { bt!{success} }\n\
        mod m { #![rustfmt::skip] bt!{success} }\n\
        quote! { bt!{ #node } }\n";
    assert_same(
        &format("", &format!("{others}bt!{{success}}  ;")),
        &format!("{others}bt! {{ success }}  ;"),
    );
}

#[test]
fn the_deepest_tree_is_formatted() {
    let source = format!(
        "bt!{{{}cond(|r|r.ok){}}}",
        "inverter{".repeat(127),
        "}".repeat(127)
    );
    let leaf = format!("\n{}cond(|r| r.ok)\n", "    ".repeat(128));
    assert!(format("", &source).contains(&leaf));
}

#[test]
fn rust_that_nests_too_deep_for_rustfmt_is_left_as_it_was_typed() {
    let tree = |levels, sum: &str| {
        let sum = format!("{}1{}", sum.repeat(levels), ")".repeat(levels));
        format!("bt! {{\n    sequence {{\n        repeat({sum}) {{ success }}\n    }}\n}}")
    };
    assert_same(&format("", &tree(11, "(1+")), &tree(11, "(1 + "));
    assert_same(&format("", &tree(12, "(1+")), &tree(12, "(1+"));
    assert!(format("", &tree(60, "(1+")).contains(&"(1+".repeat(60)));
}
