//! A served tree, with rclpy as its client.

use bt_ros2::{GoalEnd, Serve};
use bt_runtime::prelude::*;

use crate::served::{Belt, Convey};
use crate::server::{Domain, wait_until};

#[test]
#[ignore = "needs .ci/ros2"]
fn rclpy_hears_each_way_in_which_a_served_goal_can_end() {
    let domain = Domain::new();
    let (mut belt, mut serve) = (Belt::new(&domain.node()), Serve::<Convey>::new());
    let client = domain.run("client.py", "-- 20 -2 0 999999 999998");
    wait_until(|| {
        serve.tick(&mut belt) == Status::Running
            && belt.ends.len() == 3
            && belt.server.goal_count() == 1
    });
    wait_until(|| {
        serve.halt(&mut belt);
        !serve.is_running()
    });
    wait_until(|| client.count("abort") == 2);
    assert_eq!(
        client.story(),
        "succeed 20, rejected -2, abort 0, feedback 999999, canceling 1, cancel 999999, abort 999998"
    );
    let ends = [
        (20, GoalEnd::Succeeded),
        (0, GoalEnd::Failed),
        (999_999, GoalEnd::Canceled),
        (999_998, GoalEnd::Halted),
    ];
    assert_eq!(belt.ends, ends);
}
