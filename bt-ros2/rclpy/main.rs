//! Tests against ROS 2's own code, in `server.py` and `client.py`. They are ignored unless `.ci/ros2` runs them,
//! which installs rclpy and gives them a network with nothing on it.

mod calls;
mod connections;
#[rustfmt::skip]
#[allow(warnings, clippy::all, clippy::pedantic, reason = "the code is generated")]
mod generated;
mod goals;
mod losses;
mod memory;
#[path = "../examples/warehouse/types.rs"]
#[expect(dead_code, reason = "rclpy has no wheel with the types of Nav2")]
mod messages;
mod node;
mod outages;
#[path = "../tests/common/robot.rs"]
mod robot;
mod saves;
#[path = "../tests/common/served.rs"]
mod served;
mod server;
mod services;
mod serving;
mod topics;
mod trees;
mod types;
