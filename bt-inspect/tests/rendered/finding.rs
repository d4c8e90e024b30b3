//! Getting to a failure: with F, through folds, by a search and by a date.

use std::time::Duration;

use bt_inspect::{Inspector, Recorder, note};
use bt_runtime::prelude::*;

use crate::browser::Browser;
use crate::player::{chosen, rows, seek, tick, visible_cards};

#[test]
#[ignore = "needs Chromium"]
fn each_failure_of_one_tick_is_reached_by_key_by_button_and_by_link() {
    let mut tree = Inspector::new(bt! {
        for (u32, u32) {
            recovery(2) {
                "dial": action(|(tick, tries)| {
                    if *tick < 4 {
                        return Status::Running;
                    }
                    *tries += 1;
                    note(format_args!("try {tries}"));
                    Status::Failure
                }),
                effect(|_| ()),
            }
        }
    });
    for tick in 1..=4 {
        tree.tick(&mut (tick, 0));
    }
    let browser = &mut Browser::open("thrice", tree.replay());
    let shows = |browser: &mut Browser, attempt: u32| {
        assert_eq!(
            rows(browser, "#why"),
            ["dial: failed", &format!("try {attempt}: a note")]
        );
        let length = if attempt == 1 { "4 ticks" } else { "1 tick" };
        assert!(browser.text("#chosen-run").ends_with(length));
        assert_eq!(
            browser.text("#chosen-runs [aria-pressed=true]"),
            attempt.to_string()
        );
    };
    for (key, attempt) in [("f", 1), ("f", 2), ("f", 3), ("f", 3), ("Shift+F", 2)] {
        browser.press(key);
        shows(browser, attempt);
    }
    browser.screenshot("thrice");
    browser.wait_for("location.hash === '#tick=4&node=1&step=4'");
    browser.reload();
    shows(browser, 2);
    browser.click("#chosen-runs button:last-child");
    shows(browser, 3);

    browser.press("Escape");
    browser.click("#node-1");
    shows(browser, 1);
    browser.click("#next-setback");
    shows(browser, 2);
}

bt! {
    tree Stop(slips_at: u32) for u32 {
        force_success {
            sequence {
                fallback { "free": cond(|_| false), success },
                "grip": action(|n| match *n % 10 {
                    _ if *n == self.slips_at => Status::Failure,
                    0 => Status::Success,
                    _ => Status::Running,
                }),
            }
        }
    }

    tree Round for u32 {
        guard(|n| *n != 25) {
            sequence {
                "station 13": subtree(Stop::new(3)),
                "station 2": subtree(Stop::new(0)),
                "station 3": subtree(Stop::new(17)),
                "home": running,
            }
        }
    }
}

fn round() -> Browser {
    let mut tree = Inspector::new(Round::new());
    for mut tick in (1..=9).chain([11, 12, 20, 21, 25, 26]) {
        tree.tick(&mut tick);
    }
    let mut browser = Browser::open("round", tree.replay());
    browser.click("#fold-subtrees");
    browser
}

#[test]
#[ignore = "needs Chromium"]
fn with_no_node_chosen_f_goes_to_each_failure_that_the_tree_survived_and_each_halt() {
    let browser = &mut round();
    assert_eq!(visible_cards(browser), 6);
    for (key, at, node, place) in [
        ("f", 3, "grip", "in station 13"),
        ("f", 14, "home", ""),
        ("Shift+F", 3, "grip", "in station 13"),
    ] {
        browser.press(key);
        assert_eq!(
            (
                tick(browser),
                &*chosen(browser),
                &*browser.text("#chosen-whereabouts")
            ),
            (at, node, place)
        );
    }
    assert_eq!(visible_cards(browser), 12);
}

#[test]
#[ignore = "needs Chromium"]
fn a_folded_subtree_shows_a_failure_inside_it_on_its_card_and_in_its_lane() {
    let browser = &mut round();
    for (at, expected) in [(2, ""), (3, "in this tick"), (4, "earlier")] {
        seek(browser, at);
        let failures = browser.all(".card[data-role=subtree] .fold", "dataset.failure");
        assert_eq!(failures, [expected, "", ""]);
    }
    browser.screenshot("folded_failure");
    let [left, top, width, _] = browser.area("#bars");
    let x = left + width * 2.5 / 15.0;
    browser.drag_between(x, x, top + 24.0 + 21.0);
    assert_eq!((tick(browser), &*chosen(browser)), (3, "grip"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_search_takes_the_names_of_subtrees() {
    let browser = &mut round();
    for text in ["station 3 grip", "grip in station 3"] {
        browser.press("/");
        browser.type_text(text);
        assert_eq!(browser.text("#matches"), "1 of 1");
        assert_eq!(browser.text("#chosen-name"), "grip in station 3");
        browser.press("Escape");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_closure_leaves_the_source_line_in_sight() {
    let tree = Inspector::new(bt! {
        for String {
            effect(|log| {
                log.push_str("The first line of a closure that goes on for much longer than there is room for.");
                log.push_str("The second line of a closure that goes on for much longer than there is room for.");
                log.push_str("The third line of a closure that goes on for much longer than there is room for.");
                log.push_str("The fourth line of a closure that goes on for much longer than there is room for.");
            })
        }
    });
    let browser = &mut Browser::open("long", tree.replay());
    browser.click(".card");
    let bottom = |id| format!("document.getElementById('{id}').getBoundingClientRect().bottom");
    let [panel, source, code] = ["chosen", "chosen-source", "chosen-code"].map(bottom);
    assert_eq!(
        browser.eval(&format!("{source} < {panel} && {panel} < {code}")),
        true
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_time_field_takes_a_date() {
    let mut tree = bt! { for u64 { cond(|hour| *hour % 2 == 0) } };
    let mut recorder = Recorder::new(&tree);
    // From 1 January 1970, a tick every hour.
    for mut hour in 0..24 * 40 {
        let now = Duration::from_secs(hour * 3600);
        tree.tick_with(&mut hour, &mut recorder.tick().at(now));
    }
    let browser = &mut Browser::open("dates", recorder.with_wall_time().replay());
    for (text, hour, is_refused) in [
        ("1970-01-03 14:00", 62, false),
        ("1970-01-02T05:00:00Z", 29, false),
        ("1970-01-02T05:00+02:00", 27, false),
        ("2 Feb 1970, 01:00", 32 * 24 + 1, false),
        ("January 5 7:00", 4 * 24 + 7, false),
        ("1970-01-10", 9 * 24, false),
        ("1970-02-30 10:00", 9 * 24, true),
        ("yesterday 10:00", 9 * 24, true),
    ] {
        browser.click("#time");
        browser.type_text(text);
        browser.press("Enter");
        let notice = browser.text("#notice");
        assert_eq!(
            (tick(browser), notice.contains("is not a time")),
            (hour + 1, is_refused),
            "{text}"
        );
    }
}
