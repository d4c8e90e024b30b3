//! Small trees, and what the checks must say about each.
//!
//! A row leaves `ACCEPTED` only with an upgrade step in the changelog.

use super::parse;
use crate::diagnostics::{Diagnostics, Lint};
use crate::{check, lower};

#[rustfmt::skip]
const ACCEPTED: &[&str] = &[
    // The order of a pre-emption needs no word.
    "reactive_fallback { guard(A) { #[uses(arm)] action(X) }, #[uses(arm)] action(Y) }",
    "reactive_fallback { sequence { cond(A), effect(E) }, action(Y) }",
    "reactive_fallback { sequence { cond(A), effect(E), action(X), cond(B) }, action(Y) }",
    "reactive_fallback { guard(A) { finally(E) { action(X) } }, action(Y) }",
    "reactive_fallback { guard(A) { subtree(X) }, sequence { effect(E), cond(B) } }",
    "reactive_fallback { sequence { cond(A), effect(E), sleep(1s), cond(B) }, action(Y) }",
    "reactive_sequence { fallback { cond(A), action(X) }, fallback { cond(B), subtree(Y) }, action(Z) }",
    "reactive_sequence { effect(E), cond(A) }",
    "utility { |w| w.need => action(X), 0.5 => subtree(Y) }",
    "utility { 0.1 => sequence { effect(E), cond(A) }, 0.5 => action(Y) }",
    "utility(halt_after) { |w| w.need => sequence { effect(E), cond(A) }, 0.5 => action(Y) }",
    "pause_while(A) { subtree(X, restart_after_pause) }",

    // History.
    "sequence { cond(A), #[after(A)] action(X) }",
    "sequence { cond(A), action(W), cond(B), #[after(A, B)] action(X) }",
    "sequence(stepwise) { cond(A), #[after(A)] action(X) }",
    "fallback { cond(A), #[after(!A)] action(X) }",
    "sequence { fallback { cond(A), sequence { action(Fix), cond(A) } }, #[after(A)] action(X) }",
    "sequence { fallback { cond(A), force_failure { action(Fix) } }, #[after(A)] action(X) }",
    "sequence { success_if(A) { sequence { action(Fix), cond(A) } }, #[after(A)] action(X) }",
    "sequence { retry(|w| w.tries) { cond(A) }, #[after(A)] action(X) }",
    "sequence { retry(3) { sequence { action(Fix), cond(A) } }, #[after(A)] action(X) }",
    "sequence { retry(forever, pause = 1s) { cond(A) }, #[after(A)] action(X) }",
    "sequence { recovery(2) { cond(A), action(Fix) }, #[after(A)] action(X) }",
    "sequence { timeout(5s) { retry(forever) { cond(A) } }, #[after(A)] action(X) }",
    "sequence { repeat(2) { cond(A) }, #[after(A)] action(X) }",
    "sequence { keep_running_until_failure { cond(A) }, #[allow(unreachable_node)] #[after(A)] action(X) }",
    "fallback { keep_running_until_failure { cond(A) }, #[after(!A)] action(X) }",
    "sequence { parallel { cond(A), sequence { action(W), cond(B) } }, #[after(A, B)] action(X) }",
    "sequence { parallel_all { sequence { action(W), cond(A) }, cond(B) }, #[after(A, B)] action(X) }",
    "sequence { parallel(success = 2) { cond(A), cond(B) }, #[after(A, B)] action(X) }",
    "sequence { parallel(success = 2) { sequence { action(V), cond(A) }, sequence { action(W), cond(B) } }, #[after(A, B)] action(X) }",
    "parallel { cond(A), #[after(A)] action(X) }",
    "sequence { race { sequence { action(V), cond(A) }, sequence { action(W), cond(A) } }, #[after(A)] action(X) }",
    "sequence { race { retry(forever) { cond(A) }, force_failure { sleep(5s) } }, #[after(A)] action(X) }",
    "sequence { switch(|w| w.mode) { 0 => cond(A), _ => guard(A) { action(W) } }, #[after(A)] action(X) }",
    "sequence { try_catch { action(W), cond(A), action(Undo) }, #[after(A)] action(X) }",
    "sequence { cooldown(1s) { cond(A) }, #[after(A)] action(X) }",
    "sequence { round_robin { cond(A), guard(A) { action(W) } }, #[after(A)] action(X) }",
    "sequence { cond(A), sequence_with_memory { action(W), #[after(A)] action(X) } }",
    "sequence_with_memory { action(W), sequence { cond(A), #[after(A)] action(X) } }",
    "sequence { cond(A), control(Mine) { action(W), #[after(A)] action(X) } }",
    "if_then_else { cond(A), #[after(A)] action(X), #[after(!A)] action(Y) }",
    "failure_if(A) { #[after(!A)] action(X) }",
    "sequence { skip_if(A) { #[after(!A)] action(X) }, action(Y) }",
    "try_catch { cond(A), #[after(A)] action(X), action(Undo) }",
    "pipeline_sequence { cond(A), #[after(A)] action(X) }",
    "pipeline_sequence { rate(1s) { sequence { action(W), cond(A) } }, #[after(A)] action(X) }",
    r#"sequence { "charged": cond(|w| w.battery > 20), #[after("charged")] action(X) }"#,
    "sequence { cond(checks::A), #[after(checks::A)] action(X) }",

    // Guards.
    "guard(A) { #[guarded_by(A)] action(X) }",
    "guard(A) { guard(B) { failure_if(C, every_tick) { #[guarded_by(A, B, !C)] action(X) } } }",
    "guard(A) { sequence { action(W), retry(3) { timeout(1s) { #[guarded_by(A)] action(X) } } } }",
    "guard(A) { parallel { action(W), #[guarded_by(A)] action(X) } }",
    "guard(A) { sequence_with_memory { action(W), #[guarded_by(A)] action(X) } }",
    "guard(A) { control(Mine) { #[guarded_by(A)] action(X) } }",
    "sequence { cond(A), #[guarded_by(A)] effect(X) }",
    "sequence { action(W), cond(A), #[guarded_by(A)] effect(X) }",
    "reactive_sequence { cond(A), inverter { cond(B) }, #[guarded_by(A, !B)] action(X) }",
    "reactive_sequence(halt_after) { cond(A), action(W), #[guarded_by(A)] action(X) }",
    "reactive_sequence { sequence { cond(A), cond(B) }, #[guarded_by(A, B)] action(X) }",
    "reactive_sequence { parallel { cond(A), cond(B) }, #[guarded_by(A, B)] action(X) }",
    "reactive_sequence { parallel(success = 2) { cond(A), cond(B) }, #[guarded_by(A, B)] action(X) }",
    "reactive_sequence { parallel_all { cond(A), cond(B) }, #[guarded_by(A, B)] action(X) }",
    "reactive_sequence(halt_after) { guard(A) { action(W) }, #[guarded_by(A)] action(X) }",
    "reactive_sequence { fallback { cond(A), sequence { action(Fix), cond(A) } }, sequence { action(W), #[guarded_by(A)] action(X) } }",
    "sequence { cond(A), #[guarded_by(A)] sequence { effect(X), effect(Y) } }",
    "reactive_sequence { fallback { cond(A), sequence { action(Fix), cond(A) } }, #[guarded_by(A)] action(X) }",
    "reactive_sequence { retry(forever) { cond(A) }, #[guarded_by(A)] action(X) }",
    "reactive_sequence { reactive_fallback { cond(A), running }, #[guarded_by(A)] action(X) }",
    "reactive_fallback { cond(A), #[guarded_by(!A)] action(X) }",
    "reactive_fallback { guard(A) { force_success { action(W) } }, #[guarded_by(!A)] action(X) }",
    "reactive_fallback { sequence { cond(A), repeat(forever) { force_success { action(W) } } }, #[guarded_by(!A)] action(X) }",
    "while_do_else { cond(A), #[guarded_by(A)] action(X), #[guarded_by(!A)] action(Y) }",
    "pipeline_sequence { cond(A), #[guarded_by(A)] action(X) }",
    "success_if(A, every_tick) { #[guarded_by(!A)] action(X) }",
    "repeat(forever) { sequence { cond(A), #[guarded_by(A)] effect(X) } }",
    r#""clear": guard(|w| w.is_clear) { #[guarded_by("clear")] action(X) }"#,

    // Resources.
    "sequence { #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
    "round_robin { #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
    "recovery(2) { #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
    "switch(|w| w.mode) { 0 => #[uses(arm)] action(X), _ => #[uses(arm)] action(Y) }",
    "while_do_else { cond(A), #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
    "while_do_else { action(T), #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
    "#[uses(arm)] parallel { #[uses(arm)] action(X), action(Y) }",
    "parallel { sequence { #[uses(arm)] action(V), #[uses(arm)] action(W) }, sequence { #[uses(base)] action(X), #[uses(base)] action(Y) } }",
    "parallel { #[uses(arm)] effect(X), #[uses(arm)] action(Y) }",
    "sequence { parallel { #[uses(arm)] action(X), action(W) }, #[uses(arm)] action(Y) }",
    "reactive_sequence(halt_after) { #[uses(arm)] effect(X), #[uses(arm)] effect(Y), action(W) }",
    "reactive_fallback { guard(A) { #[uses(arm)] action(X) }, #[uses(arm)] effect(Y) }",
    "reactive_fallback(halt_first) { guard(A) { #[uses(arm)] action(X) }, #[uses(arm)] action(Y) }",
    "reactive_fallback(halt_first) { sequence { cond(A), #[uses(arm)] subtree(X) }, #[uses(arm)] retry(3) { action(Y) } }",
    "reactive_fallback(halt_first) { sequence { cond(A), effect(Beep), #[uses(arm)] retry(3) { action(X) } }, #[uses(arm)] action(Y) }",
    "reactive_fallback(halt_first) { guard(A) { parallel { #[uses(arm)] action(X), action(W) } }, #[uses(arm)] action(Y) }",
    "reactive_fallback(halt_first) { guard(A) { #[uses(arm)] action(X) }, reactive_fallback(halt_first) { guard(B) { #[uses(arm)] action(Y) }, #[uses(arm)] action(Z) } }",

    // Slow stops.
    "guard(A) { #[guarded_by(A)] action(X, slow_stop) }",
    "sequence { #[uses(arm)] action(X, slow_stop), #[uses(arm)] action(Y) }",
    "fallback { guard(A) { #[uses(arm)] action(X, slow_stop) }, #[uses(arm)] action(Y) }",
    "switch(|w| w.mode) { 0 => #[uses(arm)] action(X, slow_stop), _ => #[uses(arm)] retry(2) { action(Y) } }",
    "reactive_fallback(halt_first) { guard(A) { #[guarded_by(A)] #[uses(arm)] action(X) }, #[uses(arm)] action(Y, slow_stop) }",
    "reactive_fallback(halt_first) { sequence { cond(A), effect(E), #[uses(arm)] retry(2) { action(X) } }, #[uses(arm)] action(Y, slow_stop) }",
    "reactive_fallback(halt_first) { sequence { cond(A), effect(E), cond(B), #[guarded_by(B)] effect(X) }, action(Y, slow_stop) }",
    "reactive_fallback(halt_first) { sequence { cond(A), on_success(E) { cond(B) }, #[uses(arm)] retry(2) { action(X) } }, #[uses(arm)] action(Y) }",
    "sequence { race { action(X, slow_stop), cond(A) }, cond(B), #[guarded_by(B)] effect(Y) }",

    // Waiting, pausing and choosing.
    "sequence { wait_until(A), #[after(A)] action(X) }",
    "sequence { wait_until(A), #[guarded_by(A)] effect(X) }",
    "reactive_sequence { wait_until(A), #[guarded_by(A)] action(X) }",
    "pause_while(A) { #[guarded_by(!A)] action(X) }",
    "pause_while(A) { sequence { cond(B), #[after(B)] action(X) } }",
    "pause_while(A) { control(Mine, restart_after_pause) { finally(E) { action(X) } } }",
    "guard(A) { utility { |w| w.need => #[guarded_by(A)] action(X), 0.5 => action(Y) } }",
    "utility { |w| w.need => #[uses(arm)] action(X, slow_stop), 0.5 => guard(A) { #[uses(arm)] action(Y, slow_stop) } }",
    "utility(once) { |w| w.need => #[uses(arm)] retry(2) { action(X) }, 0.5 => #[uses(arm)] action(Y) }",
    "sequence { random_sequence(|w| w.draw()) { cond(A), 2.0 => cond(B) }, #[after(A, B)] action(X) }",

    // Skips.
    "sequence { run_once { action(X) }, action(Y) }",
    "if_skipped(success) { run_once { action(X) } }",
    "parallel { skip_if(A) { action(X) }, skip_if(B) { action(Y) } }",
    "run_once(remember) { action(X) }",
    "keep_running_until_failure { skip_if(A) { action(X) } }",

    // Near misses of the warnings. The first three are back-chained.
    "reactive_fallback { cond(Done), reactive_sequence { reactive_fallback { cond(Near), action(Approach) }, reactive_fallback { cond(Held), action(Grasp) }, action(Place) } }",
    "reactive_sequence(halt_first) { reactive_fallback { cond(Near), action(Approach) }, fallback { cond(Held), action(Grasp) }, action(Place) }",
    "reactive_sequence(halt_first) { success_if(Near) { action(Approach) }, skip_if(Held) { action(Grasp) }, action(Place) }",
    "reactive_sequence(halt_after) { action(X), action(Y) }",
    "reactive_fallback(halt_first) { sequence { cond(A), action(X) }, guard(B) { action(Y) }, action(Z) }",
    "reactive_fallback(halt_first) { cooldown(1s) { action(X) }, action(Y) }",
    "reactive_sequence(halt_first) { run_once { action(X) }, action(Y) }",
    "reactive_sequence(halt_first) { run_once(remember) { action(X) }, action(Y) }",
    "reactive_sequence(halt_first) { action(X), effect(Y) }",
    "fallback { timeout(1s) { running }, action(X) }",
    "race { running, action(X) }",
    "timeout(1s) { retry(2) { cond(A) } }",
    "on_halted(E) { sleep(1s) }",
    "parallel(success = 1, failure = 2) { action(X), action(Y) }",
    "#[allow(no_effect)] sequence { rate(1s) { action(X) } }",
    "#[allow(no_effect)] tree T for W { timeout(1s) { cond(A) } }",
    "reactive_sequence(halt_first) { #[allow(always_restarts)] action(X), action(Y) }",
];

