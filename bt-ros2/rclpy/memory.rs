//! Every call into C, in one process and with no Python, so that valgrind is soon through with it.

use bt_ros2::{Error, Serve};
use bt_runtime::prelude::*;

use crate::calls::{start, stop};
use crate::messages::BatteryState;
use crate::robot::{ENDLESS, End, PATIENT, Robot};
use crate::served::{Belt, Convey};
use crate::server::{Domain, wait_until};
use crate::topics::order;

#[test]
#[ignore = "needs .ci/ros2"]
fn a_node_talks_to_itself_and_frees_all_that_it_made() {
    let domain = Domain::new();
    assert!(domain.node_with("-r nonsense").is_err());
    let args =
        "-r work:=served -p a:=[p,q] -p b:=[1,2] -p c:=[0.5] -p d:=[true] -p e:=text -p f:=1";
    let ros = domain.node_with(args).unwrap();
    assert_eq!(ros.parameter("a", ['-'; 2]), Ok(['p', 'q']));
    assert!(matches!(
        ros.queue::<BatteryState>("a b"),
        Err(Error::Name { .. })
    ));

    let heard = ros.subscription::<BatteryState>("battery").unwrap();
    let state = BatteryState {
        cell_voltage: vec![3.5; 4],
        serial_number: "B-1".into(),
        ..BatteryState::default()
    };
    order(&ros.publisher("battery").unwrap(), &state, || {
        heard.latest().is_some()
    });
    assert_eq!(heard.latest().unwrap().message.serial_number, "B-1");

    let (mut belt, mut serve) = (Belt::new(&ros), Serve::<Convey>::new());
    let mut robot = Robot::new(&ros, PATIENT);
    let mut leaf = start(ENDLESS, &mut robot);
    wait_until(|| serve.tick(&mut belt) == leaf.tick(&mut robot) && !robot.feedback.is_empty());
    leaf.halt(&mut robot);
    wait_until(|| serve.tick(&mut belt) == Status::Running && !belt.ends.is_empty());
    stop(&mut leaf, &mut robot);
    assert_eq!(
        robot.ends,
        [End::Stopped(bt_ros2::Stop::Canceled, Some(ENDLESS))]
    );
}

/// Only valgrind can fail this: by what the worker touches while the process exits.
#[test]
#[ignore = "needs .ci/ros2"]
fn a_node_that_outlives_main_leaves_ros_alone_at_the_exit() {
    static KEPT: std::sync::OnceLock<Robot> = std::sync::OnceLock::new();
    let robot = KEPT.get_or_init(|| Robot::new(&Domain::new().node(), PATIENT));
    assert!(!robot.client.has_server());
}
