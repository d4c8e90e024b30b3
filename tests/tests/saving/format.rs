//! What a save looks like, and what is said about one that is wrong.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

struct Robot(Duration);

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.0
    }
}

bt! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Drive for Robot { action(|_| Status::Running) }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    tree Errand(speed: u8) for Robot {
        repeat(3) { sequence { cond(|_| self.speed > 0), sleep(1500ms), subtree(Drive::new()) } }
    }
}

fn asleep() -> Value {
    let mut errand = Errand::new(7);
    assert_eq!(
        errand.tick(&mut Robot(Duration::from_secs(11))),
        Status::Running
    );
    serde_json::to_value(&errand).unwrap()
}

fn refusal<T: DeserializeOwned>(save: Value) -> String {
    serde_json::from_value::<T>(save).err().unwrap().to_string()
}

fn changed(pointer: &str, value: Value) -> Value {
    let mut save = asleep();
    *save.pointer_mut(pointer).unwrap() = value;
    save
}

#[test]
fn a_save_says_what_the_nodes_know() {
    let (save, drive) = (asleep(), serde_json::to_value(Drive::new()).unwrap());
    let state =
        json!([[3, "sleeping"], [0, {"rounds_left": 2}], [3, {"ends_at": [0, 12, 500_000_000]}]]);
    assert_eq!((&save["format"], &save["state"]), (&json!(1), &state));
    assert_eq!(save["values"], json!([7, drive]));
}

#[test]
fn its_fields_may_come_in_any_order() {
    let save = asleep();
    let fields = ["values", "timebases", "state", "shape", "format"]
        .map(|key| format!("{key:?}: {}", save[key]));
    let loaded: Errand = serde_json::from_str(&format!("{{ {} }}", fields.join(","))).unwrap();
    assert_eq!(loaded, serde_json::from_value(save).unwrap());
}

#[test]
fn each_fault_is_named_with_its_tree() {
    let running = json!([[0, "running"]]);
    for (pointer, value, expected) in [
        (
            "/format",
            json!(2),
            "has format 2, and this release reads format 1",
        ),
        ("/shape/0", json!(0), "of a tree with another shape"),
        ("/state/0/0", json!(5), "node 5 does not exist"),
        ("/state/0/1", json!("blocked"), "node 3 has no such place"),
        (
            "/state/1",
            json!([4, "running"]),
            "node 4 cannot be at that place",
        ),
        (
            "/state/1",
            json!([3, "sleeping"]),
            "repeated or out of order",
        ),
        (
            "/state/1/1/rounds_left",
            json!(3),
            "node 0 has a count that is too high",
        ),
        (
            "/state/0",
            json!([4, "running"]),
            "node 3 has a count or a timer of a run that is not",
        ),
        (
            "/state/2",
            json!([3, "stopping"]),
            "node 3 cannot be stopping",
        ),
        (
            "/state/2/1",
            json!({"time_left": [0, 1, 0]}),
            "whether it is paused",
        ),
        (
            "/state/2/1/ends_at/2",
            json!(1_000_000_000),
            "too many nanoseconds",
        ),
        ("/values", json!([7]), "too few values"),
        (
            "/values/1/state",
            running,
            "node 4 is idle, but its subtree is running; one that stops slowly needs `slow_stop`",
        ),
    ] {
        let message = refusal::<Errand>(changed(pointer, value));
        assert!(
            message.starts_with("cannot load `Errand`: ") && message.contains(expected),
            "{message}"
        );
    }
    assert!(refusal::<Errand>(json!({})).ends_with("it has no `format`"));
    assert!(refusal::<Errand>(json!(3)).ends_with("expected a save of the tree `Errand`"));
    assert!(refusal::<Errand>(json!({"hp": 3})).starts_with("cannot load `Errand`"));
    assert!(refusal::<Errand>(changed("/values/1", asleep())).starts_with("cannot load `Drive`"));
}

#[test]
fn a_count_that_the_tree_has_no_use_for_is_ignored() {
    let mut save = asleep();
    save["state"]
        .as_array_mut()
        .unwrap()
        .insert(2, json!([1, "any_unskipped"]));
    let load = |save| serde_json::from_value::<Errand>(save).unwrap();
    assert_eq!(load(save), load(asleep()));
}

struct Counter<const HZ: u32>;

impl<const HZ: u32> WrappingClock for Counter<HZ> {
    const HZ: u32 = HZ;

    fn count(&self) -> u32 {
        0
    }
}

#[test]
fn a_wrapping_timer_needs_its_end_and_the_same_rate() {
    bt! {
        #[derive(Serialize, Deserialize)]
        #[wrapping_clock]
        tree Nap<C: WrappingClock> for C { sleep(1s) }
    }
    let mut nap = Nap::new();
    assert_eq!(nap.tick(&mut Counter::<1000>), Status::Running);
    let mut save = serde_json::to_value(&nap).unwrap();
    assert_eq!(
        refusal::<Nap<Counter<50>>>(save.clone()),
        "cannot load `Nap`: the save has an `HZ` of 1000, and the clock has 50"
    );
    save["state"].as_array_mut().unwrap().pop();
    assert!(refusal::<Nap<Counter<1000>>>(save).ends_with("the end of a wait is missing"));
}

#[test]
fn a_subtree_is_checked_also_without_one_type_of_context() {
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Wait for impl Clock { running }

        #[derive(Serialize, Deserialize)]
        tree Outer for impl Clock { subtree(Box::default() as Box<Wait>) }
    }
    let mut outer = Outer::new();
    assert_eq!(outer.tick(&mut Robot(Duration::ZERO)), Status::Running);
    let mut save = serde_json::to_value(&outer).unwrap();
    save["state"] = json!([]);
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
    assert_eq!(serde_json::to_value(&tree).unwrap()["state"], json!([]));
}

#[test]
fn a_value_that_a_running_node_needs_must_be_there() {
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Tour for Robot {
            for_each(stop: u8 in |_| [4, 5]) { sequence {
                let gate: Option<u8> = effect(|_| None::<u8>),
                cond(|_| *stop > 0 && gate.is_none()),
                subtree(new = |_| Drive::new()),
            } }
        }
    }
    let mut tour = Tour::new();
    assert_eq!(tour.tick(&mut Robot(Duration::ZERO)), Status::Running);
    let save = serde_json::to_value(&tour).unwrap();
    assert_eq!(
        (&save["values"][0], &save["values"][1]),
        (&json!([[0, 4]]), &json!([null]))
    );
    for (slot, expected) in [
        (0, "node 0 is running without its value"),
        (
            1,
            "node 2 has given no value to the nodes that run after it",
        ),
        (2, "node 4 is running without its value"),
    ] {
        let mut save = save.clone();
        save["values"][slot] = json!([]);
        assert!(refusal::<Tour>(save).ends_with(expected), "{expected}");
    }
    let mut save = save;
    save["values"][1] = json!([1, 2]);
    assert!(refusal::<Tour>(save).contains("at most one value"));
}
