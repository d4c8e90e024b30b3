use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bt_ros2::{Reason, ServiceClient, ServiceType};
use bt_runtime::prelude::*;
use bt_tokio::Driver;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::calls::block_on;
use crate::robot::{PATIENT, ms};
use crate::server::{Domain, PATIENCE};

/// The server doubles `int32` after that many milliseconds, and puts `string` in upper case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BasicTypes {
    before: (bool, u8, u8, f32, f64, i8, u8, i16, u16),
    pub(crate) int32: i32,
    after: (u32, i64, u64),
    string: String,
}

impl ServiceType for BasicTypes {
    const NAME: &'static str = "test_msgs/srv/BasicTypes";
    type Request = Self;
    type Response = Self;
}

pub(crate) fn basic(int32: i32, string: &str) -> BasicTypes {
    BasicTypes {
        int32,
        string: string.into(),
        ..BasicTypes::default()
    }
}

#[test]
#[ignore = "needs .ci/ros2"]
fn calls_that_are_answered_out_of_order_each_get_their_own_response() {
    let domain = Domain::new();
    let _server = domain.server("");
    let client = domain
        .node()
        .service_client::<BasicTypes>("double", PATIENT)
        .unwrap();
    let long = "b".repeat(100_000);
    let [a, b, c] =
        [(300, "a"), (0, &long), (150, "é")].map(|(n, text)| client.call(basic(n, text)));
    let responses =
        [(600, "A"), (0, &long.to_uppercase()), (300, "É")].map(|(n, text)| Ok(basic(n, text)));
    assert!(block_on(async { tokio::join!(a, b, c) }) == responses.into());
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_call_that_gives_up_or_is_dropped_never_reaches_a_late_server() {
    let domain = Domain::new();
    let ros = domain.node();
    let hasty = ros
        .service_client::<BasicTypes>("double", PATIENT.server(ms(100)))
        .unwrap();
    assert_eq!(block_on(hasty.call(basic(1, ""))), Err(Reason::NoServer));

    let client = ros.service_client::<BasicTypes>("double", PATIENT).unwrap();
    let context = &mut Context::from_waker(Waker::noop());
    assert_eq!(pin!(client.call(basic(2, ""))).poll(context), Poll::Pending);
    let mut call = pin!(client.call(basic(3, "")));
    assert_eq!(call.as_mut().poll(context), Poll::Pending);
    let server = domain.server("");
    assert_eq!(block_on(call), Ok(basic(6, "")));
    assert_eq!(server.story(), "called 3");
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_slow_reply_times_out() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let hasty = ros
        .service_client::<BasicTypes>("double", PATIENT.answer(ms(100)))
        .unwrap();
    assert_eq!(
        block_on(hasty.call(basic(30_000, ""))),
        Err(Reason::TimedOut)
    );
}

#[tokio::test]
#[ignore = "needs .ci/ros2"]
async fn a_call_is_a_task_that_wakes_its_host_and_hands_on_the_response() {
    bt! {
        tree DoubleTwice for ServiceClient<BasicTypes> {
            sequence {
                let first: BasicTypes = task(|client| client.call(basic(3, ""))),
                let second: BasicTypes = task(|client| client.call(first.clone())),
                cond(|_| second.int32 == 12),
            }
        }
    }

    let domain = Domain::new();
    let _server = domain.server("");
    let mut client = domain.node().service_client("double", PATIENT).unwrap();
    let (mut driver, mut tree) = (Driver::new(2 * PATIENCE), DoubleTwice::new());
    let run = driver.run(&mut tree, &mut client);
    assert_eq!(timeout(PATIENCE, run).await, Ok(Status::Success));
}
