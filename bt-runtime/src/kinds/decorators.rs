//! The kinds that have one child.

/// Swaps its child's success and failure.
///
/// ```text
/// inverter { cond(IsBlocked) }
/// ```
pub mod inverter {}

/// Succeeds when its child finishes either way.
///
/// ```text
/// force_success { action(Wave) }
/// ```
pub mod force_success {}

/// Fails when its child finishes either way.
///
/// ```text
/// force_failure { action(Warn) }
/// ```
pub mod force_failure {}

/// Gives `success` or `failure`, as written, when its child is skipped.
///
/// ```text
/// if_skipped(success) { run_once { action(Home) } }
/// ```
pub mod if_skipped {}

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

/// Fails without ticking its child if a condition holds when a run starts.
///
/// With `every_tick` after the condition it checks on every tick, and so can interrupt the child.
///
/// ```text
/// failure_if(|r| r.is_broken) { action(Drive) }
/// ```
pub mod failure_if {}

/// Is skipped, which is neither success nor failure, if a condition holds when a run starts.
///
/// With `every_tick` after the condition it checks on every tick, and so can interrupt the child.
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

/// Runs its child until it has succeeded that many times, or `forever`. It fails when the child
/// does.
///
/// With `pause = 1s` it waits between rounds, and with `every = 1s` it begins them on a steady beat.
///
/// ```text
/// repeat(3) { action(Wave) }
/// ```
pub mod repeat {}

/// Runs its child until it has failed that many times, or `forever`. It succeeds when the child
/// does.
///
/// With `pause` it waits between rounds.
///
/// ```text
/// retry(3, pause = 1s) { action(Connect) }
/// ```
pub mod retry {}

/// Starts its child again on the tick after each success. It fails when the child does.
///
/// ```text
/// keep_running_until_failure { action(Patrol) }
/// ```
pub mod keep_running_until_failure {}

/// Calls an effect before each round of its child, and succeeds when the effect fails.
///
/// It fails when the child does. Each round begins on a new tick.
///
/// ```text
/// repeat_while(|r| r.next_stop()) { action(Drive) }
/// ```
pub mod repeat_while {}

/// Runs its child once for each item of a list, in a `tree` item.
///
/// Before round `n` the closure gets `&C` and gives anything to iterate over. The item at `n`, cloned
/// if it is a reference, is a `&mut Type` to every closure in the child. It succeeds when there is no
/// such item, fails when the child does or the list shrinks or shifts, goes on past a skipped child,
/// and paces its rounds as [`repeat`] does.
///
/// ```text
/// for_each(stop: Waypoint in |r| &r.route) { action(|r| r.drive_to(*stop)) }
/// ```
pub mod for_each {}

/// Calls an effect when its child succeeds. The effect's result is ignored.
///
/// ```text
/// on_success(|r| r.laps += 1) { action(Drive) }
/// ```
pub mod on_success {}

/// Calls an effect when its child fails. The effect's result is ignored.
///
/// ```text
/// on_failure(|r| r.beep()) { action(Drive) }
/// ```
pub mod on_failure {}

/// Calls an effect when its child is halted, after the child's own halt. The effect's result is
/// ignored.
///
/// ```text
/// on_halted(|r| r.beep()) { action(Drive) }
/// ```
pub mod on_halted {}

/// Calls an effect however its child ends: in a result, a skip, or a halt, also one that follows a
/// panic. The effect's result is ignored.
///
/// ```text
/// finally(|r| r.lamp = false) { action(Search) }
/// ```
pub mod finally {}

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
/// With `after_halt`, it also begins when the child is halted.
///
/// ```text
/// cooldown(10s) { action(Shout) }
/// ```
pub mod cooldown {}

/// For a duration after its child succeeds, reports running without ticking it.
///
/// It does so only as a child of `pipeline_sequence`, each run of which starts afresh.
///
/// ```text
/// pipeline_sequence { rate(1s) { action(Plan) }, action(Follow) }
/// ```
pub mod rate {}

/// Checks a condition on every tick, and pauses its child while that holds.
///
/// The running actions below are halted, and are started again afterwards. Everything else keeps
/// its place, no hook is called, and the timers below stand still. A `subtree` or a `control` cannot
/// keep its place, and so needs `restart_after_pause`.
///
/// ```text
/// pause_while(|r| r.operator_holds) { sequence { action(Drive), action(Unload) } }
/// ```
pub mod pause_while {}
