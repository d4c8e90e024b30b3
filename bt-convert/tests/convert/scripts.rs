//! Scripts, and the `_skipIf` family.

use crate::robot::{converted, run};

converted!("../cases/scripts.rs");

#[test]
fn every_operator() {
    let mut run = run!(Computing, ComputingBlackboard {});
    let board = &run.tick("-> S").board;
    assert_eq!(
        (board.a, board.b, board.c, board.half),
        (23, -14, -14, 10.5)
    );
    assert_eq!((board.bits, board.mask, board.between), (10, -24, true));
    assert_eq!(
        [&board.name, &board.line, &board.size],
        ["r{2}!", "r{2}:23 10.500000", "big"]
    );
    assert_eq!((board.yes, board.no), (1, 0));
    assert_eq!([board.close, board.early, board.more], [true; 3]);
}

#[test]
fn a_script_condition_is_its_last_statement() {
    let mut run = run!(Testing, TestingBlackboard { level: 1.5 });
    run.tick("-> F").board.mode = "on".to_owned();
    run.tick("a:S -> S").tick("-> F").tick("a:S -> S");
}

#[test]
fn a_case_may_name_an_enumerator() {
    let mut run = run!(Enumerating, EnumeratingBlackboard { red: 1, green: 2 });
    run.tick("green:S -> S").board.stop = true;
    run.tick("red:S -> S");
}

#[test]
fn gates_are_checked_in_order_and_hooks_follow_their_verdict() {
    let mut run = run!(
        Gated,
        GatedBlackboard {
            fail: true,
            succeed: true,
            skip: true,
            alive: true
        }
    );
    run.tick("next:S -> S").board.fail = false;
    run.tick("-> S").board.succeed = false;
    run.tick("next:S -> S").board.skip = false;
    run.tick("a:S -> S").tick("a:F next:F -> F");
    assert_eq!(run.board.log, "F.S.S.F.");
}

#[test]
fn only_while_stops_a_running_node_and_post_does_not_follow_a_halt() {
    let mut run = run!(Gated, GatedBlackboard { alive: true });
    run.tick("a:R -> R").board.fail = true;
    run.tick("a:R -> R").board.alive = false;
    run.tick("a.halt next:S -> S");
    assert_eq!(run.board.log, "H");
}
