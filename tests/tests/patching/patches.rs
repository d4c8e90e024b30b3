//! What a patch may do to a tree that was saved, and what it may not. The tests in `bt-compiler` try
//! thousands of random patches on interpreted trees.

use bt_runtime::prelude::*;

use crate::game::{Count, Game, pay, ship, thank};
use crate::outcome::{assert_outcome, goes_on, patched};

#[test]
fn steps_may_come_and_go_around_the_running_one() {
    patched!(1: { sequence { effect(pay), action(ship) } }
        => { sequence { effect(|g| g.say("new")), effect(pay), action(ship) } } Ok("pay ship"));
    patched!(1: { sequence { effect(pay), action(ship), effect(thank) } }
        => { sequence { action(ship) } } Ok("pay ship"));
    patched!(1: { sequence { effect(|g| g.say("pay")), action(ship) } }
        => { sequence { effect(|g| { g.seconds += 0; g.say("pay") }), action(ship), effect(|g| g.say("bye")) } }
        Ok("pay ship bye"));
    patched!(1: { sequence { action(ship), effect(pay) } }
        => { sequence { action(ship), effect(pay), action(ship) } } Ok("ship pay ship"));
    patched!(1: { sequence(stepwise) { effect(pay), effect(thank) } }
        => { sequence(stepwise) { effect(pay), action(ship), effect(thank) } } Ok("pay ship thank"));
    patched!(1: { parallel { effect(pay), action(ship) } }
        => { parallel { action(ship), effect(thank), effect(pay) } } Ok("pay ship thank"));
}

#[test]
fn a_step_that_may_have_crossed_the_running_one_is_refused() {
    patched!(1: { sequence { effect(pay), sequence { action(ship), success } } }
        => { sequence { sequence { action(ship), effect(pay), success } } } Err("changed places"));
    patched!(1: { sequence { effect(|g| g.say("pya")), action(ship) } }
        => { sequence { action(ship), effect(|g| g.say("pay")) } }
        Err("`sequence` around `action(ship)` has steps that may have been mended or may have changed places"));
    patched!(1: { sequence { effect(pay), action(ship) } }
        => { fallback { effect(pay), action(ship) } } Err("`sequence` around `action(ship)` was running"));
}

#[test]
fn labels_settle_that_doubt() {
    patched!(1: { sequence { "a": effect(|g| g.say("pya")), action(ship), "b": effect(|g| g.say("bey")) } }
        => { sequence { "a": effect(|g| g.say("pay")), action(ship), "b": effect(|g| g.say("bye")) } } Ok("pya ship bye"));
    patched!(1: { sequence { effect(|g| g.say("pya")), action(ship), effect(|g| g.say("bey")) } }
        => { sequence { effect(|g| g.say("pay")), action(ship), effect(|g| g.say("bye")) } } Err("labels would tell"));
}

#[test]
fn the_running_node_may_be_wrapped_unwrapped_or_labelled() {
    patched!(1: { sequence { effect(pay), action(ship) } }
        => { reactive_fallback { cond(|g| g.seconds > 99), sequence { effect(pay), action(ship) } } } Ok("pay ship"));
    patched!(1: { sequence { effect(pay), action(ship) } }
        => { sequence { effect(pay), repeat(2) { guard(|_| true) { action(ship) } } } } Ok("pay ship ship"));
    patched!(1: { sequence { effect(pay), timeout(1s) { action(ship) } } }
        => { sequence { effect(pay), action(ship) } } Ok("pay ship"));
    patched!(1: { sequence { effect(pay), action(ship) } }
        => { sequence { "pay": effect(pay), "ship": action(ship) } } Ok("pay ship"));
    patched!(1: { finally(thank) { action(ship) } } => { action(ship) } Err("`finally(thank)` was running"));
    patched!(1: { action(ship) } => { timeout(1s) { action(ship) } } Err("`action(ship)` was running"));
}

#[test]
fn the_error_names_the_node_that_was_lost() {
    patched!(1: { fallback { failure, "cover": sequence { effect(pay), action(ship) } } }
        => { fallback { failure, sequence { effect(thank), running } } }
        Err("cannot load `Newer`: `\"cover\": sequence` was running, and is gone"));
    patched!(1: { sequence { action(ship), effect(pay) } }
        => { sequence { action(pay), effect(pay) } } Err("`action(ship)` was running"));
}

