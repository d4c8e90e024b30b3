//! The manual's example of generated types, which is compiled here and not as a doctest.

pub mod types {
    // Folders of packages, such as `/opt/ros/kilted/share`. It needs `roslibrust`'s feature `macro`.
    roslibrust::find_and_generate_ros_messages_without_ros_package_path!("bt-ros2/tests/interfaces");
}
use types::test_msgs;

pub struct Fibonacci;

impl bt_ros2::ActionType for Fibonacci {
    const NAME: &'static str = "test_msgs/action/Fibonacci";
    type Goal = test_msgs::FibonacciGoal;
    type Result = test_msgs::FibonacciResult;
    type Feedback = test_msgs::FibonacciFeedback;
}
