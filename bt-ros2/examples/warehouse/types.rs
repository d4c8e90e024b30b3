//! The types of ROS 2 Kilted and Nav2 1.4 that the example needs, field for field, and two
//! actions of the warehouse's own.

use bt_ros2::builtin_interfaces::{Duration, Time};
use bt_ros2::{ActionType, Empty, MessageType};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) stamp: Time,
    pub(crate) frame_id: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct BatteryState {
    pub(crate) header: Header,
    pub(crate) voltage: f32,
    pub(crate) temperature: f32,
    pub(crate) current: f32,
    pub(crate) charge: f32,
    pub(crate) capacity: f32,
    pub(crate) design_capacity: f32,
    /// From 0 to 1, or NaN if it is not measured.
    pub(crate) percentage: f32,
    pub(crate) power_supply_status: u8,
    pub(crate) power_supply_health: u8,
    pub(crate) power_supply_technology: u8,
    pub(crate) present: bool,
    pub(crate) cell_voltage: Vec<f32>,
    pub(crate) cell_temperature: Vec<f32>,
    pub(crate) location: String,
    pub(crate) serial_number: String,
}

impl MessageType for BatteryState {
    const NAME: &'static str = "sensor_msgs/msg/BatteryState";
}

/// Nesting takes no room on the wire, so arrays can stand for `Point` and `Quaternion`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PoseStamped {
    pub(crate) header: Header,
    pub(crate) position: [f64; 3],
    pub(crate) orientation: [f64; 4],
}

pub(crate) struct NavigateToPose;

impl ActionType for NavigateToPose {
    const NAME: &'static str = "nav2_msgs/action/NavigateToPose";
    type Goal = NavigateGoal;
    type Result = NavigateResult;
    type Feedback = NavigateFeedback;
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct NavigateGoal {
    pub(crate) pose: PoseStamped,
    pub(crate) behavior_tree: String,
}

impl NavigateGoal {
    pub(crate) fn along_the_aisle(x: f64) -> Self {
        let mut goal = Self::default();
        goal.pose.header.frame_id = "map".into();
        (goal.pose.position, goal.pose.orientation) = ([x, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]);
        goal
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct NavigateResult {
    pub(crate) error_code: u16,
    pub(crate) error_msg: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct NavigateFeedback {
    pub(crate) current_pose: PoseStamped,
    pub(crate) navigation_time: Duration,
    pub(crate) estimated_time_remaining: Duration,
    pub(crate) number_of_recoveries: i16,
    pub(crate) distance_remaining: f32,
}

pub(crate) struct DockRobot;

impl ActionType for DockRobot {
    const NAME: &'static str = "nav2_msgs/action/DockRobot";
    type Goal = DockGoal;
    type Result = DockResult;
    type Feedback = DockFeedback;
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct DockGoal {
    pub(crate) use_dock_id: bool,
    pub(crate) dock_id: String,
    pub(crate) dock_pose: PoseStamped,
    pub(crate) dock_type: String,
    pub(crate) max_staging_time: f32,
    pub(crate) navigate_to_staging_pose: bool,
}

impl DockGoal {
    pub(crate) fn named(dock_id: &str) -> Self {
        Self {
            use_dock_id: true,
            dock_id: dock_id.into(),
            max_staging_time: 1000.0,
            navigate_to_staging_pose: true,
            ..Self::default()
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct DockResult {
    pub(crate) success: bool,
    pub(crate) error_code: u16,
    pub(crate) num_retries: u16,
    pub(crate) error_msg: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct DockFeedback {
    pub(crate) state: u16,
    pub(crate) docking_time: Duration,
    pub(crate) num_retries: u16,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bool {
    pub(crate) data: bool,
}

impl MessageType for Bool {
    const NAME: &'static str = "std_msgs/msg/Bool";
}

/// Fetches an item from a shelf, and brings it to the packing station.
pub(crate) struct Deliver;

impl ActionType for Deliver {
    const NAME: &'static str = "warehouse_msgs/action/Deliver";
    type Goal = Order;
    type Result = Empty;
    type Feedback = Empty;
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Order {
    pub(crate) item: u32,
    /// In metres down the aisle.
    pub(crate) shelf: f64,
}

/// Has the arm take an item, or put it down.
pub(crate) struct Handle;

impl ActionType for Handle {
    const NAME: &'static str = "warehouse_msgs/action/Handle";
    type Goal = Handling;
    type Result = Empty;
    type Feedback = Empty;
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Handling {
    pub(crate) item: u32,
    pub(crate) pick: bool,
}
