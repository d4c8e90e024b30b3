//! What format 3 spells differently.

use crate::robot::{converted, run};

converted!("../cases/format3.rs");

#[test]
fn subtree_names_keys_without_braces_and_subtree_plus_with_them() {
    run!(Remapping, RemappingBlackboard {}).tick("hi:S hi:S word:S own:S own:S -> S");
}

#[test]
fn old_names_and_ports() {
    run!(OldNames)
        .tick("a:F b:R -> R")
        .tick("b:S c:F -> F")
        .tick("c:S e:F -> R")
        .tick("e:S -> S");
}

#[test]
fn blackboard_checks_run_on_every_tick() {
    let mut run = run!(Checking, CheckingBlackboard {});
    run.tick("-> F").board.n = 1;
    run.tick("-> S").board.on = true;
    run.tick("-> R").board.name = "x".to_owned();
    run.tick("-> F").board.level = 0.5;
    run.tick("a:R -> R").board.name.clear();
    run.tick("a.halt -> R");
}
