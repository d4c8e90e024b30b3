//! What is said about a save of format 1 that is wrong.

use std::time::Duration;

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::format::Counter;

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

/// The shape is the text that the manual defines.
fn save(shape: &str, state: &Value, values: &Value) -> Value {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = shape.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    let shape = [hash >> 32, hash & u64::from(u32::MAX)];
    json!({ "format": 1, "shape": shape, "state": state, "timebases": [], "values": values })
}

fn idle_drive() -> Value {
    save("action 0\n", &json!([]), &json!([]))
}

fn asleep() -> Value {
    save(
        "repeat 1 count=3 field=speed\nsequence 3\ncond 0\nsleep 0\nsubtree 0 name=Drive saves=leaf\n",
        &json!([[3, "sleeping"], [0, {"rounds_left": 2}], [3, {"ends_at": [0, 12, 500_000_000]}]]),
        &json!([7, idle_drive()]),
    )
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
    let mut errand = Errand::new(7);
    assert_eq!(
        errand.tick(&mut Robot(Duration::from_secs(11))),
        Status::Running
    );
    assert_eq!(serde_json::from_value::<Errand>(asleep()).unwrap(), errand);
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
            "node 4 is idle, but its subtree is running",
        ),
    ] {
        let message = refusal::<Errand>(changed(pointer, value));
        assert!(
            message.starts_with("cannot load `Errand`: ") && message.contains(expected),
            "{message}"
        );
    }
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

#[test]
fn a_wrapping_timer_needs_its_end_and_the_same_rate() {
    bt! {
        #[derive(Serialize, Deserialize)]
        #[wrapping_clock]
        tree Nap<C: WrappingClock> for C { sleep(1s) }
    }
    let state = json!([[0, "sleeping"], [0, {"ends_at_count": 1000}]]);
    let mut save = save("sleep 0 wrapping_clock\n", &state, &json!([]));
    save["timebases"] = json!([1000]);
    assert_eq!(
        refusal::<Nap<Counter<50>>>(save.clone()),
        "cannot load `Nap`: the save has an `HZ` of 1000, and the clock has 50"
    );
    save["state"].as_array_mut().unwrap().pop();
    assert!(refusal::<Nap<Counter<1000>>>(save).ends_with("the end of a wait is missing"));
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
    let running = save("action 0\n", &json!([[0, "running"]]), &json!([]));
    let save = save(
        "for_each 1 saves=slot\nsequence 3\neffect 0 saves=slot\ncond 0\nsubtree 0 name=Drive new saves=slot\n",
        &json!([[4, "running"]]),
        &json!([[[0, 4]], [null], [running]]),
    );
    assert!(
        serde_json::from_value::<Tour>(save.clone())
            .unwrap()
            .is_running()
    );
    let mut idle = save.clone();
    (idle["state"], idle["values"]) = (json!([]), json!([[], [], [idle_drive()]]));
    assert!(refusal::<Tour>(idle).ends_with("node 4 is idle, but has the value of a run"));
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

#[test]
fn it_opens_once_its_tree_has_taken_the_steps_of_an_upgrade() {
    bt! {
        #[derive(Deserialize)]
        tree Upgraded(speed: u8) for Robot {
            reactive_fallback(halt_first) { failure, reactive_sequence { sleep(Duration::from_secs(speed.into())), subtree(Drive::new()) } }
        }
    }
    let save = save(
        "reactive_fallback 2\nfailure 0\nreactive_sequence 2 halt_first\nsleep 0 saves=duration\nsubtree 0 name=Drive saves=leaf slow_stop\n",
        &json!([[3, "sleeping"]]),
        &json!([{"secs": 4, "nanos": 0}, idle_drive()]),
    );
    assert!(
        serde_json::from_value::<Upgraded>(save)
            .unwrap()
            .is_running()
    );
}

/// Such a save has only what was made from the parameter.
#[test]
fn a_tree_from_it_can_be_saved_again_without_its_parameter() {
    bt! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Laps(laps: u32) for Robot { repeat(laps + 1) { running } }
    }
    let old = save("repeat 1 saves=count\nrunning 0\n", &json!([]), &json!([5]));
    let again = json!(serde_json::from_value::<Laps>(old).unwrap());
    assert_eq!(serde_json::from_value::<Laps>(again).unwrap(), Laps::new(4));
}
