//! Calls one leaf as a tree would, and waits for what follows.

use bt_ros2::Timeouts;
use bt_runtime::SlowStop;
use bt_runtime::prelude::*;

use crate::robot::{Order, Robot, Work};
use crate::server::{Domain, Server, wait_for, wait_until};

pub(crate) fn connect(options: &str, timeouts: Timeouts) -> (Server, Robot) {
    let domain = Domain::new();
    let server = domain.server(options);
    let robot = Robot::new(&domain.node(), timeouts);
    wait_until(|| robot.client.has_server());
    (server, robot)
}

pub(crate) fn start(order: i32, robot: &mut Robot) -> Work {
    let mut leaf = Work::new(Order(order));
    assert_eq!(leaf.start(robot), Status::Running);
    // The goal goes out on the second tick.
    assert_eq!(leaf.tick(robot), Status::Running);
    leaf
}

/// Starts a goal, and ticks until the server is working on it.
#[track_caller]
pub(crate) fn under_way(order: i32, robot: &mut Robot) -> Work {
    let mut leaf = start(order, robot);
    wait_until(|| leaf.tick(robot) == Status::Running && robot.feedback.contains(&(order, order)));
    leaf
}

#[track_caller]
pub(crate) fn finish<C, Stop>(leaf: &mut impl Action<C, Stop>, ctx: &mut C) -> Status {
    wait_for(|| Some(leaf.tick(ctx)).filter(|&status| status != Status::Running))
}

pub(crate) fn block_on<F: Future>(future: F) -> F::Output {
    tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(future)
}

#[track_caller]
pub(crate) fn stop(leaf: &mut Work, robot: &mut Robot) {
    leaf.halt(robot);
    wait_until(|| leaf.has_stopped(robot));
}
