//! The context and the leaf that the tests of actions share.

use std::time::Duration;

use bt_ros2::{
    ActionClient, ActionLeaf, ActionType, Reason, Ros, RosAction, RosClock, Stop, Timeouts,
};
use bt_runtime::Clock;
use serde::{Deserialize, Serialize};

/// Longer than anything should take on a busy machine, or than DDS takes to miss a dead process.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);

/// The order of a goal that outlasts any test.
pub(crate) const ENDLESS: i32 = 999_999;
pub(crate) const PATIENT: Timeouts = Timeouts::new().server(PATIENCE).answer(PATIENCE);

pub(crate) const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub(crate) struct Fibonacci;

impl ActionType for Fibonacci {
    const NAME: &'static str = "test_msgs/action/Fibonacci";
    // On the wire, a message with one field is that field.
    type Goal = i32;
    type Result = Vec<i32>;
    type Feedback = Vec<i32>;
}

/// How a run ended, and the number in the result.
#[derive(Debug, PartialEq)]
pub(crate) enum End {
    Succeeded(i32),
    SucceededWithoutResult,
    Failed(Reason, Option<i32>),
    Stopped(Stop, Option<i32>),
}

pub(crate) struct Robot {
    pub(crate) client: ActionClient<Fibonacci>,
    pub(crate) clock: RosClock,
    pub(crate) is_paused: bool,
    pub(crate) new_order: Option<i32>,
    /// The order of the leaf that got each feedback, and the number in the feedback.
    pub(crate) feedback: Vec<(i32, i32)>,
    pub(crate) ends: Vec<End>,
}

impl Robot {
    pub(crate) fn new(ros: &Ros, timeouts: Timeouts) -> Self {
        let client = ros.action_client("work", timeouts).unwrap();
        Self {
            client,
            clock: ros.clock().unwrap(),
            is_paused: false,
            new_order: None,
            feedback: Vec::new(),
            ends: Vec::new(),
        }
    }
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.clock.now()
    }
}

/// A goal that takes this many milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order(pub(crate) i32);

pub(crate) type Work = ActionLeaf<Order>;

impl RosAction<Robot> for Order {
    type Type = Fibonacci;

    fn client<'c>(&self, robot: &'c Robot) -> &'c ActionClient<Fibonacci> {
        &robot.client
    }

    fn goal(&mut self, _: &mut Robot) -> i32 {
        self.0
    }

    fn new_goal(&mut self, robot: &mut Robot) -> Option<i32> {
        self.0 = robot.new_order.take()?;
        Some(self.0)
    }

    fn feedback(&mut self, robot: &mut Robot, feedback: Vec<i32>) {
        robot.feedback.push((self.0, feedback[0]));
    }

    fn succeeded(&mut self, robot: &mut Robot, result: Vec<i32>) -> bool {
        robot.ends.push(End::Succeeded(result[0]));
        true
    }

    fn succeeded_without_result(&mut self, robot: &mut Robot) -> bool {
        robot.ends.push(End::SucceededWithoutResult);
        true
    }

    fn failed(&mut self, robot: &mut Robot, reason: Reason, result: Option<Vec<i32>>) {
        robot.ends.push(End::Failed(
            reason,
            result.and_then(|mut result| result.pop()),
        ));
    }

    fn stopped(&mut self, robot: &mut Robot, stop: Stop, result: Option<Vec<i32>>) {
        robot.ends.push(End::Stopped(
            stop,
            result.and_then(|mut result| result.pop()),
        ));
    }
}
