//! The client side of a ROS 2 action, in layers:
//!
//! | Module | Knows |
//! |---|---|
//! | `leaf` | The tree and the context. It holds nothing but a `ticket` for its goal. |
//! | `client` | What the context holds: a ledger, behind a mutex. |
//! | `ledger` | Every run of every leaf that shares the client. |
//! | `run` | One run of one leaf, which has several goals if it has replaced any. |
//! | `goal` | What is known of one goal, and which requests it is owed. |
//! | `link` | The network. It carries the ledger's requests out and the server's news in. |
//!
//! The invariant: a goal that has been sent stays in the ledger until the server has said that it
//! is over, and is cancelled as soon as no run wants it and the server has accepted it.

mod client;
mod ending;
mod goal;
mod leaf;
mod ledger;
mod link;
pub(crate) mod protocol;
mod run;
mod ticket;

pub use client::ActionClient;
pub(crate) use client::Cancellable;
pub use ending::Stop;
pub use leaf::{ActionLeaf, RosAction};
