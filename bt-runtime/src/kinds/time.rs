//! The kinds that read the clock.

/// Runs until a duration has passed on the [`Clock`](crate::Clock), then succeeds.
///
/// ```text
/// sleep(250ms)
/// ```
pub mod sleep {}

/// Halts its child and fails once a duration has passed on the [`Clock`](crate::Clock).
///
/// The child always gets its first tick.
///
/// ```text
/// timeout(5s) { action(Dock) }
/// ```
pub mod timeout {}

/// Runs until a duration has passed on the [`Clock`](crate::Clock), and only then starts its child.
///
/// ```text
/// delay(500ms) { action(Close) }
/// ```
pub mod delay {}

/// For a duration after its child succeeds or fails, fails without ticking it.
///
/// With `after_halt` it also begins when a running child is halted, so `halt` may read the clock.
///
/// ```text
/// cooldown(10s) { action(Shout) }
/// ```
pub mod cooldown {}

/// For a duration after its child succeeds, reports running without ticking it.
///
/// It does so only as a child of [`pipeline_sequence`](crate::kinds::pipeline_sequence), each run
/// of which starts afresh.
///
/// ```text
/// pipeline_sequence { rate(1s) { action(Plan) }, action(Follow) }
/// ```
pub mod rate {}