/// Trees that can really go wrong, each under a part of its only error.
#[rustfmt::skip]
const REFUSED: &[(&str, &[&str])] = &[
    ("and then pass the tick on", &[
        "reactive_sequence { effect(E), action(Y) }",
        "reactive_sequence { fallback { cond(A), effect(E) }, action(Y) }",
        "reactive_sequence { on_success(E) { cond(A) }, running }",
        "reactive_sequence { repeat_while(E) { action(X) }, action(Y) }",
        "reactive_sequence { control(Mine) { effect(E) }, action(Y) }",
        "reactive_fallback { sequence { effect(E), cond(A), action(X) }, action(Y) }",
        "reactive_fallback { finally(E) { guard(A) { action(X) } }, action(Y) }",
        "reactive_fallback { finally(E) { skip_if(A) { action(X) } }, action(Y) }",
        "reactive_fallback { race { on_halted(E) { running }, wait_until(A), sequence { cond(B), running } }, action(Y) }",
        "utility { 0.5 => action(Y), |w| w.need => sequence { effect(E), cond(A), action(X) } }",
    ]),
    ("without first doing its work", &[
        "reactive_sequence { action(X), action(Y) }",
        "reactive_sequence { sequence { cond(A), sleep(1s), task(|w| w.work()) }, action(Y) }",
        "reactive_fallback { subtree(X), action(Y) }",
        "reactive_fallback { sequence { effect(E), action(X) }, action(Y) }",
    ]),
    ("would start over", &[
        "pause_while(A) { subtree(X) }",
        "pause_while(A) { sequence { action(X), control(Mine) { action(Y), subtree(Z) } } }",
    ]),
    ("can start before", &[
        "sequence { #[after(A)] action(X), cond(A) }",
        "fallback { cond(A), #[after(A)] action(X) }",
        "sequence { cond(A), #[after(!A)] action(X) }",
        "sequence { fallback { cond(A), action(Fix) }, #[after(A)] action(X) }",
        "sequence { force_success { cond(A) }, #[after(A)] action(X) }",
        "sequence { skip_if(B) { cond(A) }, #[after(A)] action(X) }",
        "sequence { repeat(|w| w.count) { cond(A) }, #[after(A)] action(X) }",
        "sequence { race { action(W), cond(A) }, #[after(A)] action(X) }",
        "sequence { parallel(success = 2, failure = 2) { cond(A), cond(B), cond(C) }, #[after(A)] action(X) }",
        "sequence { parallel_all(failure = 2) { cond(A), cond(B) }, #[after(A)] action(X) }",
        "sequence { parallel { skip_if(B) { cond(A) }, action(W) }, #[after(A)] action(X) }",
        "parallel { sequence { action(W), cond(A) }, #[after(A)] action(X) }",
        "sequence_with_memory { cond(A), #[after(A)] action(X) }",
        "round_robin { cond(A), #[after(!A)] action(X) }",
        "sequence { run_once { cond(A) }, #[after(A)] action(X) }",
        "sequence { run_once(remember) { cond(A) }, #[after(A)] action(X) }",
        "sequence { run_once(remember) { sequence { action(Calibrate), cond(A) } }, #[after(A)] action(X) }",
        "fallback { cooldown(1s) { cond(A) }, #[after(!A)] action(X) }",
        "fallback { timeout(1s) { keep_running_until_failure { cond(A) } }, #[after(!A)] action(X) }",
        "control(Mine) { cond(A), #[after(A)] action(X) }",
        "utility { |w| w.need => cond(A), 0.5 => #[after(!A)] action(X) }",
        "random_sequence(|w| w.draw()) { cond(A), #[after(A)] action(X) }",
        "sequence { random_sequence(|w| w.draw()) { |w| w.weight => cond(A), cond(B) }, #[after(A)] action(X) }",
        "sequence { control(Mine) { cond(A) }, #[after(A)] action(X) }",
    ]),
    ("can be reached on a tick", &[
        "sequence { cond(A), #[guarded_by(A)] action(X) }",
        "sequence { cond(A), action(W), #[guarded_by(A)] effect(X) }",
        "sequence(stepwise) { cond(A), #[guarded_by(A)] effect(X) }",
        "sequence { cond(A), delay(1s) { #[guarded_by(A)] effect(X) } }",
        "sequence { cond(A), repeat(2) { #[guarded_by(A)] effect(X) } }",
        "if_then_else { cond(A), #[guarded_by(A)] action(X) }",
        "sequence { wait_until(A), #[guarded_by(A)] action(X) }",
        "reactive_fallback(halt_first) { sequence { cond(A), #[guarded_by(A)] effect(X) }, action(Y, slow_stop) }",
        "fallback { guard(A) { force_success { action(X, slow_stop) } }, #[guarded_by(!A)] effect(Y) }",
        "failure_if(A) { #[guarded_by(!A)] action(X) }",
        "parallel { cond(A), #[guarded_by(A)] action(X) }",
        "reactive_sequence { fallback { cond(A), action(Fix) }, #[guarded_by(A)] action(X) }",
        "reactive_sequence(halt_after) { sequence { cond(A), action(W) }, #[guarded_by(A)] action(X) }",
        "reactive_sequence(halt_after) { parallel { cond(A), action(W) }, #[guarded_by(A)] action(X) }",
        "#[guarded_by(A)] guard(A) { action(X) }",
        "reactive_sequence { parallel(success = 2) { cond(A), action(W) }, #[guarded_by(A)] action(X) }",
        "reactive_sequence { sequence_with_memory { cond(A), cond(B) }, #[guarded_by(A)] action(X) }",
        "reactive_fallback { sequence { cond(A), action(W) }, #[guarded_by(!A)] action(X) }",
        "pipeline_sequence { rate(1s) { cond(A) }, #[guarded_by(A)] action(X) }",
    ]),
    ("no condition in this tree is named", &[
        "sequence { cond(A), #[after(B)] action(X) }",
        "sequence { cond(A, on = |w| &w.arm), #[after(A)] action(X) }",
        "sequence { effect(A), #[after(A)] action(X) }",
    ]),
    ("at the same time", &[
        "parallel { #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
        "race { #[uses(arm)] action(X), #[uses(arm)] effect(Y) }",
        "utility { |w| w.need => #[uses(arm)] action(X), 0.5 => #[uses(arm)] retry(2) { action(Y) } }",
        "utility { |w| w.need => #[uses(arm)] retry(2) { action(X) }, 0.5 => #[uses(arm)] action(Y) }",
        "reactive_fallback(halt_first) { sequence { cond(A), on_success(E) { cond(B) }, #[uses(arm)] retry(2) { action(X) } }, #[uses(arm)] action(Y, slow_stop) }",
        "parallel { sequence { action(W), #[uses(arm)] effect(X) }, #[uses(arm)] action(Y) }",
        "parallel { skip_if(A) { #[uses(arm)] effect(X) }, #[uses(arm)] action(Y) }",
        "pipeline_sequence { #[uses(arm)] effect(X), #[uses(arm)] action(Y) }",
        "control(Mine) { #[uses(arm)] action(X), #[uses(arm)] action(Y) }",
        "while_do_else { #[uses(arm)] effect(X), #[uses(arm)] action(Y) }",
        "reactive_fallback(halt_after) { guard(A) { #[uses(arm)] action(X) }, #[uses(arm)] action(Y) }",
        "reactive_fallback(halt_first) { #[uses(arm)] guard(A) { action(X) }, #[uses(arm)] action(Y) }",
        "reactive_fallback(halt_first) { sequence { cond(A), #[uses(arm)] retry(3) { action(X) } }, #[uses(arm)] action(Y) }",
        "reactive_fallback(halt_after) { guard(A) { #[uses(arm)] action(X) }, failure_if(A, every_tick) { #[uses(arm)] action(Y) } }",
        "reactive_fallback(halt_first) { guard(A) { #[uses(arm)] sleep(1s) }, #[uses(arm)] action(Y) }",
    ]),
    ("can be skipped", &[
        "run_once { action(X) }",
        "sequence { skip_if(A) { action(X) }, skip_if(B) { action(Y) } }",
        "if_then_else { skip_if(A) { cond(B) }, action(X) }",
        "control(Mine) { run_once { action(X) } }",
    ]),
];

