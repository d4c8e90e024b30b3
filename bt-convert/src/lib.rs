//! Translates BehaviorTree.CPP and Groot XML into Rust source for `bt!`.
//!
//! The command `bt-convert` is a thin layer over [`Converter`]. From a `build.rs`, it keeps the XML
//! as the source of a tree:
//!
//! ```no_run
//! bt_convert::Converter::new("trees/mission.xml")
//!     .nodes("src/mission.rs")
//!     .build();
//! ```
//!
//! The first build creates `src/mission.rs`, with a stub for each custom node. That file is yours,
//! and it includes the trees, which every build generates afresh. The manual is `bt-convert/MANUAL.md`
//! in the repository, and `src/translate.rs` lists the stages.

mod cargo;
mod converter;
mod data;
mod emit;
mod entries;
mod format;
mod include;
mod library;
mod limits;
mod link;
mod model;
mod output;
mod palette;
mod read;
mod report;
mod script;
mod stubs;
mod translate;
mod types;
mod xml;

pub use crate::converter::Converter;
pub use crate::report::{Message, Report, Severity};
