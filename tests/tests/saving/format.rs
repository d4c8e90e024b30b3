//! What a save looks like, and what is said about one that is wrong.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::game::{Game, ship};

bt! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Errand(speed: u8) for Game { repeat(3) { sequence { cond(|_| self.speed > 0), sleep(1500ms) } } }
}

fn after_a_tick(mut tree: impl Behavior<Game> + Serialize) -> Value {
    let mut game = Game {
        seconds: 11,
        ..Game::default()
    };
    assert_eq!(tree.tick(&mut game), Status::Running);
    serde_json::to_value(&tree).unwrap()
}

fn refusal<T: DeserializeOwned>(save: Value) -> String {
    serde_json::from_value::<T>(save).err().unwrap().to_string()
}

#[test]
fn the_manual_shows_a_real_save() {
    let (manual, save) = (
        include_str!("../../../bt-runtime/SAVE-FORMAT.md"),
        after_a_tick(Errand::new(7)),
    );
    assert!(manual.contains(&save.to_string()), "{save}");
}

#[test]
fn its_fields_may_come_in_any_order() {
    let save = after_a_tick(Errand::new(7));
    let reversed = format!(r#"{{ "tree": {}, "format": 2 }}"#, save["tree"]);
    let loaded: Errand = serde_json::from_str(&reversed).unwrap();
    assert_eq!(loaded, serde_json::from_value(save).unwrap());
}

#[test]
fn each_fault_is_named_with_its_tree() {
    let save = after_a_tick(Errand::new(7));
    let fingerprint = &save["tree"][0].as_str().unwrap()[..8];
    let notes = |notes| json!(format!("{fingerprint}{notes}"));
    for (pointer, value, expected) in [
        (
            "/format",
            json!(3),
            "has format 3, and this release reads 1 and 2",
        ),
        ("/format", json!(1), "it has no `shape`"),
        ("/tree/0", json!("00"), "its progress cannot be read"),
        ("/tree/0", notes("06"), "its progress cannot be read"),
        ("/tree/0", notes("0609"), "node 9 does not exist"),
        ("/tree/0", notes("0a03"), "node 3 has no such place"),
        (
            "/tree/0",
            notes("06037f000904"),
            "node 0 has a count that is too high",
        ),
        ("/tree/1", json!([]), "`speed` needs a parameter"),
        (
            "/tree/1",
            json!([{"parameter": "speed"}]),
            "a key has no value",
        ),
    ] {
        let mut save = save.clone();
        *save.pointer_mut(pointer).unwrap() = value;
        let message = refusal::<Errand>(save);
        assert!(
            message.starts_with("cannot load `Errand`: ") && message.contains(expected),
            "{message}"
        );
    }
    assert!(refusal::<Errand>(json!({})).ends_with("it has no `format`"));
    assert!(refusal::<Errand>(json!({"format": 2})).ends_with("it has no `tree`"));
    assert!(refusal::<Errand>(json!(3)).ends_with("expected a save of the tree `Errand`"));
    assert!(refusal::<Errand>(json!({"hp": 3})).starts_with("cannot load `Errand`"));
}

pub(crate) struct Counter<const HZ: u32>;

impl<const HZ: u32> WrappingClock for Counter<HZ> {
    const HZ: u32 = HZ;

    fn count(&self) -> u32 {
        0
    }
}

#[test]
fn a_wrapping_timer_needs_the_same_rate() {
    bt! {
        #[derive(Serialize, Deserialize)]
        #[wrapping_clock]
        tree Nap<C: WrappingClock> for C { sleep(1s) }

        #[derive(Deserialize)]
        tree Exact for Game { sleep(1s) }
    }
    let mut nap = Nap::new();
    assert!(serde_json::from_value::<Nap<Counter<50>>>(json!(nap)).is_ok());
    assert_eq!(nap.tick(&mut Counter::<1000>), Status::Running);
    assert_eq!(
        refusal::<Nap<Counter<50>>>(json!(nap)),
        "cannot load `Nap`: `sleep` has a timer of a clock with another `HZ`"
    );
    assert!(refusal::<Exact>(json!(nap)).ends_with("has no way to keep"));
}

#[test]
fn a_subtree_is_checked_also_without_one_type_of_context() {
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Wait for impl Clock { running }

        #[derive(Serialize, Deserialize)]
        tree Outer for impl Clock { subtree(Box::default() as Box<Wait>) }
    }
    let mut save = after_a_tick(Outer::new());
    save["tree"][0] = json!(Outer::new())["tree"][0].take();
    assert!(refusal::<Outer>(save).contains("its subtree is running"));
}

#[test]
fn a_tree_that_a_panic_left_between_two_branches_must_be_halted_first() {
    bt! {
        #[derive(Serialize)]
        tree Fragile for bool {
            reactive_fallback(halt_after) { guard(|&urgent| urgent) { action(|_| -> Status { resume_unwind(Box::new(())) }) }, running }
        }
    }
    let mut tree = Fragile::new();
    assert_eq!(tree.tick(&mut false), Status::Running);
    assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(&mut true))).is_err());
    let message = serde_json::to_string(&tree).unwrap_err().to_string();
    assert!(message.starts_with("cannot save `Fragile`") && message.contains("panic"));
    tree.halt(&mut true);
    assert_eq!(json!(tree), json!(Fragile::new()));
}

bt! {
    #[derive(Serialize, Deserialize)]
    tree Ship for Game { action(ship) }

    #[derive(Serialize, Deserialize)]
    tree Tour for Game {
        for_each(stop: u8 in |_| [4, 5]) { sequence {
            let gate: Option<u8> = effect(|_| None::<u8>),
            cond(|_| *stop > 0 && gate.is_none()),
            subtree(new = |_| Ship::new()),
        } }
    }
}

#[test]
fn a_value_that_a_running_node_needs_must_be_there() {
    for (entry, expected) in [
        (0, "node 0 is running without its value"),
        (1, "node 0 is running without its value"),
        (
            2,
            "node 2 has given no value to the nodes that run after it",
        ),
        (3, "node 4 is running without its value"),
    ] {
        let mut save = after_a_tick(Tour::new());
        save["tree"][1]
            .as_array_mut()
            .unwrap()
            .drain(2 * entry..2 * entry + 2);
        assert!(refusal::<Tour>(save).ends_with(expected), "{expected}");
    }
}

#[test]
fn a_value_in_the_slot_of_an_idle_node_is_damage() {
    let mut save = json!(Tour::new());
    save["tree"][1] = json!([{"slot": 4}, {"tree": json!(Ship::new())["tree"]}]);
    assert!(refusal::<Tour>(save).ends_with("damaged: node 4 is idle, but has the value of a run"));
}
