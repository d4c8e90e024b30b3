//! The kinds that have no children.

/// Succeeds if a condition holds, and fails if it does not.
///
/// The condition is a [`Condition`](crate::Condition), or a closure from `&C` to `bool`.
///
/// ```text
/// cond(|r| r.battery > 20)
/// ```
pub mod cond {}

/// Does work that is over within the tick.
///
/// The work is an [`Effect`](crate::Effect), or a closure from `&mut C` to `()`, `bool` or a
/// `Result` of those. `false` and `Err` are failure.
///
/// ```text
/// effect(|r| r.beep())
/// ```
pub mod effect {}

/// Does work that may last many ticks, and is halted once if it is interrupted.
///
/// The work is an [`Action`](crate::Action), or a closure from `&mut C` to `Status`, `bool`, `()`,
/// a `Result` of those or `Option<Status>`. `false`, `Err` and `None` are failure. A closure may
/// have more closures beside it:
///
/// - `start = ..` is called just before the first tick of each run, and returns `()`.
/// - `halt = ..` is called if the run is interrupted, and not if it ends by itself.
/// - `stopped = ..` says whether the work has stopped after a halt. The tree waits until it has.
/// - `due = ..` says [when the action next needs a tick](crate::Due).
///
/// An `Action` has methods for those, with one difference: its `start` takes the place of the first
/// `tick`, and gives that tick's result. If it is a [`SlowStop`](crate::SlowStop), write `slow_stop`
/// after it.
///
/// ```text
/// action(|r| r.drive(), halt = |r| r.brake())
/// ```
pub mod action {}

/// Runs a future as an action.
///
/// When a run starts, the closure gets `&mut C` and gives an `IntoFuture`, whose output is what an
/// `effect` may return. The future must be `Send + 'static`, so it owns what it takes from the
/// context. Each tick that reaches the task polls it. A halt drops it, and then calls `halt = ..`
/// and `stopped = ..` if they are given. A clone of the tree calls the closure again.
///
/// The future is boxed, which needs the feature `std`, unless `storage = ..` gives it a
/// `TaskStorage`. With `local` it need not be `Send`. A tree with a task is not `Copy` or
/// `PartialEq`, and stays `Send` and `Sync` unless the task has one of those two options.
///
/// ```text
/// task(|r| { let planner = r.planner.clone(); async move { planner.plan().await } })
/// ```
pub mod task {}

/// Ticks another tree, which may be any [`Behavior`](crate::Behavior). Each use holds its own
/// state.
///
/// ```text
/// subtree(Patrol::new())
/// ```
pub mod subtree {}

/// Stands for the nodes of an `inline tree`, as if they were written here.
///
/// ```text
/// inline(Pick::new(3))
/// ```
pub mod inline {}

/// Checks a condition on every tick, the first too, and runs until it holds. Then it succeeds.
///
/// ```text
/// wait_until(|r| r.door_is_open)
/// ```
pub mod wait_until {}

/// Succeeds at once.
///
/// ```text
/// success
/// ```
pub mod success {}

/// Fails at once.
///
/// ```text
/// failure
/// ```
pub mod failure {}

/// Runs until it is halted.
///
/// ```text
/// running
/// ```
pub mod running {}