/// Each earns one warning, and no error.
#[rustfmt::skip]
const WARNED: &[(Lint, &[&str])] = &[
    (Lint::UnreachableNode, &[
        "sequence { failure, action(X) }",
        "sequence { running, sequence { action(X), action(Y) } }",
        "fallback { force_success { action(W) }, action(X) }",
        "sequence { repeat(forever) { action(W) }, action(X) }",
        "sequence { keep_running_until_failure { action(W) }, action(X) }",
        "if_then_else { success, action(X), action(Y) }",
        "try_catch { force_success { action(W) }, action(X) }",
        "race { cond(A), action(X) }",
        "recovery(0) { action(W), action(X) }",
        "repeat(0) { action(X) }",
        "utility { 0 => action(X), 1 => action(Y) }",
    ]),
    (Lint::AlwaysRestarts, &[
        "reactive_sequence(halt_first) { action(X), action(Y) }",
        "reactive_sequence(halt_first) { effect(X), action(Y) }",
        "reactive_sequence(halt_first) { effect(X), race { action(Y, slow_stop), effect(Z) } }",
        "reactive_fallback(halt_first) { subtree(X), action(Y) }",
        "reactive_sequence(halt_first) { sequence { cond(A), action(X) }, action(Y) }",
        "reactive_sequence(halt_first) { on_success(E) { cond(A) }, action(Y) }",
        "reactive_sequence(halt_first) { sleep(1s), action(Y) }",
    ]),
    (Lint::NoEffect, &[
        "rate(1s) { action(X) }",
        "pipeline_sequence { inverter { rate(1s) { action(X) } }, action(Y) }",
        "timeout(1s) { sequence { cond(A), effect(X) } }",
        "on_halted(E) { effect(X) }",
        "pause_while(A) { finally(E) { action(X) } }",
        "pause_while(A) { sequence { cond(B), on_halted(E) { sleep(1s) } } }",
        "parallel(failure = 2) { action(X), action(Y) }",
        "parallel_all(failure = 2) { action(X), force_success { action(Y) } }",
        "sequence { #[uses(arm)] action(X), action(Y) }",
        "sequence { #[allow(no_effect)] action(X), rate(1s) { action(Y) } }",
        "#[allow(unreachable_node)] rate(1s) { action(X) }",
    ]),
];

