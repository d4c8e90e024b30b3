//! ROS 2's own library, loaded at run time. All the crate's `unsafe` is here.
//!
//! | Module | Holds |
//! |---|---|
//! | `layouts` | The C structs and constants, which a test compares with each release's headers |
//! | `library` | The C functions |
//! | `types` | An interface package's messages, which are opaque and are filled from bytes |
//! | `node` | The context, the node and its parameters |
//! | `ports` | Publishers, subscriptions, clients and services, and the worker's wait for them |
//! | `traffic` | Sending and taking |
//! | `exit` | Stopping the workers of nodes that outlive `main` |
//!
//! Every call rests on the same facts. The release is one whose layouts are known. No library is
//! ever unloaded. What `rcl` keeps a pointer to is in an `Arc`, so it does not move, and whatever
//! needs it holds a clone. An action is only three services and two topics, so `rcl_action` is not
//! needed.

mod exit;
mod layouts;
mod library;
mod node;
mod ports;
mod traffic;
mod types;

pub(crate) use ports::Rcl;
