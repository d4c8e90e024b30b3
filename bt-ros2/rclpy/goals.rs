//! Each way in which one leaf's goal can end.

use bt_ros2::{Empty, Reason, Stop};
use bt_runtime::SlowStop;
use bt_runtime::prelude::*;

use crate::calls::{connect, finish, start, stop, under_way};
use crate::robot::{ENDLESS, End, PATIENT, Robot, Work, ms};
use crate::server::{Domain, PATIENCE, wait_until};

const CANCELLED_ONCE: &str =
    "requested 999999, accepted 999999, cancel-requested 999999, cancel 999999";

#[test]
#[ignore = "needs .ci/ros2"]
fn success_hands_back_feedback_and_the_result() {
    let (server, mut robot) = connect("", PATIENT);
    let mut leaf = under_way(1500, &mut robot);
    assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
    assert_eq!(
        (robot.client.last_failure(), robot.ends),
        (None, vec![End::Succeeded(1500)])
    );
    assert_eq!(
        server.story(),
        "requested 1500, accepted 1500, succeed 1500"
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_rejected_goal_fails_and_needs_no_cancel() {
    let (server, mut robot) = connect("--answer reject --answer-ms 300", PATIENT);
    assert_eq!(
        finish(&mut start(1, &mut robot), &mut robot),
        Status::Failure
    );
    assert_eq!(robot.client.last_failure(), Some(Reason::Rejected));

    let mut leaf = start(2, &mut robot);
    wait_until(|| server.count("requested") == 2);
    stop(&mut leaf, &mut robot);
    let ends = [
        End::Failed(Reason::Rejected, None),
        End::Stopped(Stop::NeverStarted, None),
    ];
    assert_eq!(robot.ends, ends);
    assert_eq!(server.story(), "requested 1, requested 2");
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_someone_else_cancels_fails() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let cancel_all = ros.publisher::<Empty>("cancel_all").unwrap();
    let mut robot = Robot::new(&ros, PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    wait_until(|| cancel_all.has_subscriber());
    cancel_all.publish(Empty).unwrap();
    assert_eq!(finish(&mut leaf, &mut robot), Status::Failure);
    assert_eq!(robot.ends, [End::Failed(Reason::Canceled, Some(ENDLESS))]);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn an_aborted_goal_fails_with_its_result() {
    let (_server, mut robot) = connect("--ending abort", PATIENT);
    assert_eq!(
        finish(&mut start(20, &mut robot), &mut robot),
        Status::Failure
    );
    assert_eq!(robot.ends, [End::Failed(Reason::Aborted, Some(20))]);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_slow_cancel_keeps_the_leaf_stopping() {
    let (server, mut robot) = connect("--cancel-ms 7000", PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    stop(&mut leaf, &mut robot);
    assert_eq!(server.story(), CANCELLED_ONCE);
    assert_eq!(robot.ends, [End::Stopped(Stop::Canceled, Some(ENDLESS))]);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn after_a_deadline_no_new_goal_is_sent_until_the_old_one_is_over() {
    let (server, mut robot) = connect("--on-cancel refuse", PATIENT.stop(ms(200)));
    let mut leaf = under_way(3000, &mut robot);
    stop(&mut leaf, &mut robot);
    assert_eq!(robot.ends, [End::Stopped(Stop::DeadlinePassed, None)]);
    assert!(robot.client.has_unconfirmed_goal());

    assert_eq!(leaf.start(&mut robot), Status::Running);
    assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
    assert!(!robot.client.has_unconfirmed_goal());
    let events: Vec<_> = server.kill().into_iter().map(|entry| entry.event).collect();
    assert_eq!(
        events[2..],
        [
            "cancel-requested",
            "succeed",
            "requested",
            "accepted",
            "succeed"
        ]
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_halt_before_acceptance_cancels_once_the_goal_is_accepted() {
    let (server, mut robot) = connect("--answer-ms 1000", PATIENT);
    let mut leaf = start(ENDLESS, &mut robot);
    wait_until(|| server.count("requested") == 1);
    assert_eq!(server.count("accepted"), 0);
    stop(&mut leaf, &mut robot);
    assert_eq!(robot.ends, [End::Stopped(Stop::Canceled, Some(ENDLESS))]);
    assert_eq!(server.story(), CANCELLED_ONCE);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_finishes_as_it_is_cancelled_says_so() {
    let (_server, mut robot) = connect("--on-cancel succeed", PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    stop(&mut leaf, &mut robot);
    assert_eq!(robot.ends, [End::Stopped(Stop::Succeeded, Some(ENDLESS))]);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_is_accepted_too_late_is_cancelled_before_the_leaf_fails() {
    let (server, mut robot) = connect("--answer-ms 700", PATIENT.answer(ms(100)));
    assert_eq!(
        finish(&mut start(ENDLESS, &mut robot), &mut robot),
        Status::Failure
    );
    assert_eq!(robot.ends, [End::Failed(Reason::TimedOut, Some(ENDLESS))]);
    assert_eq!(server.story(), CANCELLED_ONCE);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_new_goal_is_accepted_before_the_old_one_ends_and_gives_the_result() {
    for (server_does, old_ending) in [("run-both", "cancel"), ("abort-old", "abort")] {
        let (server, mut robot) = connect(&format!("--on-new-goal {server_does}"), PATIENT);
        let mut leaf = under_way(ENDLESS, &mut robot);
        robot.new_order = Some(300);
        assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
        assert_eq!(robot.ends, [End::Succeeded(300)]);
        assert!(robot.feedback.iter().all(|(asked, heard)| asked == heard));
        let story = server.story();
        let (_, after_acceptance) = story.split_once("accepted 300").unwrap();
        assert!(
            after_acceptance.contains(&format!("{old_ending} 999999")),
            "{story}"
        );
    }
}

#[test]
#[ignore = "needs .ci/ros2"]
fn dropping_the_node_or_a_client_cancels_its_goals() {
    let domain = Domain::new();
    let (server, ros) = (domain.server(""), domain.node());
    let mut robot = Robot::new(&ros, PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    drop(ros);
    assert_eq!(finish(&mut leaf, &mut robot), Status::Failure);
    wait_until(|| server.count("cancel") == 1);

    under_way(ENDLESS - 1, &mut robot);
    drop(robot);
    wait_until(|| server.count("cancel") == 2);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_replacement_that_is_aborted_with_the_old_goal_is_sent_again() {
    let (server, mut robot) = connect("--on-new-goal abort-both", PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    robot.new_order = Some(300);
    assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
    assert_eq!(robot.ends, [End::Succeeded(300)]);
    let story = server.story();
    assert_eq!(story.matches("abort").count(), 2, "{story}");
    assert!(
        story.ends_with("requested 300, accepted 300, succeed 300"),
        "{story}"
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_server_that_is_not_active_yet_is_offered_the_goal_again() {
    let (server, mut robot) = connect("--reject-first 2", PATIENT.activation(PATIENCE));
    assert_eq!(
        finish(&mut start(1, &mut robot), &mut robot),
        Status::Success
    );
    assert_eq!(
        server.story(),
        "requested 1, requested 1, requested 1, accepted 1, succeed 1"
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_restored_leaf_that_is_only_asked_whether_it_has_stopped_cancels_its_goal() {
    let domain = Domain::new();
    let server = domain.server("");
    let mut robot = Robot::new(&domain.node(), PATIENT);
    let mut saved = under_way(ENDLESS, &mut robot);
    saved.tick(&mut robot);
    let save = serde_json::to_string(&saved).unwrap();
    // A crash cancels nothing.
    std::mem::forget(robot);

    let mut robot = Robot::new(&domain.node(), PATIENT);
    let mut leaf: Work = serde_json::from_str(&save).unwrap();
    assert_eq!(leaf, saved);
    wait_until(|| leaf.has_stopped(&mut robot));
    assert_eq!(robot.ends, [End::Stopped(Stop::Canceled, Some(ENDLESS))]);
    assert_eq!(server.story(), CANCELLED_ONCE);
}
