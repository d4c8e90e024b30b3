//! Failures and halts, and their reasons.

use bt_inspect::Inspector;
use bt_runtime::prelude::*;

use crate::browser::Browser;
use crate::player::{chosen, mission, rows, seek, tick};
use crate::trees::{Braking, Dice, Fetch, Rover, Station};

/// Chooses the node that a search for `label` finds, and returns its chain.
pub(crate) fn why(browser: &mut Browser, at: u64, label: &str) -> Vec<String> {
    seek(browser, at);
    browser.press("Escape");
    browser.press("/");
    browser.type_text(label);
    browser.press("Escape");
    rows(browser, "#why")
}

#[test]
#[ignore = "needs Chromium"]
fn a_failure_that_is_retried_within_its_tick_shows_and_a_chain_can_be_followed() {
    let mut tree = Inspector::new(Fetch::new());
    for tick in 1..=9 {
        let drive = if tick % 3 == 0 {
            Status::Failure
        } else {
            Status::Running
        };
        tree.tick(&mut Rover {
            drive,
            ..Rover::default()
        });
    }
    let browser = &mut Browser::open("retried", tree.replay());
    let note = "wheel <b>slips</b>: a note";
    assert_eq!(why(browser, 3, "drive"), ["drive: failed", note]);
    assert_eq!(
        browser.all(".card[data-also=failed]", "dataset.state"),
        ["running"]
    );
    assert!(
        browser
            .text("#chosen-run")
            .starts_with("failed in this tick, and was started again")
    );
    assert_eq!(
        rows(browser, "#events"),
        [
            note,
            "drive: failed",
            "back off: succeeded",
            "drive: started"
        ]
    );
    browser.screenshot("retried");

    browser.press("Escape");
    seek(browser, 6);
    let chain = [
        "fallback: failed",
        "shortcut: failed, tick 1",
        "recovery(1): failed",
        "drive: failed",
        note,
    ];
    assert_eq!(
        (tick(browser), rows(browser, "#why")),
        (6, chain.map(String::from).into())
    );
    let place = browser.area("#why")[1].to_bits();
    browser.click("#why .row:nth-child(2)");
    assert_eq!(
        browser.area("#why")[1].to_bits(),
        place,
        "the chain stays put"
    );
    assert_eq!((tick(browser), &*chosen(browser)), (1, "shortcut"));
    assert_eq!(rows(browser, "#why"), chain, "there is a way back");
}