/// The errors and the warnings that a tree earns.
fn verdict(source: &str) -> (Vec<String>, Vec<Lint>) {
    let (tree, mut diagnostics) = (parse(source), Diagnostics::default());
    check::check(&tree, &lower::lower(&tree), &mut diagnostics);
    let errors = diagnostics.errors.iter().map(ToString::to_string);
    let lints = diagnostics.warnings.iter().map(|warning| warning.lint);
    (errors.collect(), lints.collect())
}

fn assert_each(sources: &[&str], is_right: impl Fn(&[String], &[Lint]) -> bool) {
    let misjudged = sources.iter().filter_map(|source| {
        let (errors, lints) = verdict(source);
        (!is_right(&errors, &lints))
            .then(|| format!("{source}\n    earns {errors:?} and {lints:?}"))
    });
    let misjudged: Vec<_> = misjudged.collect();
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
}

#[test]
fn safe_trees_earn_no_error_and_no_warning() {
    assert_each(ACCEPTED, |errors, lints| {
        errors.is_empty() && lints.is_empty()
    });
}

#[test]
fn unsafe_trees_are_refused() {
    for (reason, sources) in REFUSED {
        assert_each(
            sources,
            |errors, _| matches!(errors, [only] if only.contains(reason)),
        );
    }
}

