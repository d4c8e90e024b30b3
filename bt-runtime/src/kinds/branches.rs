//! The kinds that give each child a part of its own to play.

/// Runs its first child as a test, once. Success chooses the second child, and failure the third.
///
/// With no third child, a failed test is failure.
///
/// ```text
/// if_then_else { cond(IsDark), action(Light), action(Dim) }
/// ```
pub mod if_then_else {}

/// An [`if_then_else`](crate::kinds::if_then_else) that ticks its test on every tick.
///
/// When the answer changes, the old branch is halted before the new one is ticked. While the test
/// runs, the branches are left as they are.
///
/// ```text
/// while_do_else { cond(IsDark), action(Light), action(Dim) }
/// ```
pub mod while_do_else {}

/// Matches a closure's value on every tick, and ticks the node of the arm that fits.
///
/// The arms are those of a `match`, but only an arm's `if` sees what its pattern binds. When the
/// arm changes, the old one is halted first. `switch(closure, once)` matches when a run starts, and
/// keeps that arm. Its closure gets `&mut C`, so it can draw a random number.
///
/// ```text
/// switch(|r| &r.order) { Order::Go { far } if *far => action(Drive), _ => running }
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
/// again in the same tick.
///
/// It fails when the repair does, or when the first child fails after that many repairs.
///
/// ```text
/// recovery(3) { action(Drive), action(BackUp) }
/// ```
pub mod recovery {}