#[test]
#[ignore = "needs Chromium"]
fn the_next_failure_includes_those_that_repeat() {
    let mut tree = Inspector::new(bt! { for u32 { cond(|n| ![4, 5, 6, 9].contains(n)) } });
    for mut tick in 1..=10 {
        tree.tick(&mut tick);
    }
    let browser = &mut Browser::open("repeats", tree.replay());
    browser.click(".card");
    for (button, ticks) in [
        ("#next-setback", [4, 5, 6, 9]),
        ("#previous-setback", [6, 5, 4, 4]),
    ] {
        for expected in ticks {
            browser.click(button);
            assert_eq!(tick(browser), expected);
        }
    }
    assert_eq!(
        browser.text("#notice"),
        "There is no earlier failure or halt of this node."
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_halt_is_traced_to_a_failed_condition_a_rival_a_guard_or_the_host() {
    let mut tree = Inspector::new(bt! {
        for u32 {
            "limit": guard(|n| *n != 8) {
                "watch": reactive_sequence {
                    "safe": cond(|n| *n != 2),
                    "choice": reactive_fallback(halt_first) {
                        "flee": sequence { "threat": cond(|n| *n == 4), action(|_| Status::Running) },
                        "mode": switch(|n| *n == 6) {
                            true => "rest": running,
                            false => "job": sequence { "work": action(|_| Status::Running) },
                        },
                    },
                }
            }
        }
    });
    for mut tick in 1..=9 {
        tree.tick(&mut tick);
        if tick == 4 {
            tree.halt(&mut tick);
        }
    }
    tree.halt(&mut 0);

    let browser = &mut Browser::open("halts", tree.replay());
    for (at, expected) in [
        (
            2,
            &["choice: halted as a whole", "watch: failed", "safe: failed"][..],
        ),
        (
            6,
            &[
                "job: halted as a whole",
                "mode: halted it",
                "rest: took over",
            ],
        ),
        (8, &["watch: halted as a whole", "limit: failed by itself"]),
        (
            4,
            &[
                "mode: halted as a whole",
                "choice: halted it",
                "flee: took over",
                "threat: succeeded",
            ],
        ),
    ] {
        assert_eq!(
            why(browser, at, "work"),
            [&["work: halted"], expected].concat()
        );
    }
    browser.screenshot("halts");
    assert_eq!(why(browser, 9, "work"), ["work: halted by the host"]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_gives_the_reasons_that_last_failure_does() {
    let (mut tree, mut dice) = (Inspector::new(Station::new()), Dice::seeded(11));
    let mut failures = Vec::new();
    while failures.len() < 60 {
        if tree.tick(&mut dice) == Status::Failure {
            failures.push(tree.last_failure().unwrap().clone());
        }
    }
    let browser = &mut Browser::open("reasons", tree.replay());
    for failure in failures {
        seek(browser, failure.tick());
        let text = failure.to_string();
        let sources: Vec<_> = text
            .lines()
            .skip(1)
            .map(|line| line.rsplit(' ').next().unwrap())
            .collect();
        assert_eq!(
            browser.all("#why .row", "title.split('\\n').at(-1)"),
            sources,
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_event_list_stays_under_the_pointer() {
    let browser = &mut Browser::open("steady", mission().replay());
    seek(browser, 200);
    let before = browser.area("#events .row:last-child");
    browser.click("#events .row:last-child");
    assert_eq!(
        browser.area("#events .row:last-child").map(f64::to_bits),
        before.map(f64::to_bits)
    );

    browser.press(" ");
    browser.wait_for("scrubber.valueAsNumber > 203");
    assert_eq!(
        browser.all("#events-heading", "textContent"),
        ["Events of tick 200"]
    );
    browser.click("#events .row:first-child");
    assert_eq!((tick(browser), &*chosen(browser)), (200, "charged"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_slow_stop_shows_as_such_and_its_end_leads_back_to_its_reason() {
    let (mut tree, mut rover) = (Inspector::new(Braking::new()), Rover::default());
    for tick in 1..=9 {
        if tick == 8 {
            rover.drive = Status::Success;
        }
        tree.tick(&mut rover);
        if tick == 3 {
            tree.halt(&mut rover);
        }
    }
    let browser = &mut Browser::open("stopping", tree.replay());
    assert_eq!(
        why(browser, 8, "drive"),
        [
            "drive: came to a stop",
            "drive: began to stop for the host, tick 3"
        ]
    );
    seek(browser, 5);
    assert_eq!(browser.all(".card", "dataset.state"), ["stopping"; 2]);
    assert_eq!(rows(browser, "#running"), ["drive: stopping since tick 3"]);
    browser.screenshot("stopping");
}

#[test]
#[ignore = "needs Chromium"]
fn a_halt_is_traced_to_a_pause_and_a_slow_stop_to_the_condition_that_began_it() {
    let mut tree = Inspector::new(bt! {
        for u32 {
            "watch": reactive_sequence {
                "safe": cond(|n| *n != 6),
                "hold": pause_while(|n| *n == 3) {
                    "job": sequence {
                        success,
                        "work": action(|_| Status::Running, halt = |_| (), stopped = |n| *n != 6),
                    }
                },
            }
        }
    });
    for mut tick in 1..=8 {
        tree.tick(&mut tick);
    }
    let browser = &mut Browser::open("paused", tree.replay());
    assert_eq!(why(browser, 3, "work"), ["work: halted", "hold: paused it"]);
    assert_eq!(
        why(browser, 7, "work"),
        [
            "work: came to a stop",
            "work: began to stop, tick 6",
            "hold: began to stop as a whole, tick 6",
            "watch: failed",
            "safe: failed, tick 6",
        ]
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_pause_is_not_blamed_for_a_slow_stop_that_a_node_below_it_began() {
    let mut tree = Inspector::new(bt! {
        for u32 {
            pause_while(|_| false) {
                "safe": guard(|n| *n < 3) {
                    "work": action(|_| Status::Running, halt = |_| (), stopped = |n| *n > 4),
                }
            }
        }
    });
    for mut tick in 1..=5 {
        tree.tick(&mut tick);
    }
    let browser = &mut Browser::open("not_paused", tree.replay());
    assert_eq!(
        why(browser, 5, "work"),
        [
            "work: came to a stop",
            "work: began to stop, tick 3",
            "safe: failed by itself"
        ]
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_slow_stop_is_not_blamed_on_what_happened_while_it_lasted() {
    let mut tree = Inspector::new(bt! {
        for u32 {
            "choose": reactive_fallback(halt_first) {
                "done": cond(|n| *n > 3),
                "flee": sequence { "hurt": cond(|n| *n == 3), action(|_| Status::Running) },
                "work": action(|_| Status::Running, halt = |_| (), stopped = |n| *n > 4),
            }
        }
    });
    for mut tick in 1..=5 {
        tree.tick(&mut tick);
    }
    let browser = &mut Browser::open("overtaken", tree.replay());
    assert_eq!(
        why(browser, 5, "work"),
        [
            "work: came to a stop",
            "work: began to stop, tick 3",
            "choose: halted it, tick 3",
            "flee: took over, tick 3",
            "hurt: succeeded, tick 3",
        ]
    );
}
