//! The kinds that have no children.

/// Succeeds if a condition holds, and fails if it does not.
///
/// The condition is a [`Condition`](crate::Condition), or a closure or function from `&C` to
/// `bool`. With `on = |r| &r.part` it sees a part of the context.
///
/// ```text
/// cond(|r| r.battery > 20)
/// ```
pub mod cond {}

/// Does work that is over within the tick.
///
/// The work is an [`Effect`](crate::Effect), or a closure or function from `&mut C` to `()`, `bool`
/// or a `Result` of those. `false` and `Err` are failure. With `on = |r| &mut r.part` it gets a
/// part of the context.
///
/// As the leaf of a `let` it may have `release = ..`, which gives back each value that it has made.
///
/// ```text
/// effect(|r| r.beep())
/// ```
pub mod effect {}

/// Does work that may last many ticks, and is halted once if it is interrupted.
///
/// The work is an [`Action`](crate::Action), or a closure or function from `&mut C` to `Status`,
/// `bool`, `()`, a `Result` of those or `Option<Status>`. A closure may have `start = ..`, called
/// before the first tick of each run, and `halt = ..`. With `on = |r| &mut r.part` it gets a part of
/// the context.
///
/// If it takes time to stop, write `slow_stop` after a [`SlowStop`](crate::SlowStop), or give a
/// closure `stopped = ..`. With `due = ..` a closure says [when it next needs a tick](crate::Due).
///
/// In a `tree` item, `new = |r| Go::new(r.goal)` in place of the value builds one when
/// each run starts, and drops it when that run is over.
///
/// ```text
/// action(|r| r.drive(), halt = |r| r.brake())
/// ```
pub mod action {}

/// Runs a future as an action. It needs the feature `std` to box the future, or else `storage = ..`
/// with a `TaskStorage`, from the feature `task-storage`.
///
/// When a run starts, the closure gets `&mut C` and gives a future that is `Send + 'static`, or with
/// `local` only `'static`. Its output is `()`, `bool` or a `Result` of those. It is polled on each
/// tick that reaches it, and wakes a [host](crate::Host) that has given a waker.
///
/// A halt drops the future, and then calls `halt = ..` and `stopped = ..` if they are given. Dropping
/// does not stop work that the future has spawned or asked of another machine.
///
/// ```text
/// task(|r| { let planner = r.planner.clone(); async move { planner.plan().await } })
/// ```
pub mod task {}

/// Ticks another tree, which may be any [`Behavior`](crate::Behavior).
///
/// Each use holds its own state. With `on = |r| &mut r.part` it runs on a part of the context. A
/// halt waits for its slow stops. Below a `pause_while` it needs `restart_after_pause`.
///
/// In a `tree` item, `new = |r| Patrol::new(r.laps)` in place of the value builds one when
/// each run starts, and drops it when that run is over.
///
/// ```text
/// subtree(Patrol::new())
/// ```
pub mod subtree {}

/// Stands for the nodes of an `inline tree`, as if they were written here.
///
/// Unlike a `subtree`, it hides nothing from proofs or from pre-emption. It takes `Name::new(..)` or
/// `Name::default()`. With `on = |r| &mut r.part` its leaves run on a part of the context.
///
/// In a `tree` item, `new = |r| Pick::new(r.force)` in place of the value builds one when
/// each run starts, and drops it when that run is over.
///
/// ```text
/// inline(Pick::new(3))
/// ```
pub mod inline {}

/// Runs until a duration has passed on the [`Clock`](crate::Clock), then succeeds.
///
/// ```text
/// sleep(250ms)
/// ```
pub mod sleep {}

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

/// Checks a condition on every tick, the first too, and succeeds when it holds.
///
/// It runs until then, and asks a [sleeping host](crate::Due) for no tick of its own.
///
/// ```text
/// wait_until(|r| r.door_is_open)
/// ```
pub mod wait_until {}
