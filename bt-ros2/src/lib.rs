//! A ROS 2 node for `bt!` behavior trees.
//!
//! **Supported:** ROS 2 Jazzy and Kilted on 64-bit Linux. The node loads ROS 2's own library, `rcl`,
//! when it starts, so building needs no ROS. Any other release is refused.
//!
//! **Tested:** both releases against rclpy, on Fast DDS and x86-64. Nav2 itself, rclcpp and other
//! middleware have not been tried.
//!
//! A [`Ros`] node makes the clients, which live in the tree's context:
//!
//! | To | Keep in the context | Write in the tree |
//! |---|---|---|
//! | Send a goal, and cancel it on a halt | [`ActionClient`] | `action(.., slow_stop)` of an [`ActionLeaf`] |
//! | Run a tree for each goal | [`ActionServer`] | [`Serve`] |
//! | Call a service | [`ServiceClient`] | `task(..)` |
//! | Publish | [`Publisher`] | `effect(..)` |
//! | Test a topic's latest message | [`Subscription`] | `cond(..)` |
//! | Take each message of a topic | [`Queue`] | `effect(..)` |
//! | Follow `use_sim_time` | [`RosClock`] | Any timed node |
//!
//! A thread of the node's own does the talking, so none of these blocks a tick. [`stand_in`] is a
//! network for tests that need no ROS. `bt-ros2/MANUAL.md` in the repository is the manual.

#![deny(unsafe_code)]

mod action;
pub mod builtin_interfaces;
mod clock;
mod error;
mod installation;
mod interface;
mod node;
mod parameters;
mod publisher;
mod qos;
#[expect(unsafe_code, reason = "this is the one module that calls C")]
mod rcl;
mod server;
mod service;
pub mod stand_in;
mod subscription;
mod timeouts;
mod transport;
mod wire;
mod worker;

pub use action::{ActionClient, ActionLeaf, RosAction, Stop};
pub use clock::RosClock;
pub use error::{Error, Reason};
pub use interface::{ActionType, Empty, Message, MessageType, ServiceType};
pub use node::{Options, Ros};
pub use parameters::Parameter;
pub use publisher::Publisher;
pub use qos::Qos;
pub use server::{ActionServer, GoalEnd, Serve, ServedTree};
pub use service::ServiceClient;
pub use subscription::{Queue, Received, Subscription};
pub use timeouts::Timeouts;

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
struct Manual;
