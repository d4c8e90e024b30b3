//! The kinds that run their child several times.

/// Runs its child until it has succeeded that many times, or `forever`. It fails when the child
/// does.
///
/// With `pause = 1s` it waits between rounds. With `every = 1s` instead, a round waits for the next
/// multiple of that period, counted from the start of the run. A late round starts as soon as it
/// can, and other missed starts are dropped.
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

/// Calls an effect before each round of its child, and succeeds when the effect fails.
///
/// It fails when the child does. Each round begins on a new tick.
///
/// ```text
/// repeat_while(|r| r.has_jobs()) { action(Work) }
/// ```
pub mod repeat_while {}

/// Runs its child once for each item of a list, in a `tree` item.
///
/// Before round `n` the closure gets `&C` and gives anything to iterate over. The item at `n`,
/// cloned if it is a reference, is a `&mut Type` to every closure in the child. It succeeds when
/// there is no such item, and fails when the child does. It also fails if the list loses some of its
/// items, or if they are `Hash` and change places.
///
/// ```text
/// for_each(stop: Waypoint in |r| &r.route) { action(|r| r.drive_to(*stop)) }
/// ```
pub mod for_each {}

/// Starts its child again on the tick after each success. It fails when the child does.
///
/// ```text
/// keep_running_until_failure { action(Patrol) }
/// ```
pub mod keep_running_until_failure {}
