//! A goal's request or its acceptance that does not arrive, and a goal's end that is easily missed.

use bt_ros2::{Reason, Stop};
use bt_runtime::prelude::*;

use crate::calls::{connect, finish, start, stop, under_way};
use crate::robot::{ENDLESS, End, Order, PATIENT, Robot, Work, ms};
use crate::server::wait_until;

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_whose_request_was_lost_is_given_up_in_the_end() {
    let (server, mut robot) = connect("--lose-first goal", PATIENT.answer(ms(100)));
    assert_eq!(
        finish(&mut start(1, &mut robot), &mut robot),
        Status::Failure
    );
    assert_eq!(robot.ends, [End::Failed(Reason::TimedOut, None)]);
    assert!(!robot.client.has_unconfirmed_goal());
    assert_eq!(server.story(), "requested 1, lost-goal 1");
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_whose_acceptance_was_lost_is_still_cancelled() {
    let (server, mut robot) = connect("--lose-answer 999999", PATIENT);
    finish(&mut start(1, &mut robot), &mut robot);
    let mut leaf = start(ENDLESS, &mut robot);
    wait_until(|| server.count("accepted") == 2);
    stop(&mut leaf, &mut robot);
    assert_eq!(robot.ends[1], End::Stopped(Stop::Canceled, Some(ENDLESS)));
    assert!(
        server
            .story()
            .ends_with("accepted 999999, cancel-requested 999999, cancel 999999")
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn the_last_failure_does_not_outlive_the_next_run() {
    let (server, mut robot) = connect("--ending abort", PATIENT);
    finish(&mut start(1, &mut robot), &mut robot);
    assert_eq!(robot.client.last_failure(), Some(Reason::Aborted));
    stop(&mut under_way(ENDLESS, &mut robot), &mut robot);
    assert_eq!(robot.client.last_failure(), None);
    assert_eq!(server.story().matches("accepted").count(), 2);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_succeeds_during_a_pause_is_not_sent_again() {
    let (server, mut robot) = connect("--on-cancel succeed", PATIENT);
    let mut tree = bt! {
        for Robot { pause_while(|r| r.is_paused) { action(Work::new(Order(ENDLESS)), slow_stop) } }
    };
    wait_until(|| tree.tick(&mut robot) == Status::Running && !robot.feedback.is_empty());
    robot.is_paused = true;
    wait_until(|| tree.tick(&mut robot) == Status::Running && server.count("succeed") == 1);
    robot.is_paused = false;
    wait_until(|| tree.tick(&mut robot) == Status::Success || server.count("requested") > 1);
    assert_eq!(robot.ends, [End::Succeeded(ENDLESS)]);
    assert_eq!(server.story().matches("accepted").count(), 1);
}
