//! Reasons that the order of events alone would get wrong.

use std::time::Duration;

use bt_inspect::Inspector;
use bt_runtime::prelude::*;

use crate::browser::Browser;
use crate::why::why;

/// The number of the tick, which is also the clock's seconds.
struct At(u64);

impl Clock for At {
    fn now(&self) -> Duration {
        Duration::from_secs(self.0)
    }
}

fn after(ticks: u64, tree: impl Behavior<At>) -> Inspector<impl Behavior<At>> {
    let mut tree = Inspector::new(tree);
    for tick in 1..=ticks {
        tree.tick(&mut At(tick));
    }
    tree
}

bt! {
    /// Its action takes until tick 7 to stop.
    tree Layers(pause_from: u64, unsafe_from: u64, limit: Duration) for At {
        "safe": guard(|at| at.0 < self.unsafe_from) {
            "hold": pause_while(|at| at.0 >= self.pause_from) {
                "limit": timeout(limit) {
                    "work": action(|_| Status::Running, halt = |_| (), stopped = |at| at.0 >= 7)
                }
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_timeout_a_pause_and_a_guard_are_each_blamed_only_for_what_they_did() {
    for (pause_from, unsafe_from, limit, cause) in [
        (99, 5, 2, &["limit: was to fail by itself, tick 3"][..]),
        (4, 99, 2, &["limit: was to fail by itself, tick 3"]),
        (3, 5, 99, &["hold: paused it, tick 3"]),
        (
            5,
            3,
            99,
            &[
                "hold: began to stop as a whole, tick 3",
                "safe: failed by itself",
            ],
        ),
    ] {
        let tree = after(
            8,
            Layers::new(pause_from, unsafe_from, Duration::from_secs(limit)),
        );
        let browser = &mut Browser::open("layers", tree.replay());
        let stop = ["work: came to a stop", "work: began to stop, tick 3"];
        assert_eq!(why(browser, 7, "work"), [&stop, cause].concat());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn nested_pauses_are_told_apart_also_through_a_subtree_and_an_inline_tree() {
    bt! { tree Inner for At { "step": sequence { "work": action(|_| Status::Running) } } }
    bt! {
        inline tree Middle for At {
            "near": pause_while(|at| at.0 == 2) { reactive_fallback { "alarm": cond(|at| at.0 == 6), "job": subtree(Inner::new(), restart_after_pause) } }
        }
    }
    bt! { tree Outer for At { "far": pause_while(|at| at.0 == 4) { inline(Middle::new()) } } }
    let browser = &mut Browser::open("pauses", after(6, Outer::new()).replay());
    for (tick, cause) in [
        (2, &["near: paused it"][..]),
        (4, &["far: paused it"]),
        (6, &["reactive_fallback: succeeded", "alarm: succeeded"]),
    ] {
        let halt = ["work: halted", "job: halted as a whole"];
        assert_eq!(why(browser, tick, "work"), [&halt, cause].concat());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_cause_in_a_dropped_tick_is_said_to_be_dropped() {
    let tree = bt! {
        for At {
            "attempt": try_catch {
                "grip": cond(|_| false),
                "let go": action(|at| if at.0 < 9 { Status::Running } else { Status::Failure }),
            }
        }
    };
    let tree = after(9, tree).keep_ticks(3);
    assert_eq!(tree.last_failure().unwrap().cause().label(), Some("grip"));
    let browser = &mut Browser::open("dropped_cause", tree.replay());
    assert_eq!(
        why(browser, 9, "attempt"),
        [
            "attempt: failed",
            "grip: failed in a tick that was dropped",
            "let go: failed"
        ]
    );

    let tree = after(8, Layers::new(3, 99, Duration::MAX)).keep_ticks(3);
    let browser = &mut Browser::open("dropped_stop", tree.replay());
    assert_eq!(
        why(browser, 7, "work"),
        [
            "work: came to a stop",
            "work: began to stop in a tick that was dropped"
        ]
    );
}
