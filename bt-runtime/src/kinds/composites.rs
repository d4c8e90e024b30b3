//! The kinds that have several children.

/// Runs its children in order, until one fails. It succeeds after the last.
///
/// A tick resumes at the running child. With `sequence(stepwise)`, a child that starts and succeeds
/// in one tick leaves the next child for the next tick.
///
/// ```text
/// sequence { action(Reach), action(Grip) }
/// ```
pub mod sequence {}

/// Tries its children in order, until one succeeds. It fails after the last.
///
/// A tick resumes at the running child. With `fallback(stepwise)`, a child that starts and fails in
/// one tick leaves the next child for the next tick.
///
/// ```text
/// fallback { cond(IsOpen), action(Open) }
/// ```
pub mod fallback {}

/// A sequence that begins every tick at its first child.
///
/// An earlier child that fails or runs pre-empts the later one that was running. That one is
/// halted before the earlier child does any work, or with `reactive_sequence(halt_after)` after its tick.
/// An earlier child that works and then passes the tick on needs that word, or `halt_first`.
///
/// ```text
/// reactive_sequence { cond(IsClear), action(Drive) }
/// ```
pub mod reactive_sequence {}

/// A fallback that begins every tick at its first child.
///
/// An earlier child that succeeds or runs pre-empts the later one that was running. That one is
/// halted before the earlier child does any work, or with `reactive_fallback(halt_after)` after its tick.
/// An earlier child that works and then passes the tick on needs that word, or `halt_first`.
///
/// ```text
/// reactive_fallback { guard(IsLow) { action(Dock) }, action(Patrol) }
/// ```
pub mod reactive_fallback {}

/// A sequence that resumes, after a failure or a halt, at the first child that has not succeeded.
///
/// It starts over only once it has succeeded, or the tree is reset.
///
/// ```text
/// sequence_with_memory { action(Load), action(Deliver) }
/// ```
pub mod sequence_with_memory {}

/// Ticks every child up to the furthest that it has reached, so that several may run at once.
///
/// An earlier child that runs holds up nothing. It fails when any child does, and succeeds when the
/// last does.
///
/// ```text
/// pipeline_sequence { rate(1s) { action(Plan) }, action(Follow) }
/// ```
pub mod pipeline_sequence {}

/// A fallback that begins each run at the child after the last one that finished, and wraps around.
///
/// It fails once every child has failed in a row. A failure or a halt sends it back to the first
/// child. `round_robin(no_wrap)` fails when the last child's run ends, even in success.
///
/// ```text
/// round_robin { action(Spin), action(BackUp) }
/// ```
pub mod round_robin {}

/// Ticks every unfinished child, until enough have succeeded or failed.
///
/// It succeeds when `success` children have, by default all. It fails when `failure` children have,
/// by default 1, or when too few are left to succeed. Those that still run are then halted.
///
/// ```text
/// parallel(success = 1) { action(Walk), action(Talk) }
/// ```
pub mod parallel {}

/// Ticks every child, and ends with the result of the first to finish. The others are halted.
///
/// ```text
/// race { action(Search), sleep(5s) }
/// ```
pub mod race {}

/// Lets every child finish, then fails if `failure` or more did, by default 1.
///
/// ```text
/// parallel_all(failure = 2) { action(Left), action(Right) }
/// ```
pub mod parallel_all {}

/// Runs its first child as a test, once, and then the second child if that succeeded or the third
/// if it failed.
///
/// With no third child, a failed test is failure.
///
/// ```text
/// if_then_else { cond(IsDark), action(Light), action(Dim) }
/// ```
pub mod if_then_else {}

/// Ticks its first child as a test on every tick, and then the second child if that succeeded or
/// the third if it failed.
///
/// When the answer changes, the old branch is halted first. With no third child, a failed test is
/// failure.
///
/// ```text
/// while_do_else { cond(IsDark), action(Light), action(Dim) }
/// ```
pub mod while_do_else {}

/// Matches a closure's value on every tick, and ticks the node of the arm that fits.
///
/// The arms are those of a `match`, but only its guard sees what a pattern binds. When the arm
/// changes, the old one is halted first. `switch(closure, once)` matches when a run starts, with
/// `&mut C`, and keeps that arm.
///
/// ```text
/// switch(|r| r.mode) { Mode::Dock => action(Dock), _ => running }
/// ```
pub mod switch {}

/// A sequence of all its children but the last. If one fails, it runs the last, and then fails
/// whatever the result.
///
/// ```text
/// try_catch { action(Reach), action(Grip), action(Retreat) }
/// ```
pub mod try_catch {}

/// Runs its first child. When that fails it runs the second as a repair, and then starts the first
/// again.
///
/// It fails when the repair does, or when the first child fails after that many repairs.
///
/// ```text
/// recovery(3) { action(Drive), action(BackUp) }
/// ```
pub mod recovery {}

/// Hands its children to a [`Control`](crate::Control) of your own, which decides when each is
/// ticked. Below a `pause_while` it starts over, and so needs `restart_after_pause`.
///
/// ```text
/// control(Budget::new(2)) { action(Drive) }
/// ```
pub mod control {}

/// Ticks its children in the order of their scores, highest first, until one does not fail.
///
/// A score is an `f32`: a literal, or a closure over `&C`. A child whose score is not above 0 takes
/// no part. It chooses again on every tick, and halts the old child before a new one acts, unless
/// it has `halt_after`. The running child wins ties, and has `inertia` added. `utility(once)` lets a chosen child run on.
///
/// ```text
/// utility(inertia = 0.1) { |g| g.threat => action(Fight), |g| g.hunger => action(Eat), 0.2 => running }
/// ```
pub mod utility {}

/// A fallback in which each next child is drawn from those not yet tried.
///
/// The closure gets `&mut C` and gives a random `u32`. A weight is 1 unless it is written.
///
/// ```text
/// random_fallback(|g| g.rng.next_u32()) { 3.0 => action(Whistle), action(Yawn) }
/// ```
pub mod random_fallback {}

/// A sequence in which each next child is drawn from those not yet tried.
///
/// The closure gets `&mut C` and gives a random `u32`. A weight is 1 unless it is written.
///
/// ```text
/// random_sequence(|g| g.rng.next_u32()) { action(Sweep), action(Dust), |g| g.dishes => action(Wash) }
/// ```
pub mod random_sequence {}
