//! The tree for one order, its context and its leaves.

use std::time::Duration;

use bt_ros2::{ActionClient, ActionLeaf, ActionServer, Empty, Error, GoalEnd, Qos, Ros, RosAction};
use bt_ros2::{ServedTree, Subscription, Timeouts};
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::types::{BatteryState, Bool, Deliver, DockGoal, DockResult, DockRobot};
use crate::types::{Handle, Handling, NavigateGoal, NavigateToPose, Order};

bt! {
    /// The robot stands still while the operator says so, or its battery is silent.
    #[derive(Serialize, Deserialize)]
    pub(crate) tree Delivery(item: u32, shelf: f64) for Robot {
        pause_while(|r| r.charge().is_none() || r.pause.latest().is_none_or(|p| p.message.data)) {
            sequence {
                inline(Drive::new(shelf)),
                action(ActionLeaf::<Arm>::new(Arm(Handling { item, pick: true })), slow_stop),
                inline(Drive::new(0.0)),
                action(ActionLeaf::<Arm>::new(Arm(Handling { item, pick: false })), slow_stop),
            }
        }
    }
}

bt! {
    /// A low battery pre-empts the drive, which goes on once the robot has charged.
    #[derive(Serialize, Deserialize)]
    inline tree Drive(to: f64) for Robot {
        reactive_sequence {
            fallback {
                cond(|r| r.charge() > Some(r.reserve)),
                sequence {
                    #[uses(base)] action(ActionLeaf::<Dock>::new(Dock), slow_stop),
                    wait_until(|r| r.charge() > Some(0.9)),
                },
            },
            #[uses(base)] action(ActionLeaf::<Navigate>::new(Navigate(to)), slow_stop),
        }
    }
}

impl ServedTree<Robot> for Delivery {
    type Type = Deliver;

    fn server(robot: &Robot) -> &ActionServer<Deliver> {
        &robot.orders
    }

    fn accept(_: &mut Robot, order: Order) -> Option<Self> {
        (order.shelf > 0.0).then(|| Self::new(order.item, order.shelf))
    }

    fn result(&self, _: &mut Robot, _: GoalEnd) -> Empty {
        Empty
    }
}

pub(crate) struct Robot {
    orders: ActionServer<Deliver>,
    navigator: ActionClient<NavigateToPose>,
    docker: ActionClient<DockRobot>,
    arm: ActionClient<Handle>,
    battery: Subscription<BatteryState>,
    pause: Subscription<Bool>,
    reserve: f32,
}

impl Robot {
    pub(crate) fn new(ros: &Ros) -> Result<Self, Error> {
        Ok(Self {
            orders: ros.action_server("deliver")?,
            navigator: ros.action_client("navigate_to_pose", Timeouts::new())?,
            docker: ros.action_client("dock_robot", Timeouts::new())?,
            arm: ros.action_client("handle", Timeouts::new())?,
            battery: ros.subscription("battery_state")?,
            pause: ros.subscription_with("pause", Qos::reliable().latched())?,
            reserve: ros.parameter("reserve", 0.2)?,
        })
    }

    fn charge(&self) -> Option<f32> {
        Some(self.battery.fresh(Duration::from_secs(5))?.percentage)
    }
}

#[derive(Serialize, Deserialize)]
struct Navigate(f64);

impl RosAction<Robot> for Navigate {
    type Type = NavigateToPose;

    fn client<'c>(&self, robot: &'c Robot) -> &'c ActionClient<NavigateToPose> {
        &robot.navigator
    }

    fn goal(&mut self, _: &mut Robot) -> NavigateGoal {
        NavigateGoal::along_the_aisle(self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Dock;

impl RosAction<Robot> for Dock {
    type Type = DockRobot;

    fn client<'c>(&self, robot: &'c Robot) -> &'c ActionClient<DockRobot> {
        &robot.docker
    }

    fn goal(&mut self, _: &mut Robot) -> DockGoal {
        DockGoal::named("home")
    }

    fn succeeded(&mut self, _: &mut Robot, result: DockResult) -> bool {
        result.success
    }
}

#[derive(Serialize, Deserialize)]
struct Arm(Handling);

impl RosAction<Robot> for Arm {
    type Type = Handle;

    fn client<'c>(&self, robot: &'c Robot) -> &'c ActionClient<Handle> {
        &robot.arm
    }

    fn goal(&mut self, _: &mut Robot) -> Handling {
        self.0.clone()
    }
}
