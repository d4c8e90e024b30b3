//! Servers that come, go or lose a request, and clients that share one.

use std::thread;

use bt_ros2::{Reason, Stop};
use bt_runtime::prelude::*;

use crate::calls::{block_on, connect, finish, start, stop, under_way};
use crate::robot::{ENDLESS, End, PATIENT, Robot, ms};
use crate::server::{Domain, wait_until};
use crate::services::{BasicTypes, basic};

#[test]
#[ignore = "needs .ci/ros2"]
fn a_result_arrives_although_the_server_lost_the_request_for_it() {
    let (server, mut robot) = connect("--lose-first result", PATIENT);
    assert_eq!(
        finish(&mut start(20, &mut robot), &mut robot),
        Status::Success
    );
    assert_eq!(robot.ends, [End::Succeeded(20)]);
    assert_eq!(server.story().matches("lost-result 20").count(), 1);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_goal_is_cancelled_although_the_server_lost_the_first_cancel() {
    let (server, mut robot) = connect("--lose-first cancel", PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    stop(&mut leaf, &mut robot);
    assert_eq!(robot.ends, [End::Stopped(Stop::Canceled, Some(ENDLESS))]);
    assert_eq!(
        server.story(),
        "requested 999999, accepted 999999, lost-cancel 999999, cancel-requested 999999, cancel 999999"
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_server_that_starts_late_gets_only_the_goal_that_waited_for_it() {
    let mut domain = Domain::new();
    domain.namespace = "/";
    let ros = domain.node();
    let mut hasty = Robot::new(&ros, PATIENT.server(ms(100)));
    assert_eq!(
        finish(&mut start(1, &mut hasty), &mut hasty),
        Status::Failure
    );
    assert_eq!(hasty.ends, [End::Failed(Reason::NoServer, None)]);

    let mut robot = Robot::new(&ros, PATIENT);
    let mut leaf = start(2, &mut robot);
    let server = domain.server("");
    assert_eq!(finish(&mut leaf, &mut robot), Status::Success);
    assert_eq!(server.story(), "requested 2, accepted 2, succeed 2");
}

/// This takes the 20 seconds of Fast DDS's lease.
#[test]
#[ignore = "needs .ci/ros2"]
fn a_dead_server_is_lost_to_calls_and_to_leaves_with_a_deadline() {
    let domain = Domain::new();
    let (server, ros) = (domain.server("--on-cancel refuse"), domain.node());
    let service = ros
        .service_client::<BasicTypes>("double", PATIENT.server(ms(15_000)))
        .unwrap();
    let call = thread::spawn(move || block_on(service.call(basic(ENDLESS, ""))));
    wait_until(|| server.count("called") == 1);
    let mut robot = Robot::new(&ros, PATIENT.server(ms(0)).stop(ms(500)));
    wait_until(|| robot.client.has_server());
    let mut running = under_way(ENDLESS, &mut robot);
    let mut stopping = under_way(ENDLESS - 1, &mut robot);
    server.kill();
    stop(&mut stopping, &mut robot);
    assert_eq!(finish(&mut running, &mut robot), Status::Failure);
    let ends = [
        End::Stopped(Stop::DeadlinePassed, None),
        End::Failed(Reason::ServerLost, None),
    ];
    assert_eq!(robot.ends, ends);
    assert!(!robot.client.has_server() && robot.client.has_unconfirmed_goal());
    assert_eq!(call.join().unwrap(), Err(Reason::ServerLost));
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_server_that_is_killed_and_respawned_has_lost_the_goal_and_takes_the_next() {
    let domain = Domain::new();
    let first = domain.server("");
    let mut robot = Robot::new(&domain.node(), PATIENT);
    let mut leaf = under_way(ENDLESS, &mut robot);
    first.kill();
    let _second = domain.server("");
    assert_eq!(finish(&mut leaf, &mut robot), Status::Failure);
    assert_eq!(
        finish(&mut start(5, &mut robot), &mut robot),
        Status::Success
    );
    assert_eq!(
        robot.ends,
        [End::Failed(Reason::ServerLost, None), End::Succeeded(5)]
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn leaves_clients_and_nodes_do_not_take_each_others_replies() {
    let domain = Domain::new();
    let (server, ros) = (domain.server(""), domain.node());
    let mut robots = [&ros, &ros, &domain.node()].map(|ros| Robot::new(ros, PATIENT));
    let mut halted = under_way(ENDLESS, &mut robots[0]);
    wait_until(|| robots.iter().all(|robot| robot.client.has_server()));
    let orders = [[600, 200], [500, 300], [100, 400]];
    let mut leaves = Vec::new();
    for (index, orders) in orders.into_iter().enumerate() {
        leaves.extend(orders.map(|order| (index, order, start(order, &mut robots[index]))));
    }
    stop(&mut halted, &mut robots[0]);
    wait_until(|| {
        leaves.retain_mut(|(index, order, leaf)| {
            let is_running = leaf.tick(&mut robots[*index]) == Status::Running;
            assert!(is_running || robots[*index].ends.last() == Some(&End::Succeeded(*order)));
            is_running
        });
        leaves.is_empty()
    });
    assert!(
        robots
            .iter()
            .flat_map(|robot| &robot.feedback)
            .all(|(asked, heard)| asked == heard)
    );
    assert_eq!(server.story().matches("cancel-requested").count(), 1);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn nodes_that_start_together_are_all_heard() {
    let domain = Domain::new();
    let server = domain.server("");
    let work = || {
        let ros = domain.node();
        let robots = [(); 3].map(|()| Robot::new(&ros, PATIENT));
        for mut robot in robots {
            let mut leaf = under_way(ENDLESS, &mut robot);
            stop(&mut leaf, &mut robot);
            assert_eq!(robot.ends, [End::Stopped(Stop::Canceled, Some(ENDLESS))]);
        }
    };
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(work);
        }
    });
    assert_eq!(server.story().matches("cancel 999999").count(), 12);
}
