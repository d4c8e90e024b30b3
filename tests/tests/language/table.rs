//! The constant table of a tree's nodes.

use bt_runtime::prelude::*;
use bt_runtime::{Node, Role};

use crate::robot::{IsCharged, Robot, Say, Work, in_both_forms};

const FIRST_LINE: u32 = line!() + 3;
bt! {
    tree Mission for Robot {
        "mission": reactive_sequence(halt_first) {
            cond(IsCharged),
            switch(|r| r.mode) {
                0 | 1 => "rest": sleep(1.5s),
                n if n > 9 => retry(3, pause = 250ms) {
                    action(Work::new("go", 9))
                },
                _ => sequence<effect(Say("hi")), subtree(Idle::new()), failure>,
            },
        }
    }

    tree Idle for Robot { force_success { running } }
}

fn column<T>(nodes: &[Node], cell: impl Fn(&Node) -> T) -> Vec<T> {
    nodes.iter().map(cell).collect()
}

#[test]
fn rows_are_in_source_order_and_display_as_written() {
    let expected = [
        r#""mission": reactive_sequence(halt_first)"#,
        "cond(IsCharged)",
        "switch(|r| r.mode)",
        r#""rest": sleep(1.5s)"#,
        "retry(3, pause = 250ms)",
        r#"action(Work::new("go", 9))"#,
        "sequence",
        r#"effect(Say("hi"))"#,
        "subtree(Idle::new())",
        "failure",
    ];
    assert_eq!(column(Mission::NODES, Node::to_string), expected);
    assert_eq!(Mission::new().nodes(), Mission::NODES);
}

#[test]
fn a_row_has_each_fact_apart() {
    let retry = Mission::NODES[4];
    assert_eq!(
        (retry.kind(), retry.arguments()),
        ("retry", "3, pause = 250ms")
    );
    assert_eq!((retry.label(), retry.pattern()), (None, Some("n if n > 9")));
    let rest = Mission::NODES[3];
    assert_eq!(
        (rest.label(), rest.pattern()),
        (Some("rest"), Some("0 | 1"))
    );
    assert_eq!(Mission::NODES[5].pattern(), None);
}

#[test]
fn rows_know_their_places() {
    let nodes = Mission::NODES;
    assert_eq!(column(nodes, Node::index), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(nodes[0].parent(), None);
    assert_eq!(
        column(&nodes[1..], Node::parent),
        [0, 0, 2, 2, 4, 2, 6, 6, 6].map(Some)
    );
    let lines = column(nodes, |node| node.line() - FIRST_LINE);
    assert_eq!(lines, [0, 1, 2, 3, 4, 5, 7, 7, 7, 7]);
    assert_eq!(column(nodes, Node::file), [file!(); 10]);
}

#[test]
fn rows_know_their_roles() {
    use Role::{Action, Composite, Condition, Constant, Decorator, Effect, Subtree};
    let expected = [
        Composite, Condition, Composite, Action, Decorator, Action, Composite, Effect, Subtree,
        Constant,
    ];
    assert_eq!(column(Mission::NODES, Node::role), expected);
}

#[test]
fn the_table_is_a_constant() {
    const ROOT: &str = Mission::NODES[0].kind();
    assert_eq!(ROOT, "reactive_sequence");
}

#[test]
fn an_expression_has_a_table_too() {
    let line = line!() + 2;
    let tree = bt! {
        inverter {
            "work": action(Work::new("a", 1))
        }
    };
    let rows = column(tree.nodes(), |node| {
        (node.kind(), node.label(), node.line())
    });
    assert_eq!(
        rows,
        [("inverter", None, line), ("action", Some("work"), line + 1)]
    );
}

#[test]
fn a_label_is_any_text() {
    in_both_forms!(for () {
        "a \"quoted\"\n{label} */ ```": sequence { r"raw\n": success, "né 🤖": success, "né 🤖": success }
    } |tree| {
        let labels = ["a \"quoted\"\n{label} */ ```", r"raw\n", "né 🤖", "né 🤖"];
        assert_eq!(column(tree.nodes(), Node::label), labels.map(Some));
    });
}

#[test]
fn arguments_come_on_one_line_without_comments() {
    let tree = bt! {
        for Robot {
            effect(|r| {
                // Not part of the table.
                r.mode += 1;
                r.say("two  spaces");
            })
        }
    };
    let expected = r#"|r| { r.mode += 1; r.say("two  spaces"); }"#;
    assert_eq!(tree.nodes()[0].arguments(), expected);
}

#[test]
fn running_nodes_stops_at_a_subtree_and_walk_goes_on() {
    let (mut tree, mut robot) = (Mission::new(), Robot::with_battery(99));
    assert_eq!(tree.running_nodes().count(), 0);
    robot.mode = 2;
    tree.tick(&mut robot);
    let running: Vec<_> = tree.running_nodes().map(Node::index).collect();
    assert_eq!(running, [0, 2, 6, 8]);

    let mut paths = Vec::new();
    tree.walk(&mut |visit| {
        if visit.running {
            paths.push(visit.path.nodes().map(Node::index).collect::<Vec<_>>());
        }
    });
    assert_eq!(paths, [&[0][..], &[2], &[6], &[8], &[8, 0], &[8, 1]]);
}

#[test]
fn a_pattern_keeps_its_spacing() {
    let tree = bt! {
        for Option<(i8, i8)> {
            switch(|pair| pair) { Option::Some((x, _)) if *x > -1 => success, _ => failure }
        }
    };
    assert_eq!(
        tree.nodes()[1].pattern(),
        Some("Option::Some((x, _)) if *x > -1")
    );
}
