//! Processes that are suspended and a network that is down, each for longer than Fast DDS's lease of
//! 20 seconds.

use std::process::{self, Command};

use bt_ros2::Stop;
use bt_runtime::SlowStop;
use bt_runtime::prelude::*;

use crate::calls::{connect, finish, start, stop, under_way};
use crate::robot::{ENDLESS, End, PATIENT, Robot};
use crate::server::{Server, alone};

const OUTAGE_S: u32 = 25;

fn shell(script: &str) {
    assert!(
        Command::new("sh")
            .args(["-ec", script])
            .status()
            .unwrap()
            .success()
    );
}

fn suspend(process: u32) {
    shell(&format!(
        "kill -STOP {process}; sleep {OUTAGE_S}; kill -CONT {process}"
    ));
}

fn assert_cancelled_once_and_working(server: Server, mut robot: Robot) {
    assert_eq!(
        finish(&mut start(1, &mut robot), &mut robot),
        Status::Success
    );
    assert_eq!(
        robot.ends,
        [
            End::Stopped(Stop::Canceled, Some(ENDLESS)),
            End::Succeeded(1)
        ]
    );
    let story = server.story();
    assert!(
        story.contains("cancel 999999") && story.matches("accepted").count() == 2,
        "{story}"
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_client_that_was_suspended_still_cancels() {
    alone(&[], || {
        let (server, mut robot) = connect("", PATIENT);
        let mut leaf = under_way(ENDLESS, &mut robot);
        suspend(process::id());
        stop(&mut leaf, &mut robot);
        assert_cancelled_once_and_working(server, robot);
    });
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_leaf_is_stopping_for_as_long_as_its_server_is_suspended() {
    let (server, mut robot) = connect("", PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    shell(&format!("kill -STOP {}", server.process_id()));
    leaf.halt(&mut robot);
    shell(&format!("sleep {OUTAGE_S}"));
    let has_stopped = leaf.has_stopped(&mut robot);
    shell(&format!("kill -CONT {}", server.process_id()));
    assert!(!has_stopped);
    stop(&mut leaf, &mut robot);
    assert_cancelled_once_and_working(server, robot);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_that_ends_during_an_outage_gives_its_result_afterwards() {
    alone(&[], || {
        let (server, mut robot) = connect("", PATIENT);
        let mut leaf = under_way(15_000, &mut robot);
        shell(&format!("ip link set lo down; sleep {OUTAGE_S}"));
        assert_eq!(
            (leaf.tick(&mut robot), robot.client.has_server()),
            (Status::Running, false)
        );
        shell("ip link set lo up; ip route add 224.0.0.0/4 dev lo");
        assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
        assert_eq!(robot.ends, [End::Succeeded(15_000)]);
        assert_eq!(
            server.story(),
            "requested 15000, accepted 15000, succeed 15000"
        );
    });
}
