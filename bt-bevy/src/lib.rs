//! Ticks `bt!` behavior trees on Bevy's entities, and halts a running tree when it or its entity
//! goes.
//!
//! ```
//! use bevy_app::App;
//! use bevy_time::TimePlugin;
//! use bt_bevy::{Agent, TreePlugin, behavior_tree};
//! use bt_runtime::prelude::*;
//!
//! bt! {
//!     tree Spark for Agent<'_> {
//!         sequence { sleep(2s), effect(|a| a.commands.entity(a.entity).despawn()) }
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, TreePlugin::<Spark, Agent>::new()));
//! let spark = app.world_mut().spawn(behavior_tree(Spark::new())).id();
//! app.update();
//! ```
//!
//! A [`TreePlugin`] registers a type of tree, and [`behavior_tree`] gives one to an entity. A
//! [`TreeContext`] or a [`ParallelTreeContext`] says how the tree's context is borrowed.

#![forbid(unsafe_code)]
#![expect(
    clippy::needless_pass_by_value,
    reason = "systems take their parameters by value"
)]

#[doc(hidden)]
#[path = "entities.rs"]
pub mod __private;
mod component;
mod context;
mod halting;
mod plugin;
mod ticking;

pub use component::{BehaviorTree, behavior_tree, loaded_tree};
pub use context::{Agent, ParallelTreeContext, RunsOn, TreeContext};
pub use halting::{Stopping, despawn_when_stopped};
pub use plugin::{TreePlugin, TreeSystems};

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
struct Manual;
