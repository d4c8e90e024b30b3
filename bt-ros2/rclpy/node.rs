//! What a launch file says: names, remappings and parameters.

use std::{env, fs, process};

use bt_ros2::{Error, Options, Ros};
use bt_runtime::prelude::*;

use crate::calls::{finish, start};
use crate::robot::{PATIENT, Robot, ms};
use crate::server::{Domain, alone, run_alone, wait_until};
use crate::topics::Int32;

#[test]
#[ignore = "needs .ci/ros2"]
fn the_node_its_actions_and_its_topics_are_remapped() {
    let domain = Domain::new();
    let server = domain.server("");
    let ros = domain
        .node_with("-r __ns:=/other -r __node:=renamed -r work:=/test/work -r a:=/test/burst")
        .unwrap();
    assert_eq!(ros.name(), "/other/renamed");
    let mut robot = Robot::new(&ros, PATIENT);
    assert_eq!(
        finish(&mut start(1, &mut robot), &mut robot),
        Status::Success
    );
    let publisher = ros.publisher::<Int32>("a").unwrap();
    wait_until(|| publisher.has_subscriber());
    assert_eq!(server.story(), "requested 1, accepted 1, succeed 1");
}

#[test]
#[ignore = "needs .ci/ros2"]
fn parameters_come_from_a_file_and_the_command_line() {
    const FILE: &str = "
/test/tree:
  ros__parameters:
    speed: 0.5
    dock: {name: home, bays: [1, 2]}
    zones: [a, b]
    open: [true, false]
    route: [0.5, 1.5]
/test/other:
  ros__parameters:
    laps: 9
";
    let file = env::temp_dir().join(format!("bt-ros2-{}.yaml", process::id()));
    fs::write(&file, FILE).unwrap();
    let ros = Domain::new()
        .node_with(&format!("--params-file {} -p speed:=2", file.display()))
        .unwrap();
    fs::remove_file(file).unwrap();
    assert_eq!(ros.parameter("speed", 0.0), Ok(2.0));
    assert_eq!(ros.parameter("laps", 1), Ok(1));
    assert_eq!(ros.parameter("dock.name", String::new()), Ok("home".into()));
    assert_eq!(ros.parameter("dock.bays", vec![]), Ok(vec![1, 2]));
    assert_eq!(ros.parameter("zones", ['-'; 2]), Ok(['a', 'b']));
    assert_eq!(ros.parameter("open", vec![]), Ok(vec![true, false]));
    assert_eq!(ros.parameter("route", vec![]), Ok(vec![0.5, 1.5]));
    assert!(matches!(
        ros.parameter("speed", false),
        Err(Error::Parameter { .. })
    ));
    assert!(ros.clock().unwrap().has_started());
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_bad_argument_or_name_is_quoted() {
    let domain = Domain::new();
    let ros = domain.node();
    let no_args = Options::new().args([""; 0]);
    let errors = [
        (domain.node_with("-r nonsense").unwrap_err(), "nonsense"),
        (
            domain.node_with("--params-file /no/such.yaml").unwrap_err(),
            "/no/such.yaml",
        ),
        (
            Ros::with_options("/", "1st", &no_args).unwrap_err(),
            "`1st` is not a valid",
        ),
        (
            Ros::with_options("/a b", "tree", &no_args).unwrap_err(),
            "`/a b` is not a valid",
        ),
        (
            ros.publisher::<Int32>("a//b").unwrap_err(),
            "`a//b` is not a valid",
        ),
        (ros.publisher::<Int32>("").unwrap_err(), "`` is not a valid"),
    ];
    for (error, words) in errors {
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_node_that_may_not_discover_others_moves_no_robot() {
    alone(&[("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF")], || {
        let domain = Domain::new();
        let server = domain.server("");
        let mut robot = Robot::new(&domain.node(), PATIENT.server(ms(5000)));
        assert_eq!(
            finish(&mut start(1, &mut robot), &mut robot),
            Status::Failure
        );
        assert_eq!(server.story(), "");
    });
}

#[test]
#[ignore = "needs .ci/ros2"]
fn no_other_middleware_is_used_than_the_one_that_is_asked_for() {
    // `rcl` itself ends the process, as it does that of any node.
    let variables = [("RMW_IMPLEMENTATION", "rmw_missing_cpp")];
    if let Some(report) = run_alone(&variables, || drop(Domain::new().node())) {
        assert!(
            report.contains("rmw_missing_cpp") && !report.contains("1 passed"),
            "{report}"
        );
    }
}
