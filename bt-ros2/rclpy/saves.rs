//! A mission that is saved by one node and restored by another, as after a crash.

use std::time::Duration;

use bt_ros2::Stop;
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::calls::{finish, start};
use crate::robot::{ENDLESS, End, Order, PATIENT, Robot, Work};
use crate::server::{Domain, Server, wait_until};

bt! {
    #[derive(Serialize, Deserialize)]
    tree Mission for Robot {
        sequence {
            action(Work::new(Order(1)), slow_stop),
            action(Work::new(Order(ENDLESS)), slow_stop),
        }
    }
}

/// The mission and its context in a new node, while the old node's second goal is still running.
fn restart_in_mid_goal() -> (Server, Mission, Robot) {
    let domain = Domain::new();
    let server = domain.server("--cancel-ms 200");
    let (mut mission, mut robot) = (Mission::new(), Robot::new(&domain.node(), PATIENT));
    wait_until(|| {
        mission.tick(&mut robot) == Status::Running && robot.feedback.contains(&(ENDLESS, ENDLESS))
    });
    let save = serde_json::to_string(&mission).unwrap();
    // A crash cancels nothing.
    std::mem::forget(robot);

    let mut robot = Robot::new(&domain.node(), PATIENT);
    let mut mission: Mission = serde_json::from_str(&save).unwrap();
    mission.after_restart(&mut robot, Duration::ZERO, Duration::ZERO);
    (server, mission, robot)
}

const UNTIL_THE_OLD_GOAL_IS_OVER: &str = "requested 1, accepted 1, succeed 1, \
    requested 999999, accepted 999999, cancel-requested 999999, cancel 999999";

#[test]
#[ignore = "needs .ci/ros2"]
fn a_restored_mission_cancels_its_old_goal_and_then_sends_it_again() {
    let (server, mut mission, mut robot) = restart_in_mid_goal();
    wait_until(|| mission.tick(&mut robot) == Status::Running && !robot.feedback.is_empty());
    assert_eq!(robot.ends, []);
    let story = format!("{UNTIL_THE_OLD_GOAL_IS_OVER}, requested 999999, accepted 999999");
    assert_eq!(server.story(), story);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_restored_mission_that_is_halted_first_cancels_its_old_goal_and_sends_none() {
    let (server, mut mission, mut robot) = restart_in_mid_goal();
    wait_until(|| {
        mission.halt(&mut robot);
        !mission.is_running()
    });
    assert_eq!(robot.ends, [End::Stopped(Stop::Canceled, Some(ENDLESS))]);
    assert_eq!(server.story(), UNTIL_THE_OLD_GOAL_IS_OVER);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_succeeded_while_the_process_was_down_is_not_sent_again() {
    for (keep_s, end) in [(900, End::Succeeded(300)), (1, End::SucceededWithoutResult)] {
        let domain = Domain::new();
        let server = domain.server(&format!("--keep-results-s {keep_s}"));
        let mut robot = Robot::new(&domain.node(), PATIENT);
        let save = serde_json::to_string(&start(300, &mut robot)).unwrap();
        wait_until(|| server.count(if keep_s == 1 { "expired" } else { "succeed" }) == 1);
        drop(robot);

        let mut robot = Robot::new(&domain.node(), PATIENT);
        let mut leaf: Work = serde_json::from_str(&save).unwrap();
        assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
        assert_eq!(robot.ends, [end]);
        assert_eq!(server.story().matches("accepted").count(), 1);
    }
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_was_saved_and_never_went_out_is_sent_once() {
    let domain = Domain::new();
    let (server, ros) = (domain.server(""), domain.node());
    let (mut robot, mut leaf) = (Robot::new(&ros, PATIENT), Work::new(Order(2)));
    finish(&mut start(1, &mut robot), &mut robot);
    leaf.start(&mut robot);
    let save = serde_json::to_string(&leaf).unwrap();
    std::mem::forget(robot);

    let mut leaf: Work = serde_json::from_str(&save).unwrap();
    assert_eq!(
        finish(&mut leaf, &mut Robot::new(&ros, PATIENT)),
        Status::Success
    );
    assert_eq!(
        server.story(),
        "requested 1, accepted 1, succeed 1, requested 2, accepted 2, succeed 2"
    );
}
