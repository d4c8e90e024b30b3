//! Topics, services, parameters and time.

use bt_ros2::builtin_interfaces::Time;
use bt_ros2::stand_in::Network;
use bt_ros2::{Error, MessageType, Qos, Reason, RosClock, ServiceType, Timeouts};
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use crate::bench::{BEAT, secs};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Number(u32);

impl MessageType for Number {
    const NAME: &'static str = "std_msgs/msg/UInt32";
}

impl ServiceType for Number {
    const NAME: &'static str = "test/srv/Double";
    type Request = u32;
    type Response = u32;
}

#[derive(Clone, Serialize, Deserialize)]
struct Tick(Time);

impl MessageType for Tick {
    const NAME: &'static str = "rosgraph_msgs/msg/Clock";
}

#[tokio::test(start_paused = true)]
async fn a_subscription_hears_both_kinds_of_publisher_and_a_queue_keeps_all() {
    let network = Network::new();
    let (ros, world) = (
        network.node("/robot", "tree").unwrap(),
        network.node("/", "world").unwrap(),
    );
    let (latest, queue) = (
        ros.subscription::<Number>("n").unwrap(),
        ros.queue::<Number>("n").unwrap(),
    );
    let reliable = world
        .publisher_with("robot/n", Qos::reliable().latched().depth(1))
        .unwrap();
    (0..1000).for_each(|number| reliable.publish(Number(number)).unwrap());
    sleep(secs(2)).await;
    assert!(std::iter::from_fn(|| queue.pop()).eq((0..1000).map(Number)));
    assert_eq!(
        (latest.fresh(secs(2)), latest.fresh(secs(3))),
        (None, Some(Number(999).into()))
    );

    let late = ros
        .subscription_with::<Number>("n", Qos::reliable().latched())
        .unwrap();
    world
        .publisher_with("robot/n", Qos::best_effort())
        .unwrap()
        .publish(Number(7))
        .unwrap();
    sleep(BEAT).await;
    assert_eq!(
        [latest, late].map(|topic| topic.latest().unwrap().message.0),
        [7, 999]
    );
}

#[tokio::test(start_paused = true)]
async fn a_call_gets_its_response_or_says_why_not() {
    let network = Network::new();
    let client = network
        .node("/", "tree")
        .unwrap()
        .service_client::<Number>("double", Timeouts::new())
        .unwrap();
    assert_eq!(client.call(1).await, Err(Reason::NoServer));
    let server = network
        .service::<Number>("double", |&n| (2 * n, secs(n.into())))
        .unwrap();
    assert_eq!(
        (client.call(2).await, client.call(9).await),
        (Ok(4), Err(Reason::TimedOut))
    );
    let outage = async {
        sleep(secs(1)).await;
        server.vanish();
    };
    assert_eq!(
        tokio::join!(client.call(3), outage).0,
        Err(Reason::ServerLost)
    );
    assert_eq!(server.log(), [2, 9, 3]);
}

#[tokio::test(start_paused = true)]
async fn simulated_time_that_is_unheard_or_jumps_back_neither_expires_nor_stalls_a_timer() {
    let network = Network::new();
    let simulator = network
        .node("/", "simulator")
        .unwrap()
        .publisher("/clock")
        .unwrap();
    network.set_parameter("use_sim_time", true);
    let mut clock = network.node("/", "tree").unwrap().clock().unwrap();
    let mut tree = bt! { for RosClock { sleep(60s) } };
    for sec in [5000, 5030, 1, 30, 31] {
        assert_eq!(tree.tick(&mut clock), Status::Running);
        simulator.publish(Tick(Time { sec, nanosec: 0 })).unwrap();
        sleep(secs(100)).await;
    }
    assert_eq!(
        (tree.tick(&mut clock), clock.stamp().sec),
        (Status::Success, 31)
    );
}

#[tokio::test(start_paused = true)]
async fn two_declarations_of_one_type_must_agree_and_names_must_be_valid() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Other(f32);
    impl MessageType for Other {
        const NAME: &'static str = <Number as MessageType>::NAME;
    }

    let ros = Network::new().node("/", "tree").unwrap();
    ros.publisher::<Number>("~/n").unwrap();
    assert!(matches!(
        ros.subscription::<Other>("n"),
        Err(Error::TypeMismatch { .. })
    ));
    for name in ["", "a b", "a//b", "dock/", "1st"] {
        assert!(
            matches!(ros.publisher::<Number>(name), Err(Error::Name { .. })),
            "{name}"
        );
    }
}

#[test]
fn a_node_outside_tokio_is_refused() {
    assert!(
        Network::new()
            .node("/", "tree")
            .unwrap_err()
            .to_string()
            .contains("tokio runtime")
    );
}
