//! The kinds that let a condition decide whether their child runs.

/// Checks a condition before every tick of its child. Once that does not hold, it halts the child
/// and fails.
///
/// ```text
/// guard(|r| r.is_clear) { action(Drive) }
/// ```
pub mod guard {}

/// Succeeds without ticking its child if a condition holds when a run starts.
///
/// With `every_tick` after the condition it checks on every tick, and so can interrupt the child.
///
/// ```text
/// success_if(|r| r.is_home) { action(GoHome) }
/// ```
pub mod success_if {}

/// Fails where [`success_if`](crate::kinds::success_if) would succeed, and takes `every_tick` too.
///
/// ```text
/// failure_if(|r| r.is_broken) { action(Drive) }
/// ```
pub mod failure_if {}

/// Checks a condition on every tick, and while that holds returns `Running` and ticks nothing.
///
/// The running actions below are halted, and are started again afterwards. Everything else keeps
/// its place, and no hook is called. A `subtree` or a `control` cannot keep its place, and so needs
/// `restart_after_pause`.
///
/// ```text
/// pause_while(|r| r.operator_holds) { sequence { action(Drive), action(Unload) } }
/// ```
pub mod pause_while {}
