use bt_inspect::{Inspector, State};
use bt_runtime::prelude::*;

use crate::trees::{Mission, Rover};
use crate::without_sources;

#[test]
fn a_guard_is_quiet_until_it_stops_holding() {
    let mut tree = Inspector::new(Mission::new());
    let mut rover = Rover::default();
    let mut log = String::new();
    for tick in 1..=100 {
        rover.charged = tick < 50;
        tree.tick(&mut rover);
        log += &without_sources(tree.changes());
    }
    assert_eq!(
        log,
        r#"tick 1     running    reactive_sequence
tick 1     succeeded    "charged": cond(|r| r.charged)
tick 1     running      sequence
tick 1     running        "out": subtree(Trip::new())
tick 1     running          timeout(10s)
tick 1     running            "drive": action(|r| r.drive)
tick 50    failed       "charged": cond(|r| r.charged)
tick 50    halted             "drive": action(|r| r.drive)
tick 50    halted           timeout(10s)
tick 50    halted         "out": subtree(Trip::new())
tick 50    halted       sequence
tick 50    failed     reactive_sequence
tick 51    failed     reactive_sequence
"#
    );
}

#[test]
fn a_result_that_comes_again_after_a_gap_is_news() {
    let mut tree = Inspector::new(bt! {
        for u32 { sequence { "photo": effect(|_| ()), action(|n| if *n % 3 == 0 { Status::Success } else { Status::Running }) } }
    });
    let photo_ticks: Vec<u32> = (1..=7)
        .filter(|&tick| {
            tree.tick(&mut { tick });
            let changes = tree.changes();
            changes
                .iter()
                .any(|(place, _)| place.node().label() == Some("photo"))
        })
        .collect();
    assert_eq!(photo_ticks, [1, 4, 7]);
}

#[test]
fn a_halt_reports_its_own_changes_only() {
    let mut tree = Inspector::new::<()>(bt! { for () { sequence { success, running } } });
    // The second time, `success` does as it did on the tick before.
    for changes in [3, 2] {
        tree.tick(&mut ());
        assert_eq!(tree.changes().iter().count(), changes);

        tree.halt(&mut ());
        let changes = tree.changes();
        let changes: Vec<_> = changes
            .iter()
            .map(|(place, state)| (place.node().kind(), state))
            .collect();
        assert_eq!(
            changes,
            [("running", State::Halted), ("sequence", State::Halted)]
        );
    }
    tree.halt(&mut ());
    assert!(tree.changes().is_empty());
}

#[test]
fn a_line_says_which_use_of_a_subtree_it_is_about() {
    let mut tree = Inspector::new(Mission::new());
    tree.tick(&mut Rover {
        drive: Status::Success,
        ..Rover::default()
    });
    let log = tree.changes().to_string();
    let drives = log.lines().filter(|line| line.contains("\"drive\""));
    let subtrees: Vec<_> = drives
        .filter_map(|line| line.rsplit(" in ").next())
        .collect();
    assert_eq!(subtrees, ["out", "back"]);
}

#[test]
fn an_action_that_is_halted_and_started_again_on_every_tick_says_so() {
    let mut tree = Inspector::new(bt! {
        for bool {
            reactive_sequence(halt_first) {
                skip_if(|is_calm| *is_calm) { "flinch": effect(|_| ()) },
                "walk": action(|_| Status::Running),
            }
        }
    });
    for _ in 0..4 {
        tree.tick(&mut false);
    }
    assert_eq!(
        without_sources(tree.changes()),
        r#"tick 4     halted       "walk": action(|_| Status::Running)  (restarts on each of the last 3 ticks)
tick 4     restarted    "walk": action(|_| Status::Running)  (restarts on each of the last 3 ticks)
"#
    );
    assert!(tree.view().to_string().ends_with(
        "restarted  └─ \"walk\": action(|_| Status::Running)  (restarts on each of the last 3 ticks)\n"
    ));
    let restarting = tree.view().restarting();
    let restarting: Vec<_> = restarting
        .map(|(place, ticks)| (place.node().label(), ticks))
        .collect();
    assert_eq!(restarting, [(Some("walk"), 3)]);

    tree.tick(&mut true);
    assert!(!format!("{}{}", tree.view(), tree.changes()).contains("restart"));
}

#[test]
fn so_does_one_that_is_halted_in_each_tick_that_starts_it() {
    let mut tree = Inspector::new(bt! {
        for () { race { "walk": action(|()| Status::Running), cond(|()| true) } }
    });
    for _ in 0..3 {
        tree.tick(&mut ());
    }
    for text in [tree.view().to_string(), tree.changes().to_string()] {
        assert!(
            text.contains("Running)  (restarts on each of the last 2 ticks)"),
            "{text}"
        );
    }
}

#[test]
fn a_new_run_after_a_result_or_a_rest_is_no_restart() {
    let mut tree = Inspector::new(bt! {
        for u32 { guard(|n| *n != 4) { repeat(forever) { action(|n| if *n == 2 { Status::Success } else { Status::Running }) } } }
    });
    for mut tick in 1..=6 {
        tree.tick(&mut tick);
        assert_eq!(tree.view().restarting().count(), 0, "at tick {tick}");
    }
}
