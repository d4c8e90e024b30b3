//! Settings come from the source. Only what a tree has changed, or was given, comes from its save.

use std::time::Duration;

use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{Count, Game, Say, pay, ship};
use crate::outcome::{goes_on, patched};

const THREE: u32 = 3;
const FOUR: u32 = 4;

fn number(number: u32) -> u32 {
    number
}

#[test]
fn a_running_loop_takes_its_new_count_however_that_is_written() {
    patched!(2: { repeat(3) { effect(Count(0)) } } => { repeat(4) { effect(Count(0)) } } Ok("1 2 3 4"));
    patched!(2: { repeat(THREE) { effect(Count(0)) } } => { repeat(FOUR) { effect(Count(0)) } } Ok("1 2 3 4"));
    patched!(2: { repeat(number(3)) { effect(Count(0)) } } => { repeat(number(4)) { effect(Count(0)) } } Ok("1 2 3 4"));
    patched!(1: { repeat(number(9)) { effect(Count(0)) } } => { repeat(3) { effect(Count(0)) } } Ok("1 2 3"));
    patched!(1: { repeat(1) { action(ship) } } => { repeat(THREE) { action(ship) } } Ok("ship ship ship"));
    patched!(1: { repeat(|_| 2) { action(ship) } } => { repeat(|_| 5) { action(ship) } } Ok("ship ship"));
    patched!(3: { repeat(5) { effect(pay) } } => { repeat(2) { effect(pay) } } Err("has gone past its new count"));
    patched!(1: { repeat(forever) { action(ship) } } => { repeat(2) { action(ship) } } Err("without a count"));
}

#[test]
fn a_constant_that_is_tuned_changes_no_text() {
    macro_rules! version {
        ($name:ident, $sight:literal) => {
            #[allow(dead_code)]
            mod $name {
                use crate::game::{Game, Say, ship};
                use crate::settings::Look;
                use bt_runtime::bt;
                const SIGHT: u32 = $sight;
                bt! {
                    #[derive(serde::Serialize, serde::Deserialize)]
                    pub(super) tree Day for Game {
                        let sight: u32 = SIGHT;
                        sequence {
                            subtree(Look::new(SIGHT)),
                            repeat(SIGHT) { effect(Say(SIGHT)) },
                            effect(|g| g.say(self.sight)),
                            action(ship),
                        }
                    }
                }
            }
        };
    }
    version!(old, 8);
    version!(new, 2);
    assert_eq!(
        goes_on::<new::Day>(1, old::Day::new()).unwrap(),
        "11 ship 2 2 2 2 2 ship"
    );
}

bt! {
    #[derive(Serialize, Deserialize)]
    pub(crate) tree Look(range: u32) for Game {
        sequence { effect(Count(10)), action(ship), effect(|g| g.say(self.range)), effect(Say(range)) }
    }
}

#[test]
fn a_wait_that_has_begun_keeps_its_end() {
    patched!(1: { sequence { sleep(3s), effect(|g| g.say(g.seconds)) } }
        => { sequence { sleep(Duration::from_secs(9)), effect(|g| g.say(g.seconds)) } } Ok("3"));
}

#[test]
fn a_plain_parameter_serves_the_nodes_that_a_patch_adds() {
    bt! {
        #[derive(Serialize)]
        tree Old(pace: u32) for Game { sequence { action(ship), effect(Say(pace + 1)) } }

        #[derive(Deserialize)]
        tree Newer(pace: u32) for Game {
            let double: u32 = pace * 2;
            let more: u32 = double + 1;
            sequence { action(ship), effect(Say(pace + 2)), effect(Say(pace)), effect(|g| g.say(self.more + self.double)) }
        }

        #[derive(Deserialize)]
        tree Wider(pace: u32, reach: u32) for Game { sequence { action(ship), effect(Say(pace)), effect(Say(reach)) } }
    }
    assert_eq!(goes_on::<Newer>(1, Old::new(10)).unwrap(), "ship 12 10 41");
    let error = goes_on::<Wider>(1, Old::new(10)).unwrap_err();
    assert!(
        error.contains("`effect(Say(reach))` needs a parameter that the save does not have"),
        "{error}"
    );
}

#[test]
fn a_value_made_from_any_other_parameter_is_saved_whole() {
    /// It derives nothing.
    struct Config(u32);
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Day(config: Config) for Game { sequence { action(ship), effect(Say(config.0)) } }
    }
    assert_eq!(goes_on::<Day>(1, Day::new(Config(7))).unwrap(), "ship 7");
}

#[test]
fn a_constant_that_is_a_leaf_is_saved_with_its_state() {
    #[derive(Serialize, Deserialize)]
    struct Tally {
        runs: u32,
    }
    #[expect(
        non_upper_case_globals,
        reason = "an item reads the type from this name"
    )]
    const Tally: Tally = Tally { runs: 0 };
    impl Effect<Game> for Tally {
        fn run(&mut self, game: &mut Game) -> bool {
            self.runs += 1;
            game.say(self.runs);
            true
        }
    }
    patched!(2: { effect(Tally) } => { effect(Tally) } Ok("1 2 3"));
}

#[test]
fn the_storage_of_a_task_is_not_claimed_for_a_comparison() {
    use std::pin::Pin;
    use std::sync::atomic::{AtomicU32, Ordering};

    use bt_runtime::TaskStorage;

    static CLAIMS: AtomicU32 = AtomicU32::new(0);
    fn claim() -> Pin<&'static mut TaskStorage<8>> {
        CLAIMS.fetch_add(1, Ordering::Relaxed);
        Pin::static_mut(Box::leak(Box::new(TaskStorage::new())))
    }
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Inner for Game { task(|_| async {}, storage = claim() as Pin<&'static mut TaskStorage<8>>) }
        #[derive(Serialize, Deserialize)]
        tree Middle for Game { subtree(Inner::new()) }
        #[derive(Serialize, Deserialize)]
        tree Outer for Game { subtree(Middle::new()) }
    }
    let save = serde_json::to_string(&Outer::new()).unwrap();
    assert_eq!(CLAIMS.load(Ordering::Relaxed), 1);
    serde_json::from_str::<Outer>(&save).unwrap();
    assert_eq!(CLAIMS.load(Ordering::Relaxed), 2);
}
