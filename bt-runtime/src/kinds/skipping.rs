//! The kinds that begin a skip, or end one.

/// Is skipped, which is neither success nor failure, where [`success_if`](crate::kinds::success_if)
/// would succeed. It takes `every_tick` too.
///
/// ```text
/// sequence { skip_if(|r| r.is_quiet) { action(Greet) }, action(Serve) }
/// ```
pub mod skip_if {}

/// Lets its child finish once, and is skipped from then on. A halted run does not count.
///
/// `run_once(remember)` gives the child's first result again, in place of the skip.
///
/// ```text
/// sequence { run_once { action(Calibrate) }, action(Measure) }
/// ```
pub mod run_once {}

/// Gives `success` or `failure`, as written, when its child is skipped.
///
/// ```text
/// if_skipped(success) { run_once { action(Home) } }
/// ```
pub mod if_skipped {}
