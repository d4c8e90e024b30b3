use std::thread;
use std::time::Duration;

use bt_ros2::{MessageType, Publisher, Qos};
use bt_runtime::Clock;
use serde::{Deserialize, Serialize};

use crate::messages::BatteryState;
use crate::robot::ms;
use crate::server::{Domain, PATIENCE, wait_for, wait_until};

macro_rules! message {
    ($name:ident($field:ty) = $ros_name:literal) => {
        #[derive(Clone, Serialize, Deserialize)]
        pub(crate) struct $name(pub(crate) $field);

        impl MessageType for $name {
            const NAME: &'static str = $ros_name;
        }
    };
}

pub(crate) use message;

message!(Float32(f32) = "std_msgs/msg/Float32");
message!(Int32(i32) = "std_msgs/msg/Int32");
message!(Text(String) = "std_msgs/msg/String");

/// Gives the server an order until it has had its effect, since its topics are best-effort.
#[track_caller]
pub(crate) fn order<M: MessageType>(topic: &Publisher<M>, order: &M, is_done: impl Fn() -> bool) {
    wait_until(|| {
        topic.publish(order.clone()).unwrap();
        thread::sleep(ms(50));
        is_done()
    });
}

#[test]
#[ignore = "needs .ci/ros2"]
fn the_latest_message_is_kept_and_grows_old() {
    let domain = Domain::new();
    let ros = domain.node();
    let battery = ros.subscription::<BatteryState>("battery").unwrap();
    let set_battery = ros.publisher("set_battery").unwrap();
    assert!(battery.latest().is_none() && !set_battery.has_subscriber());

    let server = domain.server("");
    wait_until(|| set_battery.has_subscriber());
    for charge in [0.75, 0.5] {
        let has_arrived = || {
            battery
                .fresh(PATIENCE)
                .is_some_and(|state| state.percentage.total_cmp(&charge).is_eq())
        };
        order(&set_battery, &Float32(charge), has_arrived);
    }
    server.kill();
    wait_until(|| battery.fresh(ms(300)).is_none());
    let latest = battery.latest().unwrap();
    assert!(latest.age >= ms(300));
    // These are the last fields, so the example's declaration fits ROS 2's throughout.
    assert_eq!(latest.message.cell_voltage, [3.5, 3.75]);
    assert_eq!(latest.message.serial_number, "B-1");

    let second = ros.subscription::<BatteryState>("battery").unwrap();
    thread::sleep(ms(50));
    assert!(second.fresh(ms(300)).is_none());
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_latched_message_arrives() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let latched = Qos::reliable().latched();
    let name = ros.subscription_with::<Text>("name", latched).unwrap();
    assert_eq!(wait_for(|| name.latest()).message.0, "rclpy");
}

/// Each message is from a new publisher, which sends it as soon as it has found a subscriber.
#[test]
#[ignore = "needs .ci/ros2"]
fn a_message_that_is_published_once_is_heard() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let say_once = ros.publisher("say_once").unwrap();
    wait_until(|| say_once.has_subscriber());
    for number in 0..30 {
        let heard = ros
            .subscription::<Int32>(&format!("once_{number}"))
            .unwrap();
        say_once.publish(Int32(number)).unwrap();
        assert_eq!(wait_for(|| heard.latest()).message.0, number);
    }
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_queue_keeps_each_message_of_a_burst() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let (orders, burst) = (
        ros.queue::<Int32>("orders").unwrap(),
        ros.publisher("burst").unwrap(),
    );
    wait_until(|| burst.has_subscriber());
    burst.publish(Int32(500)).unwrap();
    wait_until(|| orders.len() == 500);
    assert!(
        std::iter::from_fn(|| orders.pop())
            .map(|order| order.0)
            .eq(0..500)
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn simulated_time_counts_only_its_steps_forward() {
    let domain = Domain::new();
    let (_server, ros) = (
        domain.server(""),
        domain.node_with("-p use_sim_time:=true").unwrap(),
    );
    let (clock, set_clock) = (ros.clock().unwrap(), ros.publisher("set_clock").unwrap());
    assert_eq!((clock.has_started(), clock.now()), (false, Duration::ZERO));
    let passed = [7000, 7002, 5, 8].map(|sec| {
        order(&set_clock, &Int32(sec), || clock.stamp().sec == sec);
        clock.now().as_secs()
    });
    assert_eq!(passed, [0, 2, 2, 5]);
}
