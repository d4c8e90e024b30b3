//! Which keys a subtree shares with its caller, and which it keeps to itself.

use crate::robot::{converted, run};

converted!("../cases/subtrees.rs");

/// `Add` reports its `total`, then its private `n`, which counts the runs of that one use.
#[test]
fn ports_are_keys_literals_or_defaults_and_other_keys_stay_private() {
    let mut run = run!(Remapping, RemappingBlackboard {});
    run.tick("11:S 1:S 16:S 1:S 1007:S 1:S -> S")
        .tick("11:S 2:S 27:S 2:S 1007:S 2:S -> S");
    assert_eq!(
        (run.board.n, run.board.step, run.board.total),
        (11, 100, 1007)
    );
}

#[test]
fn autoremap_passes_through_but_spares_underscores_and_globals_reach_the_root() {
    let mut run = run!(Sharing, SharingBlackboard { step: 4.0 });
    let board = &run.tick("5:S 5:S -> S").board;
    assert_eq!(
        (board.shared, board.own, board.moved, board.elsewhere),
        (2, 1, 1, 3)
    );
    assert_eq!(board.calls.to_string(), "8");
}

#[test]
fn two_ports_on_one_key_see_each_others_writes() {
    let mut run = run!(Aliasing, AliasingBlackboard {});
    run.tick("2:S 2:S -> S");
    assert_eq!((run.board.x, run.board.y), (2, 3));
}

#[test]
fn a_skipped_subtree_is_neither_a_success_nor_a_failure() {
    let mut run = run!(Skipping, SkippingBlackboard {});
    run.tick("maybe:S maybe:S last:S -> S")
        .tick("maybe:F instead:S maybe:F -> F")
        .board
        .skip = true;
    run.tick("instead:S last:S -> S");
}

#[test]
fn a_subtree_reads_the_robots_clock() {
    run!(Waiting).tick("-> R").at(10).tick("-> S");
}