#[test]
fn a_step_is_not_taken_for_a_running_one_that_was_deleted() {
    patched!(1: { sequence { action(|g| g.say("pya")), action(|g| g.work("ship")) } }
        => { sequence { action(|g| g.say("pay")) } } Err("`action(work)` was running"));
    patched!(1: { switch(|g| g.is_loaded, once) { false => action(|g| g.work("walk")), true => action(|g| g.work("cut")) } }
        => { switch(|g| g.is_loaded, once) { false => action(|g| g.work("cut")), true => action(|g| g.work("walk")) } }
        Ok("walk"));
}

fn is_safe(_: &Game) -> bool {
    true
}

#[test]
fn no_proof_rests_on_a_condition_that_was_never_checked() {
    patched!(1: { sequence { action(ship), effect(pay) } }
        => { sequence { cond(is_safe), action(ship), #[after(is_safe)] effect(pay) } } Err("`cond(is_safe)` is new"));
    patched!(1: { sequence { cond(is_safe), action(ship), effect(pay) } }
        => { sequence { cond(is_safe), action(ship), #[after(is_safe)] effect(pay), effect(thank) } } Ok("ship pay thank"));
    patched!(1: { sequence { effect(pay), action(ship) } }
        => { sequence { effect(pay), let coins: u32 = cond(|_| 3_u32), action(ship), effect(|g| g.say(*coins)) } } Err("has given no value"));
}

#[test]
fn nor_on_a_stage_that_a_pipeline_has_passed() {
    patched!(1: { pipeline_sequence { rate(9s) { effect(pay) }, sequence { action(ship), effect(thank) } } }
        => { pipeline_sequence { rate(9s) { guard(is_safe) { effect(pay) } }, sequence { action(ship), #[after(is_safe)] effect(thank) } } }
        Err("is new or has changed"));
    patched!(1: { pipeline_sequence { action(ship), effect(thank) } }
        => { pipeline_sequence { wait_until(is_safe), action(ship), #[after(is_safe)] effect(thank) } }
        Err("is new or has changed"));
    patched!(1: { pipeline_sequence { cond(is_safe), action(ship), effect(pay) } }
        => { pipeline_sequence { cond(is_safe), action(ship), #[after(is_safe)] effect(thank) } } Ok("ship thank"));
}

#[test]
fn of_two_new_closures_neither_is_taken_for_the_running_one() {
    patched!(1: { sequence { effect(pay), action(|g| g.work("dock")) } }
        => { sequence { effect(pay), action(|g| { g.say("slowly"); g.work("dock") }), action(|g| g.work("home")) } }
        Err("was running"));
    patched!(1: { sequence { effect(pay), "dock": action(|g| g.work("dock")) } }
        => { sequence { effect(pay), "dock": action(|g| { g.say("slowly"); g.work("dock") }), action(|g| g.work("home")) } }
        Ok("pay slowly dock home"));
}

#[test]
fn a_parallel_keeps_its_count_or_is_refused() {
    patched!(1: { parallel(success = 2) { effect(pay), action(ship), sleep(5s) } }
        => { parallel(success = 3) { effect(pay), action(ship), sequence { sleep(5s), effect(thank) } } } Ok("pay ship thank"));
    patched!(1: { parallel { effect(pay), action(ship), running } }
        => { parallel(success = 2) { effect(pay), action(ship), running } } Err("now counts results"));
}

#[test]
fn a_memory_follows_its_node() {
    patched!(1: { sequence { run_once { effect(pay) }, success } }
        => { sequence { run_once { effect(thank) }, force_success { run_once { effect(pay) } }, success } } Ok("pay thank"));
    patched!(1: { sequence_with_memory { effect(pay), cond(|g| g.is_loaded), effect(thank) } }
        => { sequence_with_memory { success, effect(pay), cond(|g| g.is_loaded), effect(thank) } } Ok("pay thank"));
    patched!(1: { sequence_with_memory { effect(pay), cond(|g| g.is_loaded) } }
        => { sequence_with_memory { cond(|g| g.is_loaded), effect(pay) } } Err("changed places"));
    patched!(1: { fallback { cooldown(9s) { effect(pay) }, effect(thank) } }
        => { fallback { failure, cooldown(4s) { effect(pay) }, effect(thank) } } Ok("pay thank"));
    patched!(1: { sequence { run_once { effect(pay) }, success } }
        => { sequence { run_once { sequence { effect(thank), effect(pay) } }, success } } Err("`run_once` may or may not be"));
}

#[test]
fn twins_keep_their_own_values() {
    patched!(2: { switch(|g| g.is_loaded) { false => effect(Count(0)), true => effect(Count(0)) } }
        => { switch(|g| g.is_loaded) { true => effect(Count(0)), false => effect(Count(0)) } } Ok("1 2 1"));
    patched!(2: { sequence { effect(pay), effect(Count(0)) } }
        => { sequence { effect(Count(0)), effect(pay), effect(Count(0)) } } Ok("pay 1 pay 2 1 pay 3"));
    patched!(2: { sequence { effect(Count(0)), effect(pay) } } => { effect(thank) } Ok("1 pay 2 pay thank"));
}

#[test]
fn a_variable_may_be_deleted_but_a_changed_one_not_renamed() {
    patched!(1: { let a: u32 = 0; let b: u32 = 5; effect(|_| self.a += self.b) }
        => { let b: u32 = 6; effect(|g| g.say(self.b)) } Ok("6"));
    patched!(1: { let a: u32 = 0; effect(|_| self.a += 1) }
        => { let b: u32 = 0; effect(|g| g.say(self.b)) } Err("may be the same renamed"));
    patched!(1: { let a: u8 = 0; effect(|_| self.a += 3) }
        => { let a: i64 = 0; effect(|g| g.say(self.a)) } Ok("3"));
}

#[test]
fn a_patch_reaches_into_subtrees_and_inline_trees() {
    mod old {
        use crate::game::{Count, Game, pay, ship};
        use bt_runtime::bt;
        bt! {
            #[derive(serde::Serialize)]
            pub(super) inline tree Trade for Game { sequence { effect(Count(0)), effect(pay), action(ship) } }
            #[derive(serde::Serialize)]
            pub(super) tree Day for Game { parallel { inline(Trade::new()), subtree(Trade::new()) } }
        }
    }
    bt! {
        #[derive(serde::Deserialize)]
        inline tree Trade for Game { sequence { effect(pay), effect(Count(0)), action(ship), effect(thank) } }
        #[derive(serde::Deserialize)]
        tree Once for Game { parallel { subtree(Trade::new()), inline(Trade::new()) } }
    }
    let log = goes_on::<Once>(1, old::Day::new());
    assert_outcome(&log, Ok("1 pay 1 pay ship thank ship thank"));
}

#[test]
fn a_held_value_is_released_once_or_the_save_is_refused() {
    patched!(1: { sequence { let spot: u8 = effect(|_| 4_u8, release = |g| g.say(*spot)), action(ship) } }
        => { sequence { effect(pay), let spot: u8 = effect(|_| 5_u8, release = |g| g.say(*spot + 10)), action(ship) } }
        Ok("ship 14"));
    patched!(1: { sequence { let spot: u8 = effect(|_| 4_u8, release = |g| g.say(*spot)), action(ship) } }
        => { sequence { action(ship) } } Err("still to be released"));
}

#[test]
fn words_that_change_nothing_change_no_save() {
    bt! {
        #[derive(serde::Serialize)]
        tree Inner for Game { action(ship) }
        #[derive(serde::Serialize)]
        tree Wordy for Game { reactive_fallback(halt_first) { failure, subtree(Inner::new(), slow_stop) } }
        #[derive(serde::Serialize)]
        tree Terse for Game { reactive_fallback { failure, subtree(Inner::new()) } }
    }
    let (mut wordy, mut terse) = (Wordy::new(), Terse::new());
    Game::after(1, &mut wordy);
    Game::after(1, &mut terse);
    assert_eq!(serde_json::json!(wordy), serde_json::json!(terse));
}
