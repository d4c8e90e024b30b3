//! What a live page shows of a program that ends, panics or hangs.

use std::sync::mpsc::{self, Receiver};
use std::thread;

use bt_inspect::Inspector;
use bt_runtime::prelude::*;

use crate::browser::Browser;
use crate::live::{patient, wait_for_connection, wait_for_newest};
use crate::player::{rows, tick};
use crate::slow_link::SlowLink;

bt! {
    /// Each tick waits for its result, and panics if none will come.
    tree Remote for Receiver<Status> { sequence { "job": action(|results| results.recv().unwrap()) } }
}

#[test]
#[ignore = "needs Chromium"]
fn the_failing_tick_arrives_though_the_inspector_is_dropped_straight_after_it() {
    for is_slow in [false, true] {
        let mut tree = Inspector::new(bt! {
            for u32 { "job": action(|n| if *n < 5 { Status::Running } else { Status::Failure }) }
        });
        let address = tree.serve(patient()).unwrap();
        let browser = &mut Browser::open_live(if is_slow {
            SlowLink::to(address).address
        } else {
            address
        });
        for mut tick in 1..=5 {
            tree.tick(&mut tick);
        }
        drop(tree);

        wait_for_connection(browser, "ended");
        assert_eq!(
            browser.text("#connection"),
            "The program has ended at tick 5."
        );
        assert_eq!(
            (tick(browser), rows(browser, "#why")),
            (5, vec!["job: failed".to_owned()])
        );
        assert_eq!(browser.all("#go-live", "ariaPressed"), ["false"]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_leaf_that_blocks_shows_in_the_age_of_the_last_tick_and_one_that_panics_ends_the_run() {
    let (results, mut receiver) = mpsc::channel();
    let mut tree = Inspector::new(Remote::new());
    let browser = &mut Browser::open_live(tree.serve(patient()).unwrap());
    let program = thread::spawn(move || while tree.tick(&mut receiver) == Status::Running {});
    results.send(Status::Running).unwrap();
    wait_for_newest(browser, 1);
    browser.wait_for(
        r"/^Last tick \d+ s ago: a call of the tree has not returned$/.test(age.textContent)",
    );
    browser.screenshot("blocked");

    drop(results);
    program.join().unwrap_err();
    wait_for_connection(browser, "ended");
    assert_eq!(
        browser.text("#connection"),
        "The program has ended in a panic at tick 2."
    );
    assert_eq!(
        rows(browser, "#events"),
        ["a panic cut this tick short: a note"]
    );
}
