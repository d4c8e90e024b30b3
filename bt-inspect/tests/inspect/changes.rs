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