#[test]
fn suspect_trees_earn_their_warning() {
    for &(lint, sources) in WARNED {
        assert_each(sources, |errors, lints| {
            errors.is_empty() && lints == [lint]
        });
    }
}

#[test]
fn an_effect_must_not_fail_where_that_would_pass_the_tick_on() {
    for (source, expected) in [
        (
            "reactive_fallback { sequence { cond(A), effect(E), action(X) }, action(Y) }",
            &[3][..],
        ),
        (
            "reactive_fallback { guard(A) { fallback { effect(E), effect(F) } }, action(Y) }",
            &[4],
        ),
        (
            "reactive_fallback { guard(A) { force_success { effect(E) } }, action(Y) }",
            &[],
        ),
        (
            "reactive_fallback { guard(A) { sequence { action(X), effect(E) } }, action(Y) }",
            &[],
        ),
        (
            "reactive_fallback(halt_after) { effect(E), action(Y) }",
            &[],
        ),
        (
            "utility { |w| w.need => effect(E), 0.5 => action(Y) }",
            &[1],
        ),
    ] {
        let (tree, mut diagnostics) = (parse(source), Diagnostics::default());
        check::check(&tree, &lower::lower(&tree), &mut diagnostics);
        assert!(diagnostics.errors.is_empty(), "{source}");
        let found = diagnostics.deferred.must_not_fail.iter();
        assert_eq!(
            found.map(|node| node.0).collect::<Vec<_>>(),
            expected,
            "{source}"
        );
    }
}
